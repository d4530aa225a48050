package dev.carryover.cli.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.support.Fault;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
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
      if (record.headers().lastHeader(SPRING + "original-topic") != null) {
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
    return new Identity(
        origin, offset, timestamp, checksum(record.key()), checksum(record.value()));
  }

  private static int checksum(byte @Nullable [] bytes) {
    var sum = new CRC32C();
    sum.update(bytes == null ? new byte[0] : bytes);
    return (int) sum.getValue();
  }

  /** The record as it was, without the headers that tell of the error. */
  ProducerRecord<byte[], byte[]> original(boolean keepsTimestamp) {
    Headers own = new RecordHeaders();
    for (Header header : record.headers()) {
      if (!header.key().startsWith(STREAMS)
          && !header.key().startsWith(SPRING)
          && !header.key().startsWith("springDeserializerException")) {
        own.add(header);
      }
    }
    Long time = keepsTimestamp && timestamp >= 0 ? timestamp : null;
    return new ProducerRecord<>(
        origin.topic(), origin.partition(), time, record.key(), record.value(), own);
  }
}
