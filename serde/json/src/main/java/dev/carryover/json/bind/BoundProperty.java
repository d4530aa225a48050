package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.bind.Places;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A component of a record, or a property of a bean.
 *
 * @param member its name in Java
 * @param names the name to write, then its aliases
 * @param absent makes what a missing property reads as; null if it must not be missing
 * @param declared the default to state in a schema
 */
record BoundProperty(
    int index,
    String member,
    List<String> names,
    JsonCodec shape,
    boolean nullable,
    boolean primitive,
    @Nullable Supplier<@Nullable Object> absent,
    @Nullable JsonNode declared,
    Function<Object, @Nullable Object> getter) {
  String name() {
    return names.get(0);
  }

  /** Whether leaving the property out would read as this value. */
  boolean isImplied(@Nullable Object value) {
    return absent != null && areEqual(value, absent.get());
  }

  /** Beans are compared by their properties and unknown fields, since few define equality. */
  private static boolean areEqual(@Nullable Object one, @Nullable Object other) {
    if (one instanceof List<?> ones && other instanceof List<?> others) {
      return ones.size() == others.size()
          && IntStream.range(0, ones.size()).allMatch(i -> areEqual(ones.get(i), others.get(i)));
    }
    if (one == null
        || other == null
        || one.getClass() != other.getClass()
        || JsonScalarCodec.of(one.getClass()) != null
        || one instanceof JsonNode
        || one instanceof Enum
        || !Beans.isBean(one.getClass())) {
      return Objects.deepEquals(one, other);
    }
    Places.Place place = Places.of(one.getClass());
    return (place == null || place.get(one).equals(place.get(other)))
        && ((JsonObjectCodec) JsonCodecs.of(one.getClass()))
            .slots().stream()
                .allMatch(slot -> areEqual(slot.getter.apply(one), slot.getter.apply(other)));
  }
}
