package dev.carryover.protobuf.record;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.Type;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Cursor;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Values;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** An array or buffer in a bytes or string field. It is seen as its range in the input. */
final class BytesFieldCodec extends FieldCodec {
  private final boolean buffers;

  BytesFieldCodec(FieldDescriptor field, boolean buffers) {
    super(field);
    this.buffers = buffers;
  }

  @Override
  Object read(WireInput in, int tag, @Nullable Object before) {
    expect(tag);
    return in.content(tag);
  }

  @Override
  Object expose(Object seen) {
    byte[] bytes = ((ByteRange) seen).copy();
    return buffers ? ByteBuffer.wrap(bytes) : bytes;
  }

  @Override
  boolean isSame(Object value, Object seen) {
    ByteRange range = (ByteRange) seen;
    return bufferOf(value).equals(ByteBuffer.wrap(range.bytes(), range.start(), range.size()));
  }

  @Override
  void write(ProtoRecordWriter writer, Object value, @Nullable Object seen) {
    if (field.getType() == Type.STRING && !Cursor.isUtf8(bufferOf(value))) {
      throw new DoesNotFitSchemaException("the bytes are not UTF-8, which a string must be");
    }
    writer.out.putBytes(
        number, value instanceof byte[] bytes ? bytes : Values.bytes((ByteBuffer) value));
  }

  private static ByteBuffer bufferOf(Object value) {
    return value instanceof byte[] bytes
        ? ByteBuffer.wrap(bytes)
        : ((ByteBuffer) value).duplicate();
  }

  @Override
  Object zero() {
    byte[] bytes =
        field.hasDefaultValue() ? ProtoFields.defaultBytes(field).toByteArray() : new byte[0];
    return new ByteRange(bytes, 0, bytes.length);
  }
}
