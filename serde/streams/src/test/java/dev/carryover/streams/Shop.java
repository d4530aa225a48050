package dev.carryover.streams;

import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.apache.kafka.common.serialization.Serdes;
import org.jspecify.annotations.Nullable;

/** The types and settings that these tests share. */
final class Shop {
  private Shop() {}

  /** The application's view. */
  @SchemaName("shop.Order")
  record Order(String id, String status, UnknownFields unknown) {
    Order withStatus(String next) {
      return new Order(id, next, unknown);
    }
  }

  @SchemaName("shop.Order")
  record NewerOrder(String id, String status, @Nullable String coupon, UnknownFields unknown) {}

  static Order order(String id) {
    return new Order(id, "NEW", UnknownFields.none());
  }

  static NewerOrder newerOrder(String id, String status) {
    return new NewerOrder(id, status, "SPRING", UnknownFields.none());
  }

  static Map<String, Object> freshRegistry() {
    return Map.of("schema.registry.url", "mock://" + UUID.randomUUID());
  }

  static byte[] write(Map<String, ?> config, Object value) {
    try (var serde = CarryoverSerde.of(Object.class, config)) {
      return serde.serializer().serialize("orders", value);
    }
  }

  static <T> T read(Map<String, ?> config, Class<T> type, byte[] bytes) {
    try (var serde = CarryoverSerde.of(type, config)) {
      return serde.deserializer().deserialize("checked", bytes);
    }
  }

  /** An application that reads {@link Order}s with the default serde, and has the handler. */
  static Properties application(String id, Map<String, ?> registry) {
    Properties config = new Properties();
    config.putAll(registry);
    config.put("application.id", id);
    config.put("default.key.serde", Serdes.StringSerde.class.getName());
    config.put("default.value.serde", CarryoverSerde.class.getName());
    config.put("carryover.value.type", Order.class.getName());
    config.put("deserialization.exception.handler", DeadLetterHandler.class.getName());
    config.put("production.exception.handler", DeadLetterHandler.class.getName());
    config.put("errors.dead.letter.queue.topic.name", id + "-dead");
    return config;
  }
}
