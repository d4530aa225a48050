package shop;

import dev.carryover.avro.SpecificAvroSerde;
import java.util.HexFormat;
import java.util.Map;
import org.apache.kafka.common.serialization.Serde;

/** A service on Avro's generated classes. It takes a registry and a record, and prints a record. */
public class Checker {
  public static void main(String[] args) {
    try (Serde<Order> orders = new SpecificAvroSerde<>()) {
      orders.configure(Map.of("schema.registry.url", args[0]), false);
      Order order = orders.deserializer().deserialize("orders", HexFormat.of().parseHex(args[1]));
      Order checked = Order.newBuilder(order).setStatus("CHECKED").build();
      System.out.println(HexFormat.of().formatHex(orders.serializer().serialize("out", checked)));
    }
  }
}
