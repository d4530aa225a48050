package dev.carryover.internal;

import dev.carryover.BadRecordException;
import dev.carryover.CarryoverConfig;
import dev.carryover.support.BoundedCache;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Notices a registry that answers, but is not the writers'. One record whose id it lacks, or holds
 * for another schema, looks just like a damaged record. A topic in which every record does so looks
 * like the wrong registry.
 */
final class UnreadTopics {
  private static final int LIMIT = 10;

  private static final int HAS_READ = -1;

  private final BoundedCache<String, AtomicInteger> failures = new BoundedCache<>();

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

  /** The same failure, for a topic of which nothing reads. */
  static final class RegistryInDoubtException extends BadRecordException {
    private static final long serialVersionUID = 1;

    RegistryInDoubtException(BadRecordException failure) {
      super(
          "%s. None of the first %d records that name a schema could be read, so check that %s is the writers' registry"
              .formatted(failure.getMessage(), LIMIT, CarryoverConfig.REGISTRY_URL),
          failure.topic().orElse(null),
          failure.schemaId().isPresent() ? failure.schemaId().getAsInt() : null,
          failure.path(),
          failure.getCause());
      Arrays.stream(failure.getSuppressed()).forEach(this::addSuppressed);
    }

    @Override
    public boolean isRegistryInDoubt() {
      return true;
    }
  }

  private AtomicInteger failuresOf(@Nullable String topic) {
    return failures.get(topic == null ? "" : topic, unused -> new AtomicInteger());
  }
}
