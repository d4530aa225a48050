package dev.carryover.bind;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import dev.carryover.bind.classes.Lineage;
import dev.carryover.bind.classes.Member;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Another library whose annotations a format honours or refuses, and never ignores. */
public enum Library {
  NONE,
  JACKSON,
  AVRO;

  Naming.Opinion opinionOn(Class<?> owner, Member member) {
    return switch (this) {
      case NONE -> Naming.Opinion.NONE;
      case JACKSON -> JacksonAnnotations.opinionOn(owner, member);
      case AVRO -> AvroAnnotations.opinionOn(member);
    };
  }

  void refuseUnhonoured(Class<?> type) {
    if (this == JACKSON) {
      JacksonAnnotations.refuseUnhonoured(type);
    } else if (this == AVRO) {
      AvroAnnotations.refuseUnhonoured(type);
    }
  }

  List<String> aliasesOf(Class<?> type) {
    return this == AVRO ? AvroAnnotations.aliasesOf(type) : List.of();
  }

  boolean marksFallback(Field constant) {
    return this == JACKSON
        ? constant.isAnnotationPresent(JsonEnumDefaultValue.class)
        : this == AVRO && AvroAnnotations.marksFallback(constant);
  }

  /** What makes an enum's constant of a text, if the enum has something of its own for that. */
  @Nullable MethodHandle creatorOf(Class<?> type) {
    return this == JACKSON ? JacksonAnnotations.creatorOf(type) : null;
  }

  Conversions.@Nullable Custom conversionOf(Class<?> type) throws IllegalAccessException {
    return this == JACKSON ? JacksonAnnotations.conversionOf(type) : null;
  }

  /** The type, its members, and all that it inherits from. */
  static Stream<AnnotatedElement> elementsOf(Class<?> type) {
    return Lineage.all(type)
        .filter(level -> !level.getName().startsWith("java."))
        .flatMap(
            level ->
                Stream.<AnnotatedElement[]>of(
                        new AnnotatedElement[] {level},
                        level.getDeclaredFields(),
                        level.getDeclaredMethods(),
                        parametersOf(level))
                    .flatMap(Stream::of));
  }

  /** Kotlin puts a property's annotation on its constructor parameter if it can. */
  private static AnnotatedElement[] parametersOf(Class<?> type) {
    return Stream.of(type.getDeclaredConstructors())
        .filter(any -> Lineage.isKotlin(type) && !type.isEnum() && !type.isLocalClass())
        .flatMap(constructor -> Stream.of(constructor.getParameters()))
        .toArray(AnnotatedElement[]::new);
  }

  static ConfigException unhonoured(Class<?> type, Annotation annotation) {
    return new ConfigException(
        "%s uses @%s, which Carryover does not honour there"
            .formatted(type.getName(), annotation.annotationType().getSimpleName()));
  }
}
