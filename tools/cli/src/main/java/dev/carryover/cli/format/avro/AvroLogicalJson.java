package dev.carryover.cli.format.avro;

import static dev.carryover.cli.format.JsonText.NODES;
import static java.time.ZoneOffset.UTC;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE_TIME;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.cli.format.JsonText;
import dev.carryover.cli.format.Plain;
import dev.carryover.support.Fault;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.apache.avro.Conversion;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.jspecify.annotations.Nullable;

/**
 * Between the raw values of Avro's logical types and JSON. Times are converted here, because Avro's
 * conversions cut off what their unit cannot hold.
 */
final class AvroLogicalJson {
  private static final Conversion<?> DECIMAL = new Conversions.DecimalConversion();
  private static final Conversion<?> BIG_DECIMAL = new Conversions.BigDecimalConversion();
  private static final Conversion<?> UUID = new Conversions.UUIDConversion();
  private static final List<String> DURATION = List.of("months", "days", "millis");
  private static final int NANO_DIGITS = 9;
  private static final long SECONDS_A_DAY = 86_400;

  private AvroLogicalJson() {}

  /** Null if the type has no form of its own. Throws a {@link Fault} if the value is not valid. */
  static @Nullable JsonNode print(Schema type, Object raw) {
    return switch (type.getLogicalType().getName()) {
      case "date" -> NODES.textNode(LocalDate.ofEpochDay((Integer) raw).toString());
      case "time-millis", "time-micros" -> {
        Instant time = instant(type, raw);
        if (Math.floorDiv(time.getEpochSecond(), SECONDS_A_DAY) != 0) {
          throw new Fault("the time of day is out of range");
        }
        yield NODES.textNode(ISO_LOCAL_TIME.format(time.atOffset(UTC)));
      }
      case "timestamp-millis", "timestamp-micros", "timestamp-nanos" ->
          NODES.textNode(instant(type, raw).toString());
      case "local-timestamp-millis", "local-timestamp-micros", "local-timestamp-nanos" ->
          NODES.textNode(ISO_LOCAL_DATE_TIME.format(instant(type, raw).atOffset(UTC)));
      case "decimal" ->
          JsonText.number(fitted(type, (BigDecimal) lift(type, raw, DECIMAL)).toPlainString());
      case "big-decimal" -> JsonText.number(lift(type, raw, BIG_DECIMAL).toString());
      case "uuid" -> {
        boolean isText = type.getType() == Schema.Type.STRING;
        JsonNode text = NODES.textNode((isText ? raw : lift(type, raw, UUID)).toString());
        var unused = Plain.uuid(text);
        yield text;
      }
      case "duration" -> {
        ByteBuffer parts = ByteBuffer.wrap(AvroJson.bytesOf(raw)).order(ByteOrder.LITTLE_ENDIAN);
        ObjectNode object = NODES.objectNode();
        DURATION.forEach(part -> object.put(part, Integer.toUnsignedLong(parts.getInt())));
        yield object;
      }
      default -> null;
    };
  }

  /** Null if the JSON is to be read as the underlying type, as a time's number is. */
  static @Nullable Object read(Schema type, JsonNode json) {
    String name = type.getLogicalType().getName();
    if (json.isNumber()
        && (type.getType() == Schema.Type.INT || type.getType() == Schema.Type.LONG)) {
      requireLikely(type, Plain.signed(json, Long.SIZE));
      return null;
    }
    return switch (name) {
      case "date" -> {
        long day = Plain.iso(json, LocalDate::parse, "2026-03-01").toEpochDay();
        if (day != (int) day) {
          throw new Fault("the date is out of range");
        }
        yield (int) day;
      }
      case "time-millis" -> (int) units(type, timeOfDay(json));
      case "time-micros" -> units(type, timeOfDay(json));
      case "timestamp-millis", "timestamp-micros", "timestamp-nanos" ->
          units(type, Plain.instant(json));
      case "local-timestamp-millis", "local-timestamp-micros", "local-timestamp-nanos" ->
          units(type, Plain.localDateTime(json).toInstant(UTC));
      case "decimal" -> lower(type, fitted(type, decimal(json)), DECIMAL);
      case "big-decimal" -> lower(type, decimal(json), BIG_DECIMAL);
      case "uuid" -> {
        Object id = Plain.uuid(json);
        yield type.getType() == Schema.Type.STRING ? json.textValue() : lower(type, id, UUID);
      }
      case "duration" -> duration(type, json);
      default -> null;
    };
  }

