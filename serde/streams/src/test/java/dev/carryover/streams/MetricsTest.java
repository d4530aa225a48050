package dev.carryover.streams;

import static dev.carryover.streams.Shop.newerOrder;
import static dev.carryover.streams.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.CarryoverSerde;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.server.RegistryServer;
import dev.carryover.streams.Shop.NewerOrder;
import dev.carryover.streams.Shop.Order;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class MetricsTest {
  private final String client = "app-" + UUID.randomUUID();
  private final Map<String, Object> registry = Shop.freshRegistry();
  private final byte[] older = Shop.write(registry, order("a"));
  private final byte[] newer = Shop.write(registry, newerOrder("b", "NEW"));

  @Test
  void streamsCountsRecordsAndCarriedFieldsForEachWriterSchema() throws Exception {
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream("orders").to("checked");

    try (var driver = new TopologyTestDriver(builder.build(), Shop.application(client, registry))) {
      var input =
          driver.createInputTopic("orders", new StringSerializer(), new ByteArraySerializer());
      input.pipeInput(older);
      input.pipeInput(newer);
      double calls = sum("registry-calls-total", Map.of());
      input.pipeInput(newer);

      assertThat(sum("records-read-total", schemaOf(older))).isEqualTo(1);
      assertThat(sum("records-read-total", schemaOf(newer))).isEqualTo(2);
      assertThat(sum("fields-carried-total", schemaOf(older))).isZero();
      assertThat(sum("fields-carried-total", schemaOf(newer))).isEqualTo(2);
      assertThat(sum("records-written-total", schemaOf(newer))).isEqualTo(2);
      assertThat(sum("registry-calls-total", Map.of())).isPositive().isEqualTo(calls);
      var bean =
          new ObjectName(
              "carryover:type=serde-metrics,client=%s,schema=%s,reader=%s,mode=carry"
                  .formatted(
                      client,
                      schemaOf(newer).get("schema"),
                      ObjectName.quote(Order.class.getName())));
      assertThat(
              ManagementFactory.getPlatformMBeanServer().getAttribute(bean, "fields-carried-total"))
          .isEqualTo(2.0);
    }
  }

  @Test
  @Timeout(60)
  void metricsReachJmxUnaskedWithWhatWasCountedBefore() throws Exception {
    MBeanServer jmx = ManagementFactory.getPlatformMBeanServer();
    var read = new ObjectName("carryover:client=%s,mode=carry,*".formatted(client));
    try (var serde = CarryoverSerde.of(Order.class, config(Map.of()))) {
      serde.deserializer().deserialize("a", older);
      while (jmx.queryNames(read, null).isEmpty()) {
        Thread.sleep(20);
      }
      ObjectName bean = jmx.queryNames(read, null).iterator().next();
      CarryoverSerde.metrics(); // Waits until the bean has all its attributes.

      assertThat(jmx.getAttribute(bean, "records-read-total")).isEqualTo(1.0);
    }
  }

  @Test
  void manyThreadsLoseNoCount() throws Exception {
    try (var serde = CarryoverSerde.of(Order.class, config(Map.of()))) {
      Runnable reads =
          () ->
              IntStream.range(0, 5_000).forEach(i -> serde.deserializer().deserialize("a", older));
      List<Thread> threads = Stream.generate(() -> new Thread(reads)).limit(20).toList();
      threads.forEach(Thread::start);
      for (Thread thread : threads) {
        thread.join();
      }

      assertThat(sum("records-read-total", schemaOf(older))).isEqualTo(100_000);
    }
  }

  @Test
  void droppingSerdeCountsWhatItSkips() {
    try (var serde = CarryoverSerde.dropping(Order.class, config(Map.of()))) {
      serde.deserializer().deserialize("orders", newer);

      assertThat(sum("fields-dropped-total", Map.of("mode", "drop"))).isEqualTo(1);
      assertThat(sum("fields-carried-total", Map.of())).isZero();
    }
  }

  @Test
  void valueWithNoPlaceInTheOutputSchemaIsCountedByField() {
    var config =
        config(
            Map.of(
                "use.schema.id",
                schemaOf(older).get("schema"),
                "carryover.unplaced.fields",
                "drop"));
    try (var serde = CarryoverSerde.of(Order.class, config)) {
      serde.serializer().serialize("checked", serde.deserializer().deserialize("orders", newer));

      assertThat(sum("fields-dropped-total", Map.of("field", "Order.coupon"))).isEqualTo(1);
    }
  }

  @Test
  void registryFailuresAreCounted() throws Exception {
    try (var store = SchemaRegistry.open(registry);
        var server = RegistryServer.builder(store).port(0).start();
        var serde =
            CarryoverSerde.of(
                NewerOrder.class,
                config(Map.of("schema.registry.url", server.url(), "max.retries", 0)))) {
      serde.deserializer().deserialize("orders", older);
      server.close();

      assertThatThrownBy(() -> serde.deserializer().deserialize("orders", newer))
          .isInstanceOf(RegistryException.class);
      // One for the topic's association, and one for each id.
      assertThat(sum("registry-calls-total", Map.of())).isEqualTo(3);
      assertThat(sum("registry-errors-total", Map.of())).isEqualTo(1);
    }
  }

  private Map<String, Object> config(Map<String, ?> more) {
    Map<String, Object> config = new HashMap<>(registry);
    config.put("client.id", client);
    config.putAll(more);
    return config;
  }

  private static Map<String, String> schemaOf(byte[] record) {
    return Map.of("schema", String.valueOf(ByteBuffer.wrap(record).getInt(1)));
  }

  private double sum(String name, Map<String, String> tags) {
    return CarryoverSerde.metrics().values().stream()
        .filter(metric -> metric.metricName().name().equals(name))
        .filter(metric -> client.equals(metric.metricName().tags().get("client")))
        .filter(metric -> metric.metricName().tags().entrySet().containsAll(tags.entrySet()))
        .mapToDouble(metric -> (Double) metric.metricValue())
        .sum();
  }
}
