package dev.carryover.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.registry.CompatibilityPolicy;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.server.RegistryServer;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** JSON Schema's policy through Carryover's server. */
class JsonServerIT {
  @Test
  void lenientPolicyIsSetAndRemovedOverHttp() throws Exception {
    SchemaText next = new SchemaText("JSON", "{\"properties\":{\"note\":{\"type\":\"string\"}}}");
    try (var store = SchemaRegistry.open(Map.of("schema.registry.url", "mock://json-policy"));
        var server = RegistryServer.builder(store).port(0).start();
        var client = SchemaRegistry.open(Map.of("schema.registry.url", server.url()))) {
      client.register("s", new SchemaText("JSON", "{}"));
      assertThatThrownBy(() -> client.register("s", next))
          .isInstanceOf(SchemaRefusedException.class)
          .hasMessageContaining("content model is open");

      client.setPolicy("s", CompatibilityPolicy.LENIENT);
      assertThat(client.policy("s")).contains(CompatibilityPolicy.LENIENT);
      assertThat(client.policy(null)).isEmpty();
      assertThat(client.compatibility("s")).isEmpty();
      assertThat(client.incompatibilities("s", next)).isEmpty();

      client.setCompatibility("s", null);
      assertThat(client.incompatibilities("s", next)).isNotEmpty();
    }
  }
}
