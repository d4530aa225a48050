package dev.carryover.avro.write;

import static dev.carryover.codegen.Expr.constant;

import dev.carryover.avro.bind.AvroScalar;
import dev.carryover.avro.bind.AvroScalar.Form;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.read.ScalarReads;
import dev.carryover.avro.schema.LogicalCodec;
import dev.carryover.avro.wire.AvroOutput;
import dev.carryover.codegen.Expr;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;

/** The code that writes a scalar, with promotions and logical types. */
final class ScalarWrites {
  private ScalarWrites() {}

  static Expr write(Expr out, AvroScalar shape, Schema target, Expr given) {
    Expr value = shape.adapter() == null ? given : applyUnlessNull(shape.adapter().toForm(), given);
    LogicalCodec own = shape.logical();
    LogicalCodec wanted = shape.codecFor(target);
    // Generic values may hold either the raw value or the Java type.
    if (own != null
        && (shape.form() == Form.LOGICAL
            || shape.kind() == AvroShape.Kind.GENERIC
            || ScalarReads.converts(own, wanted))) {
      LogicalCodec storing = wanted == null ? own : wanted;
      boolean same = storing.equals(own);
      Class<?> type = own.type();
      value =
          applyUnlessNull(
              v ->
                  type.isInstance(v)
                      ? storing.toRaw(v)
                      : same ? v : storing.toRaw(own.toJava(rawOf(v))),
              value);
    }
    Class<?> type = value.type;
    return switch (target.getType()) {
      case BOOLEAN -> out.call(type == boolean.class ? "putBoolean" : "putAsBoolean", value);
      case INT -> out.call(type == int.class ? "putLong" : "putAsInt", value);
      case LONG ->
          out.call(type == int.class || type == long.class ? "putLong" : "putAsLong", value);
      case FLOAT -> out.call(type == float.class ? "putFloat" : "putAsFloat", value);
      case DOUBLE -> out.call(type == double.class ? "putDouble" : "putAsDouble", value);
      case STRING -> out.call("putAsString", value);
      case BYTES -> out.call("putAsBytes", value);
      case FIXED -> out.call("putAsFixed", value, constant(target.getFixedSize()));
      case RECORD -> out.call("putAll", value);
      default -> Expr.NOTHING;
    };
  }

  private static Object rawOf(Object value) {
    if (value instanceof Integer || value instanceof Long) {
      return ((Number) value).longValue();
    }
    return value instanceof CharSequence
        ? value.toString()
        : AvroOutput.bytesOf(value, "a logical type");
  }

  private static Expr applyUnlessNull(UnaryOperator<Object> function, Expr value) {
    return Expr.apply(v -> v == null ? null : function.apply(v), value);
  }
}
