package dev.carryover.examples.republish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.CarryoverSerializer;
import dev.carryover.examples.republish.OrderChecker.Order;
import dev.carryover.examples.republish.Version2.Address;
import dev.carryover.examples.republish.Version3.Item;
import dev.carryover.examples.republish.Version3.Payment;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.Test;

class OrderCheckerTest {
  private final Map<String, String> config =
      Map.of("schema.registry.url", "mock://" + UUID.randomUUID());

  @Test
  void everyVersionArrivesWhole() {
    assertThat(check(CarryoverSerde.of(Order.class, config), Republish.ORDERS))
        .containsExactly(
            checked(1, Payment.CARD, new Address("Oslo", null), null, new Item("tea", null)),
            checked(2, Payment.CARD, new Address("Lima", "4711"), "SPRING", new Item("mug", null)),
            checked(
                3,
                Payment.WALLET,
                new Address("Kyoto", "0815"),
                "WELCOME",
                new Item("pot", "north"),
                new Item("tray", "south")));
  }

  @Test
  void droppingSerdeDeliversVersion1Only() {
    assertThat(check(CarryoverSerde.dropping(Order.class, config), Republish.ORDERS))
        .endsWith(
            checked(
                3,
                Payment.OTHER,
                new Address("Kyoto", null),
                null,
                new Item("pot", null),
                new Item("tray", null)));
  }

  @Test
  void tombstonePassesThrough() {
    assertThat(check(CarryoverSerde.of(Order.class, config), Collections.singletonList(null)))
        .hasSize(1)
        .containsOnlyNulls();
  }

  private List<Version3.Order> check(Serde<Order> service, List<Record> orders) {
    var producer = new CarryoverSerializer<Record>();
    producer.configure(config, false);
    var consumer = CarryoverSerde.dropping(Version3.Order.class, config).deserializer();
    try (var driver = new TopologyTestDriver(OrderChecker.topology("in", "out", service))) {
      driver.createInputTopic("in", new StringSerializer(), producer).pipeValueList(orders);
      return driver.createOutputTopic("out", new StringDeserializer(), consumer).readValuesToList();
    }
  }

  private static Version3.Order checked(
      int number, Payment payment, Address address, String coupon, Item... items) {
    return new Version3.Order(
        "order-" + number, "CHECKED", payment, address, List.of(items), coupon);
  }
}
