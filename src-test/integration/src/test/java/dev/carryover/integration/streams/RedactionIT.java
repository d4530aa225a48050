package dev.carryover.integration.streams;

import static dev.carryover.integration.streams.Shop.order;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import dev.carryover.integration.Broker;
import dev.carryover.integration.BrokerExtension;
import dev.carryover.integration.streams.Cluster.Form;
import dev.carryover.integration.streams.Shop.Order;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What an application removes is in no byte that it writes afterwards, its state included. */
@ExtendWith(BrokerExtension.class)
class RedactionIT {
  record Receipt(String id, UnknownFields unknown) {}

  private static final String CUSTOMER = "private-name";
  private static final String COUPON = "coupon-of-a";
  private static final String WAREHOUSE = "north-of-a";

  private Cluster cluster;

  @Test
  void removedValuesAreAbsentAndTheRestArrive(Broker broker, @TempDir Path state) {
    try (Cluster opened = new Cluster(broker, state)) {
      cluster = opened;
      String orders = cluster.topic("orders");
      cluster.send(orders, Form.HEADER, "a", order(3, "a", CUSTOMER));
      Serde<Order> carrying = CarryoverSerde.of(Order.class, cluster.config);
      Serde<Order> dropping = CarryoverSerde.dropping(Order.class, cluster.config);
      Serde<Receipt> receipts = CarryoverSerde.of(Receipt.class, cluster.config);
      StreamsBuilder builder = cluster.builder();
      KStream<String, Order> in = builder.stream(orders, Consumed.with(null, carrying));

      List<String> untouched = through("untouched", in, carrying);
      List<String> noCoupon =
          through("no-coupon", in.mapValues(o -> without(o, "coupon")), carrying);
      List<String> noWarehouse =
          through("no-warehouse", in.mapValues(o -> without(o, "items.warehouse")), carrying);
      List<String> dropped = through("dropped", in, dropping);
      List<String> blanked = through("blanked", in.mapValues(RedactionIT::anonymous), carrying);
      List<String> retyped =
          through("retyped", in.mapValues(o -> new Receipt(o.id(), o.unknown())), receipts);
      cluster.start(builder);

      assertHoldOnly(untouched, CUSTOMER, COUPON, WAREHOUSE);
      assertHoldOnly(noCoupon, CUSTOMER, WAREHOUSE);
      assertHoldOnly(noWarehouse, CUSTOMER, COUPON);
      assertHoldOnly(dropped, CUSTOMER);
      assertHoldOnly(blanked, COUPON, WAREHOUSE);
      assertHoldOnly(retyped, COUPON);
    }
  }

  /** Sends the stream through a changelog and a repartition topic to an output, and names all. */
  private <T> List<String> through(String name, KStream<String, T> stream, Serde<T> serde) {
    String output = cluster.topic(name);
    stream
        .toTable(
            Materialized.<String, T>as(Stores.inMemoryKeyValueStore(name)).withValueSerde(serde))
        .toStream()
        .repartition(Repartitioned.<String, T>as(name).withValueSerde(serde))
        .to(output, Produced.with(null, serde));
    String internal = cluster.applicationId + "-" + name;
    return List.of(output, internal + "-changelog", internal + "-repartition");
  }

  private void assertHoldOnly(List<String> topics, String... kept) {
    for (String topic : topics) {
      String bytes = new String(cluster.receive(topic, 1).get(0).raw().value(), ISO_8859_1);
      assertThat(List.of(CUSTOMER, COUPON, WAREHOUSE))
          .filteredOn(bytes::contains)
          .as(topic)
          .containsExactlyInAnyOrder(kept);
    }
  }

  private static Order without(Order o, String path) {
    return new Order(
        o.id(), o.customer(), o.status(), o.payment(), o.items(), o.unknown().without(path));
  }

  private static Order anonymous(Order o) {
    return new Order(o.id(), "", o.status(), o.payment(), o.items(), o.unknown());
  }
}
