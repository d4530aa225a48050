package dev.carryover.integration.streams;

import static dev.carryover.integration.streams.Apache.with;
import static dev.carryover.integration.streams.Shop.customer;
import static dev.carryover.integration.streams.Shop.newest;
import static dev.carryover.integration.streams.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.BadRecordException;
import dev.carryover.CarryoverSerde;
import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.integration.Broker;
import dev.carryover.integration.BrokerExtension;
import dev.carryover.integration.streams.Cluster.Form;
import dev.carryover.integration.streams.Cluster.Output;
import dev.carryover.integration.streams.Shop.Order;
import dev.carryover.registry.Compatibility;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An application loses its local state, and comes back as a release with another schema. */
@ExtendWith(BrokerExtension.class)
class RestoreIT {
  /** Has learnt of the coupon, has forgotten the items, and has a field that no producer has. */
  @SchemaName("shop.Order")
  record NextOrder(
      String id,
      String status,
      @Nullable String coupon,
      @Default("0") int priority,
      UnknownFields unknown) {
    NextOrder urgent() {
      return new NextOrder(id, status, coupon, 9, unknown);
    }
  }

  private static final List<GenericRecord> ORDERS =
      List.of(order(1, "a", "ann"), order(2, "b", "bob"), order(3, "c", "cy"));

  private Broker broker;
  private Cluster cluster;
  private String orders;
  private String lookups;
  private String found;

  @BeforeEach
  void open(Broker broker, @TempDir Path state) {
    this.broker = broker;
    cluster = new Cluster(broker, state);
    orders = cluster.topic("orders");
    lookups = cluster.topic("lookups");
    found = cluster.topic("found");
  }

  @AfterEach
  void close() {
    cluster.close();
  }

  @ParameterizedTest(name = "from {0}, {1} input, {2} stores, default serde: {3}")
  @CsvSource({
    "changelog, HEADER, DEFAULT, true",
    "changelog, HEADER, HEADERS, false",
    "source,    PREFIX, DEFAULT, false",
    "source,    HEADER, HEADERS, true"
  })
  void nextReleaseReadsAndForwardsRestoredState(
      String origin, Form form, String storeFormat, boolean byDefault) throws Exception {
    cluster.config.put("topology.optimization", origin.equals("source") ? "all" : "none");
    cluster.config.put("dsl.store.format", storeFormat);
    ORDERS.forEach(order -> cluster.send(orders, form, order.get("id").toString(), order));
    runUntilCommitted(serde(Order.class, byDefault), form);

    cluster.start(lookUp(serde(NextOrder.class, byDefault), NextOrder::urgent));
    ORDERS.forEach(order -> cluster.send(lookups, form, order.get("id").toString(), customer("x")));

    List<GenericRecord> forwarded =
        cluster.receive(found, 1 + ORDERS.size()).stream().skip(1).map(Output::value).toList();
    assertThat(forwarded).extracting(order -> order.get("priority")).containsOnly(9);
    assertThat(forwarded.stream().map(Shop::newest))
        .containsExactlyElementsOf(ORDERS.stream().map(Shop::newest).toList());
    assertThat(((NextOrder) cluster.query("orders", "b")).coupon()).isEqualTo("coupon-of-b");
    assertThat(cluster.registry.subjects()).noneMatch(subject -> subject.contains("changelog"));
    assertThat(cluster.registry.versions(orders + "-value")).hasSize(ORDERS.size());
    try (var admin = broker.admin()) {
      String changelog = cluster.applicationId + "-orders-changelog";
      assertThat(admin.listTopics().names().get().contains(changelog))
          .isEqualTo(origin.equals("changelog"));
    }
  }

