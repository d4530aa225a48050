package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.carryover.CarryoverSerde;
import dev.carryover.CarryoverSerializer;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;

/** A JSON Schema in the configuration, with every format on the class path. */
class ConfiguredJsonSchemaTest {
  private final JsonNode tree = JsonNodeFactory.instance.objectNode().put("n", 1);
  private final Map<String, Object> config =
      new HashMap<>(
          Map.of(
              "schema.registry.url",
              "mock://" + UUID.randomUUID(),
              "carryover.value.schema",
              "{\"type\":\"object\"}"));

  private byte[] writeUntyped() {
    try (CarryoverSerializer<JsonNode> serializer = new CarryoverSerializer<>()) {
      serializer.configure(config, false);
      return serializer.serialize("t", tree);
    }
  }

  @Test
  void typeOrKeyTellsTheFormatAndTheErrorNamesTheKey() {
    byte[] typed = CarryoverSerde.of(JsonNode.class, config).serializer().serialize("t", tree);

    assertThatThrownBy(this::writeUntyped)
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("set carryover.format");
    assertThatThrownBy(
            () -> CarryoverSerde.of(Object.class, config).serializer().serialize("t", tree))
        .hasMessageContaining("set carryover.format");
    config.put("carryover.format", "json");
    assertThat(writeUntyped()).isEqualTo(typed);
  }
}
