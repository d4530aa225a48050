package dev.carryover;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Records of this type lose their unknown fields when they are read, and the loss is counted. The
 * records within them still keep theirs. For a type that you cannot annotate, put its name in
 * {@code carryover.drop.unknown.in}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface DropUnknown {}
