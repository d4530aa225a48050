package dev.carryover.streams;

import dev.carryover.Carried;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.streams.kstream.ValueJoiner;
import org.apache.kafka.streams.kstream.ValueMapper;
import org.jspecify.annotations.Nullable;

/**
 * Turns functions of plain values into the DSL's functions of {@link Carried} ones. A tombstone
 * passes through without reaching the function, and a null result is a tombstone.
 *
 * <pre>{@code
 * orders.mapValues(Carrying.edit(order -> order.setStatus("CHECKED")))
 *     .join(customers, Carrying.join((order, customer) -> invoice(order, customer)));
 * }</pre>
 */
public final class Carrying {
  private Carrying() {}

  /** For {@code mapValues}: the result, of any type, keeps the value's unknown fields. */
  public static <T, R> ValueMapper<Carried<T>, Carried<R>> map(
      Function<? super T, ? extends @Nullable R> function) {
    return carried -> carried == null ? null : with(carried, function.apply(carried.value()));
  }

  /** For {@code mapValues}: changes a deep copy, so other branches still see the original. */
  public static <T> ValueMapper<Carried<T>, Carried<T>> edit(Consumer<? super T> mutator) {
    return carried -> carried == null ? null : carried.edit(mutator);
  }

  /**
   * For {@code join} and {@code leftJoin}: the result keeps the left value's unknown fields. The
   * right value arrives as it is. Not for {@code outerJoin}, where there may be no left value.
   */
  public static <T, O, R> ValueJoiner<Carried<T>, O, Carried<R>> join(
      BiFunction<? super T, ? super O, ? extends @Nullable R> joiner) {
    return (left, right) -> {
      if (left == null) {
        // Streams joins no tombstones, so a null result here would lose the right value.
        throw new IllegalArgumentException(
            "Carrying.join has no left value to carry from; an outer join needs its own joiner");
      }
      return with(left, joiner.apply(left.value(), right));
    };
  }

  private static <R> @Nullable Carried<R> with(Carried<?> carried, @Nullable R result) {
    return result == null ? null : carried.with(result);
  }
}
