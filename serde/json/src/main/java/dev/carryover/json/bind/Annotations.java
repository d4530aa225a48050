package dev.carryover.json.bind;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;

/** Ignoring one of Jackson's annotations would write other JSON than its author expects. */
final class Annotations {
  private Annotations() {}

  /** Refuses all but the honoured ones, on a type, its members and all that it inherits from. */
  static void refuseOthers(Class<?> type, Set<String> honoured) {
    for (Class<?> level : lineage(type).toList()) {
      List<AnnotatedElement> elements = new ArrayList<>(List.of(level));
      elements.addAll(List.of(level.getDeclaredFields()));
      elements.addAll(List.of(level.getDeclaredMethods()));
      for (AnnotatedElement element : elements) {
        for (Annotation annotation : element.getAnnotations()) {
          Class<?> kind = annotation.annotationType();
          boolean isJacksons =
              kind.getName().startsWith("com.fasterxml.jackson.")
                  || kind.isAnnotationPresent(JacksonAnnotationsInside.class);
          if (isJacksons
              && (!honoured.contains(kind.getSimpleName())
                  || asksForMore(annotation, element, type))) {
            throw new ConfigException(
                "%s uses @%s, which Carryover does not honour there"
                    .formatted(type.getName(), kind.getSimpleName()));
          }
        }
      }
    }
  }

  private static Stream<Class<?>> lineage(Class<?> type) {
    return Stream.concat(
        Stream.of(type),
        Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
            .flatMap(Annotations::lineage));
  }

  /** Whether an annotation does more than name a property, or hide one of a bean. */
  private static boolean asksForMore(
      Annotation annotation, AnnotatedElement element, Class<?> type) {
    if (annotation instanceof JsonProperty property) {
      return property.access() == JsonProperty.Access.WRITE_ONLY;
    }
    if (annotation instanceof JsonSetter setter) {
      return setter.nulls() != Nulls.DEFAULT || setter.contentNulls() != Nulls.DEFAULT;
    }
    if (!(annotation instanceof JsonIgnoreProperties ignored) || ignored.value().length == 0) {
      return false;
    }
    return !(element instanceof Class)
        || ignored.allowSetters()
        || ignored.allowGetters()
        || (type.isRecord()
            && Stream.of(type.getRecordComponents())
                .map(Members::nameOf)
                .anyMatch(List.of(ignored.value())::contains));
  }
}
