package dev.carryover;

import dev.carryover.spi.Format;
import java.util.List;
import java.util.ServiceLoader;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** The formats on the class path. */
final class Formats {
  private static final List<Format> ALL =
      ServiceLoader.load(Format.class, Format.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  /** The encodings of one format have a name each, and are equal. */
  private static final long DISTINCT = ALL.stream().distinct().count();

  private Formats() {}

  static boolean areSeveral() {
    return DISTINCT > 1;
  }

  /** The format of values that say nothing of theirs: Avro, unless another is the only one. */
  static Format usual() {
    return DISTINCT == 1 ? ALL.get(0) : named("avro");
  }

  static Format named(String name) {
    return ALL.stream()
        .filter(format -> format.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new ConfigException(
                    Config.FORMAT,
                    name,
                    "no such format is on the class path, which has "
                        + ALL.stream().map(Format::name).toList()));
  }

  static @Nullable Format forSchemaType(String type) {
    return ALL.stream().filter(f -> f.schemaType().equals(type)).findFirst().orElse(null);
  }

  /** The format whose library defines this type; null for types that any format can hold. */
  static @Nullable Format owning(Class<?> type) {
    for (Format format : ALL) {
      if (format.owns(type)) {
        return format;
      }
    }
    return null;
  }
}
