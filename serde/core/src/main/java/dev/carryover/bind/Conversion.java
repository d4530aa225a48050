package dev.carryover.bind;

import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns the application's value into the one that a format sees, and back. Null stays null.
 *
 * @param isOfImmutableValue whether the application's value is known never to change
 */
public record Conversion(
    UnaryOperator<@Nullable Object> toWire,
    UnaryOperator<@Nullable Object> fromWire,
    boolean isOfImmutableValue) {

  static final Conversion OPTIONAL =
      new Conversion(
          value -> value == null ? null : ((Optional<?>) value).orElse(null),
          Optional::ofNullable,
          true);

  private static final MethodHandle APPLY = Handles.ownMethod(MethodHandles.lookup(), "apply");

  /** From functions that are never given null. */
  static Conversion of(
      UnaryOperator<Object> toWire, UnaryOperator<Object> fromWire, boolean isOfImmutableValue) {
    return new Conversion(
        value -> value == null ? null : toWire.apply(value),
        wire -> wire == null ? null : fromWire.apply(wire),
        isOfImmutableValue);
  }

  /** For a top-level value. It throws only a {@link Fault}. */
  public @Nullable Object read(@Nullable Object wire) {
    return apply(fromWire, null, wire);
  }

  /** For a top-level value. It throws only a {@link Fault}. */
  public @Nullable Object write(@Nullable Object value) {
    return apply(toWire, null, value);
  }

  /** This conversion, and then on the way to the wire another. */
  Conversion then(@Nullable Conversion inner) {
    return inner == null
        ? this
        : new Conversion(
            value -> inner.toWire.apply(toWire.apply(value)),
            wire -> fromWire.apply(inner.fromWire.apply(wire)),
            isOfImmutableValue && inner.isOfImmutableValue);
  }

  /** The getter, with its result converted. */
  MethodHandle after(MethodHandle getter, String property) {
    return MethodHandles.filterReturnValue(
        getter.asType(getter.type().generic()),
        MethodHandles.insertArguments(APPLY, 0, toWire, property));
  }

  /** A handle that converts a constructor's argument. */
  MethodHandle before(String property) {
    return MethodHandles.insertArguments(APPLY, 0, fromWire, property);
  }

  private static @Nullable Object apply(
      UnaryOperator<@Nullable Object> function, @Nullable String property, @Nullable Object value) {
    try {
      return function.apply(value);
    } catch (RuntimeException e) {
      throw property == null ? Fault.of(e) : Fault.of(e).inConverted(property);
    }
  }
}
