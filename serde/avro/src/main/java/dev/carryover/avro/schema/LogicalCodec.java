package dev.carryover.avro.schema;

import dev.carryover.avro.wire.AvroInput;
import dev.carryover.avro.wire.AvroOutput;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.support.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.UUID;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.util.TimePeriod;
import org.jspecify.annotations.Nullable;

/**
 * A logical type, between its raw value (a {@code Long}, {@code String} or {@code byte[]}) and its
 * Java type. Avro's own conversions cut off what does not fit; these are exact or refuse.
 */
public sealed interface LogicalCodec {
  long NANOS_PER_SECOND = 1_000_000_000;

  Class<?> type();

  Object lift(Object raw);

  /** Throws {@link DoesNotFitSchemaException} unless the raw value is exact. */
  Object lower(Object value);

  /** Whether lowering the value gives the raw one again. */
  default boolean isCanonical(Object raw, Object value) {
    return true;
  }

  static @Nullable LogicalCodec of(Schema schema) {
    LogicalType type = schema.getLogicalType();
    int size = schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : -1;
    if (type instanceof LogicalTypes.Decimal decimal) {
      return new FixedScale(decimal.getPrecision(), decimal.getScale(), size);
    }
    return switch (type == null ? "" : type.getName()) {
      case "timestamp-millis" -> new Timestamp(1_000, false);
      case "timestamp-micros" -> new Timestamp(1_000_000, false);
      case "timestamp-nanos" -> new Timestamp(NANOS_PER_SECOND, false);
      case "local-timestamp-millis" -> new Timestamp(1_000, true);
      case "local-timestamp-micros" -> new Timestamp(1_000_000, true);
      case "local-timestamp-nanos" -> new Timestamp(NANOS_PER_SECOND, true);
      case "time-millis" -> new TimeOfDay(1_000_000);
      case "time-micros" -> new TimeOfDay(1_000);
      case "date" -> new Day();
      case "big-decimal" -> new FreeScale();
      case "uuid" -> size < 0 ? new UuidText() : new UuidBytes();
      case "duration" -> new Period();
      default -> null;
    };
  }

  private static long units(long nanos, long nanosPerUnit) {
    if (nanos % nanosPerUnit != 0) {
      String unit = nanosPerUnit == 1_000 ? "microseconds" : "milliseconds";
      throw new DoesNotFitSchemaException(
          "the time is finer than the schema's "
              + unit
              + "; round it yourself, as with truncatedTo");
    }
    return nanos / nanosPerUnit;
  }

  record Timestamp(long perSecond, boolean local) implements LogicalCodec {
    @Override
    public Class<?> type() {
      return local ? LocalDateTime.class : Instant.class;
    }

    @Override
    public Object lift(Object raw) {
      long seconds = Math.floorDiv((Long) raw, perSecond);
      int nanos = (int) (Math.floorMod((Long) raw, perSecond) * (NANOS_PER_SECOND / perSecond));
      return local
          ? LocalDateTime.ofEpochSecond(seconds, nanos, ZoneOffset.UTC)
          : Instant.ofEpochSecond(seconds, nanos);
    }

    @Override
    @SuppressWarnings("JavaInstantGetSecondsGetNano")
    public Object lower(Object value) {
      Instant instant = local ? ((LocalDateTime) value).toInstant(ZoneOffset.UTC) : (Instant) value;
      long seconds = instant.getEpochSecond();
      long part = units(instant.getNano(), NANOS_PER_SECOND / perSecond);
      // Borrowing a second keeps the earliest times from overflowing on the way.
      long borrowed = seconds < 0 ? 1 : 0;
      try {
        return Math.addExact(
            Math.multiplyExact(seconds + borrowed, perSecond), part - borrowed * perSecond);
      } catch (ArithmeticException e) {
        throw new DoesNotFitSchemaException(
            "the time is out of range in the schema's unit (nanoseconds span the years 1678 to 2261)");
      }
    }
  }

  record TimeOfDay(long nanosPerUnit) implements LogicalCodec {
    @Override
    public Class<?> type() {
      return LocalTime.class;
    }

    @Override
    public Object lift(Object raw) {
      long units = (Long) raw;
      if (units < 0 || units > LocalTime.MAX.toNanoOfDay() / nanosPerUnit) {
        throw new Fault("the time of day is out of range");
      }
      return LocalTime.ofNanoOfDay(units * nanosPerUnit);
    }

    @Override
    public Object lower(Object value) {
      return units(((LocalTime) value).toNanoOfDay(), nanosPerUnit);
    }
  }

  record Day() implements LogicalCodec {
    @Override
    public Class<?> type() {
      return LocalDate.class;
    }

    @Override
    public Object lift(Object raw) {
      return LocalDate.ofEpochDay((Long) raw);
    }

    @Override
    public Object lower(Object value) {
      return ((LocalDate) value).toEpochDay();
    }
  }

