package dev.carryover.integration.streams;

import static dev.carryover.integration.streams.Apache.with;
import static dev.carryover.integration.streams.Shop.newest;
import static dev.carryover.integration.streams.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.integration.Broker;
import dev.carryover.integration.BrokerExtension;
import dev.carryover.integration.streams.Cluster.Form;
import dev.carryover.integration.streams.Cluster.Output;
import dev.carryover.integration.streams.Shop.Order;
import dev.carryover.registry.SchemaRefusedException;
import java.nio.file.Path;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.streams.StreamsBuilder;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * With {@code auto.register.schemas=false}, an operator registers what the application asks for.
 */
@ExtendWith(BrokerExtension.class)
class RegistrationIT {
  @ParameterizedTest
  @EnumSource
  void failureNamesTheSchemaWhoseRegistrationLetsTheRecordThrough(
      Form form, Broker broker, @TempDir Path state) throws Exception {
    try (Cluster cluster = new Cluster(broker, state)) {
      cluster.config.put("auto.register.schemas", false);
      cluster.config.put("default.value.serde", CarryoverSerde.class);
      cluster.config.put("carryover.value.type", Order.class);
      String orders = cluster.topic("orders");
      String checked = cluster.topic("checked");
      String subject = checked + "-value";
      List<GenericRecord> sent = List.of(order(1, "a", "ann"), order(3, "b", "bob"));
      cluster.register(subject, Shop.orderSchema(2));

      // Version 2 can hold a version 1 order, so it stands in for it.
      cluster.send(orders, form, "a", sent.get(0));
      cluster.start(topology(cluster, orders, checked));
      assertThat(cluster.receive(checked, 1).get(0).value().getSchema())
          .isEqualTo(Shop.orderSchema(2));

      cluster.send(orders, form, "b", sent.get(1));
      String message =
          assertThat(cluster.awaitFailure())
              .rootCause()
              .isInstanceOf(SchemaRefusedException.class)
              .hasMessageContainingAll(subject, "auto.register.schemas is false", "Register this")
              .actual()
              .getMessage();
      assertThat(cluster.registry.versions(subject)).hasSize(1);

      cluster.register(
          subject, new Schema.Parser().parse(message.substring(message.indexOf("\n{"))));
      cluster.start(topology(cluster, orders, checked));

      assertThat(cluster.receive(checked, 2).stream().map(Output::value).map(Shop::newest))
          .containsExactlyElementsOf(
              sent.stream().map(order -> newest(with(order, "status", "CHECKED"))).toList());
      assertThat(cluster.registry.subjects()).containsOnly(orders + "-value", subject);
    }
  }

  private static StreamsBuilder topology(Cluster cluster, String from, String to) {
    StreamsBuilder builder = cluster.builder();
    builder.<String, Order>stream(from)
        .mapValues(order -> order.withStatus("CHECKED"))
        .repartition()
        .to(to);
    return builder;
  }
}
