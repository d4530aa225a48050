package dev.carryover.json.bind;

import dev.carryover.bind.Epoch;
import dev.carryover.bind.Scalar;
import dev.carryover.bind.ScalarType;
import dev.carryover.json.schema.DeclaredNotation;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;

/**
 * Times as numbers: the decimal seconds of Jackson's {@code JavaTimeModule}, or a count of some
 * unit. A number has no zone, so it reads as UTC, and a time in another zone does not fit one.
 *
 * <p>A value out of range is a {@link DateTimeException} or an {@link ArithmeticException}.
 */
@SuppressWarnings({"JavaInstantGetSecondsGetNano", "JavaDurationGetSecondsGetNano"})
final class TimeNumbers {
  private static final int NANO_DIGITS = 9;

  // A number past the year 9999 is far more likely in another unit than it seems to be.
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final BigDecimal LAST_SECOND = BigDecimal.valueOf((LAST_DAY + 1) * 86_400);

  private static final ScalarType INSTANT = new ScalarType(Scalar.INSTANT, null, null);

  private TimeNumbers() {}

  /** Whether values of the kind are a length of time, or one since 1970 began in UTC. */
  static boolean hasSeconds(Scalar kind) {
    return kind == Scalar.INSTANT
        || kind == Scalar.OFFSET_DATE_TIME
        || kind == Scalar.ZONED_DATE_TIME
        || kind == Scalar.DURATION;
  }

  static Object fromSeconds(Scalar kind, BigDecimal seconds) {
    // Jackson itself always writes nine digits after the point.
    if (seconds.scale() != NANO_DIGITS && seconds.abs().compareTo(LAST_SECOND) > 0) {
      throw new Fault(
          "a number with a fraction counts seconds, and this one is past the year 9999");
    }
    BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
    Duration length =
        Duration.ofSeconds(
            whole.longValueExact(),
            seconds.subtract(whole).movePointRight(NANO_DIGITS).intValueExact());
    if (kind != Scalar.DURATION) {
      refuseUnclearFraction(length);
    }
    return fromLength(kind, length);
  }

  static BigDecimal toSeconds(Object time) {
    Duration length = toLength(time);
    if (!(time instanceof Duration)) {
      refuseUnclearFraction(length);
    }
    return BigDecimal.valueOf(length.getSeconds())
        .add(BigDecimal.valueOf(length.getNano(), NANO_DIGITS));
  }

  /** For 1.25 seconds before 1970, Jackson 2.17 writes -2.75 and Jackson 2.22 writes -1.25. */
  private static void refuseUnclearFraction(Duration sinceEpoch) {
    if (sinceEpoch.isNegative() && sinceEpoch.getNano() != 0) {
      throw new DoesNotFitSchemaException(
          "versions of Jackson disagree on what a fraction of a second means before 1970. Write such times as text, or declare the member as a BigDecimal");
    }
  }

  static Object fromCount(ScalarType type, DeclaredNotation declared, long count) {
    Scalar kind = type.kind();
    if (kind == Scalar.YEAR) {
      return Year.of(Math.toIntExact(count));
    }
    Epoch epoch = epochOf(type, declared);
    if (kind == Scalar.LOCAL_DATE && declared.connectName() == null && Math.abs(count) > LAST_DAY) {
      throw new Fault("an integer counts days since 1970, and this one is past the year 9999");
    }
    Object time = epoch.toTime(count);
    return time instanceof Instant instant ? fromLength(kind, toLength(instant)) : time;
  }

  static long toCount(ScalarType type, DeclaredNotation declared, Object time) {
    return time instanceof Year year
        ? year.getValue()
        : epochOf(type, declared)
            .toCount(hasSeconds(type.kind()) ? Instant.EPOCH.plus(toLength(time)) : time);
  }

  /** What an integer counts. The schema's word comes first, and then that of the Java type. */
  private static Epoch epochOf(ScalarType type, DeclaredNotation declared) {
    Scalar kind = type.kind();
    String name = declared.connectName();
    Epoch epoch;
    if (name == null && declared.isMillis()) {
      epoch = hasSeconds(kind) ? new Epoch(Scalar.INSTANT, ChronoUnit.MILLIS) : null;
    } else if (kind == Scalar.DURATION) {
      epoch =
          "io.debezium.time.MicroDuration".equals(name)
              ? new Epoch(Scalar.INSTANT, ChronoUnit.MICROS)
              : null;
    } else if (name == null && kind == Scalar.LOCAL_DATE) {
      epoch = new Epoch(kind, ChronoUnit.DAYS);
    } else {
      epoch = Epoch.between(name, hasSeconds(kind) && kind != Scalar.INSTANT ? INSTANT : type);
    }
    if (epoch != null) {
      return epoch;
    }
    String wanted = type.valueClass().getSimpleName();
    throw new DoesNotFitSchemaException(
        name != null || declared.isMillis()
            ? "the schema's %s is no %s".formatted(name != null ? name : "utc-millisec", wanted)
            : ("the %s is an integer, and nothing says of which unit. Declare the member as an Instant, LocalDateTime or LocalTime"
                    + " with a @Precision, or give it a Converter")
                .formatted(wanted));
  }

  private static Object fromLength(Scalar kind, Duration length) {
    return switch (kind) {
      case DURATION -> length;
      case OFFSET_DATE_TIME -> Instant.EPOCH.plus(length).atOffset(ZoneOffset.UTC);
      case ZONED_DATE_TIME -> Instant.EPOCH.plus(length).atZone(ZoneOffset.UTC);
      default -> Instant.EPOCH.plus(length);
    };
  }

  private static Duration toLength(Object time) {
    if (time instanceof Duration length) {
      return length;
    }
    if (!(time instanceof Instant)
        && !ZoneId.from((TemporalAccessor) time).normalized().equals(ZoneOffset.UTC)) {
      throw new DoesNotFitSchemaException(
          "the schema has a number for this time, which would lose its zone. Move it to UTC, as with withOffsetSameInstant");
    }
    Instant instant = Instant.from((TemporalAccessor) time);
    return Duration.ofSeconds(instant.getEpochSecond(), instant.getNano());
  }
}