  private static void requireLikely(Schema type, long count) {
    String name = type.getLogicalType().getName();
    if (name.equals("date")) {
      Plain.requireLikelyTime(count, ChronoUnit.DAYS);
    } else if (name.contains("timestamp-")) {
      String unit = name.substring(name.lastIndexOf('-') + 1);
      Plain.requireLikelyTime(count, ChronoUnit.valueOf(unit.toUpperCase(Locale.ROOT)));
    } else if (name.startsWith("time-")) {
      var unused = print(type, count); // Refuses what is no time of day.
    }
  }

  private static Instant timeOfDay(JsonNode json) {
    return Instant.ofEpochSecond(0, Plain.iso(json, LocalTime::parse, "09:30:00").toNanoOfDay());
  }

  /** How many digits of a second the type's unit has. */
  private static int digits(Schema type) {
    String name = type.getLogicalType().getName();
    return name.endsWith("millis") ? 3 : name.endsWith("micros") ? 6 : NANO_DIGITS;
  }

  private static Instant instant(Schema type, Object raw) {
    long units = ((Number) raw).longValue();
    long perSecond = (long) Math.pow(10, digits(type));
    return Instant.ofEpochSecond(
        units / perSecond, units % perSecond * (1_000_000_000 / perSecond));
  }

  @SuppressWarnings("JavaInstantGetSecondsGetNano")
  private static long units(Schema type, Instant time) {
    try {
      return BigDecimal.valueOf(time.getEpochSecond())
          .add(BigDecimal.valueOf(time.getNano(), NANO_DIGITS))
          .movePointRight(digits(type))
          .longValueExact();
    } catch (ArithmeticException e) {
      throw new Fault("the time is too fine or too far off for " + type.getLogicalType().getName());
    }
  }

  private static BigDecimal decimal(JsonNode json) {
    if (!json.isNumber() && !json.isTextual()) {
      throw Plain.expected("a decimal number", json);
    }
    return (json.isNumber() ? json : JsonText.number(json.textValue())).decimalValue();
  }

  private static BigDecimal fitted(Schema type, BigDecimal value) {
    var limits = (LogicalTypes.Decimal) type.getLogicalType();
    if (value.stripTrailingZeros().scale() > limits.getScale()
        || value.setScale(limits.getScale()).precision() > limits.getPrecision()) {
      throw new Fault(
          "the number has more digits than decimal(%d,%d) holds"
              .formatted(limits.getPrecision(), limits.getScale()));
    }
    return value.setScale(limits.getScale());
  }

  private static Object duration(Schema type, JsonNode json) {
    ByteBuffer parts = ByteBuffer.allocate(type.getFixedSize()).order(ByteOrder.LITTLE_ENDIAN);
    Plain.members(
        json,
        (name, part) -> {
          if (!DURATION.contains(name)) {
            throw Plain.noSuchField("a duration", DURATION);
          }
          parts.putInt(
              Integer.BYTES * DURATION.indexOf(name), (int) Plain.unsigned(part, Integer.SIZE));
        });
    return new GenericData.Fixed(type, parts.array());
  }

  private static Object lift(Schema type, Object raw, Conversion<?> conversion) {
    Object datum =
        type.getType() == Schema.Type.BYTES ? ByteBuffer.wrap(AvroJson.bytesOf(raw)) : raw;
    try {
      return Conversions.convertToLogicalType(datum, type, type.getLogicalType(), conversion);
    } catch (RuntimeException e) {
      throw new Fault("the bytes are no " + type.getLogicalType().getName(), e);
    }
  }

  private static Object lower(Schema type, Object value, Conversion<?> conversion) {
    return Conversions.convertToRawType(value, type, type.getLogicalType(), conversion);
  }
}
