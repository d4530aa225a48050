package dev.carryover.avro.read;

import static dev.carryover.codegen.Expr.constant;

import dev.carryover.avro.bind.AvroScalar;
import dev.carryover.avro.bind.AvroScalar.Form;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.schema.LogicalCodec;
import dev.carryover.avro.wire.AvroInput;
import dev.carryover.codegen.Expr;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** The code that reads and skips scalars, with promotions and logical types. */
public final class ScalarReads {
  private ScalarReads() {}

  static Expr skip(Expr in, Schema wire) {
    Expr skip = skipIfPresent(in, wire, constant(AvroInput.PRESENT));
    if (skip != null) {
      return skip;
    }
    return switch (wire.getType()) {
      case FIXED -> in.call("countEmpty", constant(AvroInput.EMPTY_OBJECT));
      case ENUM -> in.call("readIndex", constant(wire.getEnumSymbols().size())).as(void.class);
      default -> Expr.NOTHING;
    };
  }

  /** Null for a type that cannot be skipped so; see {@link AvroInput#readPresence}. */
  static @Nullable Expr skipIfPresent(Expr in, Schema wire, Expr presence) {
    return switch (wire.getType()) {
      case BOOLEAN -> in.call("skipBoolean", presence);
      case INT -> in.call("skipVarint", constant(true), presence);
      case LONG -> in.call("skipVarint", constant(false), presence);
      case FLOAT -> in.call("skipFixed", constant(4), presence);
      case DOUBLE -> in.call("skipFixed", constant(8), presence);
      case FIXED ->
          wire.getFixedSize() == 0
              ? null
              : in.call("skipFixed", constant(wire.getFixedSize()), presence);
      case STRING, BYTES -> in.call("skipBytes", presence);
      default -> null;
    };
  }

  /** Whether values of the shape are the wire's own primitives, with nothing to convert. */
  public static boolean isPlain(Schema wire, AvroShape shape) {
    return isAsWritten(wire, shape) && ((AvroScalar) shape).form() == Form.PRIMITIVE;
  }

  /** Whether they are the wire's own numbers, text or bytes, so that reading one cannot fail. */
  static boolean isAsWritten(Schema wire, @Nullable AvroShape shape) {
    return shape instanceof AvroScalar scalar
        && scalar.form() != Form.LOGICAL
        && scalar.adapter() == null
        && wire.getType() == scalar.schema().getType()
        && !converts(scalar.logical(), scalar.codecFor(wire));
  }

  /** Fails and marks as reading the value would, and makes it only where that takes making it. */
  static Expr check(Expr in, Schema wire, AvroScalar shape) {
    if (!isAsWritten(wire, shape)) {
      return read(in, wire, shape).as(void.class);
    }
    return shape.form() == Form.STRING ? in.call("checkString") : skip(in, wire);
  }

  public static boolean converts(@Nullable LogicalCodec one, @Nullable LogicalCodec other) {
    return one != null && other != null && !one.equals(other);
  }

  static Expr read(Expr in, Schema wire, AvroScalar shape) {
    LogicalCodec own = shape.logical();
    // Only a value that will be written back needs to know whether its spelling was unusual.
    boolean tracks = in.type == AvroMessage.class;
    Expr value =
        own != null && (shape.form() == Form.LOGICAL || converts(own, shape.codecFor(wire)))
            ? Expr.apply(logicalReader(wire, shape, own, tracks), in)
            : readPlain(in, wire, shape);
    AvroScalar.Adapter adapter = shape.adapter();
    if (adapter == null) {
      return value;
    }
    return tracks && !adapter.isExact()
        ? Expr.call(
            ScalarReads.class, "adapt", in, constant(adapter, AvroScalar.Adapter.class), value)
        : Expr.apply(adapter.fromForm(), value);
  }

  /** Called by generated code. Marks a value that the application's conversion would change. */
  static Object adapt(AvroInput in, AvroScalar.Adapter adapter, Object raw) {
    Object value =
        adapter.fromForm().apply(raw instanceof ByteBuffer bytes ? bytes.duplicate() : raw);
    try {
      in.mark(ByContent.equal(raw, adapter.toForm().apply(value)) ? 0 : AvroInput.RESPELLED);
    } catch (RuntimeException cannotBeWritten) {
      in.mark(AvroInput.RESPELLED);
    }
    return value;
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
        yield Expr.apply(raw -> inForm(raw, shape), bytes);
      }
      default -> Expr.NULL;
    };
  }

  private static Function<Object, Object> logicalReader(
      Schema wire, AvroScalar shape, LogicalCodec own, boolean tracks) {
    // Without a logical type of its own, the writer's raw value is taken as the reader's.
    LogicalCodec stated = shape.codecFor(wire);
    LogicalCodec written = stated != null ? stated : own;
    Schema.Type stored =
        (stated == null && wire.getType() != Schema.Type.FIXED ? shape.schema() : wire).getType();
    boolean isInt = wire.getType() == Schema.Type.INT || stored == Schema.Type.INT;
    int size = stored == Schema.Type.FIXED ? wire.getFixedSize() : 0;
    // An Instant holds any unit, but the scale of a BigDecimal shows.
    boolean adapts =
        shape.kind() == AvroShape.Kind.DERIVED && !(own instanceof LogicalCodec.FixedScale);
    boolean rescales = !written.equals(own) && !adapts;
    boolean losesScale =
        rescales
            && (written instanceof LogicalCodec.FreeScale
                || written instanceof LogicalCodec.VariableScale);
    boolean isJavaType = shape.form() == Form.LOGICAL;
    return input -> {
      AvroInput in = (AvroInput) input;
      Object raw =
          switch (stored) {
            case INT, LONG -> (Object) (isInt ? in.readInt() : in.readLong());
            case STRING -> in.readString();
            case FIXED -> in.readFixed(size);
            case RECORD -> readVariableScale(in);
            default -> in.readBytes();
          };
      Object value = written.toJava(raw);
      if (tracks && (losesScale || !written.isCanonical(raw, value))) {
        in.mark(AvroInput.RESPELLED);
      }
      return !isJavaType
          ? inForm(own.toRaw(value), shape)
          : rescales ? own.toJava(own.toRaw(value)) : value;
    };
  }

  private static byte[] readVariableScale(AvroInput in) {
    int start = in.position;
    in.readInt();
    in.skipBytes(AvroInput.PRESENT);
    return Arrays.copyOfRange(in.bytes, start, in.position);
  }

  /** A raw value in the shape's form. */
  private static Object inForm(Object raw, AvroScalar shape) {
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
