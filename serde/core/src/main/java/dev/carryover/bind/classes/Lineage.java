package dev.carryover.bind.classes;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A class and what it inherits from. */
public final class Lineage {
  private static final List<String> FORMAT_LIBRARIES =
      List.of(
          "org.apache.avro.",
          "com.google.protobuf.",
          "org.apache.thrift.",
          "com.fasterxml.jackson.databind.JsonNode",
          "dev.carryover.thrift.ThriftStruct");

  private Lineage() {}

  /** The class and its superclasses, up to but without {@code Object} and {@code Record}. */
  public static Stream<Class<?>> classes(Class<?> type) {
    return Stream.iterate(
        type,
        level -> level != null && level != Object.class && level != Record.class,
        Class::getSuperclass);
  }

  /** The class, its superclasses and their interfaces. */
  public static Stream<Class<?>> all(Class<?> type) {
    return Stream.concat(
        Stream.of(type),
        Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
            .flatMap(Lineage::all));
  }

  /** The instance fields that the source declares, with those of a superclass first. */
  public static List<Field> fields(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    classes(type).forEach(level -> fields.addAll(0, List.of(level.getDeclaredFields())));
    fields.removeIf(field -> Modifier.isStatic(field.getModifiers()) || field.isSynthetic());
    // Such as Lombok's $lock and $hashCodeCache.
    fields.removeIf(field -> field.getName().startsWith("$"));
    return fields;
  }

  /** The methods that the class has or overrides. */
  public static Stream<Method> methods(Class<?> type) {
    return all(type)
        .filter(level -> level != Object.class)
        .flatMap(level -> Stream.of(level.getDeclaredMethods()))
        .filter(method -> !method.isSynthetic());
  }

  /** By name, since the format need not be on the class path. */
  static boolean isOfAFormatsLibrary(Class<?> type) {
    return FORMAT_LIBRARIES.stream().anyMatch(type.getName()::startsWith);
  }

  public static boolean isKotlin(Class<?> type) {
    return Stream.of(type.getAnnotations())
        .anyMatch(each -> each.annotationType().getName().equals("kotlin.Metadata"));
  }
}
