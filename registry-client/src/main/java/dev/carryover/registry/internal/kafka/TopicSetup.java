package dev.carryover.registry.internal.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Creates the topic, and finds the settings under which it could lose or reorder a record. */
record TopicSetup(TopicSettings settings, Admin admin, Deadline deadline) implements AutoCloseable {
  private static final int ENOUGH_REPLICAS = 3;
  private static final String MIN_IN_SYNC = "min.insync.replicas";
  private static final String FLUSH = "flush.messages";
  private static final String UNCLEAN = "unclean.leader.election.enable";
  private static final Map<String, String> REQUIRED =
      Map.of(
          "cleanup.policy",
          "delete",
          "retention.ms",
          "-1",
          "retention.bytes",
          "-1",
          UNCLEAN,
          "false");

  /** What to leave out, in turn, where a hosted cluster's policy forbids setting it. */
  private static final List<Set<String>> OMISSIONS =
      List.of(Set.of(), Set.of(FLUSH), Set.of(UNCLEAN), Set.of(FLUSH, UNCLEAN));

  /**
   * A topic as it was found.
   *
   * @param id changes if someone deletes and recreates the topic
   * @param faults why the topic may have lost records already
   * @param writeFaults why it could lose a new one, which need not stop a reader
   */
  record Topic(Uuid id, List<String> faults, List<String> writeFaults) {}

  private TopicSetup(TopicSettings settings, Deadline deadline) {
    this(settings, Admin.create(settings.client(Map.of())), deadline);
  }

  static Optional<Topic> describe(TopicSettings settings, Deadline deadline)
      throws InterruptedException, TimeoutException {
    try (var setup = new TopicSetup(settings, deadline)) {
      return Optional.of(setup.describe());
    } catch (UnknownTopicOrPartitionException e) {
      return Optional.empty();
    }
  }

  static @Nullable String clusterId(TopicSettings settings, Deadline deadline)
      throws InterruptedException, TimeoutException {
    try (var setup = new TopicSetup(settings, deadline)) {
      return deadline.await(setup.admin.describeCluster().clusterId());
    }
  }

  static void create(TopicSettings settings, Deadline deadline)
      throws InterruptedException, TimeoutException {
    try (var setup = new TopicSetup(settings, deadline)) {
      setup.create(ENOUGH_REPLICAS, 0);
    } catch (TopicExistsException e) {
      // Another client was first. Its topic is checked like any other.
    }
    deadline.pause(50); // Brokers hear of a new topic a moment after the controller.
  }

  /**
   * Asks for three replicas first, whatever the cluster's size seems to be: a broker that is down
   * is missing from the cluster's description, but the controller can still give it a replica.
   */
  private void create(int replicas, int omission) throws InterruptedException, TimeoutException {
    Map<String, String> configs = new HashMap<>(REQUIRED);
    // Also 2 of 2, so that the topic stays writable when a third broker joins.
    configs.put(MIN_IN_SYNC, String.valueOf(Math.min(replicas, 2)));
    configs.put(FLUSH, "1"); // With one replica, only this survives a power cut.
    configs.keySet().removeAll(OMISSIONS.get(omission));
    var topic = new NewTopic(settings.topic(), 1, (short) replicas).configs(configs);
    try {
      deadline.await(admin.createTopics(List.of(topic)).all());
    } catch (InvalidReplicationFactorException e) {
      if (replicas == 1) {
        throw e;
      }
      create(replicas - 1, omission);
    } catch (PolicyViolationException | InvalidConfigurationException e) {
      if (omission == OMISSIONS.size() - 1) {
        throw e;
      }
      create(replicas, omission + 1);
    }
  }

  private Topic describe() throws InterruptedException, TimeoutException {
    String name = settings.topic();
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, name);
    TopicDescription topic =
        requireNonNull(
            deadline.await(admin.describeTopics(List.of(name)).allTopicNames()).get(name));
    Config config =
        requireNonNull(
            deadline.await(admin.describeConfigs(List.of(resource)).all()).get(resource));
    int brokers = deadline.await(admin.describeCluster().nodes()).size();
    return new Topic(topic.topicId(), faults(topic, config), writeFaults(topic, config, brokers));
  }

  private static List<String> faults(TopicDescription topic, Config config) {
    List<String> faults = new ArrayList<>();
    if (topic.partitions().size() != 1) {
      faults.add("it has %d partitions and needs 1".formatted(topic.partitions().size()));
    }
    REQUIRED.forEach(
        (key, required) ->
            value(config, key)
                .filter(actual -> !actual.equals(required))
                .ifPresent(
                    actual ->
                        faults.add("%s is %s and must be %s".formatted(key, actual, required))));
    faults.sort(null);
    return faults;
  }

  /** Where the cluster is large enough, a write must reach two brokers before it counts. */
  private static List<String> writeFaults(TopicDescription topic, Config config, int brokers) {
    List<String> faults = new ArrayList<>();
    int replicas = topic.partitions().get(0).replicas().size();
    if (replicas == 1 && brokers > 1) {
      faults.add("it has 1 replica and needs at least 2");
    }
    int needed = Math.max(brokers, replicas) >= ENOUGH_REPLICAS ? 2 : 1;
    value(config, MIN_IN_SYNC)
        .filter(actual -> Integer.parseInt(actual) < needed)
        .ifPresent(
            actual -> faults.add("%s is %s and must be %d".formatted(MIN_IN_SYNC, actual, needed)));
    return faults;
  }

  /** A hosted cluster may not report a setting that it does not offer. */
  private static Optional<String> value(Config config, String key) {
    return Optional.ofNullable(config.get(key)).map(ConfigEntry::value);
  }

  @Override
  public void close() {
    admin.close(Duration.ofSeconds(1));
  }
}
