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

  record Stats(int length) {}

  @Test
  void mapRefusesToPassUnknownFieldsToAnotherType() {
    var serde = CarryoverSerde.wrapping(Plain.class, registry);
    Carried<?> order =
        serde.deserializer().deserialize("orders", Shop.write(registry, newerOrder("a", "NEW")));
    @SuppressWarnings("unchecked") // As for a sealed interface, whose members the compiler allows.
    var widened = (Carried<Object>) order;

    assertThatThrownBy(() -> Carrying.<Object>map(any -> new Stats(1)).apply(widened))
        .hasMessageContaining("moveTo");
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
