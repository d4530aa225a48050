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
import org.apache.kafka.clients.consumer.ConsumerRecord;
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
              new Address("Oslo"),
              List.of(new Item("tea")),
              UnknownFields.none()),
          new Version2.Order(
              "order-2",
              "NEW",
              Payment.CARD,
              new Version2.Address("Lima", "4711"),
              List.of(new Item("mug")),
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

    ORDERS.forEach(order -> send(sandbox, orders, order.getClass(), order));
    List<Version3.Order> arrived = receive(sandbox, carried);
    List<Version3.Order> remains = receive(sandbox, dropped);

    return Journey.report(
        IntStream.range(0, ORDERS.size())
            .mapToObj(
                i -> new Journey(i + 1, ORDERS.get(i), seen.get(i), arrived.get(i), remains.get(i)))
            .toList());
  }

  /** Producers and the last consumer pass nothing on, so they have no need to carry. */
  private static <T> void send(Sandbox sandbox, String topic, Class<T> version, Record order) {
    Serde<T> serde = CarryoverSerde.dropping(version, sandbox.config());
    sandbox.send(topic, serde.serializer(), "customer", version.cast(order));
  }

  private static List<Version3.Order> receive(Sandbox sandbox, String topic) {
    Serde<Version3.Order> serde = CarryoverSerde.dropping(Version3.Order.class, sandbox.config());
    return sandbox.receive(topic, serde.deserializer(), ORDERS.size()).stream()
        .map(ConsumerRecord::value)
        .toList();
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
