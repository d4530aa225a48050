package dev.carryover.cli.parquet;

import static java.util.Objects.requireNonNull;
import static org.apache.parquet.schema.LogicalTypeAnnotation.dateType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.decimalType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.jsonType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.stringType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timeType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timestampType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.uuidType;

import dev.carryover.bind.Digits;
import dev.carryover.bind.Epoch;
import dev.carryover.bind.Scalar;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.FixedView;
import dev.carryover.schema.TypeView.ScalarView;
import dev.carryover.spi.Body;
import dev.carryover.support.Fault;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/**
 * The type of a column without parts. It writes a value exactly or not at all.
 *
 * @param whole how many digits an integer or a decimal has before the point
 * @param fraction how many digits a decimal, or a time's seconds, have after the point
 */
record Primitive(Kind kind, int whole, int fraction) {
  enum Kind {
    BOOLEAN,
    INT,
    LONG,
    DECIMAL,
    FLOAT,
    DOUBLE,
    STRING,
    JSON,
    BYTES,
    UUID,
    DATE,
    TIME,
    TIMESTAMP,
    LOCAL_TIMESTAMP
  }

  /** Readers refuse a longer decimal, or round it to a double. */
  private static final int MAX_DIGITS = 38;

  private static final int MAX_DIGITS_IN_A_LONG = 18;
  private static final int WIDE_BYTES = 16;

  static final Primitive BOOLEAN = new Primitive(Kind.BOOLEAN);
  static final Primitive INT = new Primitive(Kind.INT, 10, 0);
  static final Primitive LONG = new Primitive(Kind.LONG, 19, 0);
  static final Primitive DOUBLE = new Primitive(Kind.DOUBLE);
  static final Primitive STRING = new Primitive(Kind.STRING);
  static final Primitive JSON = new Primitive(Kind.JSON);
  static final Primitive BYTES = new Primitive(Kind.BYTES);

  Primitive(Kind kind) {
    this(kind, 0, 0);
  }

  /** The type to start with. Where the schema sets no limit, a value may need a {@link #wider}. */
  static Primitive of(TypeView type) {
    if (!(type instanceof ScalarView scalar)) {
      return type instanceof FixedView ? BYTES : STRING;
    }
    return switch (scalar.kind()) {
      case BOOLEAN -> BOOLEAN;
      case BYTE, SHORT, INT -> scalar.unsigned() ? LONG : INT;
      case LONG, BIG_INTEGER -> scalar.unsigned() ? decimal(20, 0) : LONG;
      case FLOAT -> new Primitive(Kind.FLOAT);
      case DOUBLE -> DOUBLE;
      case BIG_DECIMAL -> {
        Digits digits = scalar.digits();
        yield digits != null
            ? decimal(digits.precision() - digits.scale(), digits.scale())
            : scalar.stored() == null ? DOUBLE : STRING;
      }
      case DURATION -> decimal(12, 9);
      case BYTES -> BYTES;
      case UUID -> new Primitive(Kind.UUID);
      case LOCAL_DATE -> new Primitive(Kind.DATE);
      case LOCAL_TIME -> new Primitive(Kind.TIME, 0, Math.max(6, fraction(scalar)));
      case INSTANT, OFFSET_DATE_TIME -> new Primitive(Kind.TIMESTAMP, 0, fraction(scalar));
      case LOCAL_DATE_TIME -> new Primitive(Kind.LOCAL_TIMESTAMP, 0, fraction(scalar));
      default -> STRING;
    };
  }

  /** A time that is no count starts with microseconds, since nanoseconds span only 584 years. */
  private static int fraction(ScalarView time) {
    if (time.unit() == ChronoUnit.MILLIS) {
      return 3;
    }
    return time.unit() == ChronoUnit.NANOS && time.stored() instanceof ScalarView ? 9 : 6;
  }

  private static Primitive decimal(int whole, int fraction) {
    return whole + fraction > MAX_DIGITS ? STRING : new Primitive(Kind.DECIMAL, whole, fraction);
  }

  /** The type for the values of both, or null if they are of different sorts. */
  @Nullable Primitive join(Primitive other) {
    if (kind.compareTo(other.kind) > 0) {
      return other.join(this);
    }
    int mostWhole = Math.max(whole, other.whole);
    int mostFraction = Math.max(fraction, other.fraction);
    boolean isInteger = kind == Kind.INT || kind == Kind.LONG;
    if (other.kind == Kind.DECIMAL && (isInteger || kind == Kind.DECIMAL)) {
      return decimal(mostWhole, mostFraction);
    } else if (kind == other.kind || (isInteger && other.kind == Kind.LONG)) {
      return new Primitive(other.kind, mostWhole, mostFraction);
    } else if (other.kind == Kind.FLOAT || other.kind == Kind.DOUBLE) {
      return isInteger || kind == Kind.FLOAT ? DOUBLE : null;
    }
    return kind == Kind.STRING && other.kind == Kind.UUID ? STRING : null;
  }

  /** The next type to try for a value that does not fit. The last is text, which holds all. */
  Primitive wider() {
    return switch (kind) {
      case INT -> LONG;
      case LONG -> decimal(MAX_DIGITS, 0);
      case FLOAT -> DOUBLE;
      case TIME, TIMESTAMP, LOCAL_TIMESTAMP ->
          fraction < 9 ? new Primitive(kind, 0, fraction + 3) : STRING;
      default -> STRING;
    };
  }

