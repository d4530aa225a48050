package dev.carryover.bind;

import java.util.function.Predicate;

/**
 * How the formats differ in what they make of a Java type. Each has one constant instance.
 *
 * @param library whose annotations it honours besides Carryover's
 * @param owns whether a class is its own, and so an {@link OpaqueType}
 * @param takesKey whether its maps can have keys of a type. Other keys become text
 * @param hasSets whether it tells a set from a list
 */
public record Dialect(
    Library library, Predicate<Class<?>> owns, Predicate<JavaType> takesKey, boolean hasSets) {
  /** For a format whose keys are all text. */
  public static boolean isText(JavaType key) {
    return key instanceof ScalarType scalar && scalar.kind() == Scalar.STRING;
  }
}
