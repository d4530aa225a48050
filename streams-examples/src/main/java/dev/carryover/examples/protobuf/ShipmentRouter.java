package dev.carryover.examples.protobuf;

import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;

/** A service on a Protobuf topic, with no {@code .proto} file and no protoc. */
public final class ShipmentRouter {
  /** Only the fields that routing needs, each under its Protobuf field number. */
  public record Shipment(
      @Tag(2) Destination destination, @Tag(3) String depot, UnknownFields unknown) {}

  public record Destination(@Tag(1) String country, UnknownFields unknown) {}

  private ShipmentRouter() {}

  /**
   * Gives each shipment its depot.
   *
   * @param shipments {@code CarryoverSerde.of(Shipment.class, config)}
   */
  public static Topology topology(String from, String to, Serde<Shipment> shipments) {
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(from, Consumed.with(Serdes.String(), shipments))
        .mapValues(shipment -> shipment == null ? null : route(shipment)) // Null is a tombstone.
        .to(to, Produced.with(Serdes.String(), shipments));
    return builder.build();
  }

  private static Shipment route(Shipment s) {
    String depot = s.destination().country().equals("NO") ? "Oslo" : "Rotterdam";
    return new Shipment(s.destination(), depot, s.unknown());
  }
}