  /** Such a store takes its source topic's name, and is handed the other side's headers. */
  @ParameterizedTest
  @CsvSource({"true, 1", "false, 2"})
  void forStoresKeepsAStoresSchemaOutOfTheSourceSubject(boolean forStores, int versions) {
    cluster.config.put("topology.optimization", "all");
    cluster.registry.setCompatibility(orders + "-value", Compatibility.NONE);
    cluster.send(orders, Form.PREFIX, "b", ORDERS.get(1));
    cluster.send(lookups, Form.HEADER, "b", customer("x"));

    var serde = CarryoverSerde.dropping(Order.class, cluster.config);
    cluster.start(lookUp(forStores ? serde.forStores() : serde, serde, order -> order));

    assertThat(newest(cluster.receive(found, 1).get(0).value()))
        .isEqualTo(newest(order(1, "b", "bob")));
    assertThat(cluster.registry.versions(orders + "-value")).hasSize(versions);
  }

  /** A global table is always restored from its source topic. */
  @ParameterizedTest
  @CsvSource({"PREFIX, DEFAULT", "HEADER, HEADERS"})
  void globalTableCarries(Form form, String storeFormat) {
    cluster.config.put("dsl.store.format", storeFormat);
    cluster.send(orders, form, "c", ORDERS.get(2));
    cluster.send(lookups, Form.HEADER, "c", customer("x"));
    Serde<Order> serde = CarryoverSerde.of(Order.class, cluster.config);

    StreamsBuilder builder = cluster.builder();
    builder.stream(lookups, Consumed.with(Serdes.String(), Serdes.ByteArray()))
        .join(
            builder.globalTable(orders, Consumed.with(Serdes.String(), serde)),
            (key, request) -> key,
            (request, order) -> order.withStatus("FOUND"))
        .to(found, Produced.with(null, serde));
    cluster.start(builder);

    assertThat(cluster.receive(found, 1))
        .extracting(Output::value)
        .containsExactly(with(ORDERS.get(2), "status", "FOUND"));
  }

  /** Restoring copies bare bodies into a store that has no place for the header that names them. */
  @Test
  void headerInputRestoredIntoAnOrdinaryStoreFailsAndSaysWhy() throws Exception {
    cluster.config.put("topology.optimization", "all");
    cluster.send(orders, Form.HEADER, "c", order(3, "c", "cy"));
    Serde<Order> serde = CarryoverSerde.of(Order.class, cluster.config);
    runUntilCommitted(serde, Form.PREFIX);

    cluster.start(lookUp(serde, order -> order));
    cluster.send(lookups, Form.PREFIX, "c", customer("x"));

    assertThat(cluster.awaitFailure())
        .rootCause()
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("lost their record header");
  }

  /** The table's offsets are committed with the answer, so the next start restores up to them. */
  private void runUntilCommitted(Serde<Order> serde, Form form) {
    cluster.send(lookups, form, "c", customer("x"));
    cluster.start(lookUp(serde, order -> order));
    assertThat(newest(cluster.receive(found, 1).get(0).value())).isEqualTo(ORDERS.get(2));
    cluster.stop();
  }

  private <T> Serde<T> serde(Class<T> type, boolean byDefault) {
    if (!byDefault) {
      return CarryoverSerde.of(type, cluster.config);
    }
    cluster.config.put("default.value.serde", CarryoverSerde.class);
    cluster.config.put("carryover.value.type", type);
    return null;
  }

  private <T> StreamsBuilder lookUp(Serde<T> serde, UnaryOperator<T> change) {
    return lookUp(serde, serde, change);
  }

  /** Answers each record in {@code lookups} with the table's value for its key. */
  private <T> StreamsBuilder lookUp(Serde<T> stored, Serde<T> sent, UnaryOperator<T> change) {
    StreamsBuilder builder = cluster.builder();
    var table = builder.table(orders, Consumed.with(null, stored), Materialized.as("orders"));
    builder.stream(lookups, Consumed.with(null, Serdes.ByteArray()))
        .join(table, (request, order) -> change.apply(order))
        .to(found, Produced.with(null, sent));
    return builder;
  }
}
