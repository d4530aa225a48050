package dev.carryover.cli.replay;

import dev.carryover.cli.cluster.TopicReader;
import dev.carryover.support.Fault;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.IntToLongFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** One pass over the dead letters that have not been replayed. */
final class Backlog {
  /** Streams may send a letter twice, around a restart. So this many are remembered. */
  private static final int REMEMBERED = 10_000;

  /** Of earlier runs' letters, as many are remembered for each partition, up to this in all. */
  private static final int REMEMBERED_IN_ALL = 100_000;

  private final TopicReader reader;
  private final Set<DeadLetter.Identity> replayed = new HashSet<>();
  private final Set<DeadLetter.Identity> recent = new LinkedHashSet<>();

  Backlog(TopicReader reader, Map<Integer, Long> bookmarks) {
    this.reader = reader;
    IntToLongFunction bookmark = partition -> bookmarks.getOrDefault(partition, 0L);
    int window = Math.min(REMEMBERED, REMEMBERED_IN_ALL / reader.partitions());
    // Those that earlier runs ended with come first, since a repeat may be in any partition.
    reader.rewind(partition -> bookmark.applyAsLong(partition) - window, bookmark);
    for (var record = reader.next(); record != null; record = reader.next()) {
      try {
        replayed.add(DeadLetter.of(record).identity());
      } catch (Fault passedOver) {
        // It was never sent.
      }
    }
    reader.rewind(bookmark, partition -> Long.MAX_VALUE);
  }

  /** Null at the end. */
  @Nullable ConsumerRecord<byte[], byte[]> next() {
    return reader.next();
  }

  /** Whether no letter about the same record came shortly before this one. */
  boolean isFirst(DeadLetter letter) {
    DeadLetter.Identity identity = letter.identity();
    boolean isNew = !replayed.contains(identity) && recent.add(identity);
    if (recent.size() > REMEMBERED) {
      recent.remove(recent.iterator().next());
    }
    return isNew;
  }
}
