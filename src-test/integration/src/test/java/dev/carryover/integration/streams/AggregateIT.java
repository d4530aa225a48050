package dev.carryover.integration.streams;

import static dev.carryover.integration.streams.Apache.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.carryover.CarryoverSerde;
import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.integration.Broker;
import dev.carryover.integration.BrokerExtension;
import dev.carryover.integration.streams.Cluster.Form;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** One aggregate outlives two producers' versions and two releases of its own application. */
@ExtendWith(BrokerExtension.class)
class AggregateIT {
  record Item(String sku, UnknownFields unknown) {}

  record Basket(List<Item> items, UnknownFields unknown) {}

  @SchemaName("Basket")
  record CountedBasket(List<Item> items, @Default("0") int count, UnknownFields unknown) {}

  private static final Schema WITH_FEE =
      SchemaBuilder.record("shop.Item")
          .fields()
          .requiredString("sku")
          .requiredInt("fee")
          .endRecord();

  /** Removes a field that has no default, which a registry's default level allows. */
  private static final Schema WITH_COLOUR =
      SchemaBuilder.record("shop.Item")
          .fields()
          .requiredString("sku")
          .optionalString("colour")
          .endRecord();

  private Cluster cluster;
  private String items;
  private String baskets;

  @Test
  void eachItemKeepsItsFieldsThroughAnUpgradeAndARollback(Broker broker, @TempDir Path state) {
    try (Cluster opened = new Cluster(broker, state)) {
      cluster = opened;
      items = cluster.topic("items");
      baskets = cluster.topic("baskets");
      Basket empty = new Basket(List.of(), UnknownFields.none());
      BiFunction<Basket, Item, Basket> first =
          (basket, item) -> new Basket(plus(basket.items(), item), basket.unknown());
      BiFunction<CountedBasket, Item, CountedBasket> second =
          (basket, item) ->
              new CountedBasket(
                  plus(basket.items(), item), basket.items().size() + 1, basket.unknown());

      run(Basket.class, empty, first, record(WITH_FEE, "tea", 5), 1);
      run(
          CountedBasket.class,
          new CountedBasket(List.of(), 0, UnknownFields.none()),
          second,
          record(WITH_COLOUR, "mug", "blue"),
          2);
      GenericRecord last = run(Basket.class, empty, first, record(WITH_FEE, "pot", 7), 3);

      assertThat(((List<?>) last.get("items")).stream().map(GenericRecord.class::cast))
          .extracting(i -> "" + i.get("sku"), i -> i.get("fee"), i -> "" + i.get("colour"))
          .containsExactly(
              tuple("tea", 5, "null"), tuple("mug", null, "blue"), tuple("pot", 7, "null"));
      assertThat(last.get("count")).as("what the rolled-back release added").isEqualTo(2);
    }
  }

  /** Starts a release with no local state, gives it the nth item, and returns the basket. */
  private <B> GenericRecord run(
      Class<B> type, B empty, BiFunction<B, Item, B> add, GenericRecord item, int nth) {
    Serde<B> serde = CarryoverSerde.of(type, cluster.config);
    StreamsBuilder builder = cluster.builder();
    builder.stream(items, Consumed.with(null, CarryoverSerde.of(Item.class, cluster.config)))
        .groupByKey()
        .aggregate(
            () -> empty, (key, next, all) -> add.apply(all, next), Materialized.with(null, serde))
        .toStream()
        .to(baskets, Produced.with(null, serde));
    cluster.send(items, Form.HEADER, "ann", item);
    cluster.start(builder);
    GenericRecord basket = cluster.receive(baskets, nth).get(nth - 1).value();
    cluster.stop();
    return basket;
  }

  private static List<Item> plus(List<Item> items, Item item) {
    return Stream.concat(items.stream(), Stream.of(item)).toList();
  }
}
