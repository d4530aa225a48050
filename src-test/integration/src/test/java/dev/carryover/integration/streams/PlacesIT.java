package dev.carryover.integration.streams;

import static dev.carryover.integration.streams.Apache.record;
import static dev.carryover.integration.streams.Apache.with;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.avro.SpecificAvroSerde;
import dev.carryover.examples.migrate.generated.Customer;
import dev.carryover.examples.migrate.generated.Invoice;
import dev.carryover.examples.migrate.generated.Order;
import dev.carryover.examples.migrate.generated.Statement;
import dev.carryover.integration.Broker;
import dev.carryover.integration.BrokerExtension;
import dev.carryover.integration.streams.Cluster.Form;
import dev.carryover.integration.streams.Cluster.Output;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two orders that are equal to the application meet, and neither gets the other's fields. */
@ExtendWith(BrokerExtension.class)
class PlacesIT {
  record Line(String sku, UnknownFields unknown) {}

  @SchemaName("shop.Order")
  record Cart(List<Line> items, UnknownFields unknown) {}

  record Stats(int itemCount) {}

  private static final String SHOP = Order.class.getPackageName() + ".";

  private static final Schema ITEM =
      SchemaBuilder.record(SHOP + "Item")
          .fields()
          .requiredString("sku")
          .requiredString("warehouse")
          .endRecord();

  private static final Schema ORDER =
      SchemaBuilder.record(SHOP + "Order")
          .fields()
          .requiredString("id")
          .requiredString("customerId")
          .requiredString("status")
          .name("items")
          .type(Schema.createArray(ITEM))
          .noDefault()
          .requiredString("doorCode")
          .endRecord();

  private static final GenericRecord FIRST = order("door-1", "warehouse-1");
  private static final GenericRecord SECOND = order("door-2", "warehouse-2");

  private Cluster cluster;
  private String orders;

  @BeforeEach
  void open(Broker broker, @TempDir Path state) {
    cluster = new Cluster(broker, state);
    // Without a cache, every step of an aggregate is written to its store and read back.
    cluster.config.put("statestore.cache.max.bytes", 0);
    orders = cluster.topic("orders");
    cluster.send(orders, Form.PREFIX, "ann", FIRST);
    cluster.send(orders, Form.PREFIX, "ann", SECOND);
  }

  @AfterEach
  void close() {
    cluster.close();
  }

  @Test
  void equalItemsKeepTheirOwnFieldsWhenAReduceJoinsTheirLists() {
    Serde<Cart> carts = CarryoverSerde.of(Cart.class, cluster.config);
    String merged = cluster.topic("merged");
    StreamsBuilder builder = cluster.builder();
    builder.stream(orders, Consumed.with(null, carts))
        .groupByKey()
        .reduce((a, b) -> new Cart(concat(a.items(), b.items()), a.unknown()))
        .toStream()
        .to(merged, Produced.with(null, carts));
    cluster.start(builder);

    assertThat(Apache.as(ORDER, last(merged)))
        .isEqualTo(order("door-1", "warehouse-1", "warehouse-2"));
  }

  @Test
  void generatedOrdersKeepTheirOwnFieldsInAHistory() {
    StreamsBuilder builder = cluster.builder();
    KStream<String, Carried<Order>> in =
        builder.stream(
            orders, Consumed.with(null, CarryoverSerde.wrapping(Order.class, cluster.config)));
    Serde<Carried<Statement>> wrapped = CarryoverSerde.wrapping(Statement.class, cluster.config);
    String built =
        history(
            in,
            CarryoverSerde.of(Statement.class, cluster.config),
            PlacesIT::empty,
            (all, order) -> plus(Statement.newBuilder(all).build(), order));
    String mapped =
        history(
            in,
            wrapped,
            () -> Carried.of(empty()),
            (all, order) -> all.map(earlier -> plus(earlier, order)));
    String edited =
        history(
            in,
            wrapped,
            () -> Carried.of(empty()),
            (all, order) -> all.edit(copy -> copy.getInvoices().add(invoice(order))));
    cluster.start(builder);

    for (String topic : List.of(built, mapped, edited)) {
      GenericRecord history = last(topic);
      assertThat(history.hasField("doorCode")).as(topic).isFalse();
      assertThat((List<?>) history.get("invoices"))
          .extracting(invoice -> Apache.as(ORDER, ((GenericRecord) invoice).get("order")))
          .as(topic)
          .containsExactly(FIRST, SECOND);
    }
  }

