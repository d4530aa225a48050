package dev.carryover.registry.internal.kafka;

import static dev.carryover.registry.SchemaRegistry.URL_CONFIG;
import static org.apache.kafka.clients.admin.AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG;

import dev.carryover.registry.RegistryException;
import dev.carryover.registry.internal.Settings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Which topic, and how to reach its cluster. */
record TopicSettings(String topic, Map<String, Object> connection, Duration timeout) {
  private static final String DEFAULT_TOPIC = "_carryover_schemas";
  private static final String TIMEOUT = "schema.registry.kafka.timeout.ms";
  private static final ConfigDef DEFINITION =
      new ConfigDef()
          .define(
              TIMEOUT,
              ConfigDef.Type.INT,
              30_000,
              ConfigDef.Range.atLeast(1),
              ConfigDef.Importance.LOW,
              "How long one registry call may take");

  // The caller's group, transactions, interceptors and serializers must not reach our clients.
  private static final Pattern INHERITED =
      Pattern.compile("(bootstrap|security|ssl|sasl)\\..+|client\\.dns\\.lookup");

  static TopicSettings parse(String topic, Map<String, ?> config) {
    if (!topic.matches("[\\w.-]{0,249}")) {
      throw new ConfigException(
          URL_CONFIG + " takes only a topic's name after kafka:. Brokers go in bootstrap.servers");
    }
    Map<String, Object> connection = new HashMap<>();
    config.forEach(
        (key, value) -> {
          if (value != null && INHERITED.matcher(key).matches()) {
            connection.put(key, value);
          }
        });
    if (connection.getOrDefault(BOOTSTRAP_SERVERS_CONFIG, "").toString().isBlank()) {
      throw new ConfigException(
          URL_CONFIG + "=kafka: needs bootstrap.servers in the same configuration");
    }
    return new TopicSettings(
        topic.isEmpty() ? DEFAULT_TOPIC : topic,
        Map.copyOf(connection),
        Settings.parse(DEFINITION, config).millis(TIMEOUT));
  }

  Map<String, Object> client(Map<String, ?> extra) {
    Map<String, Object> config = new HashMap<>(connection);
    config.put("enable.metrics.push", false);
    config.putAll(extra);
    return config;
  }

  RegistryException failure(String problem, @Nullable Throwable cause) {
    return new RegistryException("The schema registry in " + this + " " + problem, cause);
  }

  RegistryException missing() {
    return failure("does not exist. Check the topic's name and the cluster", null);
  }

  RegistryException unsafe(List<String> faults) {
    return failure("could lose schemas: " + String.join("; ", faults), null);
  }

  /** Leaves out the credentials. */
  @Override
  public String toString() {
    return "topic \"%s\" at %s".formatted(topic, connection.get(BOOTSTRAP_SERVERS_CONFIG));
  }
}
