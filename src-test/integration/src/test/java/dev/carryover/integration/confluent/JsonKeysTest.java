package dev.carryover.integration.confluent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.CarryoverSerde;
import dev.carryover.registry.SchemaText;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;

/** Confluent's serializer derives another JSON Schema from a class than Carryover does. */
class JsonKeysTest extends OnConfluent {
  public record OrderKey(int shop) {}

  private void registerTheirs(String property) {
    String text =
        "{'title':'Order Key','type':'object','additionalProperties':false,'properties':{'%s':{'type':'integer'}},'required':['%<s']}";
    registry.register(
        "orders-key", new SchemaText("JSON", text.formatted(property).replace('\'', '"')));
  }

  private byte[] key(boolean registers) {
    Map<String, Object> config =
        Map.of(
            "schema.registry.url",
            server.url(),
            "carryover.format",
            "json",
            "auto.register.schemas",
            registers);
    try (var keys = CarryoverSerde.forKeys(OrderKey.class, config)) {
      return keys.serializer().serialize("orders", new OrderKey(7));
    }
  }

  @Test
  void keysAreNotMovedToOtherPartitions() {
    registerTheirs("shop");

    assertThatThrownBy(() -> key(true))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("use.schema.id=1");
    assertThat(key(false)).startsWith(0, 0, 0, 0, 1);
    assertThat(registry.versions("orders-key")).containsExactly(1);
  }

  @Test
  void aKeyWithOtherPropertiesIsANewVersion() {
    registerTheirs("store");

    assertThat(key(true)).startsWith(0, 0, 0, 0, 2);
  }
}
