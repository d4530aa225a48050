package dev.carryover.examples.rollingupgrade;

import dev.carryover.CarryoverSerde;
import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.jspecify.annotations.Nullable;

/**
 * Two releases of a service that checks an order, repartitions it and ships it. While both run, the
 * old release ships orders that the new one checked, and must keep the risk that it added.
 */
public enum Pipeline {
  OLD,
  NEW;

  @SchemaName("Order")
  record OldOrder(
      int id,
      @Default("") String checkedBy,
      @Default("") String shippedBy,
      UnknownFields unknown) {}

  @SchemaName("Order")
  record NewOrder(
      int id,
      @Default("") String checkedBy,
      @Default("") String shippedBy,
      @Nullable Integer risk,
      UnknownFields unknown) {}

  public Topology topology(String from, String to, Map<String, ?> config) {
    return switch (this) {
      case OLD ->
          topology(
              from,
              to,
              CarryoverSerde.of(OldOrder.class, config),
              o -> new OldOrder(o.id(), name(), o.shippedBy(), o.unknown()),
              o -> new OldOrder(o.id(), o.checkedBy(), name(), o.unknown()));
      case NEW ->
          topology(
              from,
              to,
              CarryoverSerde.of(NewOrder.class, config),
              o -> new NewOrder(o.id(), name(), o.shippedBy(), riskOf(o.id()), o.unknown()),
              o -> new NewOrder(o.id(), o.checkedBy(), name(), o.risk(), o.unknown()));
    };
  }

  static int riskOf(int id) {
    return id % 100;
  }

  private static <T> Topology topology(
      String from, String to, Serde<T> orders, UnaryOperator<T> check, UnaryOperator<T> ship) {
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(from, Consumed.with(Serdes.String(), orders))
        .filter((id, order) -> order != null)
        .map((id, order) -> KeyValue.pair("parcel-" + id, check.apply(order)))
        .repartition(Repartitioned.with(Serdes.String(), orders).withName("parcels"))
        .mapValues(order -> ship.apply(order))
        .to(to, Produced.with(Serdes.String(), orders));
    return builder.build();
  }
}
