package dev.carryover.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.carryover.CarryoverSerde;
import dev.carryover.CarryoverSerializer;
import dev.carryover.contract.Type.Shape;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** A registry of its own, and producers and consumers of one format around the tested service. */
final class Topics implements AutoCloseable {
  final Map<String, Object> config =
      new HashMap<>(Map.of("schema.registry.url", "mock://" + UUID.randomUUID()));
  final SchemaRegistry registry = SchemaRegistry.open(config);
  final Oracle format;
  private final Library library;

  Topics(Oracle format) {
    this.format = format;
    library = format.library;
    config.put("carryover.format", format.setting());
  }

  int register(String topic, Shape shape) {
    return registry.register(topic + "-value", library.schema(shape));
  }

  /** A record on the topic "in", from the format's own library. */
  byte[] produce(Shape shape, Map<String, ?> value) throws Exception {
    byte[] body = library.write(shape, value);
    int id = register("in", shape);
    return ByteBuffer.allocate(5 + body.length).put((byte) 0).putInt(id).put(body).array();
  }

  byte[] write(String topic, Object value) {
    try (var serializer = new CarryoverSerializer<>()) {
      serializer.configure(config, false);
      return serializer.serialize(topic, value);
    }
  }

  <T> T read(Class<T> type, byte[] record) {
    try (var serde = CarryoverSerde.of(type, config)) {
      return serde.deserializer().deserialize("in", record);
    }
  }

  static int id(byte[] record) {
    return ByteBuffer.wrap(record).getInt(1);
  }

  /** The bytes as text, to look for a value in. */
  static String text(byte[] record) {
    return new String(record, ISO_8859_1);
  }

  SchemaText schemaOf(byte[] record) {
    return registry.schema(id(record)).orElseThrow();
  }

  /** What the format's own library reads with nothing but the record's schema. */
  Map<String, String> values(byte[] record) {
    return values(record, schemaOf(record));
  }

  Map<String, String> values(byte[] record, SchemaText reader) {
    try {
      return resolve(record, reader);
    } catch (Exception e) {
      throw new AssertionError(
          "%s%ncannot read a record of%n%s".formatted(reader.text(), schemaOf(record).text()), e);
    }
  }

  boolean canRead(byte[] record, SchemaText reader) {
    try {
      resolve(record, reader);
      return true;
    } catch (Exception unreadable) {
      return false;
    }
  }

  private Map<String, String> resolve(byte[] record, SchemaText reader) throws Exception {
    byte[] body = Arrays.copyOfRange(record, 5, record.length);
    return Trees.flatten(library.read(schemaOf(record), reader, body));
  }

  /** The record's {@link #values} in one line, in the order of their paths. */
  String show(byte[] record) {
    return values(record).entrySet().stream().map(Object::toString).collect(joining(" "));
  }

  @Override
  public void close() {
    registry.close();
  }
}
