package dev.carryover.protobuf.record;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.support.Fault;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes one field as one Java type.
 *
 * <p>Reading does not give the application's value at once, but what was <em>seen</em>: a private
 * form of it, such as an enum's number or the range of some bytes. The application may change its
 * own copy in place, so writing compares that with what was seen, and copies the bytes if they
 * agree.
 */
abstract class FieldCodec {
  final FieldDescriptor field;
  final int number;
  final int wireType;

  FieldCodec(FieldDescriptor field) {
    this.field = field;
    this.number = field.getNumber();
    this.wireType = WireInput.wireType(field);
  }

  /** Reads one occurrence of the field, given what earlier ones made. */
  abstract Object read(WireInput in, int tag, @Nullable Object before);

  /** What was seen, once the last occurrence has been read. */
  Object finish(WireInput in, Object read) {
    return read;
  }

  /** The value for the application. */
  Object expose(Object seen) {
    return seen;
  }

  boolean isSame(Object value, Object seen) {
    return value.equals(seen);
  }

  /**
   * Whether what is seen is the immutable value itself. Callers may then skip {@link #finish},
   * {@link #expose} and {@link #isSame}.
   */
  boolean isPlain() {
    return false;
  }

  /** Writes the tag and the value, given what was seen in its place. */
  abstract void write(ProtoRecordWriter writer, Object value, @Nullable Object seen);

  /** What is seen of the field when it is absent; null for a message. */
  abstract @Nullable Object zero();

  /**
   * What the bytes stand for, where the field's type does not say. For example, an int64 may count
   * milliseconds in one schema and microseconds in another. Bytes are copied only between equals.
   */
  @Nullable Object encoding() {
    return null;
  }

  /** Whether this codec tells the enum number from all others. */
  boolean hasSymbol(int symbol) {
    return true;
  }

  /** The codec of the Java enum that the field holds, if it does. */
  @Nullable EnumFieldCodec symbols() {
    return null;
  }

  /** The binding of the records that the field holds, if it does. */
  @Nullable MessageBinding inside() {
    return null;
  }

  final void expect(int tag) {
    if ((tag & 7) != wireType) {
      throw new Fault(
          "its wire type is not that of "
              + ProtoFields.typeName(field)
              + "; it may have been written with another schema");
    }
  }
}
