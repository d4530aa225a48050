package dev.carryover;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.time.temporal.ChronoUnit;

/**
 * The unit of an {@code Instant}, {@code LocalDateTime} or {@code LocalTime}: {@code MILLIS},
 * {@code MICROS} or {@code NANOS}. A finer value is refused. Without it, the finest unit the format
 * has.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE_USE, ElementType.FIELD})
public @interface Precision {
  ChronoUnit value();
}
