package dev.carryover.integration.confluent;

import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A registry for each test, and two schemas that read each other's bytes with swapped values. */
abstract class OnConfluent {
  static final String AMOUNT_FIRST = payment("amount", "fee");
  static final String FEE_FIRST = payment("fee", "amount");

  @SchemaName("Payment")
  public record Payment(int amount, int fee, UnknownFields unknown) {
    List<Integer> values() {
      return List.of(amount, fee);
    }
  }

  ConfluentImitation server;
  SchemaRegistry registry;
  private final List<Serde<?>> serdes = new ArrayList<>();

  private static String payment(String first, String second) {
    return "{'type':'record','name':'Payment','fields':[{'name':'%s','type':'int'},{'name':'%s','type':'int'}]}"
        .formatted(first, second)
        .replace('\'', '"');
  }

  @BeforeEach
  void start() throws IOException {
    server = new ConfluentImitation();
    registry = SchemaRegistry.open(Map.of("schema.registry.url", server.url()));
  }

  @AfterEach
  void stop() {
    serdes.forEach(Serde::close);
    registry.close();
    server.close();
  }

  int register(String subject, String avro, Reference... references) {
    return registry.register(subject, new SchemaText("AVRO", avro, List.of(references)));
  }

  /** A new serde, with nothing cached, and with these keys and values. */
  <T> CarryoverSerde<T> serde(Class<T> type, Object... pairs) {
    Map<String, Object> config = new HashMap<>(Map.of("schema.registry.url", server.url()));
    for (int i = 0; i < pairs.length; i += 2) {
      config.put((String) pairs[i], pairs[i + 1]);
    }
    CarryoverSerde<T> serde = CarryoverSerde.of(type, config);
    serdes.add(serde);
    return serde;
  }

  Payment read(String topic, byte[] bytes, Object... pairs) {
    return serde(Payment.class, pairs).deserializer().deserialize(topic, bytes);
  }

  byte[] write(String topic, Object value, Object... pairs) {
    return serde(Object.class, pairs).serializer().serialize(topic, value);
  }

  static Payment fresh() {
    return new Payment(9, 1, UnknownFields.none());
  }

  /** Avro's 9 and then its 1, under this id. */
  static byte[] nineOne(int id) {
    return ByteBuffer.allocate(7).put((byte) 0).putInt(id).put((byte) 18).put((byte) 2).array();
  }
}
