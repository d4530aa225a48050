package dev.carryover.registry.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.registry.internal.kafka.Replay.Obstacle;
import java.util.Map;
import java.util.Optional;

/** Gets a registry's topic past records that none of its clients can have accepted. */
public final class TopicRepair implements AutoCloseable {
  /** A record that stops every client, and the way to skip it. */
  public record Stray(long offset, String value, Runnable skip) {}

  private final TopicSettings settings;
  private final KafkaJournal journal;

  public TopicRepair(String topic, Map<String, ?> config) {
    this.settings = TopicSettings.parse(topic, config);
    this.journal = new KafkaJournal(settings);
  }

  /**
   * The first such record; empty if the topic reads to its end.
   *
   * @throws dev.carryover.registry.RegistryException if the record is part of the history
   */
  public Optional<Stray> next() {
    return journal.obstacle().map(this::stray);
  }

  private Stray stray(Obstacle obstacle) {
    if (!obstacle.isStray()) {
      throw settings.failure(
          obstacle.problem() + ". Clients may have accepted that record, so it cannot be skipped",
          null);
    }
    var record = obstacle.proposal().record();
    return new Stray(
        record.offset(), new String(record.value(), UTF_8), () -> journal.skip(obstacle));
  }

  @Override
  public void close() {
    journal.close();
  }
}
