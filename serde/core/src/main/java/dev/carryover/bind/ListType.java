package dev.carryover.bind;

import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * A list, an array or a set.
 *
 * @param isSet whether the format sees a {@code Set}, which only a {@link Dialect} with sets does
 * @param isOrdered false for a set that the format sees as a {@code List}
 */
public record ListType(JavaType element, boolean hasNulls, boolean isSet, boolean isOrdered)
    implements JavaType {
  @Override
  public Class<?> valueClass() {
    return isSet ? Set.class : Collection.class;
  }

  @Override
  public List<JavaType> parts() {
    return List.of(element);
  }
}
