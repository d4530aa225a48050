package dev.carryover.bind;

import dev.carryover.Precision;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A time as a number: a count of days or parts of a second since 1970 began in UTC, or for a {@code
 * LocalTime} since midnight. Both directions are exact, or refuse.
 */
public record Epoch(Scalar kind, ChronoUnit unit) {
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  /** Debezium's and Kafka Connect's names for such numbers. Debezium's timestamps have no zone. */
  private static final Map<String, Epoch> BY_CONNECT_NAME =
      Map.of(
          "io.debezium.time.Date", new Epoch(Scalar.LOCAL_DATE, ChronoUnit.DAYS),
          "io.debezium.time.Time", new Epoch(Scalar.LOCAL_TIME, ChronoUnit.MILLIS),
          "io.debezium.time.MicroTime", new Epoch(Scalar.LOCAL_TIME, ChronoUnit.MICROS),
          "io.debezium.time.NanoTime", new Epoch(Scalar.LOCAL_TIME, ChronoUnit.NANOS),
          "io.debezium.time.Timestamp", new Epoch(Scalar.LOCAL_DATE_TIME, ChronoUnit.MILLIS),
          "io.debezium.time.MicroTimestamp", new Epoch(Scalar.LOCAL_DATE_TIME, ChronoUnit.MICROS),
          "io.debezium.time.NanoTimestamp", new Epoch(Scalar.LOCAL_DATE_TIME, ChronoUnit.NANOS),
          "org.apache.kafka.connect.data.Date", new Epoch(Scalar.LOCAL_DATE, ChronoUnit.DAYS),
          "org.apache.kafka.connect.data.Time", new Epoch(Scalar.LOCAL_TIME, ChronoUnit.MILLIS),
          "org.apache.kafka.connect.data.Timestamp", new Epoch(Scalar.INSTANT, ChronoUnit.MILLIS));

  /** What an integer with this Connect name counts, or null if it is no time. */
  public static @Nullable Epoch ofConnect(@Nullable String connectName) {
    return connectName == null ? null : BY_CONNECT_NAME.get(connectName);
  }

  /**
   * How to read a writer's plain integer into the reader's type, or null if nothing says. The
   * writer's Connect name counts first, and then the reader's {@link Precision}.
   */
  public static @Nullable Epoch between(@Nullable String connectName, ScalarType reader) {
    Epoch named = ofConnect(connectName);
    if (named == null) {
      return reader.unit() == null ? null : new Epoch(reader.kind(), reader.unit());
    }
    // Debezium counts a timestamp without a zone as if it were in UTC.
    boolean fits =
        named.kind == reader.kind() || (isTimestamp(named.kind) && isTimestamp(reader.kind()));
    return fits ? new Epoch(reader.kind(), named.unit) : null;
  }

  private static boolean isTimestamp(Scalar kind) {
    return kind == Scalar.INSTANT || kind == Scalar.LOCAL_DATE_TIME;
  }

  /** Throws a {@link Fault} if the type has no such time. */
  public Object toTime(long count) {
    try {
      if (kind == Scalar.LOCAL_DATE) {
        return LocalDate.ofEpochDay(count);
      }
      long nanosPerUnit = nanosPer(unit);
      if (kind == Scalar.LOCAL_TIME) {
        return LocalTime.ofNanoOfDay(Math.multiplyExact(count, nanosPerUnit));
      }
      long perSecond = NANOS_PER_SECOND / nanosPerUnit;
      long seconds = Math.floorDiv(count, perSecond);
      int nanos = (int) (Math.floorMod(count, perSecond) * nanosPerUnit);
      return kind == Scalar.INSTANT
          ? Instant.ofEpochSecond(seconds, nanos)
          : LocalDateTime.ofEpochSecond(seconds, nanos, ZoneOffset.UTC);
    } catch (DateTimeException | ArithmeticException quotesPayload) {
      throw new Fault(
          "the " + (kind == Scalar.LOCAL_TIME ? "time of day" : "time") + " is out of range");
    }
  }

  /** Throws a {@link DoesNotFitSchemaException} if no count stands for exactly that time. */
  @SuppressWarnings({"JavaInstantGetSecondsGetNano", "JavaLocalTimeGetNano"})
  public long toCount(Object time) {
    if (time instanceof LocalDate date) {
      return date.toEpochDay();
    }
    long nanosPerUnit = nanosPer(unit);
    if (time instanceof LocalTime ofDay) {
      refuseFinerThan(unit, ofDay.getNano());
      return ofDay.toNanoOfDay() / nanosPerUnit;
    }
    Instant instant =
        time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) time;
    refuseFinerThan(unit, instant.getNano());
    long perSecond = NANOS_PER_SECOND / nanosPerUnit;
    long seconds = instant.getEpochSecond();
    // Borrowing a second keeps the earliest times from overflowing on the way.
    long borrowed = seconds < 0 ? 1 : 0;
    try {
      return Math.addExact(
          Math.multiplyExact(seconds + borrowed, perSecond),
          instant.getNano() / nanosPerUnit - borrowed * perSecond);
    } catch (ArithmeticException e) {
      throw new DoesNotFitSchemaException(
          "the time is out of range in the schema's unit (nanoseconds span the years 1678 to 2261)");
    }
  }

  static void refuseFinerThan(ChronoUnit unit, int nanos) {
    if (nanos % nanosPer(unit) != 0) {
      throw new DoesNotFitSchemaException(
          "the time is finer than the schema's %sseconds; round it yourself, as with truncatedTo"
              .formatted(
                  unit == ChronoUnit.MICROS ? "micro" : unit == ChronoUnit.MILLIS ? "milli" : ""));
    }
  }

  private static long nanosPer(ChronoUnit unit) {
    return unit == ChronoUnit.MILLIS
        ? 1_000_000
        : unit == ChronoUnit.MICROS ? 1_000 : unit == ChronoUnit.NANOS ? 1 : NANOS_PER_SECOND;
  }
}
