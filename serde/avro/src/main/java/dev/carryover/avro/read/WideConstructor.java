package dev.carryover.avro.read;

import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/**
 * Makes a record with many members, for generated code. The JIT's second compiler gives up on any
 * method that holds a call with some sixty arguments, so the handle is kept where it cannot be
 * inlined: in a field that is not constant.
 */
final class WideConstructor {
  static final int THRESHOLD = 24;

  private final MethodHandle spreader;

  WideConstructor(MethodHandle spreader) {
    this.spreader = spreader;
  }

  static @Nullable Object[] arguments(int components, Object unknown) {
    @Nullable Object[] values = new Object[components + 1];
    values[components] = unknown;
    return values;
  }

  static void set(@Nullable Object[] values, int index, @Nullable Object value) {
    values[index] = value;
  }

  Object construct(Object[] values) throws Throwable {
    return spreader.invokeExact(values);
  }
}
