package dev.carryover.avro.bind;

import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.support.Fault;
import dev.carryover.support.PerClass;
import java.lang.reflect.Constructor;
import java.util.List;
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
            .<Class<?>>map(record -> load(SpecificData.getClassName(record), type.getClassLoader()))
            .toList();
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
