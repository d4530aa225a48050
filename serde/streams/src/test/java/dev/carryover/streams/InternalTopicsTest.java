package dev.carryover.streams;

import static dev.carryover.streams.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.CarryoverSerde;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.streams.Shop.Order;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RoundRobinPartitioner;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which topics are Streams' own, and what becomes of record headers there. */
class InternalTopicsTest {
  private static final String FORM = "value.schema.id.serializer";
  private static final String IN_HEADER =
      "io.confluent.kafka.serializers.schema.id.HeaderSchemaIdSerializer";

  private final Map<String, Object> registry = Shop.freshRegistry();
  private final List<CarryoverSerde<?>> serdes = new ArrayList<>();

  @AfterEach
  void close() {
    serdes.forEach(CarryoverSerde::close);
  }

  @ParameterizedTest
  @ValueSource(strings = {"price-changelog", "price-repartition"})
  void aPlainProducersTopicIsNeverState(String topic) {
    var strict = serde(Map.of("auto.register.schemas", false, "application.id", "price"));
    try (var producer =
        new MockProducer<>(
            true, new RoundRobinPartitioner(), new StringSerializer(), strict.serializer())) {
      assertThatThrownBy(() -> producer.send(new ProducerRecord<>(topic, order("a"))))
          .isInstanceOf(SchemaRefusedException.class)
          .hasMessageContaining(topic + "-value");
    }
    assertThat(subjects()).isEmpty();

    serde(Map.of()).serializer().serialize(topic, order("a"));
    assertThat(subjects()).containsExactly(topic + "-value");
  }

  @Test
  void streamsOwnTopicsAreStateWithoutAnApplicationIdAndItsSinksAreNot() {
    var orders = serde(Map.of());
    var builder = new StreamsBuilder();
    builder.stream("orders", Consumed.with(Serdes.String(), Serdes.String()))
        .mapValues(id -> order(id))
        .repartition(Repartitioned.with(Serdes.String(), orders))
        .toTable(Materialized.with(Serdes.String(), orders))
        .toStream()
        .to("app-price-changelog", Produced.with(Serdes.String(), orders));

    try (var driver = new TopologyTestDriver(builder.build(), Shop.application("app", registry))) {
      driver
          .createInputTopic("orders", new StringSerializer(), new StringSerializer())
          .pipeInput("k", "a");
    }

    assertThat(subjects())
        .satisfiesExactly(
            sink -> assertThat(sink).isEqualTo("app-price-changelog-value"),
            state -> assertThat(state).startsWith("carryover-state-"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"app-orders-repartition", "app-join-subscription-response-topic"})
  void theHeaderFormReadsBetweenSubtopologies(String topic) {
    Headers headers = new RecordHeaders();
    // An empty id makes the body start with a zero, as a prefix does.
    byte[] body = serde(Map.of(FORM, IN_HEADER)).serializer().serialize("in", headers, order(""));
    var orders = serde(Map.of("application.id", "app", FORM, IN_HEADER));

    Order order = orders.deserializer().deserialize(topic, headers, body);
    assertThat(order.status()).isEqualTo("NEW");

    Headers inherited = new RecordHeaders(headers.toArray());
    byte[] prefixed = orders.serializer().serialize(topic, headers, order);
    assertThat(headers).isEmpty();
    assertThat(orders.deserializer().deserialize(topic, inherited, prefixed)).isEqualTo(order);
  }

  private CarryoverSerde<Order> serde(Map<String, ?> more) {
    Map<String, Object> config = new HashMap<>(registry);
    config.putAll(more);
    var serde = CarryoverSerde.of(Order.class, config);
    serdes.add(serde);
    return serde;
  }

  private List<String> subjects() {
    try (var opened = SchemaRegistry.open(registry)) {
      return opened.subjects();
    }
  }
}
