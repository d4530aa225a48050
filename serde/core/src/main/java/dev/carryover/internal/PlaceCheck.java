package dev.carryover.internal;

import dev.carryover.CarryoverConfig;
import dev.carryover.DropUnknown;
import dev.carryover.bind.JavaType;
import dev.carryover.bind.Naming;
import dev.carryover.bind.ObjectType;
import dev.carryover.bind.OpaqueType;
import dev.carryover.bind.Places;
import dev.carryover.bind.UnionType;
import dev.carryover.bind.classes.Structure;
import dev.carryover.spi.Format;
import dev.carryover.spi.Formats;
import dev.carryover.spi.Mode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Refuses record types that would lose unknown fields without their owner having said so. It runs
 * at start-up, so the mistake shows before any writer has added a field.
 */
final class PlaceCheck {
  private final Settings settings;
  private final Mode mode;
  private final Set<String> dropped;

  PlaceCheck(Settings settings) {
    this.settings = settings;
    this.mode = settings.mode();
    this.dropped = Set.copyOf(settings.list(CarryoverConfig.DROP_UNKNOWN_IN));
  }

  /** Whether the type's owner chose to lose its unknown fields. */
  boolean drops(Class<?> type) {
    return type.isAnnotationPresent(DropUnknown.class)
        || Stream.of(type.getName(), type.getCanonicalName(), type.getSimpleName(), Naming.of(type))
            .anyMatch(name -> name != null && dropped.contains(name));
  }

  /** Checks the classes of top-level values, and every record type within them. */
  void check(Collection<Class<?>> types) {
    if (!mode.keepsUnknown()) {
      return;
    }
    Set<Class<?>> lacking = new LinkedHashSet<>();
    Set<Class<?>> nested = new LinkedHashSet<>();
    for (Class<?> type : types) {
      Format owner = Formats.owning(type);
      if (owner != null && owner.isGeneric(type)) {
        continue;
      }
      for (JavaType top : UnionType.alternativesOf(meaningOf(type))) {
        // A top-level enum has nowhere to keep an unknown symbol.
        if (mode == Mode.CARRY && (top.valueClass().isEnum() || lacksPlace(top))) {
          lacking.add(top.valueClass());
        }
        within(top).stream()
            .filter(PlaceCheck::lacksPlace)
            .map(JavaType::valueClass)
            .forEach(nested::add);
      }
    }
    lacking.addAll(nested);
    lacking.removeIf(this::drops);
    if (!lacking.isEmpty()) {
      throw new ConfigException(explain(lacking, type -> !nested.contains(type)));
    }
  }

  private JavaType meaningOf(Class<?> type) {
    boolean isOwn = UnionType.classesOf(type).stream().allMatch(Structure::isApplicationClass);
    return isOwn || (UnionType.isUnion(type) && Formats.owning(type) == null)
        ? settings.types().of(type, settings.formatOf(type).dialect())
        : new OpaqueType(type);
  }

  /** The types below this one, also those within generated classes. */
  private static Set<JavaType> within(JavaType top) {
    Set<JavaType> found = new LinkedHashSet<>();
    Deque<JavaType> open = new ArrayDeque<>(List.of(top));
    while (!open.isEmpty()) {
      JavaType type = open.remove();
      Stream<JavaType> generated =
          Stream.ofNullable(recordClassesIn(type)).flatMap(List::stream).map(OpaqueType::new);
      Stream.concat(type.parts().stream(), generated).filter(found::add).forEach(open::add);
    }
    return found;
  }

  private static boolean lacksPlace(JavaType type) {
    return type instanceof ObjectType object
        ? !object.keepsUnknownFields()
        : recordClassesIn(type) != null && !Places.isDeclaredIn(type.valueClass());
  }

  /** Null unless this is a generated class that needs enhancing to have a place. */
  private static @Nullable List<Class<?>> recordClassesIn(JavaType type) {
    Format owner = type instanceof OpaqueType ? Formats.owning(type.valueClass()) : null;
    return owner == null ? null : owner.recordClassesIn(type.valueClass());
  }

  private static String explain(Set<Class<?>> lacking, Predicate<Class<?>> isOnlyAtTop) {
    Predicate<Class<?>> isGenerated = type -> !type.isEnum() && Formats.owning(type) != null;
    List<String> lines = new ArrayList<>();
    lines.add(
        names(lacking, any -> true)
            + (lacking.size() == 1 ? " has" : " have")
            + " no place for unknown fields, so republishing would lose what a newer writer adds.");
    remedy(
        lines,
        names(lacking, Class::isRecord),
        "add a component of type UnknownFields, and pass it on when you rebuild the record");
    remedy(
        lines,
        names(lacking, type -> !type.isRecord() && !type.isEnum() && !isGenerated.test(type)),
        "add a field of type UnknownFields");
    remedy(
        lines,
        names(lacking, isGenerated),
        "enhance the compiled classes with \"carryover enhance FOLDER_OR_JAR\", or start the JVM"
            + " with -javaagent:carryover-agent.jar");
    remedy(
        lines,
        names(lacking, isOnlyAtTop),
        "a Carried<T> around the value can also keep them, with CarryoverSerde.wrapping(...) or "
            + CarryoverConfig.UNKNOWN_FIELDS
            + "=wrap");
    lines.add(
        ("To lose them on purpose, mark a type @DropUnknown or name it in %s. To lose all, use"
                + " CarryoverSerde.dropping(...) or %s=drop.")
            .formatted(CarryoverConfig.DROP_UNKNOWN_IN, CarryoverConfig.UNKNOWN_FIELDS));
    return String.join("\n", lines);
  }

  private static void remedy(List<String> lines, String types, String remedy) {
    if (!types.isEmpty()) {
      lines.add("  For " + types + ": " + remedy + ".");
    }
  }

  private static String names(Set<Class<?>> types, Predicate<Class<?>> which) {
    return types.stream().filter(which).map(Class::getName).collect(Collectors.joining(", "));
  }
}
