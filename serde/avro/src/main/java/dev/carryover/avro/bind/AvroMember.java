package dev.carryover.avro.bind;

import dev.carryover.bind.Property;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * A field that a record type knows.
 *
 * @param property null in an {@link IndexedRecord}, which has the value at the field's position
 */
public record AvroMember(
    Schema.Field field, AvroShape shape, boolean holdsRecords, @Nullable Property property) {
  public AvroMember(Schema.Field field, AvroShape shape, @Nullable Property property) {
    this(field, shape, shape.holdsRecords(), property);
  }

  public String name() {
    return field.name();
  }

  public @Nullable Object get(Object record) {
    return property == null ? ((IndexedRecord) record).get(field.pos()) : property.get(record);
  }
}
