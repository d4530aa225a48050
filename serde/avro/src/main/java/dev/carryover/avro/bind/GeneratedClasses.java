package dev.carryover.avro.bind;

import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.support.Fault;
import dev.carryover.support.Names;
import dev.carryover.support.PerClass;
import java.lang.reflect.Constructor;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericContainer;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificFixed;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Finds and makes the classes that Avro's compiler wrote. */
public final class GeneratedClasses {
  private static final PerClass<Constructor<?>> CONSTRUCTORS =
      new PerClass<>(GeneratedClasses::constructor);

  private GeneratedClasses() {}

  public static boolean isGenerated(Class<?> type) {
    return !type.isInterface()
        && (SpecificRecord.class.isAssignableFrom(type)
            || SpecificFixed.class.isAssignableFrom(type)
            || (type.isEnum() && GenericContainer.class.isAssignableFrom(type)));
  }

  /** A blank instance of a record or fixed class. */
  public static Object newInstance(Class<?> type) {
    return create(CONSTRUCTORS.get(type));
  }

  /** The classes of the records that a record's fields hold, directly or in containers. */
  public static List<Class<?>> recordClassesIn(Class<?> type) {
    return ((GenericContainer) newInstance(type))
        .getSchema().getFields().stream()
            .flatMap(field -> SchemaTypes.recordsIn(field.schema()))
            .<Class<?>>map(record -> load(record, type.getClassLoader()))
            .toList();
  }

  /**
   * The names under which Apache Avro looks for a type's class: with a {@code $} after each word
   * that Java reserves, or as a class within others. Its older generators reserved fewer words.
   */
  public static List<String> namesOf(String fullName) {
    String space = Names.namespace(fullName);
    String name = Names.simple(fullName);
    String mangled = space.isEmpty() ? "" : SpecificData.mangle(space);
    Set<String> names = new LinkedHashSet<>();
    for (String prefix : space.isEmpty() ? List.of("") : List.of(mangled + ".", space + ".")) {
      names.add(prefix + SpecificData.mangleTypeIdentifier(name));
      names.add(prefix + SpecificData.mangleTypeIdentifier(name, true));
      names.add(prefix + name);
    }
    if (space.endsWith("$")) {
      names.add(mangled + SpecificData.mangleTypeIdentifier(name));
    }
    StringBuilder nested = new StringBuilder(fullName);
    for (int dot = nested.lastIndexOf("."); dot >= 0; dot = nested.lastIndexOf(".")) {
      names.add(nested.replace(dot, dot + 1, "$").toString());
    }
    return List.copyOf(names);
  }

  /** The class of a type in a generated class's own schema. */
  public static Optional<Class<?>> find(Schema type, @Nullable ClassLoader loader) {
    for (String name : namesOf(type.getFullName())) {
      try {
        return Optional.of(Class.forName(name, false, loader));
      } catch (ClassNotFoundException e) {
        // It may have the next name.
      }
    }
    return Optional.empty();
  }

  static Class<?> load(Schema type, @Nullable ClassLoader loader) {
    return find(type, loader)
        .orElseThrow(
            () -> new ConfigException("There is no generated class for " + type.getFullName()));
  }

  static Class<?> load(String name, @Nullable ClassLoader loader) {
    try {
      return Class.forName(name, true, loader);
    } catch (ClassNotFoundException e) {
      throw unusable(name, e);
    }
  }

  static Constructor<?> constructor(Class<?> type, Class<?>... parameters) {
    try {
      Constructor<?> constructor = type.getDeclaredConstructor(parameters);
      constructor.trySetAccessible();
      return constructor;
    } catch (NoSuchMethodException e) {
      throw unusable(type.getName(), e);
    }
  }

  static Object create(Constructor<?> constructor, Object... arguments) {
    try {
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new Fault("cannot make a " + constructor.getName(), e);
    }
  }

  static ConfigException unusable(String name, Exception cause) {
    return new ConfigException("Cannot use the class " + name + ": " + cause);
  }
}
