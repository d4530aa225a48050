package dev.carryover.examples.republish;

import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import dev.carryover.examples.Example;
import dev.carryover.examples.Sandbox;
import dev.carryover.examples.republish.OrderChecker.Address;
import dev.carryover.examples.republish.OrderChecker.Item;
import dev.carryover.examples.republish.OrderChecker.Order;
import dev.carryover.examples.republish.OrderChecker.Payment;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/** Sends an order of each version through {@link OrderChecker}: carrying, and dropping. */
public final class Republish implements Example {
  /** Versions 1, 2 and 3. */
  static final List<Record> ORDERS =
      List.of(
          new Order(
              "order-1",
              "NEW",
              Payment.CARD,
              new Address("Oslo", UnknownFields.none()),
              List.of(new Item("tea", UnknownFields.none())),
              UnknownFields.none()),
          new Version2.Order(
              "order-2",
              "NEW",
              Payment.CARD,
              new Version2.Address("Lima", "4711"),
              List.of(new Item("mug", UnknownFields.none())),
              "SPRING"),
          new Version3.Order(
              "order-3",
              "NEW",
              Version3.Payment.WALLET,
              new Version2.Address("Kyoto", "0815"),
              List.of(new Version3.Item("pot", "north"), new Version3.Item("tray", "south")),
              "WELCOME"));

  @Override
  public String name() {
    return "republish";
  }

  @Override
  public Report run(Sandbox sandbox) {
    String orders = sandbox.topic("orders");
    String carried = sandbox.topic("checked-orders");
    String dropped = sandbox.topic("checked-orders-dropping");

    List<Order> seen = new CopyOnWriteArrayList<>();
    Serde<Order> carrying = watched(CarryoverSerde.of(Order.class, sandbox.config()), seen);
    Serde<Order> dropping = CarryoverSerde.dropping(Order.class, sandbox.config());
    sandbox.start(OrderChecker.topology(orders, carried, carrying));
    sandbox.start(OrderChecker.topology(orders, dropped, dropping));

    ORDERS.forEach(order -> sandbox.send(orders, "customer", order));
    List<Version3.Order> arrived = sandbox.receive(carried, Version3.Order.class, ORDERS.size());
    List<Version3.Order> remains = sandbox.receive(dropped, Version3.Order.class, ORDERS.size());

    return Journey.report(
        IntStream.range(0, ORDERS.size())
            .mapToObj(
                i -> new Journey(i + 1, ORDERS.get(i), seen.get(i), arrived.get(i), remains.get(i)))
            .toList());
  }

  private static Serde<Order> watched(Serde<Order> serde, List<Order> seen) {
    return Serdes.serdeFrom(
        serde.serializer(),
        (topic, bytes) -> {
          Order order = serde.deserializer().deserialize(topic, bytes);
          seen.add(order);
          return order;
        });
  }
}
