package dev.carryover;

import dev.carryover.spi.Memo;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Notices a registry that answers, but is not the writers'. One record whose id it lacks, or holds
 * for another schema, looks just like a damaged record. A topic in which every record does so looks
 * like the wrong registry.
 */
final class UnreadTopics {
  static final int LIMIT = 10;

  private static final int HAS_READ = -1;

  private final Memo<String, AtomicInteger> failures = new Memo<>();

  void noteRead(@Nullable String topic) {
    AtomicInteger count = failuresOf(topic);
    if (count.get() != HAS_READ) {
      count.set(HAS_READ);
    }
  }

  /** Counts a record that names a schema and does not read. True once the registry is in doubt. */
  boolean noteFailure(@Nullable String topic) {
    return failuresOf(topic).updateAndGet(n -> n == HAS_READ ? n : Math.min(n + 1, LIMIT)) == LIMIT;
  }

  private AtomicInteger failuresOf(@Nullable String topic) {
    return failures.get(topic == null ? "" : topic, unused -> new AtomicInteger());
  }
}
