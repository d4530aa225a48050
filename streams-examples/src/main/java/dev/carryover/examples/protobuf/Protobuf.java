package dev.carryover.examples.protobuf;

import dev.carryover.CarryoverSerde;
import dev.carryover.Tag;
import dev.carryover.examples.Comparison;
import dev.carryover.examples.Example;
import dev.carryover.examples.Sandbox;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.Serde;

/** Sends a shipment with every field through {@link ShipmentRouter}, which knows two. */
public final class Protobuf implements Example {
  /** A shipment as its producer and its last consumer know it. */
  public record Shipment(
      @Tag(1) String id,
      @Tag(2) Destination destination,
      @Tag(3) String depot,
      @Tag(4) List<Parcel> parcels,
      @Tag(5) Instant due) {}

  public record Destination(@Tag(1) String country, @Tag(2) String doorCode) {}

  public record Parcel(@Tag(1) int grams) {}

  static Shipment shipment(String depot) {
    return new Shipment(
        "s-1",
        new Destination("NO", "4711"),
        depot,
        List.of(new Parcel(250), new Parcel(900)),
        Instant.parse("2030-05-17T08:00:00Z"));
  }

  /** Fresh records say nothing of their format. The router's keep the one that they came in. */
  static Serde<Shipment> whole(Map<String, Object> config) {
    Map<String, Object> protobuf = new HashMap<>(config);
    protobuf.put("carryover.format", "protobuf");
    return CarryoverSerde.dropping(Shipment.class, protobuf);
  }

  @Override
  public String name() {
    return "protobuf";
  }

  @Override
  public Report run(Sandbox sandbox) {
    String shipments = sandbox.topic("shipments");
    String routed = sandbox.topic("routed-shipments");
    sandbox.start(
        ShipmentRouter.topology(
            shipments, routed, CarryoverSerde.of(ShipmentRouter.Shipment.class, sandbox.config())));

    sandbox.send(shipments, whole(sandbox.config()).serializer(), "s-1", shipment(""));
    Shipment arrived =
        sandbox.receive(routed, whole(sandbox.config()).deserializer(), 1).get(0).value();

    return new Comparison(
            "A service that knows two fields of a Protobuf shipment sets its depot.\n")
        .add("Routed shipment", shipment("Oslo"), arrived)
        .report();
  }
}
