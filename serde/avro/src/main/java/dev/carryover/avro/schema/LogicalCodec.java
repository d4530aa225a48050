package dev.carryover.avro.schema;

import dev.carryover.avro.wire.AvroInput;
import dev.carryover.avro.wire.AvroOutput;
import dev.carryover.bind.Digits;
import dev.carryover.bind.Epoch;
import dev.carryover.bind.Scalar;
import dev.carryover.bind.ScalarType;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.temporal.ChronoUnit;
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
 * Converts between a value as Avro stores it (a {@code Long}, {@code String} or {@code byte[]}) and
 * its Java type. Avro's own conversions cut off what does not fit; these are exact or refuse.
 */
public sealed interface LogicalCodec {

  Class<?> type();

  Object toJava(Object raw);

  /** Throws {@link DoesNotFitSchemaException} unless the raw value is exact. */
  Object toRaw(Object value);

  /** Whether {@link #toRaw} gives this very raw value again. */
  default boolean isCanonical(Object raw, Object value) {
    return true;
  }

  /** The schema's logical type, which may be Avro's, Kafka Connect's or Debezium's. */
  static @Nullable LogicalCodec of(Schema schema) {
    LogicalType type = schema.getLogicalType();
    int size = schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : -1;
    if (type instanceof LogicalTypes.Decimal decimal) {
      return new FixedScale(decimal.getPrecision(), decimal.getScale(), size);
    }
    return switch (type == null ? "" : type.getName()) {
      case "timestamp-millis" -> new Time(Scalar.INSTANT, ChronoUnit.MILLIS);
      case "timestamp-micros" -> new Time(Scalar.INSTANT, ChronoUnit.MICROS);
      case "timestamp-nanos" -> new Time(Scalar.INSTANT, ChronoUnit.NANOS);
      case "local-timestamp-millis" -> new Time(Scalar.LOCAL_DATE_TIME, ChronoUnit.MILLIS);
      case "local-timestamp-micros" -> new Time(Scalar.LOCAL_DATE_TIME, ChronoUnit.MICROS);
      case "local-timestamp-nanos" -> new Time(Scalar.LOCAL_DATE_TIME, ChronoUnit.NANOS);
      case "time-millis" -> new Time(Scalar.LOCAL_TIME, ChronoUnit.MILLIS);
      case "time-micros" -> new Time(Scalar.LOCAL_TIME, ChronoUnit.MICROS);
      case "date" -> new Time(Scalar.LOCAL_DATE, ChronoUnit.DAYS);
      case "big-decimal" -> new FreeScale();
      case "uuid" -> size < 0 ? new Text(new ScalarType(Scalar.UUID, null, null)) : new UuidBytes();
      case "duration" -> new AvroDuration();
      case "" -> ConnectTypes.codecOf(schema);
      default -> null;
    };
  }

  /** How the schema says that it stores values of this Java type, or null if it does not. */
  static @Nullable LogicalCodec of(Schema schema, Class<?> type) {
    LogicalCodec own = of(schema);
    return own != null && own.type() == type ? own : ConnectTypes.codecOf(schema, type);
  }

  /** A date, time or timestamp as a number. */
  record Time(Epoch epoch) implements LogicalCodec {
    Time(Scalar kind, ChronoUnit unit) {
      this(new Epoch(kind, unit));
    }

    @Override
    public Class<?> type() {
      return epoch.kind().valueClass();
    }

    @Override
    public Object toJava(Object raw) {
      return epoch.toTime((Long) raw);
    }

