package dev.carryover.avro.bind;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.carryover.avro.schema.AvroSchema;
import dev.carryover.support.Fault;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * Describes a schema that was made for generic records: their reader's fields, then those that only
 * their writer has. Avro's copies of such a record share the schema object, and are recognised by
 * it.
 *
 * <p>{@code GenericData.Record}'s copy constructor also takes the slots of fields that are not
 * decoded yet, and nothing can stop it. So one such slot holds a marker that survives the copy, and
 * a copy that still has it is refused.
 *
 * @param wire the writer's record type
 * @param known the reader's record type
 * @param witness the position of the slot with the marker, or -1
 */
public record ExtendedSchema(
    AvroSchema writer, Schema wire, Schema known, int witness, @Nullable Object marker) {
  private static final Cache<Schema, ExtendedSchema> BY_SCHEMA =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  /** Null for an ordinary schema. */
  public static @Nullable ExtendedSchema of(Schema schema) {
    return BY_SCHEMA.getIfPresent(schema);
  }

  public void describe(Schema schema) {
    BY_SCHEMA.put(schema, this);
  }

  /** Called by generated code. */
  public void check(Object record) {
    if (witness >= 0 && ((IndexedRecord) record).get(witness) == marker) {
      throw new Fault(
          "the record lacks the fields that only its writer had. GenericData.Record's copy constructor"
              + " cannot see them; copy with GenericData.deepCopy or GenericRecordBuilder, and make a new record with the builder");
    }
  }
}
