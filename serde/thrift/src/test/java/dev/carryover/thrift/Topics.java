package dev.carryover.thrift;

import static dev.carryover.thrift.Libthrift.struct;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.CarryoverSerializer;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.thrift.Libthrift.Fields;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** A registry of its own, with records that libthrift wrote and serdes that Carryover gives. */
final class Topics {
  final Map<String, Object> config =
      new HashMap<>(Map.of("schema.registry.url", "mock://" + UUID.randomUUID()));
  final SchemaRegistry registry = SchemaRegistry.open(config);

  Topics() {
    registry.setCompatibility(Compatibility.NONE);
  }

  int register(String idl) {
    return registry.register("schema-" + idl.hashCode(), new SchemaText("THRIFT", idl));
  }

  /** A record of the file's first struct. */
  byte[] record(String idl, Fields struct, boolean compact) {
    return frame(register(idl), 0, compact, Libthrift.encode(struct, compact));
  }

  static byte[] frame(int id, int struct, boolean compact, byte[] body) {
    return ByteBuffer.allocate(7 + body.length)
        .put((byte) 0)
        .putInt(id)
        .put((byte) (compact ? 0x11 : 0x10))
        .put((byte) struct)
        .put(body)
        .array();
  }

  static int id(byte[] record) {
    return ByteBuffer.wrap(record).getInt(1);
  }

  static byte[] body(byte[] record) {
    return Arrays.copyOfRange(record, 7, record.length);
  }

  String idlOf(byte[] record) {
    return registry.schema(id(record)).orElseThrow().text();
  }

  <T> T read(Class<T> type, byte[] record) {
    return CarryoverSerde.of(type, config).deserializer().deserialize("in", record);
  }

  <T> Carried<T> wrap(Class<T> type, byte[] record) {
    return CarryoverSerde.wrapping(type, config).deserializer().deserialize("in", record);
  }

  byte[] write(Object value) {
    try (var serializer = new CarryoverSerializer<>()) {
      serializer.configure(config, false);
      return serializer.serialize("out", value);
    }
  }

  /** What libthrift reads from the value's record. */
  Fields arrives(Object value) {
    byte[] record = write(value);
    return Libthrift.decode(body(record), record[5] == 0x11);
  }

  void assertRefused(Object value, String... words) {
    assertThatThrownBy(() -> write(value))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContainingAll(words);
  }
}
