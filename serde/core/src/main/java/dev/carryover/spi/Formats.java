package dev.carryover.spi;

import dev.carryover.CarryoverConfig;
import dev.carryover.bind.JavaTypes;
import dev.carryover.bind.UnionType;
import dev.carryover.bind.classes.Structure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Predicate;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** The formats on the class path. */
public final class Formats {
  private static final List<Format> ALL = load();

  /** The encodings of one format have a name each, and are equal. */
  private static final int DISTINCT = new HashSet<>(ALL).size();

  private Formats() {}

  private static List<Format> load() {
    List<Format> all = new ArrayList<>();
    for (Format format : ServiceLoader.load(Format.class, Format.class.getClassLoader())) {
      all.add(format);
    }
    return List.copyOf(all);
  }

  public static boolean areSeveral() {
    return DISTINCT > 1;
  }

  /**
   * The format of values that say nothing of theirs. It is the only one on the class path, else
   * JSON for a plain class or a type that holds a {@code JsonNode}, and else Avro. A record stays
   * Avro whichever classes it holds, so adding a member does not change a topic's format.
   */
  public static Format usual(@Nullable Class<?> type, JavaTypes types) {
    return DISTINCT == 1 ? ALL.get(0) : usualAmong(any -> true, type, types);
  }

  /** The same for an application that has only some of these formats. */
  public static Format usualAmong(
      Predicate<Format> isInstalled, @Nullable Class<?> type, JavaTypes types) {
    List<Format> installed = ALL.stream().filter(isInstalled).distinct().toList();
    if (installed.size() == 1) {
      return installed.get(0);
    }
    Format json = forSchemaType("JSON");
    boolean isJson =
        json != null
            && isInstalled.test(json)
            && type != null
            && (UnionType.classesOf(type).stream().anyMatch(Structure::isPlainClass)
                || holdsValueOf(json, type, types));
    return named(isJson ? "json" : "avro");
  }

  private static boolean holdsValueOf(Format format, Class<?> type, JavaTypes types) {
    try {
      return types.of(type, format.dialect()).reachable().stream()
          .anyMatch(each -> format.owns(each.valueClass()));
    } catch (ConfigException notForThisFormat) {
      return false;
    }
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
}
