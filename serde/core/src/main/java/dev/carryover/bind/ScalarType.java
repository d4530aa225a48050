package dev.carryover.bind;

import dev.carryover.Decimal;
import dev.carryover.Precision;
import dev.carryover.bind.classes.TypeUse;
import dev.carryover.support.DoesNotFitSchemaException;
import java.math.BigDecimal;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * A scalar, with what its annotations demand of it.
 *
 * @param unit from {@link Precision}
 * @param digits from {@link Decimal}
 */
public record ScalarType(Scalar kind, @Nullable ChronoUnit unit, @Nullable Digits digits)
    implements JavaType {
  public static final ScalarType STRING = new ScalarType(Scalar.STRING, null, null);

  static ScalarType of(Scalar kind, TypeUse use, String where) {
    return new ScalarType(kind, unitOf(kind, use, where), digitsOf(kind, use, where));
  }

  @Override
  public Class<?> valueClass() {
    return kind.valueClass();
  }

  /** Whether {@link #fit} has anything to check. */
  public boolean isConstrained() {
    return unit != null || digits != null;
  }

  /**
   * The value to write, for a format whose schema cannot state the unit or scale. A decimal gets
   * the scale. Call it only for a value that changed, since what was read goes out as it came.
   *
   * @throws DoesNotFitSchemaException if the value is finer than its annotation allows
   */
  public Object fit(Object value) {
    if (unit != null) {
      Epoch.refuseFinerThan(unit, ((TemporalAccessor) value).get(ChronoField.NANO_OF_SECOND));
    }
    return digits == null ? value : digits.fit((BigDecimal) value);
  }

  /** Refuses the annotations of scalars on a type that is none. */
  static void refuseAnnotations(TypeUse use, String where) {
    unitOf(null, use, where);
    digitsOf(null, use, where);
  }

  private static @Nullable ChronoUnit unitOf(@Nullable Scalar kind, TypeUse use, String where) {
    Precision given = use.annotation(Precision.class);
    if (given == null) {
      return null;
    }
    if (kind != Scalar.INSTANT && kind != Scalar.LOCAL_DATE_TIME && kind != Scalar.LOCAL_TIME) {
      throw misplaced("@Precision", "an Instant, LocalDateTime or LocalTime", use, where);
    }
    if (given.value().compareTo(ChronoUnit.MILLIS) > 0) {
      throw new ConfigException(where + ": @Precision takes MILLIS, MICROS or NANOS");
    }
    return given.value();
  }

  private static @Nullable Digits digitsOf(@Nullable Scalar kind, TypeUse use, String where) {
    Decimal given = use.annotation(Decimal.class);
    if (given == null) {
      return null;
    }
    if (kind != Scalar.BIG_DECIMAL) {
      throw misplaced("@Decimal", "a BigDecimal", use, where);
    }
    if (given.precision() < 1 || given.scale() < 0 || given.scale() > given.precision()) {
      throw new ConfigException(
          where + ": @Decimal needs a positive precision, and a scale from 0 to that precision");
    }
    return new Digits(given.precision(), given.scale());
  }

  private static ConfigException misplaced(
      String annotation, String proper, TypeUse use, String where) {
    return new ConfigException(
        "%s: %s belongs on %s, and is on a %s"
            .formatted(where, annotation, proper, use.raw().getSimpleName()));
  }
}
