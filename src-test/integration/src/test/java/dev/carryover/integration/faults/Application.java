package dev.carryover.integration.faults;

import static java.util.stream.Collectors.joining;

import checkout.Account;
import checkout.Order;
import dev.carryover.CarryoverSerde;
import dev.carryover.integration.Program;
import dev.carryover.streams.DeadLetterHandler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/**
 * One instance of {@link OrderCounter}, exactly-once and with dead letters, in a JVM of its own.
 * Whenever Streams stops, it prints why and starts it again, with the same serdes and so the same
 * caches.
 */
final class Application {
  /**
   * While its folder has this file, the application flushes its transaction but does not commit.
   */
  static final String HOLD = "hold";

  private Application() {}

  /** The id also begins the names of the topics. */
  static Program start(
      Path folder, String id, String instance, String broker, String registry, boolean carries)
      throws IOException {
    return ChildJvm.start(folder, Application.class, id, instance, broker, registry, "" + carries);
  }

  public static void main(String[] args) {
    ChildJvm.endWithParent();
    String id = args[0];
    Map<String, Object> config = config(id, args[1], args[2], args[3]);
    boolean carries = Boolean.parseBoolean(args[4]);
    Serde<Order> orders = serde(Order.class, config, carries);
    Serde<Account> accounts = serde(Account.class, config, carries);
    Properties properties = new Properties();
    properties.putAll(config);

    while (true) {
      var topology = OrderCounter.topology(id + Orders.INPUT, id + Orders.OUTPUT, orders, accounts);
      var failure = new CompletableFuture<Throwable>();
      try (var streams = new KafkaStreams(topology, properties, new HoldingClients())) {
        streams.setUncaughtExceptionHandler(
            e -> {
              failure.complete(e);
              return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
            });
        streams.start();
        System.out.println("Stopped by " + oneLine(failure.join()));
      }
    }
  }

  private static <T> Serde<T> serde(Class<T> type, Map<String, Object> config, boolean carries) {
    return carries ? CarryoverSerde.of(type, config) : CarryoverSerde.dropping(type, config);
  }

  private static Map<String, Object> config(
      String id, String instance, String broker, String registry) {
    Map<String, Object> config = new HashMap<>();
    config.put("application.id", id);
    config.put("bootstrap.servers", broker);
    config.put("state.dir", "state-" + instance);
    config.put("processing.guarantee", "exactly_once_v2");
    config.put("deserialization.exception.handler", DeadLetterHandler.class);
    config.put("production.exception.handler", DeadLetterHandler.class);
    config.put("errors.dead.letter.queue.topic.name", id + Orders.DEAD_LETTERS);
    // A held transaction must still be open when the test strikes, on a busy machine too.
    config.put("transaction.timeout.ms", 30_000);
    // A restarted member takes its own place without waiting for the session to end.
    config.put("group.instance.id", instance);
    // An instance that joins gets its share of the tasks at once, however much it has to restore.
    config.put("acceptable.recovery.lag", Long.MAX_VALUE);
    config.put("schema.registry.url", registry);
    config.put("basic.auth.credentials.source", "USER_INFO");
    config.put("basic.auth.user.info", FaultyRegistry.USER + ":" + FaultyRegistry.PASSWORD);
    // Only to keep the test short: a call that times out by mistake costs one more restart.
    config.put("schema.registry.http.connect.timeout.ms", 500);
    config.put("schema.registry.http.read.timeout.ms", 500);
    config.put("schema.registry.max.retries", 1);
    config.put("schema.registry.retries.wait.ms", 10);
    config.put("fetch.max.wait.ms", 20);
    config.put("heartbeat.interval.ms", 50);
    config.put("poll.ms", 10);
    config.put("retry.backoff.ms", 10);
    config.put("retry.backoff.max.ms", 50);
    config.put("commit.interval.ms", 50);
    config.put("reconnect.backoff.max.ms", 200);
    return config;
  }

  private static String oneLine(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .map(cause -> cause.toString().lines().findFirst().orElseThrow())
        .collect(joining(" <- "));
  }

  /** Lets the test strike while a transaction is open, however fast or slow the machine is. */
  private static final class HoldingClients extends DefaultKafkaClientSupplier {
    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
      return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer()) {
        @Override
        public void sendOffsetsToTransaction(
            Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
          if (Files.exists(Path.of(HOLD))) {
            flush();
            System.out.println("Holding a transaction open");
            while (Files.exists(Path.of(HOLD))) {
              LockSupport.parkNanos(20_000_000);
            }
          }
          super.sendOffsetsToTransaction(offsets, group);
        }
      };
    }
  }
}
