package dev.carryover.protobuf.record;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Timestamp;
import dev.carryover.bind.Digits;
import dev.carryover.bind.Scalar;
import dev.carryover.bind.ScalarType;
import dev.carryover.protobuf.schema.FieldMeta;
import dev.carryover.protobuf.transcode.ProtobufBody;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.support.Fault;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The scalars that Google and Confluent have a message for. */
final class WellKnownCodecs {
  private WellKnownCodecs() {}

  /** The message that a derived schema gives the scalar, if any. */
  static @Nullable Descriptor derivedFor(Scalar kind) {
    return switch (kind) {
      case INSTANT -> Timestamp.getDescriptor();
      case DURATION -> com.google.protobuf.Duration.getDescriptor();
      default -> null;
    };
  }

  /** Null if the field's message is not the one for this scalar. */
  static @Nullable FieldCodec bind(ScalarType type, FieldDescriptor field) {
    Scalar kind = type.kind();
    return switch (field.getMessageType().getFullName()) {
      case "google.protobuf.Timestamp" -> kind == Scalar.INSTANT ? new Seconds(field, type) : null;
      case "google.protobuf.Duration" -> kind == Scalar.DURATION ? new Seconds(field, type) : null;
      case "google.type.Date" -> kind == Scalar.LOCAL_DATE ? new DateOrTime(field, type) : null;
      case "google.type.TimeOfDay" ->
          kind == Scalar.LOCAL_TIME ? new DateOrTime(field, type) : null;
      case "confluent.type.Decimal" ->
          kind == Scalar.BIG_DECIMAL ? new ConfluentDecimal(field, type) : null;
      default -> null;
    };
  }

  private static void put(ProtobufBody out, int number, long value) {
    if (value != 0) {
      out.putNumber(number, WireInput.VARINT, value);
    }
  }

  private static Fault outOfRange(FieldDescriptor field) {
    return new Fault("the value is outside the range of " + ProtoFields.typeName(field));
  }

  /** An {@code Instant} in a {@code Timestamp}, or a {@code Duration} in its namesake. */
  private static final class Seconds extends EmbeddedCodec {
    private static final int BILLION = 1_000_000_000;

    private final ScalarType type;
    private final boolean isInstant;

    Seconds(FieldDescriptor field, ScalarType type) {
      super(field);
      this.type = type;
      this.isInstant = type.kind() == Scalar.INSTANT;
    }

    @Override
    Object readContent(WireInput in, ByteRange content) {
      long seconds = 0;
      int nanos = 0;
      while (in.hasMore()) {
        int tag = in.tag();
        switch (tag) {
          case 1 << 3 -> seconds = in.number(WireInput.VARINT);
          case 2 << 3 -> nanos = (int) in.number(WireInput.VARINT);
          default -> in.skip(tag);
        }
      }
      check(seconds, nanos);
      return isInstant ? Instant.ofEpochSecond(seconds, nanos) : Duration.ofSeconds(seconds, nanos);
    }

    @Override
    void writeContent(ProtoRecordWriter writer, Object value) {
      Duration time =
          type.fit(value) instanceof Instant instant
              ? Duration.ofSeconds(instant.getEpochSecond(), instant.getNano())
              : (Duration) value;
      long seconds = time.toSeconds();
      int nanos = time.toNanosPart();
      // A Protobuf duration's two parts have one sign.
      if (!isInstant && seconds < 0 && nanos > 0) {
        seconds++;
        nanos -= BILLION;
      }
      check(seconds, nanos);
      put(writer.out, 1, seconds);
      put(writer.out, 2, nanos);
    }

    /** The years 1 to 9999, or 10,000 years either way. */
    private void check(long seconds, int nanos) {
      boolean valid =
          isInstant
              ? seconds >= -62_135_596_800L && seconds <= 253_402_300_799L && nanos >= 0
              : seconds >= -315_576_000_000L && seconds <= 315_576_000_000L && nanos > -BILLION;
      if (!valid || nanos >= BILLION) {
        throw outOfRange(field);
      }
    }
  }

  /** A {@code LocalDate} as year, month and day, or a {@code LocalTime} as hours down to nanos. */
  private static final class DateOrTime extends EmbeddedCodec {
    private final ScalarType type;

    DateOrTime(FieldDescriptor field, ScalarType type) {
      super(field);
      this.type = type;
    }

