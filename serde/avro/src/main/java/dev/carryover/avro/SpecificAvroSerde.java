package dev.carryover.avro;

import dev.carryover.CarryoverDeserializer;
import dev.carryover.CarryoverSerializer;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of Confluent's serde of this name, for generated Avro classes that have been
 * enhanced. Like that one, it reads each record into the class that its schema names, whatever
 * {@code specific.avro.reader} says.
 *
 * <pre>{@code
 * Serde<Order> orders = new SpecificAvroSerde<>();
 * orders.configure(Map.of("schema.registry.url", url), false);
 * }</pre>
 */
public final class SpecificAvroSerde<T extends SpecificRecord> implements Serde<T> {
  private final Serializer<T> serializer = new CarryoverSerializer<>();
  private final Deserializer<T> deserializer = new SpecificDeserializer<>();

  /** Call {@link #configure} next, unless Kafka was given the class's name and does so itself. */
  public SpecificAvroSerde() {}

  @Override
  public void configure(Map<String, ?> config, boolean isKey) {
    deserializer.configure(config, isKey);
    serializer.configure(config, isKey);
  }

  @Override
  public Serializer<T> serializer() {
    return serializer;
  }

  @Override
  public Deserializer<T> deserializer() {
    return deserializer;
  }

  @Override
  public void close() {
    deserializer.close();
    serializer.close();
  }

  /** Reads generated classes also when it is configured on its own, and not through its serde. */
  private static final class SpecificDeserializer<T> implements Deserializer<T> {
    private final Deserializer<T> inner = new CarryoverDeserializer<>();

    @Override
    public void configure(Map<String, ?> config, boolean isKey) {
      Map<String, Object> specific = new HashMap<>(config);
      specific.put("specific.avro.reader", true);
      // A configuration that other serdes share may ask for a Carried, which is no T.
      specific.computeIfPresent(
          "carryover.unknown.fields",
          (key, mode) -> mode.toString().strip().equalsIgnoreCase("wrap") ? "carry" : mode);
      inner.configure(specific, isKey);
    }

    @Override
    public @Nullable T deserialize(String topic, byte @Nullable [] data) {
      return inner.deserialize(topic, data);
    }

    @Override
    public @Nullable T deserialize(String topic, Headers headers, byte @Nullable [] data) {
      return inner.deserialize(topic, headers, data);
    }

    @Override
    public @Nullable T deserialize(String topic, Headers headers, @Nullable ByteBuffer data) {
      return inner.deserialize(topic, headers, data);
    }

    @Override
    public void close() {
      inner.close();
    }
  }
}
