package dev.carryover.bind;

import java.util.List;
import java.util.Map;

/** A map whose keys are of a type that the {@link Dialect} takes, or else have become text. */
public record MapType(JavaType key, JavaType value, boolean hasNulls) implements JavaType {
  @Override
  public Class<?> valueClass() {
    return Map.class;
  }

  @Override
  public List<JavaType> parts() {
    return List.of(key, value);
  }
}
