package dev.carryover.registry.internal.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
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
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** The topic as a sequence of records, each read once. Connects on demand; not thread-safe. */
final class TopicLog {
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(1);

  private final TopicSettings settings;
  private final TopicPartition partition;
  private @Nullable KafkaConsumer<byte[], byte[]> consumer;
  private @Nullable KafkaProducer<byte[], byte[]> producer;
  private @Nullable Uuid topicId;
  private long nextOffset;

  TopicLog(TopicSettings settings) {
    this.settings = settings;
    this.partition = new TopicPartition(settings.topic(), 0);
  }

  /** Hands over every new record that was acknowledged before this call. */
  void readToEnd(
      boolean mayCreate, Deadline deadline, Consumer<ConsumerRecord<byte[], byte[]>> reader)
      throws InterruptedException, TimeoutException {
    KafkaConsumer<byte[], byte[]> in = consumer(mayCreate, deadline);
    long end =
        requireNonNull(in.endOffsets(List.of(partition), deadline.remaining()).get(partition));
    if (end < nextOffset) {
      throw settings.failure("has lost records: it is shorter than before", null);
    }
    try {
      while (in.position(partition, deadline.remaining()) < end) {
        for (ConsumerRecord<byte[], byte[]> record : in.poll(Duration.ofMillis(100))) {
          reader.accept(record);
          nextOffset = record.offset() + 1;
        }
      }
    } catch (OffsetOutOfRangeException e) {
      throw settings.failure("has lost records: offset %d is gone".formatted(nextOffset), e);
    }
  }

  void append(byte[] value, Deadline deadline) throws InterruptedException, TimeoutException {
    if (producer == null) {
      Map<String, ?> config =
          Map.of("acks", "all", "linger.ms", 0, "max.block.ms", settings.timeout().toMillis());
      var bytes = new ByteArraySerializer();
      producer = new KafkaProducer<>(settings.client(config), bytes, bytes);
    }
    deadline.await(producer.send(new ProducerRecord<>(settings.topic(), 0, null, value)));
  }

  private KafkaConsumer<byte[], byte[]> consumer(boolean mayCreate, Deadline deadline)
      throws InterruptedException, TimeoutException {
    if (consumer != null) {
      return consumer;
    }
    Uuid id = TopicSetup.ensure(settings, mayCreate && topicId == null, deadline);
    if (topicId != null && !topicId.equals(id)) {
      throw settings.failure("has lost records: the topic was deleted and created again", null);
    }
    topicId = id;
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
    consumer = new KafkaConsumer<>(settings.client(config), bytes, bytes);
    consumer.assign(List.of(partition));
    consumer.seek(partition, nextOffset);
    return consumer;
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
