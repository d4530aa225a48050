package dev.carryover.internal;

import dev.carryover.CarryoverConfig;
import dev.carryover.bind.classes.Structure;
import dev.carryover.spi.Format;
import dev.carryover.spi.Formats;
import dev.carryover.support.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** The classes that a deserializer may read into. A schema can make it load no others. */
final class ReadTypes {
  private final Settings settings;
  private final PlaceCheck places;
  private final ClassLoader loader =
      Objects.requireNonNullElse(
          Thread.currentThread().getContextClassLoader(), ReadTypes.class.getClassLoader());
  private final List<Class<?>> classes = new ArrayList<>();
  private final List<String> packages = new ArrayList<>();

  ReadTypes(Settings settings) {
    this.settings = settings;
    this.places = new PlaceCheck(settings);
    for (String name : settings.list(CarryoverConfig.TYPES)) {
      Class<?> listed = load(name);
      if (listed != null) {
        classes.add(listed);
      } else if (name.matches("(.*\\.)?\\p{Lu}[^.]*")) {
        throw new ConfigException(
            CarryoverConfig.TYPES,
            name,
            "there is no such class. Write a nested one as Outer$Inner");
      } else {
        packages.add(name.replaceFirst("\\.\\*$", ""));
      }
    }
    check(Stream.concat(Stream.ofNullable(settings.type()), classes.stream()).toList());
  }

  boolean drops(Class<?> type) {
    return places.drops(type);
  }

  /** The classes among which the format looks for the type of this full name. */
  List<Class<?>> candidates(String typeName, Format format) {
    List<Class<?>> found = new ArrayList<>(classes);
    for (String name : packages) {
      find(
              name + "." + Names.simple(typeName),
              format,
              type -> Structure.isApplicationClass(type) || Formats.owning(type) != null)
          .ifPresent(found::add);
    }
    return found;
  }

  /** The class that the format's generator made for the type of this full name. */
  Optional<Class<?>> generated(String typeName, Format format) {
    return find(typeName, format, format::owns);
  }

  private Optional<Class<?>> find(String name, Format format, Predicate<Class<?>> suits) {
    Optional<Class<?>> found =
        format.classNames(name).stream()
            .<Class<?>>flatMap(each -> Stream.ofNullable(load(each)))
            .filter(suits)
            .findFirst();
    // It was not known at start-up. An enum is refused only for a symbol that it would lose.
    check(found.filter(type -> !type.isEnum()).stream().toList());
    return found;
  }

  /** The generated class that a schema names, which only {@code derive.type} may ask for. */
  Class<?> derived(String className) {
    Class<?> type = load(className);
    if (type == null || Formats.owning(type) == null) {
      throw new ConfigException(
          "%s is true, but there is no generated class %s"
              .formatted(Config.DERIVE_TYPE, className));
    }
    return type;
  }

  private void check(List<Class<?>> types) {
    types.forEach(type -> settings.formatOf(type).check(type, settings.types()));
    places.check(types);
  }

  private @Nullable Class<?> load(String name) {
    try {
      return Class.forName(name, false, loader);
    } catch (ClassNotFoundException e) {
      return null;
    }
  }
}
