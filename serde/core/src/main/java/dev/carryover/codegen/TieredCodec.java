package dev.carryover.codegen;

import dev.carryover.codegen.Expr.Routine;
import dev.carryover.codegen.Expr.Var;
import dev.carryover.support.Fault;
import java.lang.reflect.Method;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The piece at which a codec is entered. It times a few calls, and once they take a fair share of a
 * processor, it sends all further ones to the codec's own class. Both do the same, so threads may
 * race on all that is counted here. Only generated code uses it.
 */
public abstract class TieredCodec extends Piece {
  /** One call in so many is timed. */
  private static final int SAMPLE = 64;

  /** So many codecs can keep one processor busy. */
  private static final int BUSY_AT_ONCE = 32;

  /** For how long a codec must be busy, so that a burst of one type does not count. */
  private static final long BUSY_NANOS = 30_000_000;

  /** One sample may have met a pause, so it counts for no more than this. */
  private static final long MAX_SAMPLE_NANOS = BUSY_NANOS / 4;

  private @Nullable Supplier<Object> makeOwn;
  private @Nullable Object own;
  private int calls;
  private long lastSample;
  private long busyNanos;

  protected TieredCodec() {}

  /** What the interface's method does, where {@code self} is this codec. */
  static Expr entry(Var self, Method method, Routine shared) {
    Expr[] arguments = shared.parameters.toArray(new Expr[0]);
    Expr call = shared.call(arguments);
    Var own = new Var(method.getDeclaringClass());
    Var start = new Var(long.class);
    // The result waits on the stack while the time is noted.
    Expr timed =
        Expr.sequence(
            start.set(Expr.call(System.class, "nanoTime")),
            call.andThen(self.call("noteTime", start)));
    return Expr.sequence(
        own.set(self.call("own")),
        Expr.when(
            own,
            own.call(method.getName(), arguments),
            Expr.when(self.call("isTimed"), timed, call)));
  }

  final void whenBusy(Supplier<Object> makeOwn) {
    this.makeOwn = makeOwn;
    this.lastSample = System.nanoTime();
  }

  public final @Nullable Object own() {
    return own;
  }

  public final boolean isTimed() {
    return makeOwn != null && ++calls % SAMPLE == 0;
  }

  public final void noteTime(long start) {
    long now = System.nanoTime();
    long gap = now - lastSample;
    boolean isBusy = (now - start) * SAMPLE * BUSY_AT_ONCE >= gap;
    lastSample = now;
    busyNanos = Math.max(0, busyNanos + (isBusy ? Math.min(gap, MAX_SAMPLE_NANOS) : -gap));
    if (busyNanos >= BUSY_NANOS) {
      promote();
    }
  }

  private synchronized void promote() {
    Supplier<Object> make = makeOwn;
    if (make != null) {
      makeOwn = null;
      try {
        own = make.get();
      } catch (Fault | StackOverflowError tooLargeOrTooDeepInAValue) {
        // The record at hand is done, and the pieces can do the others too.
      }
    }
  }
}
