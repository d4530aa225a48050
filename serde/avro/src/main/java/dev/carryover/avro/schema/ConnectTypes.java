package dev.carryover.avro.schema;

import dev.carryover.bind.Epoch;
import dev.carryover.bind.Scalar;
import dev.carryover.bind.ScalarType;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The logical types that Kafka Connect and Debezium name in a schema's {@code connect.name}. */
final class ConnectTypes {
  static final String NAME = "connect.name";

  /** Connect's decimal has no precision. This is the most that a PostgreSQL column may declare. */
  private static final int MAX_DIGITS = 1000;

  private ConnectTypes() {}

  static @Nullable LogicalCodec codecOf(Schema schema) {
    if (schema.getProp(NAME) == null) {
      return null;
    }
    for (Scalar kind :
        List.of(Scalar.INSTANT, Scalar.LOCAL_DATE_TIME, Scalar.LOCAL_DATE, Scalar.LOCAL_TIME)) {
      LogicalCodec time = time(schema, kind);
      if (time != null) {
        return time;
      }
    }
    return decimal(schema);
  }

  /** A timestamp suits two Java types, and a VariableScaleDecimal is a record to all but one. */
  static @Nullable LogicalCodec codecOf(Schema schema, Class<?> type) {
    Scalar kind = Scalar.of(type);
    if (kind == Scalar.BIG_DECIMAL && isVariableScaleDecimal(schema)) {
      return new LogicalCodec.VariableScale();
    }
    return kind == null ? null : time(schema, kind);
  }

  private static @Nullable LogicalCodec time(Schema schema, Scalar kind) {
    boolean isNumber = schema.getType() == Schema.Type.INT || schema.getType() == Schema.Type.LONG;
    Epoch epoch =
        isNumber ? Epoch.between(schema.getProp(NAME), new ScalarType(kind, null, null)) : null;
    return epoch == null ? null : new LogicalCodec.Time(epoch);
  }

  /** Only for one that is not also Avro's decimal, as Confluent's converter makes most. */
  private static @Nullable LogicalCodec decimal(Schema schema) {
    return schema.getType() == Schema.Type.BYTES
            && "org.apache.kafka.connect.data.Decimal".equals(schema.getProp(NAME))
            && schema.getObjectProp("connect.parameters") instanceof Map<?, ?> parameters
            && parameters.get("scale") instanceof String scale
            && scale.matches("-?\\d{1,3}")
        ? new LogicalCodec.FixedScale(MAX_DIGITS, Integer.parseInt(scale), -1)
        : null;
  }

  private static boolean isVariableScaleDecimal(Schema schema) {
    return schema.getType() == Schema.Type.RECORD
        && schema.getFullName().equals("io.debezium.data.VariableScaleDecimal")
        && schema.getFields().stream()
            .map(field -> field.schema().getType())
            .toList()
            .equals(List.of(Schema.Type.INT, Schema.Type.BYTES));
  }
}
