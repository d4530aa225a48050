package dev.carryover.thrift.bind;

import dev.carryover.bind.Epoch;
import dev.carryover.bind.Scalar;
import dev.carryover.bind.ScalarType;
import dev.carryover.support.Fault;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.IdlType.BaseType;
import java.util.List;
import java.util.Set;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/**
 * A scalar that Thrift has no type for, such as a time or a decimal, as its text. A time whose unit
 * is known also reads a writer's integer, and is written as one under that writer's schema.
 */
final class ScalarTextCodec implements ThriftCodec {
  /** Thrift's {@code uuid} is recent, so most schemas have a string. */
  static final ScalarTextCodec UUID_AS_TEXT =
      new ScalarTextCodec(new ScalarType(Scalar.UUID, null, null));

  private final ScalarType scalar;
  private final @Nullable Epoch epoch;

  ScalarTextCodec(ScalarType scalar) {
    this.scalar = scalar;
    this.epoch = Epoch.between(null, scalar);
  }

  @Override
  public IdlType type() {
    return BaseType.STRING;
  }

  @Override
  public Object read(StructReader reader, IdlType written) {
    if (epoch != null && isNumber(written)) {
      return epoch.toTime(reader.integer(written.wire()));
    } else if (written.wire() != TType.STRING) {
      throw cannotRead(written);
    }
    String text = (String) BaseTypeCodec.STRING.read(reader, written);
    Object value = scalar.kind().parse(text);
    // What was read goes out as it came, even if the member's annotation would refuse it.
    if (reader.keepsUnknown()
        && (scalar.isConstrained() || !scalar.kind().print(value).equals(text))) {
      reader.metSpelling(List.of(scalar, value), text);
    }
    return value;
  }

  @Override
  public void write(StructWriter writer, IdlType target, Object value) {
    if (epoch != null && isNumber(target)) {
      writer.out.integer(target.wire(), epoch.toCount(value));
      return;
    } else if (target.wire() != TType.STRING) {
      throw cannotWrite(target);
    }
    String asRead = writer.spellingOf(List.of(scalar, value));
    BaseTypeCodec.STRING.write(writer, target, asRead != null ? asRead : constant(value));
  }

  private static boolean isNumber(IdlType type) {
    return type == BaseType.I64 || type == BaseType.I32;
  }

  @Override
  public String constant(Object value) {
    return scalar.kind().print(scalar.fit(value));
  }

  @Override
  public Object content(Object value) {
    return value;
  }

  @Override
  public Fault cannotRead(IdlType written) {
    boolean lacksUnit =
        isNumber(written)
            && Set.of(Scalar.INSTANT, Scalar.LOCAL_DATE_TIME, Scalar.LOCAL_TIME)
                .contains(scalar.kind());
    return new Fault(
        "%s cannot be read as %s%s"
            .formatted(
                written.label(),
                scalar.valueClass().getSimpleName(),
                lacksUnit ? " unless @Precision gives its unit" : ""));
  }
}
