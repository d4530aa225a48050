package dev.carryover.protobuf.record;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import org.jspecify.annotations.Nullable;

/** A {@code String} in a string or bytes field. */
final class StringFieldCodec extends FieldCodec {
  StringFieldCodec(FieldDescriptor field) {
    super(field);
  }

  @Override
  Object read(WireInput in, int tag, @Nullable Object before) {
    expect(tag);
    return in.string();
  }

  @Override
  boolean isPlain() {
    return true;
  }

  @Override
  void write(ProtoRecordWriter writer, Object value, @Nullable Object seen) {
    writer.out.putText(number, (String) value);
  }

  @Override
  Object zero() {
    return field.hasDefaultValue() ? ProtoFields.defaultBytes(field).toStringUtf8() : "";
  }
}
