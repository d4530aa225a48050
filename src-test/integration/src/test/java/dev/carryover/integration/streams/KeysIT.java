package dev.carryover.integration.streams;

import static dev.carryover.integration.streams.Apache.record;
import static dev.carryover.integration.streams.Shop.customer;
import static dev.carryover.integration.streams.Shop.newest;
import static dev.carryover.integration.streams.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import dev.carryover.integration.Broker;
import dev.carryover.integration.BrokerExtension;
import dev.carryover.integration.streams.Cluster.Output;
import dev.carryover.integration.streams.Shop.Customer;
import dev.carryover.integration.streams.Shop.Order;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.kstream.StreamJoined;
import org.apache.kafka.streams.state.BuiltInDslStoreSuppliers.InMemoryDslStoreSuppliers;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Kafka compares keys by their bytes, of which the schema id is a part. */
@ExtendWith(BrokerExtension.class)
class KeysIT {
  record Key(String id) {}

  record Sale(Order order, Customer buyer, UnknownFields unknown) {
    static Sale of(Order order, Customer buyer) {
      return new Sale(order, buyer, UnknownFields.none());
    }
  }

  private static final Schema ORDERS_KEY = keySchema("As the order team has it");
  private static final Schema CUSTOMERS_KEY = keySchema("As the customer team has it");
  private static final GenericRecord ORDER = order(3, "a", "ann");

  private Cluster cluster;

  @BeforeEach
  void open(Broker broker, @TempDir Path state) {
    cluster = new Cluster(broker, state);
    cluster.config.put("dsl.store.suppliers.class", InMemoryDslStoreSuppliers.class);
  }

  @AfterEach
  void close() {
    cluster.close();
  }

  @Test
  void keysUnderDifferentIdsJoinOnceRekeyed() {
    String orders = cluster.topic("orders", 12);
    String customers = cluster.topic("customers", 12);
    String sales = cluster.topic("sales");
    send(orders, cluster.prefixed(orders + "-key", record(ORDERS_KEY, "k")), ORDER);
    send(
        customers, cluster.prefixed(customers + "-key", record(CUSTOMERS_KEY, "k")), customer("A"));
    assertThat(partitionOfFirst(orders)).isNotEqualTo(partitionOfFirst(customers));

    Serde<Key> keys = CarryoverSerde.forKeys(Key.class, cluster.config);
    Serde<Order> order = CarryoverSerde.of(Order.class, cluster.config);
    Serde<Customer> customer = CarryoverSerde.of(Customer.class, cluster.config);
    StreamsBuilder builder = cluster.builder();
    builder.stream(orders, Consumed.with(keys, order))
        .repartition(Repartitioned.with(keys, order).withName("orders"))
        .join(
            builder.stream(customers, Consumed.with(keys, customer))
                .repartition(Repartitioned.with(keys, customer).withName("customers")),
            Sale::of,
            JoinWindows.ofTimeDifferenceWithNoGrace(Duration.ofDays(1)),
            StreamJoined.with(keys, order, customer))
        .to(sales, Produced.with(keys, CarryoverSerde.of(Sale.class, cluster.config)));
    cluster.start(builder);

    assertSale(cluster.receive(sales, 1), "k", "A");
    Output left = cluster.receive(cluster.applicationId + "-orders-repartition", 1).get(0);
    Output right = cluster.receive(cluster.applicationId + "-customers-repartition", 1).get(0);
    assertThat(left.raw().key()).isEqualTo(right.raw().key());
    assertThat(left.raw().partition()).isEqualTo(right.raw().partition());
  }

  /** The join finds the customer's partition, and its row, by serializing the foreign key. */
  @Test
  void pinnedKeysMatchTheProducersInAForeignKeyJoin() {
    String orders = cluster.topic("orders", 3);
    String customers = cluster.topic("customers", 3);
    String sales = cluster.topic("sales");
    byte[] orderKey = cluster.prefixed(orders + "-key", record(CUSTOMERS_KEY, "a"));
    send(orders, orderKey, ORDER);
    send(
        customers,
        cluster.prefixed(customers + "-key", record(CUSTOMERS_KEY, "ann")),
        customer("A"));

    Serde<Order> order = CarryoverSerde.of(Order.class, cluster.config);
    Serde<Customer> customer = CarryoverSerde.of(Customer.class, cluster.config);
    Serde<Sale> sale = CarryoverSerde.of(Sale.class, cluster.config);
    cluster.config.put("use.schema.id", cluster.register(customers + "-key", CUSTOMERS_KEY));
    Serde<Key> keys = CarryoverSerde.forKeys(Key.class, cluster.config);
    StreamsBuilder builder = cluster.builder();
    builder
        .table(orders, Consumed.with(keys, order))
        .join(
            builder.table(customers, Consumed.with(keys, customer)),
            (Order o) -> new Key(o.customer()),
            Sale::of,
            Materialized.with(keys, sale))
        .toStream()
        .to(sales, Produced.with(keys, sale));
    cluster.start(builder);

    List<Output> joined = cluster.receive(sales, 1);
    assertSale(joined, "a", "A");
    assertThat(joined.get(0).raw().key()).isEqualTo(orderKey);
  }

  @Test
  void keyWithAFieldThatItsTypeLacksIsABadRecord() {
    Schema wider =
        SchemaBuilder.record("shop.Key")
            .fields()
            .requiredString("id")
            .requiredString("region")
            .endRecord();
    byte[] key = cluster.prefixed("orders-key", record(wider, "k", "north"));

    try (Serde<Key> keys = CarryoverSerde.forKeys(Key.class, cluster.config)) {
      assertThatThrownBy(() -> keys.deserializer().deserialize("orders", key))
          .isInstanceOf(BadRecordException.class)
          .hasMessageContainingAll("the key from topic \"orders\"", "region");
    }
  }

  private void assertSale(List<Output> sales, String key, String buyer) {
    assertThat(sales).hasSize(1);
    GenericRecord sale = sales.get(0).value();
    assertThat(cluster.decode(sales.get(0).raw().key()).get("id")).hasToString(key);
    assertThat(newest(sale.get("order"))).isEqualTo(ORDER);
    assertThat(sale.get("buyer")).isEqualTo(customer(buyer));
  }

  private void send(String topic, byte[] key, GenericRecord value) {
    cluster.send(topic, key, cluster.prefixed(topic + "-value", value));
  }

  private int partitionOfFirst(String topic) {
    return cluster.receive(topic, 1).get(0).raw().partition();
  }

  private static Schema keySchema(String doc) {
    return SchemaBuilder.record("shop.Key").doc(doc).fields().requiredString("id").endRecord();
  }
}
