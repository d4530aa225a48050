package dev.carryover.avro.bind;

import java.util.List;
import org.apache.avro.Schema;

/** A Java type together with the Avro schema that it stands for. */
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

  default boolean isNull() {
    return schema().getType() == Schema.Type.NULL;
  }

  default boolean holdsRecords() {
    return false;
  }
}
