package dev.carryover;

import dev.carryover.carry.Wrappers;
import dev.carryover.internal.Preset;
import dev.carryover.internal.RecordReader;
import dev.carryover.internal.Settings;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a record by resolving its writer's schema against the reader's, and keeps what the reader
 * does not know. Null is a tombstone. Safe to share between threads.
 *
 * <p>It throws {@link BadRecordException} for a record that can never be read, and {@link
 * dev.carryover.registry.RegistryException} when the registry is down or refuses it.
 */
public final class CarryoverDeserializer<T> implements Deserializer<T>, ClusterResourceListener {
  private final Preset preset;
  private volatile @Nullable RecordReader reader;
  private boolean wrapsNothing; // Published by the write to the reader.

  /** For use by class name; Kafka then calls {@link #configure}. */
  public CarryoverDeserializer() {
    this(Preset.NONE);
  }

  CarryoverDeserializer(Preset preset) {
    this.preset = preset;
    if (preset.isComplete()) {
      configure(Map.of(), false);
    }
  }

  @Override
  public void configure(Map<String, ?> config, boolean isKey) {
    Settings settings = preset.over(config, isKey);
    RecordReader next = new RecordReader(settings);
    close();
    wrapsNothing = preset.wrapsNothing(settings);
    reader = next;
  }

  @Override
  public @Nullable T deserialize(@Nullable String topic, byte @Nullable [] data) {
    return deserialize(topic, null, data);
  }

  @Override
  public @Nullable T deserialize(
      @Nullable String topic, @Nullable Headers headers, byte @Nullable [] data) {
    RecordReader current = reader();
    return data == null ? null : cast(current.read(topic, headers, data, false));
  }

  @Override
  public @Nullable T deserialize(
      @Nullable String topic, @Nullable Headers headers, @Nullable ByteBuffer data) {
    if (data == null) {
      return null;
    }
    byte[] bytes = new byte[data.remaining()];
    data.get(data.position(), bytes);
    return cast(reader().read(topic, headers, bytes, true));
  }

  private RecordReader reader() {
    RecordReader current = reader;
    if (current == null) {
      throw new ConfigException(
          "The deserializer was not configured with " + CarryoverConfig.REGISTRY_URL);
    }
    return current;
  }

  @SuppressWarnings("unchecked") // The configured type is T.
  private @Nullable T cast(@Nullable Object value) {
    return (T) (wrapsNothing ? Wrappers.lend(value, UnknownFields.none()) : value);
  }

  /** A Kafka client names its cluster, which decides between associations. */
  @Override
  public void onUpdate(ClusterResource cluster) {
    RecordReader current = reader;
    if (current != null && cluster.clusterId() != null) {
      current.setClusterId(cluster.clusterId());
    }
  }

  /**
   * Releases the registry connection. Kafka closes shared serdes early, so later use reopens it.
   */
  @Override
  public void close() {
    RecordReader current = reader;
    if (current != null) {
      current.close();
    }
  }
}
