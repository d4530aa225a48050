package dev.carryover.spi;

import dev.carryover.CarryoverConfig;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** The formats on the class path. */
public final class Formats {
  private static final List<Format> ALL =
      ServiceLoader.load(Format.class, Format.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  /** The encodings of one format have a name each, and are equal. */
  private static final long DISTINCT = ALL.stream().distinct().count();

  private Formats() {}

  public static boolean areSeveral() {
    return DISTINCT > 1;
  }

  /**
   * The format of values that say nothing of theirs: Avro, unless another is the only one, or alone
   * can hold a part of the type.
   */
  public static Format usual(@Nullable Class<?> type) {
    if (DISTINCT == 1) {
      return ALL.get(0);
    }
    return Stream.ofNullable(type)
        .flatMap(whole -> adopters(whole, new HashSet<>()))
        .findFirst()
        .orElseGet(() -> named("avro"));
  }

  private static Stream<Format> adopters(Type type, Set<Type> seen) {
    Stream<? extends Type> parts = Stream.empty();
    if (type instanceof ParameterizedType generic) {
      parts = Stream.of(generic.getActualTypeArguments());
    } else if (type instanceof Class<?> plain && seen.add(plain)) {
      Format holder = holding(plain);
      if (holder != null) {
        return Stream.of(holder).filter(format -> format.adopts(plain));
      }
      if (plain.isRecord()) {
        parts = Stream.of(plain.getRecordComponents()).map(RecordComponent::getGenericType);
      } else if (plain.isSealed()) {
        parts = Stream.of(plain.getPermittedSubclasses());
      }
    }
    return parts.flatMap(part -> adopters(part, seen));
  }

  /** The names that any format's annotations give a component. */
  public static Stream<String> namesOf(RecordComponent component) {
    return ALL.stream().flatMap(format -> format.namesOf(component).stream());
  }

  public static Format named(String name) {
    return ALL.stream()
        .filter(format -> format.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new ConfigException(
                    CarryoverConfig.FORMAT,
                    name,
                    "no such format is on the class path, which has "
                        + ALL.stream().map(Format::name).toList()));
  }

  public static @Nullable Format forSchemaType(String type) {
    return ALL.stream().filter(f -> f.schemaType().equals(type)).findFirst().orElse(null);
  }

  /** The format whose library defines this type; null for types that any format can hold. */
  public static @Nullable Format owning(Class<?> type) {
    for (Format format : ALL) {
      if (format.owns(type)) {
        return format;
      }
    }
    return null;
  }

  /** The format that owns this type, or else the one that adopts it. */
  public static @Nullable Format holding(Class<?> type) {
    Format owner = owning(type);
    for (int i = 0; owner == null && i < ALL.size(); i++) {
      owner = ALL.get(i).adopts(type) ? ALL.get(i) : null;
    }
    return owner;
  }
}
