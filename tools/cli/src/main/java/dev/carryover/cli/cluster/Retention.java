package dev.carryover.cli.cluster;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a topic does with the timestamps that records bring. Kafka acknowledges a record that is
 * older than its topic keeps, and deletes it moments later.
 *
 * @param millis how long it keeps a record, counted from its timestamp
 */
public record Retention(String topic, long millis, boolean replacesTimestamps) {
  public static final long FOR_EVER = -1;

  /** Why a record with this timestamp would not stay as it is, or null if it would. */
  public @Nullable String objection(long timestamp) {
    if (replacesTimestamps) {
      return "Topic \"%s\" would replace the timestamps: its message.timestamp.type is LogAppendTime"
          .formatted(topic);
    } else if (millis >= 0 && timestamp < System.currentTimeMillis() - millis) {
      return "Topic \"%s\" would delete records from %s at once: its retention.ms is %d"
          .formatted(topic, Instant.ofEpochMilli(timestamp), millis);
    }
    return null;
  }
}
