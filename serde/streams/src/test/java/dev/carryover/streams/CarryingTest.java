package dev.carryover.streams;

import static dev.carryover.streams.Shop.newerOrder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.streams.Shop.NewerOrder;
import java.util.List;
import java.util.Map;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.Test;

class CarryingTest {
  @SchemaName("shop.Order")
  record Plain(String id, String status) {}

  private final Map<String, Object> registry = Shop.freshRegistry();
  private final StreamsBuilder builder = new StreamsBuilder();

  @Test
  void mapKeepsUnknownFieldsAndTombstones() {
    orders(Plain.class)
        .mapValues(Carrying.map(o -> o.id().equals("void") ? null : new Plain(o.id(), "CHECKED")))
        .to("checked");

    assertThat(run(newerOrder("a", "NEW"), null, newerOrder("void", "NEW")))
        .containsExactly(newerOrder("a", "CHECKED"), null, null);
  }

  @Test
  void editLeavesTheOriginalToOtherBranches() {
    var orders = orders(GenericRecord.class);
    orders.mapValues(Carrying.edit(order -> order.put("status", "CHECKED"))).to("checked");
    orders.to("checked");

    assertThat(run(newerOrder("a", "NEW"), null))
        .containsExactly(newerOrder("a", "CHECKED"), newerOrder("a", "NEW"), null, null);
  }

  @Test
  void joinKeepsTheLeftUnknownFields() {
    var statuses =
        builder.table(
            "statuses",
            Consumed.with(Serdes.String(), Serdes.String()),
            Materialized.as(Stores.inMemoryKeyValueStore("statuses")));
    orders(Plain.class)
        .leftJoin(statuses, Carrying.join((o, s) -> new Plain(o.id(), s == null ? "NONE" : s)))
        .to("checked");

    try (var driver = driver()) {
      assertThat(pipe(driver, newerOrder("a", "NEW"))).containsExactly(newerOrder("a", "NONE"));
      driver
          .createInputTopic("statuses", new StringSerializer(), new StringSerializer())
          .pipeInput("key", "PAID");
      assertThat(pipe(driver, newerOrder("a", "NEW"))).containsExactly(newerOrder("a", "PAID"));
    }
  }

  @Test
  void joinRefusesToDropARightValueThatHasNoLeft() {
    assertThatThrownBy(() -> Carrying.join((left, right) -> right).apply(null, "right"))
        .hasMessageContaining("an outer join needs its own joiner");
  }

  private <T> KStream<String, Carried<T>> orders(Class<T> type) {
    Serde<Carried<T>> serde = CarryoverSerde.wrapping(type, registry);
    return builder.stream("orders", Consumed.with(Serdes.String(), serde));
  }

  private TopologyTestDriver driver() {
    return new TopologyTestDriver(builder.build(), Shop.application("carrying", registry));
  }

  private List<NewerOrder> run(NewerOrder... orders) {
    try (var driver = driver()) {
      return pipe(driver, orders);
    }
  }

  private List<NewerOrder> pipe(TopologyTestDriver driver, NewerOrder... orders) {
    try (var serde = CarryoverSerde.of(NewerOrder.class, registry)) {
      var input = driver.createInputTopic("orders", new StringSerializer(), serde.serializer());
      for (NewerOrder order : orders) {
        input.pipeInput("key", order);
      }
      return driver
          .createOutputTopic("checked", new StringDeserializer(), serde.deserializer())
          .readValuesToList();
    }
  }
}
