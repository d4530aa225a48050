package dev.carryover.avro.bind;

import dev.carryover.avro.bind.AvroScalar.Form;
import dev.carryover.avro.bind.AvroShape.Kind;
import dev.carryover.avro.schema.LogicalCodec;
import dev.carryover.bind.Digits;
import dev.carryover.bind.ScalarType;
import dev.carryover.support.Fault;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The Avro type of each Java scalar. One that Avro has no type for is written as its text. */
final class DerivedScalars {
  static final AvroScalar NULL = plain(Schema.Type.NULL, Form.PRIMITIVE);
  static final AvroScalar UTF8 = plain(Schema.Type.STRING, Form.UTF8);

  private DerivedScalars() {}

  static AvroScalar of(ScalarType type) {
    return switch (type.kind()) {
      case BOOLEAN -> plain(Schema.Type.BOOLEAN, Form.PRIMITIVE);
      case BYTE -> narrowInt(Byte.class, Integer::byteValue);
      case SHORT -> narrowInt(Short.class, Integer::shortValue);
      case INT -> plain(Schema.Type.INT, Form.PRIMITIVE);
      case LONG -> plain(Schema.Type.LONG, Form.PRIMITIVE);
      case FLOAT -> plain(Schema.Type.FLOAT, Form.PRIMITIVE);
      case DOUBLE -> plain(Schema.Type.DOUBLE, Form.PRIMITIVE);
      case STRING -> plain(Schema.Type.STRING, Form.STRING);
      case BYTES -> plain(Schema.Type.BYTES, Form.BYTE_ARRAY);
      case BUFFER -> plain(Schema.Type.BYTES, Form.BUFFER);
      case UUID -> logical(type, LogicalTypes.uuid(), Schema.Type.STRING);
      case BIG_DECIMAL -> logical(type, decimal(type.digits()), Schema.Type.BYTES);
      case LOCAL_DATE -> logical(type, LogicalTypes.date(), Schema.Type.INT);
      case LOCAL_TIME -> timeOfDay(type);
      case INSTANT ->
          timestamp(
              type,
              LogicalTypes.timestampMillis(),
              LogicalTypes.timestampMicros(),
              LogicalTypes.timestampNanos());
      case LOCAL_DATE_TIME ->
          timestamp(
              type,
              LogicalTypes.localTimestampMillis(),
              LogicalTypes.localTimestampMicros(),
              LogicalTypes.localTimestampNanos());
      default -> text(type);
    };
  }

  private static AvroScalar plain(Schema.Type type, Form form) {
    return new AvroScalar(Schema.create(type), Kind.DERIVED, form);
  }

  private static AvroScalar narrowInt(Class<?> type, Function<Integer, Number> narrow) {
    UnaryOperator<Object> exactly =
        number -> {
          Number narrowed = narrow.apply((Integer) number);
          if (narrowed.intValue() != (Integer) number) {
            throw new Fault("the number does not fit the reader's type");
          }
          return narrowed;
        };
    return plain(Schema.Type.INT, Form.PRIMITIVE)
        .adapted(new AvroScalar.Adapter(type, exactly, number -> number, true));
  }

  private static LogicalType decimal(@Nullable Digits digits) {
    return digits == null
        ? LogicalTypes.bigDecimal()
        : LogicalTypes.decimal(digits.precision(), digits.scale());
  }

  private static AvroScalar timeOfDay(ScalarType type) {
    if (type.unit() == ChronoUnit.NANOS) {
      return text(type);
    }
    return type.unit() == ChronoUnit.MILLIS
        ? logical(type, LogicalTypes.timeMillis(), Schema.Type.INT)
        : logical(type, LogicalTypes.timeMicros(), Schema.Type.LONG);
  }

  private static AvroScalar timestamp(
      ScalarType type, LogicalType millis, LogicalType micros, LogicalType nanos) {
    ChronoUnit unit = type.unit();
    return logical(
        type,
        unit == ChronoUnit.MILLIS ? millis : unit == ChronoUnit.MICROS ? micros : nanos,
        Schema.Type.LONG);
  }

  private static AvroScalar logical(ScalarType type, LogicalType logical, Schema.Type stored) {
    Schema schema = logical.addToSchema(Schema.create(stored));
    return new AvroScalar(schema, Kind.DERIVED, Form.LOGICAL, LogicalCodec.of(schema), type, null);
  }

  private static AvroScalar text(ScalarType type) {
    return new AvroScalar(
        Schema.create(Schema.Type.STRING),
        Kind.DERIVED,
        Form.LOGICAL,
        new LogicalCodec.Text(type),
        type,
        null);
  }
}
