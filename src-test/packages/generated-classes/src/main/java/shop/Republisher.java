package shop;

import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.avro.SpecificAvroSerde;
import java.util.Map;

/** Copies an order of a newer version with Avro's builder, and fails if a field is lost. */
public class Republisher {
  @SchemaName("shop.Address")
  record NextAddress(String city, String doorCode) {}

  @SchemaName("shop.Order")
  record NextOrder(String status, NextAddress address, String coupon) {}

  public static void main(String[] args) {
    Map<String, String> config = Map.of("schema.registry.url", "mock://shop");
    NextAddress address = new NextAddress("Oslo", "42");
    try (var next = CarryoverSerde.dropping(NextOrder.class, config);
        var orders = new SpecificAvroSerde<Order>()) {
      orders.configure(config, false);
      byte[] sent = next.serializer().serialize("in", new NextOrder("NEW", address, "SPRING"));

      Order order = orders.deserializer().deserialize("in", sent);
      Order checked = Order.newBuilder(order).setStatus("CHECKED").build();
      byte[] written = orders.serializer().serialize("out", checked);

      NextOrder arrived = next.deserializer().deserialize("out", written);
      if (!arrived.equals(new NextOrder("CHECKED", address, "SPRING"))) {
        throw new AssertionError(arrived);
      }
    }
  }
}
