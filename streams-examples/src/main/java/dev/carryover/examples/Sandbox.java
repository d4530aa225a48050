package dev.carryover.examples;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;

/**
 * Topics and Streams applications for one run on a cluster that others may use too. Their names
 * share a random prefix, and {@link #close} removes what bears it.
 */
public final class Sandbox implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final String prefix = "carryover-" + UUID.randomUUID() + "-";
  private final Map<String, Object> config = new HashMap<>();
  private final List<KafkaStreams> applications = new CopyOnWriteArrayList<>();
  private final File stateFolder;
  private volatile boolean hasTopics;
  private volatile @Nullable Throwable failure;

  /**
   * Connects to nothing yet.
   *
   * @param config {@code bootstrap.servers} and any other client or serde keys. Schemas are kept in
   *     memory unless it names a registry.
   */
  public Sandbox(Map<String, ?> config) {
    this.config.put("schema.registry.url", "mock://" + prefix);
    this.config.putAll(config);
    try {
      stateFolder = Files.createTempDirectory("carryover-state-").toFile();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot create a temporary folder for Streams' state", e);
    }
  }

  /** For serdes and clients. */
  public Map<String, Object> config() {
    return Map.copyOf(config);
  }

  /** Creates a topic of one partition, and returns its full name. */
  public String topic(String name) {
    var topic = new NewTopic(prefix + name, 1, (short) -1); // The cluster's own replication factor.
    administer("create a topic", admin -> admin.createTopics(List.of(topic)).all());
    hasTopics = true;
    return topic.name();
  }

  public <V> void send(String topic, Serializer<V> serializer, String key, V value) {
    try (var producer = new KafkaProducer<>(config, new StringSerializer(), serializer)) {
      await("write to " + topic, producer.send(new ProducerRecord<>(topic, key, value)));
    }
  }

  /** Runs the topology until the sandbox closes. If it fails, so does {@link #receive}. */
  public void start(Topology topology) {
    Properties properties = new Properties();
    properties.putAll(config);
    properties.put("application.id", prefix + "application-" + applications.size());
    properties.put("state.dir", stateFolder.getPath());
    var streams = new KafkaStreams(topology, properties);
    applications.add(streams);
    streams.setUncaughtExceptionHandler(
        e -> {
          failure = e;
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    streams.start();
  }

  /** Reads the topic from its start until it has given at least this many records. */
  public <V> List<ConsumerRecord<String, V>> receive(
      String topic, Deserializer<V> deserializer, int count) {
    Map<String, Object> fromStart = new HashMap<>(config);
    fromStart.remove("group.id");
    fromStart.put("auto.offset.reset", "earliest");
    fromStart.put("isolation.level", "read_committed");
    List<ConsumerRecord<String, V>> records = new ArrayList<>();
    Instant deadline = Instant.now().plus(PATIENCE);
    try (var consumer = new KafkaConsumer<>(fromStart, new StringDeserializer(), deserializer)) {
      consumer.assign(List.of(new TopicPartition(topic, 0)));
      while (records.size() < count) {
        if (failure != null) {
          throw new KafkaException("The topology failed", failure);
        }
        if (Instant.now().isAfter(deadline)) {
          throw new KafkaException(
              "Only %d of %d records reached %s in %d s"
                  .formatted(records.size(), count, topic, PATIENCE.toSeconds()));
        }
        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
      }
    }
    return records;
  }

  @Override
  public void close() {
    applications.forEach(streams -> streams.close(PATIENCE));
    try {
      Utils.delete(stateFolder);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot delete " + stateFolder, e);
    }
    if (hasTopics) {
      // Listing finds the changelog and repartition topics that Streams has added.
      List<String> ours =
          administer("list topics", admin -> admin.listTopics().names()).stream()
              .filter(name -> name.startsWith(prefix))
              .toList();
      administer("delete topics", admin -> admin.deleteTopics(ours).all());
    }
  }

  private <T> T administer(String action, Function<Admin, KafkaFuture<T>> call) {
    Map<String, Object> impatient = new HashMap<>(config);
    impatient.putIfAbsent("request.timeout.ms", 15_000);
    impatient.putIfAbsent("default.api.timeout.ms", impatient.get("request.timeout.ms"));
    try (Admin admin = Admin.create(impatient)) {
      return await(action, call.apply(admin));
    }
  }

  private <T> T await(String action, Future<T> result) {
    try {
      return result.get();
    } catch (ExecutionException e) {
      throw new KafkaException(
          "Cannot %s at %s".formatted(action, config.get("bootstrap.servers")), e);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