  Type type(String name, Type.Repetition repetition) {
    PrimitiveTypeName stored =
        switch (kind) {
          case BOOLEAN -> PrimitiveTypeName.BOOLEAN;
          case INT, DATE -> PrimitiveTypeName.INT32;
          case LONG, TIME, TIMESTAMP, LOCAL_TIMESTAMP -> PrimitiveTypeName.INT64;
          case FLOAT -> PrimitiveTypeName.FLOAT;
          case DOUBLE -> PrimitiveTypeName.DOUBLE;
          case STRING, JSON, BYTES -> PrimitiveTypeName.BINARY;
          case UUID -> PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
          case DECIMAL ->
              isWide() ? PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY : PrimitiveTypeName.INT64;
        };
    LogicalTypeAnnotation meaning =
        switch (kind) {
          case STRING -> stringType();
          case JSON -> jsonType();
          case UUID -> uuidType();
          case DECIMAL -> decimalType(fraction, whole + fraction);
          case DATE -> dateType();
          case TIME -> timeType(false, TimeUnit.valueOf(unit().name()));
          case TIMESTAMP, LOCAL_TIMESTAMP ->
              timestampType(kind == Kind.TIMESTAMP, TimeUnit.valueOf(unit().name()));
          default -> null;
        };
    int length = stored == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY ? WIDE_BYTES : 0;
    return Types.primitive(stored, repetition).length(length).as(meaning).named(name);
  }

  private boolean isWide() {
    return whole + fraction > MAX_DIGITS_IN_A_LONG;
  }

  private ChronoUnit unit() {
    return fraction == 3 ? ChronoUnit.MILLIS : fraction == 6 ? ChronoUnit.MICROS : ChronoUnit.NANOS;
  }

  /** Throws a {@link Fault} or an {@link ArithmeticException} if the value does not fit. */
  void write(Object value, RowWriter out) {
    switch (kind) {
      case BOOLEAN -> out.add((Boolean) value);
      case INT -> out.add(Math.toIntExact(exactLong((Number) value)));
      case LONG -> out.add(exactLong((Number) value));
      case DECIMAL -> writeDecimal(exact((Number) value), out);
      case FLOAT -> out.add((float) real((Number) value, true));
      case DOUBLE -> out.add(real((Number) value, false));
      case STRING, JSON -> out.add(Body.utf8(text(value)));
      case BYTES -> out.add((byte[]) value);
      case UUID -> {
        UUID id = (UUID) parsed(value, Scalar.UUID);
        ByteBuffer bytes = ByteBuffer.allocate(WIDE_BYTES).putLong(id.getMostSignificantBits());
        out.add(bytes.putLong(id.getLeastSignificantBits()).array());
      }
      case DATE -> out.add(Math.toIntExact(count(value, Scalar.LOCAL_DATE)));
      case TIME -> out.add(count(value, Scalar.LOCAL_TIME));
      case TIMESTAMP -> out.add(count(value, Scalar.INSTANT));
      case LOCAL_TIMESTAMP -> out.add(count(value, Scalar.LOCAL_DATE_TIME));
    }
  }

  private void writeDecimal(BigDecimal value, RowWriter out) {
    BigInteger unscaled = new Digits(whole + fraction, fraction).fit(value).unscaledValue();
    if (!isWide()) {
      out.add(unscaled.longValue());
      return;
    }
    ByteBuffer bytes = ByteBuffer.allocate(WIDE_BYTES);
    out.add(
        bytes
            .putLong(unscaled.shiftRight(Long.SIZE).longValue())
            .putLong(unscaled.longValue())
            .array());
  }

  static long exactLong(Number value) {
    return value instanceof Long || value instanceof Integer
        ? value.longValue()
        : exact(value).longValueExact();
  }

  private static BigDecimal exact(Number value) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    } else if (value instanceof BigInteger big) {
      return new BigDecimal(big);
    } else if (!(value instanceof Double || value instanceof Float)) {
      return BigDecimal.valueOf(value.longValue());
    } else if (!Double.isFinite(value.doubleValue())) {
      throw new ArithmeticException();
    }
    return new BigDecimal(value.doubleValue());
  }

  /** Digits fit if the nearest float or double, rounded to as many, gives them back. */
  private static double real(Number value, boolean isFloat) {
    if (value instanceof Float || (value instanceof Double && !isFloat)) {
      return value.doubleValue();
    }
    BigDecimal digits = exact(value);
    double nearest = isFloat ? digits.floatValue() : digits.doubleValue();
    boolean surely =
        digits.precision() <= (isFloat ? 6 : 15) && Math.abs((long) digits.scale()) < 30;
    if (!surely
        && exact(nearest).round(new MathContext(digits.precision())).compareTo(digits) != 0) {
      throw new ArithmeticException();
    }
    return nearest;
  }

  private long count(Object value, Scalar time) {
    // A timestamp has no room for an offset, and Instant would take a leap second for the one
    // before.
    if (time == Scalar.INSTANT && value instanceof String text) {
      var zoned = (OffsetDateTime) Scalar.OFFSET_DATE_TIME.parse(text);
      if (!zoned.getOffset().equals(ZoneOffset.UTC)) {
        throw new Fault("the time has an offset");
      }
      return count(zoned.toInstant(), time);
    }
    return new Epoch(time, unit()).toCount(parsed(value, time));
  }

  private static Object parsed(Object value, Scalar kind) {
    return kind.valueClass().isInstance(value) ? value : kind.parse(value.toString());
  }

  private static String text(Object value) {
    return value instanceof String text
        ? text
        : requireNonNull(Scalar.of(value.getClass())).print(value);
  }
}
