package dev.carryover.cli.cluster;

import static dev.carryover.cli.cluster.Clients.FIRST_ANSWER;
import static dev.carryover.cli.cluster.Clients.STALL;

import dev.carryover.cli.console.Resources;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.producer.BufferExhaustedException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * Sends records as bytes, in order, and knows the fate of each by the number that its caller gave
 * it. It takes no more after a failure. Any thread may close it, as Ctrl-C does.
 */
public final class TopicWriter implements AutoCloseable {
  private static final int BATCH_SIZE = 128 * 1024;

  /**
   * Kafka's buffer counts compressed bytes, and not the objects and headers that wait with them.
   */
  private static final int MAX_WAITING_BYTES = 32 << 20;

  private static final int RECORD_OVERHEAD = 200;
  private static final Map<String, Object> DEFAULTS =
      Map.of(
          "batch.size",
          BATCH_SIZE,
          "send.buffer.bytes",
          -1,
          "max.block.ms",
          FIRST_ANSWER.toMillis(),
          "request.timeout.ms",
          (int) STALL.toMillis() / 2);

  private final Producer<byte[], byte[]> producer;
  private final Ledger ledger;
  private final Map<String, Long> largestTaken = new HashMap<>();
  private long waitingBytes;

  private TopicWriter(Map<String, Object> config, String unit) {
    this.producer =
        new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    this.ledger = new Ledger(unit);
  }

  /** The unit is what the caller's numbers count, such as "line" or "record". */
  public static TopicWriter open(Map<String, ?> users, String topic, String unit) {
    Map<String, Object> config = Clients.config(users, DEFAULTS);
    if (!users.containsKey("request.timeout.ms")) {
      config.putIfAbsent("delivery.timeout.ms", (int) STALL.toMillis());
    }
    // With less, "sent" would not mean stored once and in order.
    config.put("acks", "all");
    config.put("enable.idempotence", true);
    config.remove("retries");
    config.remove("max.in.flight.requests.per.connection");
    TopicWriter writer = new TopicWriter(config, unit);
    try {
      writer.partitions(topic);
      return writer;
    } catch (RuntimeException e) {
      writer.close();
      if (!(e instanceof TimeoutException)) {
        throw e;
      }
      // The producer times out either way, but gives a cause only if a broker answered.
      throw e.getCause() == null
          ? Clients.unreachable(config)
          : new IllegalArgumentException(
              "There is no topic \"%s\", and the cluster did not create it.".formatted(topic));
    }
  }

  /**
   * A writer for several topics, whose records count only from {@link #begin} to {@link #commit}.
   * It fences off any earlier one that was opened for this topic.
   */
  public static TopicWriter transactional(Map<String, ?> users, String topic, String unit) {
    Map<String, Object> config = new HashMap<>(users);
    config.put("transactional.id", "carryover-" + topic);
    config.put("transaction.timeout.ms", 2 * (int) STALL.toMillis());
    config.put("max.block.ms", STALL.toMillis());
    TopicWriter writer = open(config, topic, unit);
    try {
      writer.producer.initTransactions();
      return writer;
    } catch (RuntimeException e) {
      writer.close();
      throw e;
    }
  }

  /** Closing the writer aborts a transaction that was not committed. */
  public void begin() {
    producer.beginTransaction();
  }

  public void commit() {
    flush();
    producer.commitTransaction();
  }

  private int partitions(String topic) {
    return producer.partitionsFor(topic).size();
  }

  /** Queues a record. Numbers must rise. Throws if this record or an earlier one has failed. */
  public void send(long number, ProducerRecord<byte[], byte[]> record) {
    ledger.throwIfFailed();
    String topic = record.topic();
    Integer partition = record.partition();
    if (partition != null && partition >= partitions(topic)) {
      throw ledger.failure(
          number,
          "Topic \"%s\" has no partition %d. Its last is %d."
              .formatted(topic, partition, partitions(topic) - 1));
    }
    // If a tiny record joins one that is too large, the producer splits their batch until it
    // expires.
    // So a record goes alone unless the topic has taken one of its size.
    long size = size(record);
    boolean goesAlone = size > largestTaken.getOrDefault(topic, 512L);
    if (goesAlone || waitingBytes > MAX_WAITING_BYTES) {
      flush();
    }
    waitingBytes += size + RECORD_OVERHEAD;
    boolean[] full = {true};
    while (full[0]) {
      full[0] = false;
      try {
        // A full buffer is reported on this thread. It empties, or what is in it times out.
        var unused =
            producer.send(
                record,
                (stored, failure) -> {
                  if (failure instanceof BufferExhaustedException) {
                    full[0] = true;
                  } else {
                    ledger.settled(number, failure);
                  }
                });
      } catch (KafkaException | IllegalStateException e) {
        ledger.refused(number, e);
      }
    }
    if (goesAlone) {
      flush();
      // Under compression size proves little, and those above a batch gain nothing from company.
      largestTaken.put(topic, Math.min(size, BATCH_SIZE));
    }
    ledger.throwIfFailed();
  }

  private static long size(ProducerRecord<byte[], byte[]> record) {
    long size = length(record.key()) + length(record.value());
    for (Header header : record.headers()) {
      size += header.key().length() + length(header.value());
    }
    return size;
  }

  private static long length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }

  /** Waits until every record is settled, and throws if one has failed. */
  public void flush() {
    producer.flush();
    waitingBytes = 0;
    ledger.throwIfFailed();
  }

  /** How many records the cluster has acknowledged. */
  public long sent() {
    return ledger.acknowledged();
  }

  /** For a run that stopped early: closes this writer, and says what was and was not sent. */
  public String account() {
    close();
    return ledger.toString();
  }

  /** For Ctrl-C: closes it soon, and so frees a thread that waits for a stalled cluster. */
  public void abandon() {
    producer.close(Duration.ofSeconds(2));
  }

  @Override
  public void close() {
    if (Resources.isShuttingDown()) {
      abandon();
    } else {
      producer.close(STALL);
    }
  }
}
