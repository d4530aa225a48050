package dev.carryover.bind;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import dev.carryover.support.Fault;
import dev.carryover.support.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Currency;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The Java types without parts. A format writes those that it has a type for as that, and all
 * others as their text. So one more line here adds a type to every format.
 */
@SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
public enum Scalar {
  BOOLEAN(Boolean.class, Scalar::parseBoolean),
  BYTE(Byte.class, Byte::valueOf),
  SHORT(Short.class, Short::valueOf),
  INT(Integer.class, Integer::valueOf),
  LONG(Long.class, Long::valueOf),
  FLOAT(Float.class, Float::valueOf),
  DOUBLE(Double.class, Double::valueOf),
  STRING(String.class, text -> text),
  BYTES(byte[].class, null),
  BUFFER(ByteBuffer.class, null),
  BIG_INTEGER(BigInteger.class, text -> new BigInteger(bounded(text)), Scalar::bounded),
  BIG_DECIMAL(BigDecimal.class, text -> new BigDecimal(bounded(text)), Scalar::bounded),
  UUID(java.util.UUID.class, Values::uuid),
  INSTANT(Instant.class, Instant::parse),
  LOCAL_DATE(LocalDate.class, LocalDate::parse),
  // These classes' toString leaves out zero seconds, which RFC 3339 requires.
  LOCAL_TIME(LocalTime.class, LocalTime::parse, as(DateTimeFormatter.ISO_LOCAL_TIME)),
  LOCAL_DATE_TIME(
      LocalDateTime.class, LocalDateTime::parse, as(DateTimeFormatter.ISO_LOCAL_DATE_TIME)),
  OFFSET_TIME(OffsetTime.class, OffsetTime::parse, as(DateTimeFormatter.ISO_OFFSET_TIME)),
  OFFSET_DATE_TIME(
      OffsetDateTime.class, OffsetDateTime::parse, as(DateTimeFormatter.ISO_OFFSET_DATE_TIME)),
  ZONED_DATE_TIME(
      ZonedDateTime.class, ZonedDateTime::parse, as(DateTimeFormatter.ISO_ZONED_DATE_TIME)),
  DURATION(Duration.class, Duration::parse),
  PERIOD(Period.class, Period::parse),
  YEAR(Year.class, text -> Year.of(Integer.parseInt(text))),
  YEAR_MONTH(
      YearMonth.class, YearMonth::parse, as(DateTimeFormatter.ofPattern("uuuu-MM", Locale.ROOT))),
  MONTH_DAY(MonthDay.class, MonthDay::parse),
  ZONE_OFFSET(ZoneOffset.class, ZoneOffset::of),
  ZONE_ID(ZoneId.class, ZoneId::of),
  URI(java.net.URI.class, java.net.URI::create),
  CURRENCY(Currency.class, Currency::getInstance);

  /** The JDK takes quadratic time to parse a big number. */
  private static final int MAX_DIGITS = 10_000;

  private final Class<?> type;
  private final @Nullable Function<String, Object> parser;
  private final Function<Object, String> printer;

  Scalar(Class<?> type, @Nullable Function<String, Object> parser) {
    this(type, parser, Object::toString);
  }

  Scalar(
      Class<?> type, @Nullable Function<String, Object> parser, Function<Object, String> printer) {
    this.type = type;
    this.parser = parser;
    this.printer = printer;
  }

  /** For a primitive, its box, or the class of a value such as a {@code HeapByteBuffer}. */
  public static @Nullable Scalar of(Class<?> type) {
    Class<?> boxed = type.isPrimitive() ? methodType(type).wrap().returnType() : type;
    for (Scalar each : values()) {
      if (each.type.isAssignableFrom(boxed)) {
        return each;
      }
    }
    return null;
  }

  /** It is never primitive. */
  public Class<?> valueClass() {
    return type;
  }

  /** All but bytes have. */
  public boolean hasText() {
    return parser != null;
  }

  /** Throws a {@link Fault} if the text is no such value. */
  public Object parse(String text) {
    try {
      return requireNonNull(parser).apply(text);
    } catch (IllegalArgumentException | DateTimeException quotesPayload) {
      throw new Fault("the text is no " + type.getSimpleName());
    }
  }

  public String print(Object value) {
    return printer.apply(value);
  }

  private static Function<Object, String> as(DateTimeFormatter format) {
    return value -> format.format((TemporalAccessor) value);
  }

  private static Object parseBoolean(String text) {
    if (!text.equals("true") && !text.equals("false")) {
      throw new IllegalArgumentException();
    }
    return Boolean.valueOf(text);
  }

  private static String bounded(Object number) {
    String text = number.toString();
    if (text.length() > MAX_DIGITS) {
      throw new Fault(
          "the decimal has more than " + MAX_DIGITS + " characters, which is the limit");
    }
    return text;
  }
}
