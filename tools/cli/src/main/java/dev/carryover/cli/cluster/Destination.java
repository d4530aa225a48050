package dev.carryover.cli.cluster;

import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_DELETE;
import static org.apache.kafka.common.config.TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_MS_CONFIG;

import dev.carryover.cli.console.Failure;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** What the cluster says of a topic that records are about to be sent to. */
public final class Destination implements AutoCloseable {
  private final Admin admin;
  private final String topic;

  public Destination(Map<String, Object> config, String topic) {
    this.admin = Admin.create(config);
    this.topic = topic;
  }

  /** 0 if there is no such topic. */
  public int partitions() {
    try {
      return describe().partitions().size();
    } catch (Failure e) {
      if (e.getCause() instanceof UnknownTopicOrPartitionException
          || e.getCause() instanceof InvalidTopicException) {
        return 0;
      }
      throw e;
    }
  }

  /** It differs from that of an earlier topic with the same name. */
  public Uuid id() {
    return describe().topicId();
  }

  private TopicDescription describe() {
    var described = await(admin.describeTopics(List.of(topic)).allTopicNames(), "describe");
    return Objects.requireNonNull(described.get(topic));
  }

  public Retention retention() {
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    var described = await(admin.describeConfigs(List.of(resource)).all(), "read the settings of");
    Config config = Objects.requireNonNull(described.get(resource));
    boolean deletes = config.get(CLEANUP_POLICY_CONFIG).value().contains(CLEANUP_POLICY_DELETE);
    return new Retention(
        topic,
        deletes ? Long.parseLong(config.get(RETENTION_MS_CONFIG).value()) : Retention.FOR_EVER,
        config.get(MESSAGE_TIMESTAMP_TYPE_CONFIG).value().equals("LogAppendTime"));
  }

  /** With no number of partitions, it gets the cluster's default. */
  public void create(Optional<Integer> partitions, Map<String, String> settings) {
    var wanted = new NewTopic(topic, partitions, Optional.empty()).configs(settings);
    await(admin.createTopics(List.of(wanted)).topicId(topic), "create");
  }

  private <T> T await(KafkaFuture<T> answer, String action) {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new Failure(
          "Cannot %s topic \"%s\": %s".formatted(action, topic, Failure.describe(cause)), cause);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
