package dev.carryover;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * On a member, its value when the writer has no such field: JSON, or plain text for what is written
 * as text, such as {@code EUR} or {@code 2024-01-31}. On an enum, the constant that stands for
 * symbols it lacks.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD, ElementType.METHOD, ElementType.TYPE})
public @interface Default {
  String value();
}
