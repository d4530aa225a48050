package dev.carryover.examples.aggregate;

import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.state.KeyValueStore;

/** Collects each customer's items in a state store. Every item keeps its own unknown fields. */
public final class Baskets {
  public record Item(String sku, int cents, UnknownFields unknown) {}

  public record Basket(int totalCents, List<Item> items, UnknownFields unknown) {
    Basket plus(Item item) {
      List<Item> all = Stream.concat(items.stream(), Stream.of(item)).toList();
      return new Basket(totalCents + item.cents(), all, unknown);
    }
  }

  private Baskets() {}

  public static Topology topology(String items, String baskets, Map<String, ?> config) {
    Serde<Basket> basketSerde = CarryoverSerde.of(Basket.class, config);
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(items, Consumed.with(Serdes.String(), CarryoverSerde.of(Item.class, config)))
        .groupByKey()
        .aggregate(
            () -> new Basket(0, List.of(), UnknownFields.none()),
            (customer, item, basket) -> basket.plus(item),
            // With no cache, each new basket goes out at once and not at the next commit.
            Materialized.<String, Basket, KeyValueStore<Bytes, byte[]>>as("baskets")
                .withValueSerde(basketSerde)
                .withCachingDisabled())
        .toStream()
        .to(baskets, Produced.with(Serdes.String(), basketSerde));
    return builder.build();
  }
}