    @Override
    public Object toRaw(Object value) {
      return epoch.toCount(value);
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
    public Object toJava(Object raw) {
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
    public Object toRaw(Object value) {
      byte[] bytes =
          new Digits(precision, scale).fit((BigDecimal) value).unscaledValue().toByteArray();
      if (size < 0) {
        return bytes;
      }
      byte[] padded = new byte[size];
      Arrays.fill(padded, (byte) (bytes[0] >> 7));
      System.arraycopy(bytes, 0, padded, size - bytes.length, bytes.length);
      return padded;
    }
  }

  /** Avro's big-decimal, in which each value has its own scale. */
  record FreeScale() implements LogicalCodec {
    @Override
    public Class<?> type() {
      return BigDecimal.class;
    }

    @Override
    public Object toJava(Object raw) {
      AvroInput in = AvroInput.over((byte[]) raw);
      return new BigDecimal(unscaled(in.readBytes()), in.readInt());
    }

    @Override
    public boolean isCanonical(Object raw, Object value) {
      return Arrays.equals((byte[]) raw, (byte[]) toRaw(value));
    }

    @Override
    public Object toRaw(Object value) {
      byte[] digits = ((BigDecimal) value).unscaledValue().toByteArray();
      byte[] out = new byte[digits.length + 20];
      int start = AvroOutput.putLong(out, 0, digits.length);
      System.arraycopy(digits, 0, out, start, digits.length);
      return Arrays.copyOf(
          out, AvroOutput.putLong(out, start + digits.length, ((BigDecimal) value).scale()));
    }
  }

  /** Debezium's record of a scale and digits. The raw value is the whole record's encoding. */
  record VariableScale() implements LogicalCodec {
    @Override
    public Class<?> type() {
      return BigDecimal.class;
    }

    @Override
    public Object toJava(Object raw) {
      AvroInput in = AvroInput.over((byte[]) raw);
      int scale = in.readInt();
      return new BigDecimal(unscaled(in.readBytes()), scale);
    }

    @Override
    public boolean isCanonical(Object raw, Object value) {
      return Arrays.equals((byte[]) raw, (byte[]) toRaw(value));
    }

    @Override
    public Object toRaw(Object value) {
      byte[] digits = ((BigDecimal) value).unscaledValue().toByteArray();
      byte[] out = new byte[digits.length + 20];
      int start =
          AvroOutput.putLong(
              out, AvroOutput.putLong(out, 0, ((BigDecimal) value).scale()), digits.length);
      System.arraycopy(digits, 0, out, start, digits.length);
      return Arrays.copyOf(out, start + digits.length);
    }
  }

  /** Any scalar as its text. */
  record Text(ScalarType scalar) implements LogicalCodec {
    @Override
    public Class<?> type() {
      return scalar.valueClass();
    }

    @Override
    public Object toJava(Object raw) {
      return scalar.kind().parse((String) raw);
    }

    @Override
    public boolean isCanonical(Object raw, Object value) {
      try {
        return raw.equals(toRaw(value));
      } catch (DoesNotFitSchemaException finerThanItsAnnotation) {
        return false;
      }
    }

    @Override
    public Object toRaw(Object value) {
      return scalar.kind().print(scalar.fit(value));
    }
  }

  record UuidBytes() implements LogicalCodec {
    @Override
    public Class<?> type() {
      return UUID.class;
    }

    @Override
    public Object toJava(Object raw) {
      ByteBuffer bytes = ByteBuffer.wrap((byte[]) raw);
      return new UUID(bytes.getLong(), bytes.getLong());
    }

    @Override
    public Object toRaw(Object value) {
      UUID id = (UUID) value;
      return ByteBuffer.allocate(16)
          .putLong(id.getMostSignificantBits())
          .putLong(id.getLeastSignificantBits())
          .array();
    }
  }

  /** Avro's months, days and milliseconds. */
  record AvroDuration() implements LogicalCodec {
    private static final Conversions.DurationConversion AVRO = new Conversions.DurationConversion();
    private static final Schema SCHEMA = AVRO.getRecommendedSchema();

    @Override
    public Class<?> type() {
      return TimePeriod.class;
    }

    @Override
    public Object toJava(Object raw) {
      return AVRO.fromFixed(
          new GenericData.Fixed(SCHEMA, (byte[]) raw), SCHEMA, SCHEMA.getLogicalType());
    }

    @Override
    public Object toRaw(Object value) {
      return AVRO.toFixed((TimePeriod) value, SCHEMA, SCHEMA.getLogicalType()).bytes();
    }
  }
}
