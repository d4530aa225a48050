package dev.carryover.cli.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.support.Fault;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/** A dead letter of Kafka Streams or of Spring, with the place and time that it first had. */
record DeadLetter(
    ConsumerRecord<byte[], byte[]> record, TopicPartition origin, long offset, long timestamp) {
  private static final String STREAMS = "__streams.errors.";
  private static final String SPRING = "kafka_dlt-";

  /** Equal for two letters about one record. A topic that is made anew uses its offsets again. */
  record Identity(TopicPartition origin, long offset, long timestamp, int key, int value) {}

  /** Throws a {@link Fault} if the record does not say where it came from. */
  static DeadLetter of(ConsumerRecord<byte[], byte[]> record) {
    if (record.key() == null && record.value() == null) {
      throw new Fault("it has neither a key nor a value");
    }
    try {
      if (isSprings(record)) {
        var origin =
            new TopicPartition(
                text(record, SPRING + "original-topic"), binary(record, "partition").getInt());
        return new DeadLetter(
            record,
            origin,
            binary(record, "offset").getLong(),
            binary(record, "timestamp").getLong());
      }
      var origin =
          new TopicPartition(
              text(record, STREAMS + "topic"),
              Integer.parseInt(text(record, STREAMS + "partition")));
      return new DeadLetter(
          record, origin, Long.parseLong(text(record, STREAMS + "offset")), record.timestamp());
    } catch (NumberFormatException | BufferUnderflowException e) {
      throw new Fault("its headers name no valid partition, offset or time", e);
    }
  }

  /** A record may have failed before, elsewhere. Each failure adds its headers at the end. */
  private static boolean isSprings(ConsumerRecord<?, ?> record) {
    boolean isSprings = false;
    for (Header header : record.headers()) {
      if (header.key().equals(SPRING + "original-topic")) {
        isSprings = true;
      } else if (header.key().equals(STREAMS + "topic")) {
        isSprings = false;
      }
    }
    return isSprings;
  }

  private static String text(ConsumerRecord<?, ?> record, String name) {
    return new String(header(record, name), UTF_8);
  }

  private static ByteBuffer binary(ConsumerRecord<?, ?> record, String name) {
    return ByteBuffer.wrap(header(record, SPRING + "original-" + name));
  }

  private static byte[] header(ConsumerRecord<?, ?> record, String name) {
    Header header = record.headers().lastHeader(name);
    if (header == null || header.value() == null) {
      throw new Fault("it does not say where it came from, as it has no header " + name);
    }
    return header.value();
  }

  Identity identity() {
    // Streams keeps the time only as the letter's own, which its topic may have replaced.
    boolean isReplaced =
        record.timestampType() == TimestampType.LOG_APPEND_TIME && !isSprings(record);
    return new Identity(
        origin,
        offset,
        isReplaced ? -1 : timestamp,
        checksum(record.key()),
        checksum(record.value()));
  }

  private static int checksum(byte @Nullable [] bytes) {
    var sum = new CRC32C();
    sum.update(bytes == null ? new byte[0] : bytes);
    return (int) sum.getValue();
  }

  /** The record as it was, without the headers that tell of its last error. */
  ProducerRecord<byte[], byte[]> original(boolean keepsTimestamp) {
    String prefix = isSprings(record) ? SPRING : STREAMS;
    List<Header> own = new ArrayList<>(List.of(record.headers().toArray()));
    Set<String> removed = new HashSet<>();
    for (int i = own.size() - 1; i >= 0; i--) {
      String name = own.get(i).key();
      if ((name.startsWith(prefix) && removed.add(name))
          || name.startsWith("springDeserializerException")) {
        own.remove(i);
      }
    }
    Long time = keepsTimestamp && timestamp >= 0 ? timestamp : null;
    return new ProducerRecord<>(
        origin.topic(), origin.partition(), time, record.key(), record.value(), own);
  }
}
