package dev.carryover.integration;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;

/** The broker that all integration tests share: see {@link BrokerExtension}. */
public record Broker(String bootstrapServers) {
  private static final AtomicInteger NAMES = new AtomicInteger();

  /** A name that no other test uses, for a topic, group or application. */
  public static String uniqueName(String prefix) {
    return prefix + "-" + NAMES.incrementAndGet();
  }

  /** A new client, for the caller to close. */
  public Admin admin() {
    return Admin.create(Map.of("bootstrap.servers", bootstrapServers));
  }

  public void createTopics(String... names) {
    createTopics(1, names);
  }

  public void createTopics(int partitions, String... names) {
    create(
        Arrays.stream(names)
            .map(name -> new NewTopic(name, partitions, (short) 1))
            .toArray(NewTopic[]::new));
  }

  public void create(NewTopic... topics) {
    try (Admin admin = admin()) {
      admin
          .createTopics(Arrays.asList(topics))
          .all()
          .toCompletionStage()
          .toCompletableFuture()
          .join();
    }
  }
}
