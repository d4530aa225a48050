package dev.carryover;

import dev.carryover.internal.Preset;
import dev.carryover.internal.RecordWriter;
import java.util.Map;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Writes a value of any supported type, with the unknown fields that it carries, after its schema's
 * id. Null is a tombstone. Safe to share between threads.
 */
public final class CarryoverSerializer<T> implements Serializer<T>, ClusterResourceListener {
  private final Preset preset;
  private volatile @Nullable RecordWriter writer;

  /** For use by class name; Kafka then calls {@link #configure}. */
  public CarryoverSerializer() {
    this(Preset.NONE);
  }

  CarryoverSerializer(Preset preset) {
    this.preset = preset;
    if (preset.isComplete()) {
      configure(Map.of(), false);
    }
  }

  @Override
  public void configure(Map<String, ?> config, boolean isKey) {
    RecordWriter next = new RecordWriter(preset.over(config, isKey));
    close();
    writer = next;
  }

  @Override
  public byte @Nullable [] serialize(@Nullable String topic, @Nullable T data) {
    return serialize(topic, null, data);
  }

  @Override
  public byte @Nullable [] serialize(
      @Nullable String topic, @Nullable Headers headers, @Nullable T data) {
    RecordWriter current = writer;
    if (current == null) {
      throw new ConfigException(
          "The serializer was not configured with " + CarryoverConfig.REGISTRY_URL);
    }
    return current.write(topic, headers, data);
  }

  /** A Kafka client names its cluster, which decides between associations. */
  @Override
  public void onUpdate(ClusterResource cluster) {
    RecordWriter current = writer;
    if (current != null && cluster.clusterId() != null) {
      current.setClusterId(cluster.clusterId());
    }
  }

  /**
   * Releases the registry connection. Kafka closes shared serdes early, so later use reopens it.
   */
  @Override
  public void close() {
    RecordWriter current = writer;
    if (current != null) {
      current.close();
    }
  }
}
