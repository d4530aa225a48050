package dev.carryover.registry.internal.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Creates the topic, and refuses one that could lose or reorder a record. */
record TopicSetup(TopicSettings settings, Admin admin, Deadline deadline) {
  private static final int ENOUGH_REPLICAS = 3;
  private static final Map<String, String> REQUIRED =
      Map.of(
          "cleanup.policy", "delete",
          "retention.ms", "-1",
          "retention.bytes", "-1",
          "unclean.leader.election.enable", "false");

  /** Returns the topic's id, which changes if someone deletes and recreates it. */
  static Uuid ensure(TopicSettings settings, boolean mayCreate, Deadline deadline)
      throws InterruptedException, TimeoutException {
    Admin admin = Admin.create(settings.client(Map.of()));
    try {
      return new TopicSetup(settings, admin, deadline).ensure(mayCreate);
    } finally {
      admin.close(Duration.ofSeconds(1));
    }
  }

  private Uuid ensure(boolean mayCreate) throws InterruptedException, TimeoutException {
    int brokers = deadline.await(admin.describeCluster().nodes()).size();
    int replicas = Math.min(ENOUGH_REPLICAS, brokers);
    while (true) {
      try {
        return verify(replicas);
      } catch (UnknownTopicOrPartitionException e) {
        if (!mayCreate) {
          throw settings.failure("does not exist. Check the topic's name and the cluster", e);
        }
        create(replicas);
        deadline.pause(50); // Brokers hear of a new topic a moment after the controller.
      }
    }
  }

  private void create(int replicas) throws InterruptedException, TimeoutException {
    Map<String, String> configs = new HashMap<>(REQUIRED);
    configs.put("min.insync.replicas", String.valueOf(replicas == ENOUGH_REPLICAS ? 2 : 1));
    configs.put("flush.messages", "1"); // With one replica, only this survives a power cut.
    var topic = new NewTopic(settings.topic(), 1, (short) replicas).configs(configs);
    try {
      deadline.await(admin.createTopics(List.of(topic)).all());
    } catch (TopicExistsException e) {
      // Another client was first. Its topic is verified like any other.
    }
  }

  private Uuid verify(int replicas) throws InterruptedException, TimeoutException {
    String name = settings.topic();
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, name);
    TopicDescription topic =
        requireNonNull(
            deadline.await(admin.describeTopics(List.of(name)).allTopicNames()).get(name));
    Config config =
        requireNonNull(
            deadline.await(admin.describeConfigs(List.of(resource)).all()).get(resource));

    List<String> faults = new ArrayList<>();
    if (topic.partitions().size() != 1) {
      faults.add("it has %d partitions and needs 1".formatted(topic.partitions().size()));
    }
    int actualReplicas = topic.partitions().get(0).replicas().size();
    if (actualReplicas < replicas) {
      faults.add("it has %d replicas and needs %d".formatted(actualReplicas, replicas));
    }
    REQUIRED.forEach(
        (key, required) -> {
          // A hosted cluster may not report a setting that it does not offer.
          String actual = config.get(key) == null ? null : config.get(key).value();
          if (actual != null && !actual.equals(required)) {
            faults.add("%s is %s and must be %s".formatted(key, actual, required));
          }
        });
    if (!faults.isEmpty()) {
      faults.sort(null);
      throw settings.failure("could lose schemas: " + String.join("; ", faults), null);
    }
    return topic.topicId();
  }
}
