package dev.carryover.examples.migrate;

import dev.carryover.CarryoverSerde;
import dev.carryover.examples.migrate.generated.Customer;
import dev.carryover.examples.migrate.generated.Item;
import dev.carryover.examples.migrate.generated.Order;
import dev.carryover.testkit.FutureRecords;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BillingTest {
  private final Map<String, String> config =
      Map.of("schema.registry.url", "mock://" + UUID.randomUUID());

  @Test
  void ordersAndTheirItemsKeepWhatANewerProducerAdds(@TempDir Path state) {
    Properties properties = new Properties();
    properties.put("state.dir", state.toString());
    var topology = Billing.topology("orders", "customers", "statements", config);
    var order = new Order("o1", "ada", "NEW", List.of(new Item("mug"), new Item("mug")));

    try (var driver = new TopologyTestDriver(topology, properties);
        var customers = CarryoverSerde.of(Customer.class, config)) {
      driver
          .createInputTopic("customers", new StringSerializer(), customers.serializer())
          .pipeInput("ada", new Customer("Ada"));

      FutureRecords.of(order, config)
          .withKey("o1", new StringSerializer())
          .assertCarriedThrough(driver, "orders", "statements");
    }
  }
}
