package dev.carryover.examples;

import dev.carryover.CarryoverSerde;
import dev.carryover.CarryoverSerializer;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;

/**
 * Topics and Streams applications for one run on a cluster that others may use too. Their names
 * share a random prefix, and {@link #close} removes what bears it.
 */
public final class Sandbox implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final String REGISTRY_URL = "schema.registry.url";

  /** A service that is no topology. */
  public interface Work {
    void run() throws Exception;
  }

  private final String prefix = "carryover-" + UUID.randomUUID() + "-";
  private final Map<String, Object> config = new HashMap<>();
  private final List<Runnable> stoppers = new CopyOnWriteArrayList<>();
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
    this.config.put(REGISTRY_URL, "mock://" + prefix);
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

  /** For a Streams application. */
  public Map<String, Object> application(String id) {
    Map<String, Object> all = new HashMap<>(config);
    all.put("application.id", id);
    all.put("state.dir", stateFolder.getPath());
    return all;
  }

  /** From now on, schemas that would be kept in this JVM's memory are kept in a topic. */
  public void shareSchemasBetweenProcesses() {
    config.replace(REGISTRY_URL, "mock://" + prefix, "kafka:" + name("schemas"));
  }

  /** A name of this run's own, for a group or an application. */
  public String name(String suffix) {
    return prefix + suffix;
  }

  /** Creates a topic of one partition, and returns its full name. */
  public String topic(String name) {
    return topic(name, 1);
  }

  public String topic(String name, int partitions) {
    // The cluster's own replication factor.
    var topic = new NewTopic(name(name), partitions, (short) -1);
    administer("create a topic", admin -> admin.createTopics(List.of(topic)).all());
    hasTopics = true;
    return topic.name();
  }

  /** Writes the value under its own type's schema. */
  public void send(String topic, String key, Record value) {
    send(topic, Map.of(key, value));
  }

  public void send(String topic, Map<String, Record> valuesByKey) {
    var serializer = new CarryoverSerializer<Record>();
    serializer.configure(config, false);
    send(topic, serializer, valuesByKey);
  }

  public <V> void send(String topic, Serializer<V> serializer, String key, V value) {
    send(topic, serializer, Map.of(key, value));
  }

  private <V> void send(String topic, Serializer<V> serializer, Map<String, V> valuesByKey) {
    List<Future<?>> writes = new ArrayList<>();
    try (var producer = new KafkaProducer<>(config, new StringSerializer(), serializer)) {
      valuesByKey.forEach(
          (key, value) -> writes.add(producer.send(new ProducerRecord<>(topic, key, value))));
    }
    writes.forEach(write -> await("write to " + topic, write));
  }

  /** Runs the topology until the sandbox closes. If it fails, so does {@link #receive}. */
  public void start(Topology topology) {
    var settings = new StreamsConfig(application(name("application-" + stoppers.size())));
    var streams = new KafkaStreams(topology, settings);
    stoppers.add(() -> streams.close(PATIENCE));
    streams.setUncaughtExceptionHandler(
        e -> {
          failure = e;
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    streams.start();
  }

  /** The same for other work, which gets a thread of its own and must end after {@code stop}. */
  public void start(Work work, Runnable stop) {
    var task =
        new FutureTask<>(
            () -> {
              try {
                work.run();
              } catch (Exception e) {
                failure = e;
              }
            },
            true);
    new Thread(task, "carryover-example").start();
    stoppers.add(
        () -> {
          stop.run();
          await("stop the service", task);
        });
  }

  /** Waits until the group has just these clients, and each has partitions. */
  public void awaitGroup(String group, String... clientIds) {
    Instant deadline = Instant.now().plus(PATIENCE);
    try (Admin admin = admin()) {
      while (!hasSettled(admin, group, List.of(clientIds))) {
        checkProgress(deadline, "The group did not settle on " + List.of(clientIds));
        LockSupport.parkNanos(PAUSE.toNanos());
      }
    }
  }

  private boolean hasSettled(Admin admin, String group, List<String> clientIds) {
    Collection<MemberDescription> members;
    try {
      var groups = await("describe a group", admin.describeConsumerGroups(List.of(group)).all());
      members = groups.values().iterator().next().members();
    } catch (KafkaException e) {
      if (e.getCause() != null && e.getCause().getCause() instanceof GroupIdNotFoundException) {
        return false;
      }
      throw e;
    }
    return members.size() == clientIds.size()
        && members.stream()
            .allMatch(
                member ->
                    clientIds.stream().anyMatch(member.clientId()::startsWith)
                        && !member.assignment().topicPartitions().isEmpty());
  }

  /** The values as a consumer sees them that passes nothing on, and so has no need to carry. */
  public <V> List<V> receive(String topic, Class<V> type, int count) {
    try (var serde = CarryoverSerde.dropping(type, config)) {
      return receive(topic, serde.deserializer(), count).stream()
          .map(ConsumerRecord::value)
          .toList();
    }
  }

  /** Reads a topic of one partition from its start, until it has given this many records. */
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
        checkProgress(
            deadline, "Only %d of %d records reached %s".formatted(records.size(), count, topic));
        consumer.poll(PAUSE).forEach(records::add);
      }
    }
    return records;
  }

  private void checkProgress(Instant deadline, String shortfall) {
    if (failure != null) {
      throw new KafkaException("The service failed", failure);
    }
    if (Instant.now().isAfter(deadline)) {
      throw new KafkaException("%s in %d s".formatted(shortfall, PATIENCE.toSeconds()));
    }
  }

  @Override
  public void close() {
    stoppers.forEach(Runnable::run);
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
    try (Admin admin = admin()) {
      return await(action, call.apply(admin));
    }
  }

  private Admin admin() {
    Map<String, Object> impatient = new HashMap<>(config);
    impatient.putIfAbsent("request.timeout.ms", 15_000);
    impatient.putIfAbsent("default.api.timeout.ms", impatient.get("request.timeout.ms"));
    return Admin.create(impatient);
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
