package dev.carryover.integration.streams;

import static dev.carryover.integration.streams.Apache.with;
import static dev.carryover.integration.streams.Shop.NEWEST_ORDER;
import static dev.carryover.integration.streams.Shop.customer;
import static dev.carryover.integration.streams.Shop.newest;
import static dev.carryover.integration.streams.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.CarryoverSerializer;
import dev.carryover.UnknownFields;
import dev.carryover.integration.Broker;
import dev.carryover.integration.BrokerExtension;
import dev.carryover.integration.streams.Cluster.Form;
import dev.carryover.integration.streams.Cluster.Output;
import dev.carryover.integration.streams.Shop.Customer;
import dev.carryover.integration.streams.Shop.Item;
import dev.carryover.integration.streams.Shop.Order;
import dev.carryover.integration.streams.Shop.Payment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.kstream.StreamJoined;
import org.apache.kafka.streams.kstream.TableJoined;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.state.KeyValueStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Every stateful operator in one topology, which runs once for each set-up. */
@ExtendWith(BrokerExtension.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@ParameterizedClass
@EnumSource
class StatefulTopologyIT {
  enum Setup {
    EXPLICIT_SERDES(false, Form.PREFIX, "DEFAULT"),
    DEFAULT_SERDE_AND_HEADER_INPUT(true, Form.HEADER, "DEFAULT"),
    STORES_THAT_KEEP_HEADERS(false, Form.HEADER, "HEADERS");

    final boolean defaultSerde;
    final Form input;
    final String storeFormat;

    Setup(boolean defaultSerde, Form input, String storeFormat) {
      this.defaultSerde = defaultSerde;
      this.input = input;
      this.storeFormat = storeFormat;
    }
  }

  /** Takes the order's place, and so its unknown fields. The customer brings its own. */
  record Invoice(
      String id, Payment payment, List<Item> items, Customer buyer, UnknownFields unknown) {
    static Invoice of(Order order, Customer buyer) {
      return new Invoice(order.id(), order.payment(), order.items(), buyer, order.unknown());
    }
  }

  record Basket(List<Order> orders, UnknownFields unknown) {
    Basket plus(Order order) {
      return new Basket(Stream.concat(orders.stream(), Stream.of(order)).toList(), unknown);
    }
  }

  /** In no order of version, as on a replay. */
  private static final List<GenericRecord> ORDERS =
      List.of(
          order(2, "a", "ann"), order(1, "b", "ann"), order(3, "c", "ann"), order(1, "d", "ann"));

  private static final Duration CENTURY = Duration.ofDays(36_500);

  @Parameter Setup setup;

  private Cluster cluster;
  private String orders;
  private String customers;
  private String repartitioned;
  private String baskets;
  private String tableJoined;
  private String windowJoined;
  private String foreignKeyJoined;

  @BeforeParameterizedClassInvocation(injectArguments = false)
  void run(Broker broker, @TempDir Path state) {
    cluster = new Cluster(broker, state, setup.defaultSerde ? "kafka:" : "mock://");
    cluster.config.put("dsl.store.format", setup.storeFormat);
    // Without a cache, every step of an aggregate is written to its store and read back.
    cluster.config.put("statestore.cache.max.bytes", 0);
    if (setup.defaultSerde) {
      cluster.config.put("default.value.serde", CarryoverSerde.class);
      cluster.config.put(
          "carryover.types", List.of(Order.class, Customer.class, Invoice.class, Basket.class));
    }
    orders = cluster.topic("orders", 2);
    customers = cluster.topic("customers");
    repartitioned = cluster.topic("repartitioned");
    baskets = cluster.topic("baskets");
    tableJoined = cluster.topic("table-joined");
    windowJoined = cluster.topic("window-joined");
    foreignKeyJoined = cluster.topic("foreign-key-joined");
    for (int version = 1; version <= 3; version++) {
      cluster.register(orders + "-value", Shop.orderSchema(version));
    }
    cluster.send(customers, setup.input, "ann", customer("Ann"));
    ORDERS.forEach(order -> cluster.send(orders, setup.input, order.get("id").toString(), order));
    cluster.start(topology());
  }

  @AfterParameterizedClassInvocation(injectArguments = false)
  void stop() {
    cluster.close();
  }

  private StreamsBuilder topology() {
    Serde<Order> order = serde(Order.class);
    Serde<Customer> customer = serde(Customer.class);
    Serde<Invoice> invoice = serde(Invoice.class);
    Serde<Basket> basket = serde(Basket.class);
    StreamsBuilder builder = cluster.builder();
    KTable<String, Customer> buyers =
        builder.table(customers, Consumed.with(null, customer), Materialized.as("customers"));
    KStream<String, Order> checked =
        builder.stream(orders, Consumed.<String, Order>with(null, order))
            .mapValues(o -> o.withStatus("CHECKED"));

    KStream<String, Order> byCustomer =
        checked
            .selectKey((id, o) -> o.customer())
            .repartition(Repartitioned.<String, Order>with(null, order).withNumberOfPartitions(1));
    byCustomer.to(repartitioned, Produced.with(null, order));
    byCustomer.join(buyers, Invoice::of).to(tableJoined, Produced.with(null, invoice));
    byCustomer
        .join(
            buyers.toStream(),
            Invoice::of,
            JoinWindows.ofTimeDifferenceWithNoGrace(CENTURY),
            StreamJoined.with(null, order, customer))
        .to(windowJoined, Produced.with(null, invoice));
    byCustomer
        .groupByKey(Grouped.with(null, order))
        .windowedBy(TimeWindows.ofSizeWithNoGrace(CENTURY))
        .aggregate(
            () -> new Basket(List.of(), UnknownFields.none()),
            (key, next, sofar) -> sofar.plus(next),
            Materialized.with(null, basket))
        .toStream()
        .map((window, all) -> KeyValue.pair(window.key(), all))
        .to(baskets, Produced.with(null, basket));

    KTable<String, Order> table = checked.toTable(store("orders", order));
    // The internal topics of a named join and of an unnamed one are spelled differently.
    TableJoined<String, String> name = TableJoined.as(setup.defaultSerde ? null : "by-customer");
    table
        .join(buyers, Order::customer, Invoice::of, name, store("invoices", invoice))
        .toStream()
        .to(foreignKeyJoined, Produced.with(null, invoice));
    return builder;
  }

  /** Null has Streams use its default serde. */
  private <T> Serde<T> serde(Class<T> type) {
    return setup.defaultSerde ? null : CarryoverSerde.of(type, cluster.config);
  }

  private static <V> Materialized<String, V, KeyValueStore<Bytes, byte[]>> store(
      String name, Serde<V> serde) {
    return Materialized.<String, V, KeyValueStore<Bytes, byte[]>>as(name).withValueSerde(serde);
  }

  @Test
  void repartitionedOrdersKeepTheirSchemaAndEveryOtherByte() {
    assertThat(cluster.receive(repartitioned, ORDERS.size()))
        .extracting(output -> output.raw().value())
        .containsExactlyInAnyOrderElementsOf(
            checked().map(order -> cluster.prefixed(orders + "-value", order)).toList());
  }

  @Test
  void streamTableJoinKeepsBothSidesInAnotherType() {
    assertInvoices(tableJoined);
  }

  @Test
  void streamStreamJoinKeepsBothSidesInAnotherType() {
    assertInvoices(windowJoined);
  }

  @Test
  void foreignKeyJoinKeepsBothSidesInAnotherType() {
    assertInvoices(foreignKeyJoined);
  }

  @Test
  void windowedAggregateKeepsEachVersionsOwnFields() {
    GenericRecord last = cluster.receive(baskets, ORDERS.size()).get(ORDERS.size() - 1).value();

    assertThat(((List<?>) last.get("orders")).stream().map(Shop::newest))
        .containsExactlyInAnyOrderElementsOf(checked().map(Shop::newest).toList());
  }

  @Test
  void interactiveQueriesGiveValuesThatStillCarry() {
    // By now the last record processed is of another type or version than most that are asked for.
    cluster.receive(foreignKeyJoined, ORDERS.size());

    assertThat(checked())
        .allSatisfy(
            order ->
                assertThat(written(cluster.query("orders", order.get("id").toString())))
                    .isEqualTo(order));
    assertThat(written(cluster.query("customers", "ann"))).isEqualTo(customer("Ann"));
    assertInvoice(written(cluster.query("invoices", "c")), ORDERS.get(2));
  }

  @Test
  void outputsHaveASubjectAndNoStaleHeaderWhileInternalTopicsHaveNoSubject() {
    List<String> outputs =
        List.of(repartitioned, baskets, tableJoined, windowJoined, foreignKeyJoined);

    assertThat(outputs.stream().flatMap(topic -> cluster.receive(topic, ORDERS.size()).stream()))
        .allSatisfy(o -> assertThat(o.raw().headers().headers(Cluster.SCHEMA_HEADER)).isEmpty());
    assertThat(cluster.registry.subjects())
        .filteredOn(subject -> !subject.startsWith("carryover-state-"))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(Stream.of(orders, customers), outputs.stream())
                .map(topic -> topic + "-value")
                .toList());
  }

  private static Stream<GenericRecord> checked() {
    return ORDERS.stream().map(order -> with(order, "status", "CHECKED"));
  }

  private GenericRecord written(Object value) {
    try (var serializer = new CarryoverSerializer<Object>()) {
      serializer.configure(cluster.config, false);
      // With no topic, the serializer leaves the subjects that another test counts alone.
      return cluster.decode(serializer.serialize(null, value));
    }
  }

  private void assertInvoices(String topic) {
    List<GenericRecord> invoices =
        cluster.receive(topic, ORDERS.size()).stream().map(Output::value).toList();

    assertThat(ORDERS)
        .allSatisfy(
            order ->
                assertThat(invoices)
                    .filteredOn(invoice -> invoice.get("id").equals(order.get("id")))
                    .singleElement()
                    .satisfies(invoice -> assertInvoice(invoice, order)));
  }

  private static void assertInvoice(GenericRecord invoice, GenericRecord order) {
    GenericRecord whole = newest(order);
    var item = NEWEST_ORDER.getField("items").schema().getElementType();

    assertThat(invoice.getSchema().getName()).isEqualTo("Invoice");
    assertThat(invoice.hasField("status")).as("a field that Invoice leaves out").isFalse();
    assertThat(invoice.hasField("coupon") ? invoice.get("coupon") : null)
        .isEqualTo(whole.get("coupon"));
    assertThat(invoice.get("payment")).hasToString(whole.get("payment").toString());
    assertThat(((List<?>) invoice.get("items")).stream().map(i -> Apache.as(item, i)).toList())
        .isEqualTo(whole.get("items"));
    assertThat(Apache.as(Shop.CUSTOMER, invoice.get("buyer"))).isEqualTo(customer("Ann"));
  }
}
