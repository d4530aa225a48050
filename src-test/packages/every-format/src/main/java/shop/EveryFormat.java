package shop;

import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Republishes an order in each format. Given a broker, it keeps the schemas in a topic. */
public class EveryFormat {
  @SchemaName("shop.Order")
  record Next(@Tag(1) String id, @Tag(2) String status, @Tag(3) String coupon) {}

  @SchemaName("shop.Order")
  static class Old {
    @Tag(1)
    public String id;

    @Tag(2)
    public String status;

    UnknownFields unknown;
  }

  public static void main(String[] args) {
    for (String format : List.of("avro", "protobuf", "json", "msgpack", "thrift-compact")) {
      Map<String, String> config =
          Map.of(
              "bootstrap.servers",
              String.join(",", args),
              "schema.registry.url",
              args.length == 0 ? "mock://orders" : "kafka:",
              "carryover.format",
              format);
      String topic = format + UUID.randomUUID();
      try (var next = CarryoverSerde.dropping(Next.class, config);
          var old = CarryoverSerde.of(Old.class, config)) {
        byte[] sent = next.serializer().serialize(topic, new Next("a-1", "NEW", "SPRING"));
        Old seen = old.deserializer().deserialize(topic, sent);
        seen.status = "CHECKED";
        byte[] checked = old.serializer().serialize(topic, seen);
        Next arrived = next.deserializer().deserialize(topic, checked);
        if (!arrived.equals(new Next("a-1", "CHECKED", "SPRING"))) {
          throw new AssertionError(format + " gave " + arrived);
        }
      }
    }

    // One of these files is a resource of another module.
    String price =
        """
        syntax = "proto3";
        import "confluent/type/decimal.proto";
        import "google/type/money.proto";
        message Price { google.type.Money net = 1; confluent.type.Decimal tax = 2; }
        """;
    try (var registry = SchemaRegistry.open(Map.of("schema.registry.url", "mock://shop"))) {
      registry.register("prices-value", new SchemaText("PROTOBUF", price));
    }
  }
}
