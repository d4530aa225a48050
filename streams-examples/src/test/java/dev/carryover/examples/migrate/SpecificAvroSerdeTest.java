package dev.carryover.examples.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.avro.SpecificAvroSerde;
import dev.carryover.examples.migrate.generated.Customer;
import dev.carryover.examples.migrate.generated.Item;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways in which a service that comes from Confluent's serde sets it up. */
class SpecificAvroSerdeTest {
  private final String url = "mock://" + UUID.randomUUID();
  private final Map<String, String> config = Map.of("schema.registry.url", url);
  private final Serde<Migrate.Customer> newer =
      CarryoverSerde.dropping(Migrate.Customer.class, config);

  @Test
  void asTheDefaultSerdeForKeysAndValues(@TempDir Path state) {
    Properties properties = new Properties();
    properties.putAll(config);
    properties.put("state.dir", state.toString());
    properties.put("default.key.serde", SpecificAvroSerde.class.getName());
    properties.put("default.value.serde", SpecificAvroSerde.class.getName());
    StreamsBuilder builder = new StreamsBuilder();
    builder.<Item, Customer>stream("in")
        .mapValues((key, value) -> Customer.newBuilder(value).setName(key.getSku()).build())
        .toTable()
        .toStream()
        .to("out");
    Serde<Item> keys = new SpecificAvroSerde<>();
    keys.configure(config, true);

    try (var driver = new TopologyTestDriver(builder.build(), properties)) {
      driver
          .createInputTopic("in", keys.serializer(), newer.serializer())
          .pipeInput(new Item("mug"), new Migrate.Customer("Ada", "GOLD"));

      assertThat(
              driver
                  .createOutputTopic("out", keys.deserializer(), newer.deserializer())
                  .readKeyValuesToList())
          .containsExactly(KeyValue.pair(new Item("mug"), new Migrate.Customer("mug", "GOLD")));
    }
  }

  @Test
  void readsGeneratedClassesWhateverTheConfigurationSays() {
    byte[] bytes = newer.serializer().serialize("in", new Migrate.Customer("Ada", "GOLD"));
    Headers headers = new ProducerRecord<>("in", "").headers();

    try (Serde<Customer> serde = new SpecificAvroSerde<>()) {
      var deserializer = serde.deserializer();
      deserializer.configure(
          Map.of(
              "schema.registry.url", url,
              "specific.avro.reader", "false",
              "carryover.unknown.fields", "wrap"),
          false);

      assertThat(deserializer.deserialize("in", bytes)).isEqualTo(new Customer("Ada"));
      assertThat(deserializer.deserialize("in", headers, ByteBuffer.wrap(bytes)))
          .isEqualTo(new Customer("Ada"));
      assertThat(deserializer.deserialize("in", null)).isNull();
    }
  }
}
