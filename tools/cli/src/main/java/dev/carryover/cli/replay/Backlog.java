package dev.carryover.cli.replay;

import dev.carryover.cli.cluster.TopicReader;
import dev.carryover.support.Fault;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** One pass over the dead letters that have not been replayed. */
final class Backlog {
  /** Streams may send a letter twice, around a restart. So this many are remembered. */
  private static final int REMEMBERED = 10_000;

  private final TopicReader reader;
  private final Map<Integer, Long> bookmarks;
  private final Set<DeadLetter.Identity> recent = new LinkedHashSet<>();

  Backlog(TopicReader reader, Map<Integer, Long> bookmarks) {
    this.reader = reader;
    this.bookmarks = bookmarks;
    // It starts early, to know the letters that the last run ended with.
    reader.rewind(partition -> bookmarks.getOrDefault(partition, 0L) - REMEMBERED);
  }

  /** Null at the end. */
  @Nullable ConsumerRecord<byte[], byte[]> next() {
    var record = reader.next();
    while (record != null && record.offset() < bookmarks.getOrDefault(record.partition(), 0L)) {
      try {
        var unused = isFirst(DeadLetter.of(record));
      } catch (Fault passedOver) {
        // It was never sent.
      }
      record = reader.next();
    }
    return record;
  }

  /** Whether no letter about the same record came shortly before this one. */
  boolean isFirst(DeadLetter letter) {
    boolean isNew = recent.add(letter.identity());
    if (recent.size() > REMEMBERED) {
      recent.remove(recent.iterator().next());
    }
    return isNew;
  }
}
