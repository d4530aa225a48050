package dev.carryover.streams;

import dev.carryover.Carried;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.streams.kstream.ValueMapper;
import org.jspecify.annotations.Nullable;

/**
 * Turns functions of plain values into {@code mapValues}' functions of {@link Carried} ones. A
 * tombstone passes through without reaching the function, and a null result is a tombstone.
 *
 * <pre>{@code
 * orders.mapValues(Carrying.edit(order -> order.setStatus("CHECKED")));
 * }</pre>
 */
public final class Carrying {
  private Carrying() {}

  /** The result, which is of the same type, keeps the value's unknown fields. */
  public static <T> ValueMapper<Carried<T>, Carried<T>> map(
      Function<? super T, ? extends @Nullable T> function) {
    return carried -> {
      T result = carried == null ? null : function.apply(carried.value());
      return result == null ? null : carried.with(result);
    };
  }

  /** Changes a deep copy, so other branches still see the original. */
  public static <T> ValueMapper<Carried<T>, Carried<T>> edit(Consumer<? super T> mutator) {
    return carried -> carried == null ? null : carried.edit(mutator);
  }
}
