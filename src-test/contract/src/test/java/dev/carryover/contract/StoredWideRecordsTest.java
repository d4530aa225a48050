package dev.carryover.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.util.HexFormat;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Small records of many empty values, which commit ed7900e wrote and read. They open under a heap
 * that has room for them. The fuzz module shows that a smaller one refuses them.
 */
class StoredWideRecordsTest {
  @Test
  void protobufMessages() {
    assertOpens(
        "PROTOBUF",
        "syntax = 'proto3'; message All { repeated Wide all = 1; } message Wide {%s}"
            .formatted(fields(2000, "optional int32 f%1$d = %1$d;", "")),
        "00" + "0a00".repeat(4000));
  }

  @Test
  void thriftStructs() {
    assertOpens(
        "THRIFT",
        "struct All { 1: list<Wide> all } struct Wide {%s}"
            .formatted(fields(2000, "%1$d: i32 f%1$d", " ")),
        "1100" + "19fca01f" + "00".repeat(4001));
  }

  @Test
  void avroRecordsWithoutFields() {
    assertOpens("AVRO", avroList(""), "80b51800"); // 200,000 of them.
  }

  @Test
  void avroRecordsOfNulls() {
    assertOpens("AVRO", avroList(fields(2000, "{'name': 'f%d', 'type': 'null'}", ",")), "c03e00");
  }

  private static String avroList(String fields) {
    return "{'type': 'array', 'items': {'type': 'record', 'name': 'Wide', 'fields': [%s]}}"
        .formatted(fields)
        .replace('\'', '"');
  }

  private static String fields(int count, String field, String separator) {
    return IntStream.rangeClosed(1, count).mapToObj(field::formatted).collect(joining(separator));
  }

  private static void assertOpens(String type, String schema, String afterId) {
    Map<String, String> config = Map.of("schema.registry.url", "mock://" + UUID.randomUUID());
    try (var registry = SchemaRegistry.open(config);
        var serde = CarryoverSerde.of(Object.class, config)) {
      int id = registry.register("in-value", new SchemaText(type, schema));
      byte[] stored = HexFormat.of().parseHex("00%08x%s".formatted(id, afterId));

      Object value = serde.deserializer().deserialize("in", stored);

      assertThat(serde.serializer().serialize("in", value)).isEqualTo(stored);
    }
  }
}
