package dev.carryover.cli.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.cli.cluster.Destination;
import dev.carryover.cli.cluster.RangeOptions;
import dev.carryover.cli.cluster.Retention;
import dev.carryover.cli.cluster.TopicReader;
import dev.carryover.cli.console.Failure;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.TopicConfig;

/**
 * How far each partition of a dead-letter topic has been replayed. They are kept in a compacted
 * topic, since a group's offsets expire after a week, and then everything would be sent again.
 *
 * <p>This is stored data. A key is "TOPIC_ID:PARTITION", so a topic that is made anew starts
 * afresh, and a value is the next offset in decimal digits.
 */
final class Bookmarks {
  final String topic;
  private final Map<String, Object> config;
  private final String keyPrefix;

  Bookmarks(Map<String, Object> config, String deadLetters) {
    this.config = config;
    this.topic = deadLetters + "-replayed";
    try (var source = new Destination(config, deadLetters)) {
      this.keyPrefix = source.id() + ":";
    }
  }

  /** The first offset that has not been replayed, for each partition that has a bookmark. */
  Map<Integer, Long> read() {
    Map<Integer, Long> next = new HashMap<>();
    try (var store = new Destination(config, topic)) {
      if (store.partitions() == 0) {
        return next;
      } else if (store.retention().millis() != Retention.FOR_EVER) {
        throw new Failure("Topic \"%s\" would forget what was replayed".formatted(topic))
            .advising("Give it cleanup.policy=compact.");
      }
    }
    try (TopicReader reader = TopicReader.open(config, topic, new RangeOptions())) {
      if (reader.heldBack() != null) {
        throw new Failure(reader.heldBack())
            .advising("Another replay is running, or one was killed less than a minute ago.");
      }
      for (var record = reader.next(); record != null; record = reader.next()) {
        String key = record.key() == null ? "" : new String(record.key(), UTF_8);
        String offset = record.value() == null ? "" : new String(record.value(), UTF_8);
        if (!key.matches("[\\w-]+:\\d{1,9}") || !offset.matches("\\d{0,18}")) {
          throw new Failure("Topic \"%s\" holds records that are no bookmarks".formatted(topic))
              .advising("Replay keeps its progress under that name, so the topic must be its own.");
        }
        if (key.startsWith(keyPrefix)) {
          // A tombstone takes the bookmark away.
          next.compute(
              Integer.valueOf(key.substring(keyPrefix.length())),
              (partition, before) -> offset.isEmpty() ? null : Long.valueOf(offset));
        }
      }
    }
    return next;
  }

  void createTopicIfMissing() {
    try (var store = new Destination(config, topic)) {
      if (store.partitions() == 0) {
        store.create(
            Optional.of(1),
            Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT));
      }
    }
  }

  ProducerRecord<byte[], byte[]> record(int partition, long next) {
    return new ProducerRecord<>(
        topic, (keyPrefix + partition).getBytes(UTF_8), Long.toString(next).getBytes(UTF_8));
  }
}
