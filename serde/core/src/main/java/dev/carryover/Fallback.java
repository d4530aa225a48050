package dev.carryover;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the member of a sealed interface that stands for every event type or union branch which the
 * interface lacks. Its only component is an {@link UnknownFields}, and it is written back as it
 * came.
 *
 * <pre>{@code
 * @Fallback record Other(UnknownFields unknown) implements Event {}
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Fallback {}
