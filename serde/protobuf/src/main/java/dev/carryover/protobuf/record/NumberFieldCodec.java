package dev.carryover.protobuf.record;

import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.Type;
import dev.carryover.protobuf.transcode.ProtobufBody;
import dev.carryover.protobuf.wire.NumericTypes;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Body;
import org.jspecify.annotations.Nullable;

/** A boxed number or boolean in a numeric field of any type, converted exactly. */
final class NumberFieldCodec extends FieldCodec {
  private final Type wire;

  /**
   * The type whose values the Java type holds. As in generated code, an int holds a uint32's bits.
   */
  private final Type own;

  final FieldDescriptor.JavaType box;

  /** What is left of an int's bits if they are those of an unsigned one. */
  private final long mask;

  private final boolean zigzags;

  NumberFieldCodec(FieldDescriptor field, Type derived) {
    this(
        field,
        derived.getJavaType(),
        derived.getJavaType() == field.getJavaType() ? field.getType() : derived);
  }

  private NumberFieldCodec(FieldDescriptor field, FieldDescriptor.JavaType box, Type own) {
    super(field);
    this.wire = field.getType();
    this.box = box;
    this.own = own;
    this.mask =
        box == FieldDescriptor.JavaType.INT && NumericTypes.isUnsigned(own) ? 0xFFFFFFFFL : -1;
    this.zigzags = NumericTypes.zigzags(wire);
  }

  /** For a {@code Long} that is the field's value itself, and never the bits of an unsigned one. */
  static NumberFieldCodec signed(FieldDescriptor field) {
    return new NumberFieldCodec(field, FieldDescriptor.JavaType.LONG, Type.INT64);
  }

  long readValue(WireInput in) {
    return valueOf(in.number(wireType));
  }

  /** Whether the rest of the input is packed values that {@link #readValues} cannot refuse. */
  boolean surelyReads(WireInput in) {
    return wire == own && in.hasOnlyNumbers(wireType, WireInput.SAFE_VARINT);
  }

  /** Reads packed values, which the caller has counted. */
  void readValues(WireInput in, long[] into, int from, int to) {
    in.numbers(wireType, into, from, to);
    if (wire != own || zigzags || !(NumericTypes.isWide(wire) || wire == Type.DOUBLE)) {
      for (int i = from; i < to; i++) {
        into[i] = valueOf(into[i]);
      }
    }
  }

  private long valueOf(long bits) {
    long value = NumericTypes.decode(wire, bits);
    return wire == own ? value : NumericTypes.convert(wire, own, value);
  }

  void writeValue(ProtobufBody out, Object boxed) {
    writeAsIs(out, fitted(unbox(boxed)));
  }

  /** Writes the tag and a primitive: an integer, 0 or 1, or the bits of a float or a double. */
  void writeBits(ProtoRecordWriter writer, long bits) {
    long value = fitted(bits);
    writer.out.putNumber(number, wireType, zigzags ? Body.zigzag(value) : value);
  }

  private long fitted(long bits) {
    return wire == own ? bits & mask : NumericTypes.convert(own, wire, bits & mask);
  }

  /** Whether the values that the other codec reads are values of this one's field. */
  boolean takesAsIs(NumberFieldCodec other) {
    return own == wire && other.own == own;
  }

  void writeAsIs(ProtobufBody out, long value) {
    out.putNumber(wireType, zigzags ? Body.zigzag(value) : value);
  }

  Object box(long value) {
    return switch (box) {
      case INT -> (Object) (int) value;
      case BOOLEAN -> (Object) (value != 0);
      case FLOAT -> (Object) Float.intBitsToFloat((int) value);
      case DOUBLE -> (Object) Double.longBitsToDouble(value);
      default -> (Object) value;
    };
  }

  private long unbox(Object boxed) {
    return switch (box) {
      case INT -> (int) boxed & mask;
      case BOOLEAN -> (boolean) boxed ? 1 : 0;
      case FLOAT -> Float.floatToRawIntBits((float) boxed);
      case DOUBLE -> Double.doubleToRawLongBits((double) boxed);
      default -> (long) boxed;
    };
  }

  @Override
  Object read(WireInput in, int tag, @Nullable Object before) {
    expect(tag);
    return box(readValue(in));
  }

  @Override
  boolean isPlain() {
    return true;
  }

  @Override
  void write(ProtoRecordWriter writer, Object value, @Nullable Object seen) {
    writeBits(writer, unbox(value));
  }

  @Override
  Object zero() {
    if (field.isRepeated()) {
      return box(0);
    }
    Object given = field.getDefaultValue();
    long value =
        given instanceof EnumValueDescriptor symbol
            ? symbol.getNumber()
            : new NumberFieldCodec(field, wire).unbox(given);
    return box(NumericTypes.convert(wire, own, value));
  }
}
