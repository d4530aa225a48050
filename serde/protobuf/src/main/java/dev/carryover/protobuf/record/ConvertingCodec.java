package dev.carryover.protobuf.record;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.Type;
import dev.carryover.bind.Epoch;
import dev.carryover.bind.Scalar;
import dev.carryover.bind.ScalarType;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.support.Fault;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An immutable scalar that Protobuf has no type for, in a field of text or of an integer. */
final class ConvertingCodec extends FieldCodec {
  private final FieldCodec inner;
  private final @Nullable Object encoding;
  private final UnaryOperator<Object> fromWire;
  private final UnaryOperator<Object> toWire;

  private ConvertingCodec(
      FieldCodec inner,
      @Nullable Object encoding,
      UnaryOperator<Object> fromWire,
      UnaryOperator<Object> toWire) {
    super(inner.field);
    this.inner = inner;
    this.encoding = encoding;
    this.fromWire = fromWire;
    this.toWire = toWire;
  }

  /** Any scalar as its text. */
  static FieldCodec asText(FieldDescriptor field, ScalarType type) {
    Scalar kind = type.kind();
    // These two leave out zero seconds, as in 10:15. Keys and state depend on those bytes.
    Function<Object, String> print =
        kind == Scalar.LOCAL_TIME || kind == Scalar.LOCAL_DATE_TIME
            ? Object::toString
            : kind::print;
    return new ConvertingCodec(
        new StringFieldCodec(field),
        null,
        text -> kind.parse((String) text),
        value -> print.apply(type.fit(value)));
  }

  /** A time as a count of days or of parts of a second. */
  static FieldCodec asCount(FieldDescriptor field, ScalarType type, Epoch epoch) {
    return new ConvertingCodec(
        NumberFieldCodec.signed(field),
        epoch,
        count -> epoch.toTime((Long) count),
        time -> epoch.toCount(type.fit(time)));
  }

  /** A {@code Byte} or a {@code Short}. */
  static FieldCodec asInt(FieldDescriptor field, Scalar kind) {
    return new ConvertingCodec(
        new NumberFieldCodec(field, Type.INT32),
        null,
        number -> narrowed((Integer) number, kind),
        number -> ((Number) number).intValue());
  }

  private static Object narrowed(int number, Scalar kind) {
    if (number != (kind == Scalar.BYTE ? (byte) number : (short) number)) {
      throw new Fault("the value is no " + kind.valueClass().getSimpleName());
    }
    return kind == Scalar.BYTE ? (Object) (byte) number : (Object) (short) number;
  }

  @Override
  Object read(WireInput in, int tag, @Nullable Object before) {
    return fromWire.apply(inner.read(in, tag, null));
  }

  @Override
  boolean isPlain() {
    return true;
  }

  @Override
  void write(ProtoRecordWriter writer, Object value, @Nullable Object seen) {
    inner.write(writer, toWire.apply(value), null);
  }

  @Override
  @Nullable Object zero() {
    Object zero = requireNonNull(inner.zero());
    return zero.equals("") ? null : fromWire.apply(zero);
  }

  @Override
  @Nullable Object encoding() {
    return encoding;
  }
}
