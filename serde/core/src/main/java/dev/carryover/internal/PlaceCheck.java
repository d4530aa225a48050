package dev.carryover.internal;

import dev.carryover.CarryoverConfig;
import dev.carryover.DropUnknown;
import dev.carryover.UnknownFields;
import dev.carryover.bind.Places;
import dev.carryover.spi.Binding;
import dev.carryover.spi.Format;
import dev.carryover.spi.Formats;
import dev.carryover.spi.Mode;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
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
  private final Mode mode;
  private final Set<String> dropped;

  PlaceCheck(Settings settings) {
    this.mode = settings.mode();
    this.dropped = Set.copyOf(settings.list(CarryoverConfig.DROP_UNKNOWN_IN));
  }

  /** Whether the type's owner chose to lose its unknown fields. */
  boolean drops(Class<?> type) {
    return type.isAnnotationPresent(DropUnknown.class)
        || Stream.of(
                type.getName(),
                type.getCanonicalName(),
                type.getSimpleName(),
                Binding.schemaName(type))
            .anyMatch(name -> name != null && dropped.contains(name));
  }

  /** Checks the classes of top-level values, and every record type within them. */
  void check(Collection<Class<?>> types) {
    if (!mode.keepsUnknown()) {
      return;
    }
    Set<Class<?>> top = new LinkedHashSet<>();
    types.forEach(type -> top.addAll(Binding.alternatives(type)));
    Set<Class<?>> nested = recordTypesWithin(top);
    Set<Class<?>> lacking = new LinkedHashSet<>();
    if (mode == Mode.CARRY) {
      // A top-level enum has nowhere to keep an unknown symbol.
      top.stream().filter(type -> type.isEnum() || fieldTypes(type) != null).forEach(lacking::add);
    }
    lacking.addAll(nested);
    lacking.removeIf(type -> drops(type) || Places.existsIn(type));
    if (!lacking.isEmpty()) {
      throw new ConfigException(explain(lacking, type -> !nested.contains(type)));
    }
  }

  private static Set<Class<?>> recordTypesWithin(Set<Class<?>> top) {
    Deque<Type> open = new ArrayDeque<>();
    top.forEach(type -> Stream.ofNullable(fieldTypes(type)).forEach(open::addAll));
    Set<Type> seen = new HashSet<>();
    Set<Class<?>> records = new LinkedHashSet<>();
    while (!open.isEmpty()) {
      Type type = open.remove();
      if (type instanceof ParameterizedType generic) {
        open.add(generic.getRawType());
        open.addAll(List.of(generic.getActualTypeArguments()));
      } else if (type instanceof WildcardType wildcard) {
        open.addAll(List.of(wildcard.getUpperBounds()));
      } else if (type instanceof Class<?> plain && seen.add(plain)) {
        open.addAll(Binding.alternatives(plain));
        List<? extends Type> fields = fieldTypes(plain);
        if (fields != null) {
          records.add(plain);
          open.addAll(fields);
        }
      }
    }
    return records;
  }

  /** Null unless this is a record type of the application's. */
  private static @Nullable List<? extends Type> fieldTypes(Class<?> type) {
    if (type.isRecord()) {
      return Stream.of(type.getRecordComponents())
          .map(RecordComponent::getGenericType)
          .filter(each -> each != UnknownFields.class)
          .toList();
    }
    Format holder = Formats.holding(type);
    return holder == null ? null : holder.fieldTypes(type);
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
        "a Carried<T> can lend the top-level value a place, with CarryoverSerde.wrapping(...) or "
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
