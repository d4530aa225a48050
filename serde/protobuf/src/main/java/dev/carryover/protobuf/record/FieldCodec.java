package dev.carryover.protobuf.record;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.support.Fault;
import org.jspecify.annotations.Nullable;

/**
 * A Java type bound to one field. Reading gives what was <em>seen</em>: a form that the application
 * never gets, so that writing can tell by content whether a value has changed.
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

  /** Whether the three methods above are as they are here, so that callers may skip them. */
  boolean isPlain() {
    return false;
  }

  /** Writes the tag and the value, given what was seen in its place. */
  abstract void write(ProtoRecordWriter writer, Object value, @Nullable Object seen);

  /** What is seen of the field when it is absent; null for a message. */
  abstract @Nullable Object zero();

  /** What is seen of a {@code @Default}. */
  Object parse(String text) {
    throw new IllegalArgumentException("Protobuf has no defaults for this type");
  }

  /** Whether this codec tells the enum number from all others. */
  boolean hasSymbol(int symbol) {
    return true;
  }

  /** The codec of the Java enum that the field holds, if it does. */
  @Nullable EnumFieldCodec symbols() {
    return null;
  }

  /** The layout of the records that the field holds, if it does. */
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
