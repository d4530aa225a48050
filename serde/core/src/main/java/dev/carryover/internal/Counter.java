package dev.carryover.internal;

import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;

/**
 * An exact count that many threads add to. The first thread to reach a slot keeps it, and counts
 * there with plain stores: a {@link LongAdder} alone adds up to 3% to the person benchmark.
 */
final class Counter {
  private static final int SLOTS = 8;

  /** A slot is its thread's id and its count, on a cache line of their own. */
  private static final int STRIDE = 8;

  private final AtomicLongArray slots = new AtomicLongArray((SLOTS + 1) * STRIDE);
  private final LongAdder others = new LongAdder();

  void increment() {
    long thread = Thread.currentThread().getId();
    int at = ((int) (thread & (SLOTS - 1)) + 1) * STRIDE;
    long owner = slots.getPlain(at);
    if (owner == thread || (owner == 0 && slots.compareAndSet(at, 0, thread))) {
      slots.setOpaque(at + 1, slots.getPlain(at + 1) + 1);
    } else {
      others.increment();
    }
  }

  long sum() {
    long sum = others.sum();
    for (int at = STRIDE; at < slots.length(); at += STRIDE) {
      sum += slots.get(at + 1);
    }
    return sum;
  }
}