    @Override
    Object readContent(WireInput in, ByteRange content) {
      int[] byNumber = new int[5];
      while (in.hasMore()) {
        int tag = in.tag();
        if ((tag & 7) == WireInput.VARINT && tag >>> 3 < byNumber.length) {
          byNumber[tag >>> 3] = (int) in.number(WireInput.VARINT);
        } else {
          in.skip(tag);
        }
      }
      try {
        return type.kind() == Scalar.LOCAL_DATE
            ? LocalDate.of(checkYear(byNumber[1]), byNumber[2], byNumber[3])
            : LocalTime.of(byNumber[1], byNumber[2], byNumber[3], byNumber[4]);
      } catch (DateTimeException quotesPayload) {
        // Google's types also allow a date without a day, 24:00 and leap seconds.
        throw new Fault("the value is no " + type.valueClass().getSimpleName());
      }
    }

    @Override
    @SuppressWarnings("JavaLocalTimeGetNano") // The seconds are written too.
    void writeContent(ProtoRecordWriter writer, Object value) {
      if (value instanceof LocalDate date) {
        put(writer.out, 1, checkYear(date.getYear()));
        put(writer.out, 2, date.getMonthValue());
        put(writer.out, 3, date.getDayOfMonth());
      } else {
        LocalTime time = (LocalTime) type.fit(value);
        put(writer.out, 1, time.getHour());
        put(writer.out, 2, time.getMinute());
        put(writer.out, 3, time.getSecond());
        put(writer.out, 4, time.getNano());
      }
    }

    /** In Google's type, 0 means that the date has no year. */
    private int checkYear(int year) {
      if (year < 1 || year > 9999) {
        throw new Fault("the year is missing, or is not from 1 to 9999");
      }
      return year;
    }
  }

  /**
   * A {@code BigDecimal} as its unscaled value in two's complement, its precision and its scale.
   */
  private static final class ConfluentDecimal extends EmbeddedCodec {
    /** Arithmetic on longer numbers is slow enough to stall a consumer. */
    private static final int MAX_DIGITS = 10_000;

    private static final int MAX_BYTES = 4153; // As many as that many digits take.

    private final ScalarType type;

    /** Connect refuses a value whose scale is not the one in the field's options. */
    private final @Nullable Digits stated;

    ConfluentDecimal(FieldDescriptor field, ScalarType type) {
      super(field);
      this.type = type;
      Map<String, String> params = FieldMeta.paramsOf(field);
      Integer scale = numberIn(params.get("scale"));
      Integer precision = numberIn(params.get("precision"));
      this.stated =
          scale == null
              ? null
              : new Digits(Objects.requireNonNullElse(precision, MAX_DIGITS), scale);
    }

    private static @Nullable Integer numberIn(@Nullable String param) {
      return param != null && param.matches("-?\\d{1,4}") ? Integer.valueOf(param) : null;
    }

    @Override
    Object readContent(WireInput in, ByteRange content) {
      ByteRange unscaled = null;
      int scale = 0;
      while (in.hasMore()) {
        int tag = in.tag();
        switch (tag) {
          case 1 << 3 | WireInput.SIZED -> unscaled = in.content(tag);
          case 3 << 3 -> scale = (int) in.number(WireInput.VARINT);
          default -> in.skip(tag);
        }
      }
      if (unscaled == null || unscaled.size() == 0) {
        return BigDecimal.valueOf(0, scale);
      }
      checkSize(unscaled.size());
      return new BigDecimal(
          new BigInteger(unscaled.bytes(), unscaled.start(), unscaled.size()), scale);
    }

    @Override
    void writeContent(ProtoRecordWriter writer, Object value) {
      BigDecimal own = (BigDecimal) type.fit(value);
      BigDecimal decimal = stated == null ? own : stated.fit(own);
      byte[] unscaled = decimal.unscaledValue().toByteArray();
      checkSize(unscaled.length);
      writer.out.putBytes(1, unscaled);
      put(writer.out, 2, decimal.precision());
      put(writer.out, 3, decimal.scale());
    }

    private static void checkSize(int bytes) {
      if (bytes > MAX_BYTES) {
        throw new Fault("the decimal has more than " + MAX_DIGITS + " digits, which is the limit");
      }
    }

    @Override
    @Nullable Object encoding() {
      return stated;
    }
  }
}
