package dev.carryover.avro.read;

import static dev.carryover.avro.codegen.Expr.constant;

import dev.carryover.avro.bind.AvroScalar;
import dev.carryover.avro.bind.AvroScalar.Form;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.codegen.Expr;
import dev.carryover.avro.schema.LogicalCodec;
import dev.carryover.avro.wire.AvroInput;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** The code that reads and skips scalars, with promotions and logical types. */
public final class ScalarReads {
  private ScalarReads() {}

  static Expr skip(Expr in, Schema wire) {
    Expr skip =
        switch (wire.getType()) {
          case BOOLEAN -> in.call("readBoolean");
          case INT -> in.call("readInt");
          case LONG -> in.call("readLong");
          case FLOAT -> in.call("take", constant(4));
          case DOUBLE -> in.call("take", constant(8));
          case FIXED -> in.call("take", constant(wire.getFixedSize()));
          case STRING, BYTES -> in.call("skipBytes");
          case ENUM -> in.call("readIndex", constant(wire.getEnumSymbols().size()));
          default -> Expr.NOTHING;
        };
    return skip.as(void.class);
  }

  /** Whether values of the shape are the wire's own primitives, with nothing to convert. */
  public static boolean isPlain(Schema wire, AvroShape shape) {
    return shape instanceof AvroScalar scalar
        && scalar.form() == Form.PRIMITIVE
        && scalar.adapter() == null
        && wire.getType() == scalar.schema().getType()
        && !converts(scalar.logical(), LogicalCodec.of(wire));
  }

  /**
   * Whether they are such primitives or plain text, so that reading what was skipped cannot fail.
   */
  static boolean isAsWritten(Schema wire, AvroShape shape) {
    return isPlain(wire, shape)
        || (shape instanceof AvroScalar scalar
            && wire.getType() == Schema.Type.STRING
            && (scalar.form() == Form.UTF8 || scalar.form() == Form.STRING)
            && scalar.adapter() == null
            && scalar.logical() == null);
  }

  /** Skips such a value, and marks it as reading it would. */
  static Expr check(Expr in, Schema wire, AvroShape shape) {
    return ((AvroScalar) shape).form() == Form.STRING ? in.call("checkString") : skip(in, wire);
  }

  public static boolean converts(@Nullable LogicalCodec one, @Nullable LogicalCodec other) {
    return one != null && other != null && !one.equals(other);
  }

  static Expr read(Expr in, Schema wire, AvroScalar shape) {
    LogicalCodec own = shape.logical();
    Expr value =
        own != null && (shape.form() == Form.LOGICAL || converts(own, LogicalCodec.of(wire)))
            ? Expr.apply(logicalReader(wire, shape, own), in)
            : readPlain(in, wire, shape);
    return shape.adapter() == null ? value : Expr.apply(shape.adapter().fromForm(), value);
  }

  private static Expr readPlain(Expr in, Schema wire, AvroScalar shape) {
    Schema.Type from = wire.getType();
    Expr whole = in.call(from == Schema.Type.INT ? "readInt" : "readLong");
    return switch (shape.schema().getType()) {
      case BOOLEAN -> in.call("readBoolean");
      case INT -> in.call("readInt");
      case LONG -> whole.as(long.class);
      case FLOAT -> from == Schema.Type.FLOAT ? in.call("readFloat") : in.call("toFloat", whole);
      case DOUBLE ->
          switch (from) {
            case DOUBLE -> in.call("readDouble");
            case FLOAT -> in.call("readFloatAsDouble");
            default -> in.call("toDouble", whole);
          };
      case STRING -> in.call(shape.form() == Form.UTF8 ? "readUtf8" : "readString");
      case BYTES, FIXED -> {
        Expr bytes =
            from == Schema.Type.FIXED
                ? in.call("readFixed", constant(wire.getFixedSize()))
                : in.call(from == Schema.Type.STRING ? "readStringAsBytes" : "readBytes");
        yield Expr.apply(raw -> dress(raw, shape), bytes);
      }
      default -> Expr.NULL;
    };
  }

  private static Function<Object, Object> logicalReader(
      Schema wire, AvroScalar shape, LogicalCodec own) {
    // Without a logical type of its own, the writer's raw value is taken as the reader's.
    LogicalCodec written = Objects.requireNonNullElse(LogicalCodec.of(wire), own);
    Schema.Type stored =
        (LogicalCodec.of(wire) == null && wire.getType() != Schema.Type.FIXED
                ? shape.schema()
                : wire)
            .getType();
    boolean wholeInt = wire.getType() == Schema.Type.INT;
    int size = stored == Schema.Type.FIXED ? wire.getFixedSize() : 0;
    // An Instant holds any unit, but the scale of a BigDecimal shows.
    boolean adapts =
        shape.kind() == AvroShape.Kind.DERIVED && !(own instanceof LogicalCodec.FixedScale);
    boolean rescales = !written.equals(own) && !adapts;
    boolean lifted = shape.form() == Form.LOGICAL;
    return input -> {
      AvroInput in = (AvroInput) input;
      Object raw =
          switch (stored) {
            case INT, LONG ->
                (Object) (wholeInt || stored == Schema.Type.INT ? in.readInt() : in.readLong());
            case STRING -> in.readString();
            case FIXED -> in.readFixed(size);
            default -> in.readBytes();
          };
      Object value = written.lift(raw);
      if (!written.isCanonical(raw, value)
          || (rescales && written instanceof LogicalCodec.FreeScale)) {
        in.mark(AvroInput.RESPELLED);
      }
      return !lifted
          ? dress(own.lower(value), shape)
          : rescales ? own.lift(own.lower(value)) : value;
    };
  }

  /** A raw value in the shape's form. */
  private static Object dress(Object raw, AvroScalar shape) {
    return switch (shape.form()) {
      case PRIMITIVE ->
          shape.schema().getType() == Schema.Type.INT ? (Object) Math.toIntExact((Long) raw) : raw;
      case UTF8 -> new Utf8((String) raw);
      case BUFFER -> ByteBuffer.wrap((byte[]) raw);
      case FIXED -> new GenericData.Fixed(shape.schema(), (byte[]) raw);
      default -> raw;
    };
  }
}
