package dev.carryover.integration;

import dev.carryover.registry.SchemaRegistry;
import dev.carryover.server.RegistryServer;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(BrokerExtension.class)
class RegistryContractIT {
  private static Map<String, String> newScope() {
    return Map.of("schema.registry.url", "mock://" + Broker.uniqueName("contract"));
  }

  @Nested
  class InMemory extends RegistryContract {
    @Override
    Map<String, String> newRegistry() {
      return newScope();
    }
  }

  @Nested
  class InKafka extends RegistryContract {
    private final Broker broker;

    InKafka(Broker broker) {
      this.broker = broker;
    }

    @Override
    Map<String, String> newRegistry() {
      return Map.of(
          "schema.registry.url",
          "kafka:" + Broker.uniqueName("contract"),
          "bootstrap.servers",
          broker.bootstrapServers());
    }
  }

  @Nested
  class OverHttp extends RegistryContract {
    private RegistryServer server;

    @Override
    Map<String, String> newRegistry() {
      server = RegistryServer.builder(SchemaRegistry.open(newScope())).port(0).start();
      return Map.of("schema.registry.url", server.url());
    }

    @AfterEach
    void stopServer() {
      server.close();
    }
  }
}
