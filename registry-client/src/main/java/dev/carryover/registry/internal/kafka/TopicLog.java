package dev.carryover.registry.internal.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * The topic as a sequence of records, each handed over once. Connects on demand; not thread-safe.
 *
 * <p>If the topic is deleted and created again, Kafka's consumer goes on at its old offset and says
 * nothing. So each read begins one record early, and checks that this record is the one it last
 * saw. Unlike a question about the topic's id, that is answered by the fetch that brings the data.
 */
final class TopicLog {
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(1);

  private final TopicSettings settings;
  private final TopicPartition partition;
  private @Nullable KafkaConsumer<byte[], byte[]> consumer;
  private @Nullable KafkaProducer<byte[], byte[]> producer;
  private TopicSetup.@Nullable Topic topic;
  private @Nullable ConsumerRecord<byte[], byte[]> last;
  private volatile boolean replaced;

  TopicLog(TopicSettings settings) {
    this.settings = settings;
    this.partition = new TopicPartition(settings.topic(), 0);
  }

  /** Fails for good once the topic is known to hold another history. Any thread may call this. */
  void requireSameTopic() {
    if (replaced) {
      throw settings.failure(
          "has lost records: the topic was deleted and created again, or rewritten. The ids that"
              + " this client knows may now mean other schemas, so it has stopped",
          null);
    }
  }

  /**
   * Hands over every new record that was acknowledged before this call.
   *
   * @return false if the topic does not exist, and never has for this client
   */
  boolean readToEnd(Deadline deadline, Consumer<ConsumerRecord<byte[], byte[]>> reader)
      throws InterruptedException, TimeoutException {
    requireSameTopic();
    try {
      if (consumer == null) {
        if (!inspect(deadline)) {
          return false;
        }
        consumer = newConsumer();
      }
      read(consumer, deadline, reader);
      return true;
    } catch (RuntimeException | InterruptedException | TimeoutException e) {
      disconnect(); // The next call looks at the topic afresh.
      throw e;
    }
  }

  private void read(
      KafkaConsumer<byte[], byte[]> in,
      Deadline deadline,
      Consumer<ConsumerRecord<byte[], byte[]>> reader)
      throws InterruptedException, TimeoutException {
    ConsumerRecord<byte[], byte[]> expected = last;
    long end =
        requireNonNull(in.endOffsets(List.of(partition), deadline.remaining()).get(partition));
    if (expected != null && end <= expected.offset()) {
      inspect(deadline);
      throw settings.failure("has lost records: it is shorter than before", null);
    }
    in.seek(partition, expected == null ? 0 : expected.offset());
    try {
      while (in.position(partition, deadline.remaining()) < end) {
        for (ConsumerRecord<byte[], byte[]> record : in.poll(Duration.ofMillis(100))) {
          if (expected == null) {
            reader.accept(record);
            last = record;
          } else {
            replaced = !isSame(expected, record);
            requireSameTopic();
            expected = null;
          }
        }
      }
    } catch (OffsetOutOfRangeException e) {
      inspect(deadline);
      throw settings.failure(
          "has lost records: offset %d is gone"
              .formatted(e.offsetOutOfRangePartitions().get(partition)),
          e);
    }
  }

  private static boolean isSame(ConsumerRecord<?, byte[]> one, ConsumerRecord<?, byte[]> other) {
    return one.offset() == other.offset()
        && one.timestamp() == other.timestamp()
        && Arrays.equals(one.value(), other.value());
  }

  /** Appends to the topic, which must have been read. */
  void append(byte[] value, Deadline deadline) throws InterruptedException, TimeoutException {
    try {
      List<String> faults = requireNonNull(topic).writeFaults();
      if (!faults.isEmpty()) {
        throw settings.unsafe(faults);
      }
      if (producer == null) {
        Map<String, ?> config =
            Map.of("acks", "all", "linger.ms", 0, "max.block.ms", settings.timeout().toMillis());
        var bytes = new ByteArraySerializer();
        producer = new KafkaProducer<>(settings.client(config), bytes, bytes);
      }
      deadline.await(producer.send(new ProducerRecord<>(settings.topic(), 0, null, value)));
    } catch (RuntimeException | InterruptedException | TimeoutException e) {
      disconnect();
      throw e;
    }
  }

  /** Checks the topic's settings and id. False if it does not exist yet. */
  private boolean inspect(Deadline deadline) throws InterruptedException, TimeoutException {
    TopicSetup.Topic found = TopicSetup.describe(settings, deadline).orElse(null);
    if (found == null) {
      if (topic != null) {
        throw settings.missing();
      }
      return false;
    }
    replaced = topic != null && !topic.id().equals(found.id());
    requireSameTopic();
    if (!found.faults().isEmpty()) {
      throw settings.unsafe(found.faults());
    }
    topic = found;
    return true;
  }

  private KafkaConsumer<byte[], byte[]> newConsumer() {
    Map<String, ?> config =
        Map.of(
            "auto.offset.reset",
            "none",
            "allow.auto.create.topics",
            false,
            // A fetch that waited at the broker would hold up the next request for the end offset.
            "fetch.max.wait.ms",
            0);
    var bytes = new ByteArrayDeserializer();
    var in = new KafkaConsumer<>(settings.client(config), bytes, bytes);
    in.assign(List.of(partition));
    return in;
  }

  /** Closes the clients. The next read connects again and resumes after the last record read. */
  @SuppressWarnings("deprecation") // Its replacement is missing from kafka-clients 3.9.
  void disconnect() {
    var in = consumer;
    var out = producer;
    consumer = null;
    producer = null;
    // On an interrupted thread, Kafka's clients throw instead of waiting for their own threads.
    boolean interrupted = Thread.interrupted();
    try {
      if (out != null) {
        out.close(CLOSE_TIMEOUT);
      }
    } finally {
      if (in != null) {
        in.close(CLOSE_TIMEOUT);
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