  private static BigInteger unscaled(byte[] bytes) {
    if (bytes.length == 0) {
      throw new Fault("a decimal has no bytes");
    }
    return new BigInteger(bytes);
  }

  /** A decimal; the size is -1 unless it is stored in a fixed. */
  record FixedScale(int precision, int scale, int size) implements LogicalCodec {
    @Override
    public Class<?> type() {
      return BigDecimal.class;
    }

    @Override
    public Object lift(Object raw) {
      BigInteger digits = unscaled((byte[]) raw);
      return digits.bitLength() < Long.SIZE
          ? BigDecimal.valueOf(digits.longValue(), scale)
          : new BigDecimal(digits, scale);
    }

    @Override
    public boolean isCanonical(Object raw, Object value) {
      byte[] bytes = (byte[]) raw;
      boolean padded = size < 0 && bytes.length > 1 && bytes[0] == bytes[1] >> 7;
      // Counting the digits of a huge number is slow, and two for each byte are certain.
      return !padded
          && (size >= 0 || bytes.length <= precision / 2 + 2)
          && ((BigDecimal) value).precision() <= precision;
    }

    @Override
    public Object lower(Object value) {
      byte[] bytes = rescale((BigDecimal) value).unscaledValue().toByteArray();
      if (size < 0) {
        return bytes;
      }
      byte[] padded = new byte[size];
      Arrays.fill(padded, (byte) (bytes[0] >> 7));
      System.arraycopy(bytes, 0, padded, size - bytes.length, bytes.length);
      return padded;
    }

    private BigDecimal rescale(BigDecimal value) {
      if (value.signum() == 0) {
        return BigDecimal.ZERO;
      }
      // Checked first, so that a far-off scale is never multiplied out.
      long wholeDigits = (long) value.precision() - value.scale();
      if (wholeDigits > precision - scale) {
        throw new DoesNotFitSchemaException(
            "the decimal has more digits than decimal(%d,%d) holds".formatted(precision, scale));
      }
      BigDecimal scaled =
          wholeDigits < -scale ? BigDecimal.ZERO : value.setScale(scale, RoundingMode.DOWN);
      if (scaled.compareTo(value) != 0) {
        throw new DoesNotFitSchemaException(
            "the decimal would need rounding to fit decimal(%d,%d)".formatted(precision, scale));
      }
      return scaled;
    }
  }

  record FreeScale() implements LogicalCodec {
    @Override
    public Class<?> type() {
      return BigDecimal.class;
    }

    @Override
    public Object lift(Object raw) {
      AvroInput in = AvroInput.over((byte[]) raw);
      return new BigDecimal(unscaled(in.readBytes()), in.readInt());
    }

    @Override
    public boolean isCanonical(Object raw, Object value) {
      return Arrays.equals((byte[]) raw, (byte[]) lower(value));
    }

    @Override
    public Object lower(Object value) {
      byte[] digits = ((BigDecimal) value).unscaledValue().toByteArray();
      byte[] out = new byte[digits.length + 20];
      int start = AvroOutput.putLong(out, 0, digits.length);
      System.arraycopy(digits, 0, out, start, digits.length);
      return Arrays.copyOf(
          out, AvroOutput.putLong(out, start + digits.length, ((BigDecimal) value).scale()));
    }
  }

  record UuidText() implements LogicalCodec {
    @Override
    public Class<?> type() {
      return UUID.class;
    }

    @Override
    public Object lift(Object raw) {
      try {
        return Values.uuid((String) raw);
      } catch (IllegalArgumentException quotesPayload) {
        throw new Fault("the text is not a UUID");
      }
    }

    @Override
    public boolean isCanonical(Object raw, Object value) {
      return raw.equals(value.toString());
    }

    @Override
    public Object lower(Object value) {
      return value.toString();
    }
  }

  record UuidBytes() implements LogicalCodec {
    @Override
    public Class<?> type() {
      return UUID.class;
    }

    @Override
    public Object lift(Object raw) {
      ByteBuffer bytes = ByteBuffer.wrap((byte[]) raw);
      return new UUID(bytes.getLong(), bytes.getLong());
    }

    @Override
    public Object lower(Object value) {
      UUID id = (UUID) value;
      return ByteBuffer.allocate(16)
          .putLong(id.getMostSignificantBits())
          .putLong(id.getLeastSignificantBits())
          .array();
    }
  }

  record Period() implements LogicalCodec {
    private static final Conversions.DurationConversion AVRO = new Conversions.DurationConversion();
    private static final Schema SCHEMA = AVRO.getRecommendedSchema();

    @Override
    public Class<?> type() {
      return TimePeriod.class;
    }

    @Override
    public Object lift(Object raw) {
      return AVRO.fromFixed(
          new GenericData.Fixed(SCHEMA, (byte[]) raw), SCHEMA, SCHEMA.getLogicalType());
    }

    @Override
    public Object lower(Object value) {
      return AVRO.toFixed((TimePeriod) value, SCHEMA, SCHEMA.getLogicalType()).bytes();
    }
  }
}
