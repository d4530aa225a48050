package dev.carryover.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.examples.Sandbox;
import dev.carryover.registry.SchemaRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Producer, Streams and consumer, each of which knows Carryover only from its properties. */
@ExtendWith(BrokerExtension.class)
@Timeout(180)
class ByClassNameIT {
  private static final String KAFKA = "org.apache.kafka.common.serialization.";

  @SchemaName("shop.Parcel")
  record Parcel(String status, int grams, List<String> labels) {}

  @SchemaName("shop.Parcel")
  record OldParcel(String status, UnknownFields unknown) {}

  @ParameterizedTest
  @ValueSource(strings = {"mock://", "kafka:"})
  void unknownFieldsAndTombstonesPassThroughAStore(String scheme, Broker broker) throws Exception {
    Map<String, Object> common =
        Map.of(
            "bootstrap.servers",
            broker.bootstrapServers(),
            "schema.registry.url",
            scheme + Broker.uniqueName("by-class-name"));
    Map<String, Object> streams = new HashMap<>(common);
    streams.put("default.key.serde", KAFKA + "Serdes$StringSerde");
    streams.put("default.value.serde", "dev.carryover.CarryoverSerde");
    streams.put("carryover.value.type", OldParcel.class.getName());
    streams.put("processing.guarantee", "exactly_once_v2");
    streams.put("statestore.cache.max.bytes", "0");

    try (var sandbox = new Sandbox(streams);
        var registry = SchemaRegistry.open(common)) {
      String in = sandbox.topic("parcels");
      String out = sandbox.topic("sent-parcels");
      var builder = new StreamsBuilder();
      // An update brings only its status, so the unknown fields must come from the store.
      builder.<String, OldParcel>stream(in)
          .groupByKey()
          .reduce((stored, update) -> new OldParcel(update.status(), stored.unknown()))
          .toStream()
          .mapValues(parcel -> parcel.status().equals("GONE") ? null : parcel)
          .to(out);
      sandbox.start(builder.build());

      produce(
          common,
          in,
          new Parcel("NEW", 750, List.of("fragile")),
          new Parcel("SENT", 0, List.of()),
          new Parcel("GONE", 0, List.of()));
      sandbox.receive(out, new ByteArrayDeserializer(), 3);

      assertThat(consume(common, out, 3))
          .containsExactly(
              new Parcel("NEW", 750, List.of("fragile")),
              new Parcel("SENT", 750, List.of("fragile")),
              null);
      assertThat(registry.latest(out + "-value").orElseThrow().id())
          .isEqualTo(registry.latest(in + "-value").orElseThrow().id());
    }
  }

  private static void produce(Map<String, Object> common, String topic, Parcel... parcels)
      throws Exception {
    Map<String, Object> config = new HashMap<>(common);
    config.put("key.serializer", KAFKA + "StringSerializer");
    config.put("value.serializer", "dev.carryover.CarryoverSerializer");
    try (var producer = new KafkaProducer<String, Parcel>(config)) {
      for (Parcel parcel : parcels) {
        producer.send(new ProducerRecord<>(topic, "parcel-1", parcel)).get();
      }
    }
  }

  private static List<Parcel> consume(Map<String, Object> common, String topic, int count) {
    Map<String, Object> config = new HashMap<>(common);
    config.put("key.deserializer", KAFKA + "StringDeserializer");
    config.put("value.deserializer", "dev.carryover.CarryoverDeserializer");
    config.put("carryover.value.type", Parcel.class.getName());
    config.put("carryover.unknown.fields", "drop");
    config.put("auto.offset.reset", "earliest");
    config.put("isolation.level", "read_committed");
    List<Parcel> parcels = new ArrayList<>();
    try (var consumer = new KafkaConsumer<String, Parcel>(config)) {
      consumer.assign(List.of(new TopicPartition(topic, 0)));
      while (parcels.size() < count) {
        consumer.poll(Duration.ofMillis(100)).forEach(record -> parcels.add(record.value()));
      }
    }
    return parcels;
  }
}
