package dev.carryover.thrift.bind;

import dev.carryover.UnknownFields;
import dev.carryover.spi.RecordView;
import dev.carryover.support.FieldName;
import dev.carryover.thrift.bind.StructBinding.StructMember;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A generated class's instance or a {@code ThriftStruct}, for core to copy or remove fields from.
 */
public final class ThriftRecordView implements RecordView {
  private final StructBinding binding;
  private final Object value;
  private final @Nullable Object[] values;
  private final List<FieldName> fields;

  public ThriftRecordView(StructBinding binding, Object value) {
    this.binding = binding;
    this.value = value;
    this.values = binding.values(value);
    this.fields = binding.members.stream().map(StructMember::names).toList();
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
    return binding.placeOf(value);
  }

  @Override
  public Object with(List<@Nullable Object> parts, UnknownFields place) {
    return binding.copy(value, parts, place);
  }
}
