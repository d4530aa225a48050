package dev.carryover.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import dev.carryover.CarryoverSerde;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.serialization.Serde;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A registry of its own, and records written by hand. Single quotes stand for double ones. */
final class Fixture {
  private final Map<String, Object> config =
      Map.of("schema.registry.url", "mock://" + UUID.randomUUID(), "application.id", "app");
  final SchemaRegistry registry = SchemaRegistry.open(config);

  static String json(String text) {
    return text.replace('\'', '"');
  }

  static SchemaText schema(String text) {
    return new SchemaText("JSON", json(text));
  }

  Map<String, Object> config(Object... more) {
    Map<String, Object> all = new HashMap<>(config);
    for (int i = 0; i < more.length; i += 2) {
      all.put((String) more[i], more[i + 1]);
    }
    return all;
  }

  <T> Serde<T> serde(Class<T> type, Object... more) {
    return CarryoverSerde.of(type, config(more));
  }

  byte[] message(String body) {
    return message("{}", body);
  }

  byte[] message(String schema, String body) {
    return message(schema, json(body).getBytes(UTF_8));
  }

  byte[] message(String schema, byte[] body) {
    return framed(registry.register("source-" + schema.hashCode(), schema(schema)), body);
  }

  static byte[] framed(int id, byte[] body) {
    return ByteBuffer.allocate(5 + body.length).put((byte) 0).putInt(id).put(body).array();
  }

  static int id(byte[] record) {
    return ByteBuffer.wrap(record).getInt(1);
  }

  String schemaOf(byte[] record) {
    return registry.schema(id(record)).orElseThrow().text().replace('"', '\'');
  }

  static byte[] body(byte[] record) {
    return Arrays.copyOfRange(record, 5, record.length);
  }

  static String text(byte[] record) {
    return new String(body(record), UTF_8).replace('"', '\'');
  }

  static <T> T read(Serde<T> serde, byte[] record) {
    return serde.deserializer().deserialize("in", record);
  }

  static <T> byte[] write(Serde<T> serde, T value) {
    return serde.serializer().serialize("out", value);
  }

  static <T> byte[] republish(Serde<T> serde, byte[] record, UnaryOperator<T> change) {
    return write(serde, change.apply(read(serde, record)));
  }

  /** Tests put the word "secret" in payloads. */
  static void assertBadRecord(ThrowingCallable call, String... words) {
    assertThatThrownBy(call)
        .isInstanceOf(BadRecordException.class)
        .hasMessageContainingAll(words)
        .hasMessageNotContaining("secret");
  }
}
