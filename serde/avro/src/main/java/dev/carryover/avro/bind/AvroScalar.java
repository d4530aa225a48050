package dev.carryover.avro.bind;

import dev.carryover.avro.bind.AvroShape.Kind;
import dev.carryover.avro.schema.LogicalCodec;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.bind.Epoch;
import dev.carryover.bind.ScalarType;
import java.nio.ByteBuffer;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericFixed;
import org.jspecify.annotations.Nullable;

/**
 * Anything without parts, other than an enum.
 *
 * @param declared set for a time, a decimal or the like in a Java type, which reads whichever way
 *     its writer stores it
 */
public record AvroScalar(
    Schema schema,
    Kind kind,
    Form form,
    @Nullable LogicalCodec logical,
    @Nullable ScalarType declared,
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
    /** The Java type of its {@link LogicalCodec}. */
    LOGICAL
  }

  /**
   * One more conversion, to and from another class.
   *
   * @param isExact whether converting there and back is known to give the same value
   */
  public record Adapter(
      Class<?> type,
      UnaryOperator<Object> fromForm,
      UnaryOperator<Object> toForm,
      boolean isExact) {}

  AvroScalar(Schema schema, Kind kind, Form form) {
    this(schema, kind, form, LogicalCodec.of(schema), null, null);
  }

  AvroScalar adapted(Adapter conversion) {
    return new AvroScalar(schema, kind, form, logical, declared, conversion);
  }

  /** Whether the schema's unit or scale is only a default, because no annotation gives one. */
  boolean hasDefaultUnit() {
    return declared != null
        && !declared.isConstrained()
        && switch (declared.kind()) {
          case INSTANT, LOCAL_DATE_TIME, LOCAL_TIME, BIG_DECIMAL -> true;
          default -> false;
        };
  }

  /** How values of this logical type are stored under a schema, or null if nothing says. */
  public @Nullable LogicalCodec codecFor(Schema stored) {
    LogicalCodec stated = logical == null ? null : LogicalCodec.of(stored, logical.type());
    if (stated != null || declared == null || LogicalCodec.of(stored) != null) {
      return stated;
    }
    boolean isNumber = stored.getType() == Schema.Type.INT || stored.getType() == Schema.Type.LONG;
    Epoch byAnnotation = isNumber ? Epoch.between(null, declared) : null;
    if (byAnnotation != null) {
      return new LogicalCodec.Time(byAnnotation);
    }
    return stored.getType() == Schema.Type.STRING ? new LogicalCodec.Text(declared) : null;
  }

  @Override
  public boolean accepts(Object value) {
    // A generic value may be converted or not.
    if (adapter != null && (kind != Kind.GENERIC || adapter.type().isInstance(value))) {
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
