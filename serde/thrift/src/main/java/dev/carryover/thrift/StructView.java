package dev.carryover.thrift;

import dev.carryover.UnknownFields;
import dev.carryover.schema.FieldName;
import dev.carryover.spi.RecordView;
import dev.carryover.thrift.Shape.Member;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A generated class's instance or a {@link ThriftStruct}, for core to copy or remove fields from.
 */
final class StructView implements RecordView {
  private final Shape shape;
  private final Object value;
  private final @Nullable Object[] values;
  private final List<FieldName> fields;

  StructView(Shape shape, Object value) {
    this.shape = shape;
    this.value = value;
    this.values = shape.values(value);
    this.fields = shape.members.stream().map(Member::names).toList();
  }

  @Override
  public List<FieldName> fields() {
    return fields;
  }

  @Override
  public @Nullable Object get(int field) {
    return values[field];
  }

  @Override
  public @Nullable UnknownFields place() {
    return shape.placeOf(value);
  }

  @Override
  public Object with(List<@Nullable Object> parts, UnknownFields place) {
    return shape.copy(value, parts, place);
  }
}