  @Test
  void anotherTypeGetsTheFieldsOnlyWhenTheyArePassed() {
    Serde<Carried<Stats>> stats = CarryoverSerde.wrapping(Stats.class, cluster.config);
    String left = cluster.topic("statistics");
    String passed = cluster.topic("statistics-with-fields");
    StreamsBuilder builder = cluster.builder();
    KStream<String, Carried<Order>> in =
        builder.stream(
            orders, Consumed.with(null, CarryoverSerde.wrapping(Order.class, cluster.config)));
    in.mapValues(order -> Carried.of(stats(order))).to(left, Produced.with(null, stats));
    in.mapValues(order -> order.moveTo(stats(order))).to(passed, Produced.with(null, stats));
    cluster.start(builder);

    assertThat(cluster.receive(left, 2))
        .allSatisfy(
            output -> {
              assertThat(output.value()).hasToString("{\"itemCount\": 1}");
              assertThat(new String(output.raw().value(), ISO_8859_1))
                  .doesNotContain("door-", "warehouse-");
            });
    assertThat(cluster.receive(passed, 2))
        .extracting(output -> output.value().get("doorCode").toString())
        .containsExactly("door-1", "door-2");
  }

  /** Avro's own builder would refuse to copy the order in a JVM that has no flag to trust it. */
  @ParameterizedTest
  @ValueSource(classes = {SpecificAvroSerde.class, CarryoverSerde.class})
  void serviceOnGeneratedClassesOnlySwapsItsSerde(Class<?> serde) {
    assertThat(System.getProperty("org.apache.avro.SERIALIZABLE_PACKAGES")).isNull();
    cluster.config.put("default.value.serde", serde);
    if (serde == CarryoverSerde.class) {
      cluster.config.put("specific.avro.reader", true);
    }
    String checked = cluster.topic("checked");
    StreamsBuilder builder = cluster.builder();
    builder.<String, Order>stream(orders)
        .mapValues(order -> Order.newBuilder(order).setStatus("CHECKED").build())
        .repartition()
        .to(checked);
    cluster.start(builder);

    assertThat(cluster.receive(checked, 2))
        .extracting(Output::value)
        .containsExactly(with(FIRST, "status", "CHECKED"), with(SECOND, "status", "CHECKED"));
  }

  /** Aggregates the orders, and names the topic that gets the result. */
  private <H> String history(
      KStream<String, Carried<Order>> in,
      Serde<H> serde,
      Supplier<H> empty,
      BiFunction<H, Carried<Order>, H> add) {
    String topic = cluster.topic("histories");
    in.groupByKey()
        .aggregate(
            empty::get, (key, order, all) -> add.apply(all, order), Materialized.with(null, serde))
        .toStream()
        .to(topic, Produced.with(null, serde));
    return topic;
  }

  private GenericRecord last(String topic) {
    return cluster.receive(topic, 2).get(1).value();
  }

  private static Statement empty() {
    return new Statement(new ArrayList<>());
  }

  private static Statement plus(Statement earlier, Carried<Order> order) {
    return new Statement(concat(earlier.getInvoices(), List.of(invoice(order))));
  }

  private static Invoice invoice(Carried<Order> order) {
    return new Invoice(order.value(), new Customer("Ann"));
  }

  private static Stats stats(Carried<Order> order) {
    return new Stats(order.value().getItems().size());
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static GenericRecord order(String doorCode, String... warehouses) {
    var mugs = Stream.of(warehouses).map(warehouse -> record(ITEM, "mug", warehouse)).toList();
    return record(ORDER, "o", "ann", "NEW", mugs, doorCode);
  }
}
