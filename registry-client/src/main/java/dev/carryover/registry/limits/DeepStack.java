package dev.carryover.registry.limits;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value or schema at the nesting limit can take more stack than an ordinary thread has. */
public final class DeepStack {
  private static final long BYTES = 16 << 20;

  private DeepStack() {}

  /**
   * For work that has overflowed this thread's stack: does it again on a thread of its own.
   *
   * @param tooDeep what to throw if it overflows that one too
   */
  public static <T extends @Nullable Object> T retry(
      Supplier<T> work, Supplier<RuntimeException> tooDeep) {
    try {
      return CompletableFuture.supplyAsync(
              work, task -> new Thread(null, task, "carryover-deep-stack", BYTES).start())
          .join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof StackOverflowError) {
        throw tooDeep.get();
      }
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
