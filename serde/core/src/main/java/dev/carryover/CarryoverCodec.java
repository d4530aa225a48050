package dev.carryover;

import dev.carryover.internal.Preset;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Turns values into bytes and back with no topic, as for a database column, a cache or an HTTP
 * body. The bytes and the rules are those of {@link CarryoverSerde}. Safe to share between threads.
 *
 * <pre>{@code
 * CarryoverCodec<Order> orders = CarryoverCodec.of(Order.class, "orders", config);
 * byte[] updated = orders.encode(orders.decode(column).paid());
 * }</pre>
 */
public final class CarryoverCodec<T> implements AutoCloseable {
  private final String subject;
  private final CarryoverDeserializer<T> deserializer;
  private final CarryoverSerializer<T> serializer;

  private CarryoverCodec(Class<?> type, String subject, Map<String, ?> config, boolean wraps) {
    if (subject.isBlank()) {
      throw new ConfigException("A codec needs the name of a subject");
    }
    String mode = wraps ? "wrap" : "carry";
    Preset preset =
        new Preset(new HashMap<>(config), type, mode, false, Preset.Destination.SUBJECT);
    if (!preset.isComplete()) {
      throw new ConfigException("A codec needs " + CarryoverConfig.REGISTRY_URL);
    }
    this.subject = subject;
    this.deserializer = new CarryoverDeserializer<>(preset);
    this.serializer = new CarryoverSerializer<>(preset);
  }

  /**
   * Carries each record's unknown fields inside that record, and registers schemas under the
   * subject.
   *
   * @throws ConfigException if a record type has no place for them
   */
  public static <T> CarryoverCodec<T> of(Class<T> type, String subject, Map<String, ?> config) {
    return new CarryoverCodec<>(type, subject, config, false);
  }

  /** The same for a generic type, such as {@code new TypeOf<Envelope<Order>>() {}}. */
  public static <T> CarryoverCodec<T> of(TypeOf<T> type, String subject, Map<String, ?> config) {
    return new CarryoverCodec<>(type.getClass(), subject, config, false);
  }

  /** The same, except that a {@link Carried} holds those of the top-level value. */
  public static <T> CarryoverCodec<Carried<T>> wrapping(
      Class<T> type, String subject, Map<String, ?> config) {
    return new CarryoverCodec<>(type, subject, config, true);
  }

  /**
   * The schema's id, and then the value with the unknown fields that it carries. Null gives null.
   *
   * @throws BadRecordException if this value cannot be written
   */
  public byte @Nullable [] encode(@Nullable T value) {
    return serializer.serialize(subject, value);
  }

  /**
   * The value, from bytes of any version of the subject. Null gives null.
   *
   * @throws BadRecordException if these bytes cannot be read
   */
  public @Nullable T decode(byte @Nullable [] bytes) {
    return deserializer.deserialize(subject, bytes);
  }

  /** Releases the registry connection. */
  @Override
  public void close() {
    deserializer.close();
    serializer.close();
  }
}
