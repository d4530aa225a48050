package dev.carryover.benchmarks;

import dev.carryover.CarryoverSerde;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;

/** An input topic's schemas, in a registry of its own. */
final class Topic {
  static final String READER = "carryover.value.schema";

  private static final AtomicInteger COUNT = new AtomicInteger();

  private final Map<String, Object> config =
      Map.of("schema.registry.url", "mock://topic" + COUNT.incrementAndGet());
  final SchemaRegistry registry = SchemaRegistry.open(config);

  Map<String, Object> config() {
    return config;
  }

  Map<String, Object> config(Map<String, ?> more) {
    Map<String, Object> all = new HashMap<>(config);
    all.putAll(more);
    return all;
  }

  <T> Serde<T> carrying(Class<T> type) {
    return CarryoverSerde.of(type, config);
  }

  Serde<GenericRecord> generic(Schema reader) {
    return CarryoverSerde.of(GenericRecord.class, config(Map.of(READER, reader.toString())));
  }

  int register(String subject, String schema) {
    return registry.register(subject, new SchemaText("AVRO", schema));
  }

  List<byte[]> framed(Schema writer, List<byte[]> bodies) {
    int id = register("in-value", writer.toString());
    return bodies.stream().map(body -> Data.framed(id, body)).toList();
  }

  static byte[] body(byte[] payload) {
    return Arrays.copyOfRange(payload, 5, payload.length);
  }
}
