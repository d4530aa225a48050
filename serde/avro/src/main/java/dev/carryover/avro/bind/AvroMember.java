package dev.carryover.avro.bind;

import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * A field that the type knows.
 *
 * @param accessor null for an {@link IndexedRecord}, which has it at the field's position
 */
public record AvroMember(
    Schema.Field field, AvroShape shape, boolean holdsRecords, @Nullable MethodHandle accessor) {
  public AvroMember(Schema.Field field, AvroShape shape, @Nullable MethodHandle accessor) {
    this(field, shape, shape.holdsRecords(), accessor);
  }

  public String name() {
    return field.name();
  }

  public boolean isScalar() {
    return shape.alternatives().stream()
        .allMatch(each -> each instanceof AvroScalar || each instanceof AvroEnum);
  }

  public @Nullable Object get(Object record) {
    return accessor == null
        ? ((IndexedRecord) record).get(field.pos())
        : Handles.read(accessor, record);
  }
}
