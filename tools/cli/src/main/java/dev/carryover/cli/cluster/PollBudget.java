package dev.carryover.cli.cluster;

import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Ends a poll once it has unpacked enough bytes. Kafka limits a fetch by its compressed size and a
 * poll by its number of records, so a megabyte of zstd could fill any heap.
 *
 * <p>When a deserializer throws, the consumer returns the records before that one, and offers it
 * again at the next poll. So this one throws when the budget is spent.
 */
final class PollBudget implements Deserializer<byte[]> {
  private static final int BYTES = 2 << 20;

  /** About what a header's objects take, beside its content. */
  private static final int HEADER_OVERHEAD = 100;

  private long spent;

  /** The headers of the record that is being unpacked, which tell it from the next. */
  private @Nullable Headers current;

  /** Call it before each poll. */
  void renew() {
    spent = 0;
    current = null;
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public byte[] deserialize(String topic, Headers headers, byte[] bytes) {
    if (headers != current) {
      if (spent > BYTES) {
        throw new SerializationException("The rest is for the next poll");
      }
      current = headers;
      for (Header header : headers) {
        byte[] value = header.value();
        spent += HEADER_OVERHEAD + header.key().length() + (value == null ? 0 : value.length);
      }
    }
    return deserialize(topic, bytes);
  }

  @Override
  public byte[] deserialize(String topic, byte[] bytes) {
    spent += bytes.length;
    return bytes;
  }
}
