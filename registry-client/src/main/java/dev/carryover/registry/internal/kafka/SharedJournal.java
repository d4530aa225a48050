package dev.carryover.registry.internal.kafka;

import dev.carryover.registry.internal.journal.Catalog;
import dev.carryover.registry.internal.journal.Journal;
import dev.carryover.registry.internal.journal.SchemaIndex;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * One user's hold on a {@link KafkaJournal}. An application opens a registry for each serializer
 * and deserializer; those with equal settings share one consumer and one copy of the schemas.
 */
public final class SharedJournal implements Journal {
  private record Shared(KafkaJournal journal, Set<SharedJournal> users) {}

  private static final Map<TopicSettings, Shared> OPEN = new HashMap<>();

  private final TopicSettings settings;
  private final Shared shared;

  private SharedJournal(TopicSettings settings, Shared shared) {
    this.settings = settings;
    this.shared = shared;
  }

  public static Journal open(String topic, Map<String, ?> config) {
    TopicSettings settings = TopicSettings.parse(topic, config);
    synchronized (OPEN) {
      Shared shared =
          OPEN.computeIfAbsent(settings, key -> new Shared(new KafkaJournal(key), new HashSet<>()));
      var user = new SharedJournal(settings, shared);
      shared.users.add(user);
      return user;
    }
  }

  @Override
  public SchemaIndex known() {
    return shared.journal.known();
  }

  @Override
  public SchemaIndex current() {
    return shared.journal.current();
  }

  @Override
  public <T> T write(Function<Catalog, Decision<T>> decide) {
    return shared.journal.write(decide);
  }

  @Override
  public Optional<String> kafkaCluster() {
    return shared.journal.kafkaCluster();
  }

  @Override
  public void close() {
    synchronized (OPEN) {
      if (!shared.users.remove(this) || !shared.users.isEmpty()) {
        return;
      }
      OPEN.remove(settings);
    }
    shared.journal.close();
  }
}
