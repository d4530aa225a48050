package dev.carryover.avro.bind;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A Java type together with the Avro schema that it stands for. A {@code List<Instant>}, for
 * example, is an {@link AvroArray} of an {@link AvroScalar} whose schema is a timestamp.
 */
public sealed interface AvroShape
    permits AvroRecord, AvroScalar, AvroEnum, AvroArray, AvroMap, AvroUnion {
  enum Kind {
    /** Avro's generic values. */
    GENERIC,
    /** Classes generated from a schema. */
    GENERATED,
    /** Plain Java, whose schema is derived and which adapts to its writer's where that is exact. */
    DERIVED
  }

  Schema schema();

  Kind kind();

  /** Whether a value that is not null is of this shape, for choosing among a union's. */
  boolean accepts(Object value);

  /** The members of a union, or this shape alone. */
  default List<AvroShape> alternatives() {
    return List.of(this);
  }

  /** The alternative that accepts the value, or null. */
  default @Nullable AvroShape alternativeFor(Object value) {
    for (AvroShape alternative : alternatives()) {
      if (alternative.accepts(value)) {
        return alternative;
      }
    }
    return null;
  }

  /** The scalars, enums and records that this is, or that its lists and maps hold. */
  default Stream<AvroShape> leaves() {
    return alternatives().stream()
        .flatMap(
            each ->
                each instanceof AvroArray list
                    ? list.element().leaves()
                    : each instanceof AvroMap map ? map.value().leaves() : Stream.of(each));
  }

  /** The simple names of the enums among its {@link #leaves}. */
  default Set<String> enumNames() {
    return leaves()
        .filter(AvroEnum.class::isInstance)
        .map(each -> each.schema().getName())
        .collect(Collectors.toSet());
  }

  default boolean isNull() {
    return schema().getType() == Schema.Type.NULL;
  }

  default boolean holdsRecords() {
    return false;
  }
}
