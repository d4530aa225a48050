package dev.carryover.avro.bind;

import dev.carryover.avro.bind.AvroShape.Kind;
import dev.carryover.avro.schema.LogicalCodec;
import dev.carryover.avro.schema.SchemaTypes;
import java.nio.ByteBuffer;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericFixed;
import org.jspecify.annotations.Nullable;

/**
 * Anything without parts, other than an enum.
 *
 * @param guessed whether the schema's unit or scale is only a default, which the type lacks
 */
public record AvroScalar(
    Schema schema,
    Kind kind,
    Form form,
    @Nullable LogicalCodec logical,
    boolean guessed,
    @Nullable Adapter adapter)
    implements AvroShape {
  /** How a scalar looks in Java. */
  public enum Form {
    PRIMITIVE,
    UTF8,
    STRING,
    BUFFER,
    BYTE_ARRAY,
    FIXED,
    /** The Java type of the schema's {@link LogicalCodec} type. */
    LOGICAL
  }

  /** One more conversion, to and from a class of the application's. */
  public record Adapter(
      Class<?> type, UnaryOperator<Object> fromForm, UnaryOperator<Object> toForm) {}

  AvroScalar(Schema schema, Kind kind, Form form) {
    this(schema, kind, form, LogicalCodec.of(schema), false, null);
  }

  AvroScalar adapted(Class<?> type, UnaryOperator<Object> fromForm, UnaryOperator<Object> toForm) {
    return new AvroScalar(
        schema, kind, form, logical, guessed, new Adapter(type, fromForm, toForm));
  }

  @Override
  public boolean accepts(Object value) {
    if (adapter != null) {
      return adapter.type().isInstance(value);
    }
    return (logical != null && logical.type().isInstance(value))
        || switch (schema.getType()) {
          case BOOLEAN -> value instanceof Boolean;
          case INT -> value instanceof Integer;
          case LONG -> value instanceof Long;
          case FLOAT -> value instanceof Float;
          case DOUBLE -> value instanceof Double;
          case STRING -> value instanceof CharSequence;
          case BYTES -> value instanceof ByteBuffer || value instanceof byte[];
          case FIXED ->
              value instanceof GenericFixed fixed
                  && SchemaTypes.sameName(fixed.getSchema(), schema);
          default -> false;
        };
  }
}
