package dev.carryover.cli.format.avro;

import static java.util.Objects.requireNonNull;

import dev.carryover.bind.Digits;
import dev.carryover.schema.TypeView.ScalarView;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;

/** The Avro schema of a database table's rows. */
final class AvroTables {
  private AvroTables() {}

  static Schema schema(String table, Map<String, ScalarView> columns) {
    var fields = SchemaBuilder.record(table).namespace("tables").fields();
    columns.forEach((name, type) -> fields.name(name).type().optional().type(type(type)));
    return fields.endRecord();
  }

  private static Schema type(ScalarView type) {
    boolean isNanos = type.unit() == ChronoUnit.NANOS;
    return switch (type.kind()) {
      case BIG_DECIMAL -> {
        Digits digits = requireNonNull(type.digits());
        yield logical(LogicalTypes.decimal(digits.precision(), digits.scale()), Schema.Type.BYTES);
      }
      case UUID -> logical(LogicalTypes.uuid(), Schema.Type.STRING);
      case LOCAL_DATE -> logical(LogicalTypes.date(), Schema.Type.INT);
      case LOCAL_TIME -> logical(LogicalTypes.timeMicros(), Schema.Type.LONG);
      case INSTANT ->
          logical(
              isNanos ? LogicalTypes.timestampNanos() : LogicalTypes.timestampMicros(),
              Schema.Type.LONG);
      case LOCAL_DATE_TIME ->
          logical(
              isNanos ? LogicalTypes.localTimestampNanos() : LogicalTypes.localTimestampMicros(),
              Schema.Type.LONG);
      default -> Schema.create(Schema.Type.valueOf(type.kind().name()));
    };
  }

  private static Schema logical(LogicalType meaning, Schema.Type stored) {
    return meaning.addToSchema(Schema.create(stored));
  }
}
