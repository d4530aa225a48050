package dev.carryover;

import dev.carryover.internal.Config;
import dev.carryover.internal.Meters;
import dev.carryover.internal.Preset;
import dev.carryover.internal.Settings;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.serialization.Serde;

/**
 * A serde that keeps the fields its reader does not know.
 *
 * <pre>{@code
 * record Order(String id, String status, UnknownFields unknown) {}
 *
 * Serde<Order> orders = CarryoverSerde.of(Order.class, Map.of("schema.registry.url", url));
 * }</pre>
 *
 * <p>A factory's arguments win over a later {@link #configure}, which may add to them. With {@code
 * carryover.unknown.fields=drop}, the serde of every factory drops.
 */
public final class CarryoverSerde<T> implements Serde<T> {
  private Preset preset;
  private final CarryoverDeserializer<T> deserializer;
  private final CarryoverSerializer<T> serializer;

  /** For use by class name; Kafka then calls {@link #configure}. */
  public CarryoverSerde() {
    this(Preset.NONE);
  }

  private CarryoverSerde(Preset preset) {
    this.preset = preset;
    this.deserializer = new CarryoverDeserializer<>(preset);
    this.serializer = new CarryoverSerializer<>(preset);
  }

  /**
   * Carries each record's unknown fields inside that record.
   *
   * @throws org.apache.kafka.common.config.ConfigException if a record type has no place for them
   */
  public static <T> CarryoverSerde<T> of(Class<T> type, Map<String, ?> config) {
    return create(type, config, "carry", false);
  }

  /** The same for a generic type, such as {@code new TypeOf<Envelope<Order>>() {}}. */
  public static <T> CarryoverSerde<T> of(TypeOf<T> type, Map<String, ?> config) {
    return of(classOf(type), config);
  }

  /** The same, except that a {@link Carried} holds those of the top-level value. */
  public static <T> CarryoverSerde<Carried<T>> wrapping(Class<T> type, Map<String, ?> config) {
    return create(type, config, "wrap", false);
  }

  /** The same for a generic type. */
  public static <T> CarryoverSerde<Carried<T>> wrapping(TypeOf<T> type, Map<String, ?> config) {
    return wrapping(classOf(type), config);
  }

  /** Skips unknown fields on read and strips them on write. */
  public static <T> CarryoverSerde<T> dropping(Class<T> type, Map<String, ?> config) {
    return create(type, config, "drop", false);
  }

  /** The same for a generic type. */
  public static <T> CarryoverSerde<T> dropping(TypeOf<T> type, Map<String, ?> config) {
    return dropping(classOf(type), config);
  }

  /**
   * For keys, which do not carry: equal keys get equal bytes, and reading a key that has more than
   * its type can hold is an error.
   */
  public static <T> CarryoverSerde<T> forKeys(Class<T> type, Map<String, ?> config) {
    return create(type, config, "drop", true);
  }

  /** The same for a generic type. */
  public static <T> CarryoverSerde<T> forKeys(TypeOf<T> type, Map<String, ?> config) {
    return forKeys(classOf(type), config);
  }

  @SuppressWarnings("unchecked") // In the configuration, a subclass of TypeOf stands for its type.
  private static <T> Class<T> classOf(TypeOf<T> type) {
    return (Class<T>) type.getClass();
  }

  private static <T> CarryoverSerde<T> create(
      Class<?> type, Map<String, ?> config, String mode, boolean forKeys) {
    Config.modeIn(config);
    return new CarryoverSerde<>(
        new Preset(new HashMap<>(config), type, mode, forKeys, Preset.Destination.TOPIC));
  }

  /**
   * A serde like this one that treats every topic as Streams' own state, for a store whose topic's
   * name does not tell, such as a table restored from its source topic.
   */
  public CarryoverSerde<T> forStores() {
    return new CarryoverSerde<>(
        new Preset(
            preset.config(),
            preset.type(),
            preset.mode(),
            preset.forKeys(),
            Preset.Destination.STORE));
  }

  /**
   * The metrics of all the Carryover serdes in this JVM, which JMX also has under {@code
   * carryover}. They start again from zero once every serde has been closed.
   */
  public static Map<MetricName, Metric> metrics() {
    return Meters.all();
  }

  @Override
  public void configure(Map<String, ?> config, boolean isKey) {
    deserializer.configure(config, isKey);
    serializer.configure(config, isKey);
    Settings settings = preset.over(config, isKey);
    preset =
        new Preset(
            settings.given(), preset.type(), preset.mode(), settings.isKey(), preset.destination());
  }

  @Override
  public CarryoverSerializer<T> serializer() {
    return serializer;
  }

  @Override
  public CarryoverDeserializer<T> deserializer() {
    return deserializer;
  }

  @Override
  public void close() {
    deserializer.close();
    serializer.close();
  }
}
