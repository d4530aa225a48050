package dev.carryover.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.CarryoverSerializer;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A wrapper that was read in one format, around a JSON tree that has a field to remove. */
class RemovingAcrossFormatsTest {
  record Full(@Tag(1) String name, @Tag(2) String ssn, @Tag(3) String phone) {}

  @SchemaName("Full")
  record Named(@Tag(1) String name) {}

  private final String registry = "mock://" + UUID.randomUUID();

  private byte[] write(String topic, Object value, Map<String, String> settings) {
    Map<String, Object> config = new HashMap<>(settings);
    config.put("schema.registry.url", registry);
    var serializer = new CarryoverSerializer<>();
    serializer.configure(config, false);
    return serializer.serialize(topic, value);
  }

  private Carried<ObjectNode> treeWithFieldsFrom(String format) {
    byte[] in = write("in", new Full("Bo", "123", "555"), Map.of("carryover.format", format));
    return CarryoverSerde.wrapping(Named.class, Map.of("schema.registry.url", registry))
        .deserializer()
        .deserialize("in", in)
        .moveTo(JsonNodeFactory.instance.objectNode().put("name", "Ann").put("ssn", "secret"));
  }

  private String writeTree(Carried<ObjectNode> tree, String mode) {
    Map<String, String> settings =
        Map.of(
            "carryover.unknown.fields", mode,
            "carryover.format", "json",
            "carryover.value.schema", "{\"type\": \"object\"}");
    return new String(write("out", tree, settings), ISO_8859_1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"avro", "protobuf", "thrift-compact"})
  void pathsThatEmptyTheWrapperStillApplyToTheTree(String format) {
    var tree = treeWithFieldsFrom(format).without("ssn").without("phone");

    assertThat(writeTree(tree, "carry")).endsWith("{\"name\":\"Ann\"}");
  }

  @ParameterizedTest
  @CsvSource({"avro, carry", "protobuf, carry", "thrift-compact, carry", "avro, drop"})
  void fieldsThatAreLeftFailTheWrite(String format, String mode) {
    var tree = treeWithFieldsFrom(format).without("ssn");

    assertThatThrownBy(() -> writeTree(tree, mode))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContainingAll("phone", "another format");
  }
}
