package dev.carryover.integration.streams;

import static dev.carryover.integration.streams.Apache.record;
import static dev.carryover.integration.streams.Apache.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.Fallback;
import dev.carryover.UnknownFields;
import dev.carryover.integration.Broker;
import dev.carryover.integration.BrokerExtension;
import java.nio.file.Path;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Produced;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** One topic holds two event types, each under its own subject. The application knows one. */
@ExtendWith(BrokerExtension.class)
class EventTypesIT {
  sealed interface Event {}

  record Created(String status, UnknownFields unknown) implements Event {
    Created seen() {
      return new Created("SEEN", unknown);
    }
  }

  @Fallback
  record Other(UnknownFields unknown) implements Event {}

  private static final Schema CREATED = schema("shop.Created", "status", "channel");
  private static final Schema AUDITED = schema("shop.Audited", "status", "auditor");

  @Test
  void knownEventsArriveTypedAndUnknownOnesAreForwardedIntactOrSkipped(
      Broker broker, @TempDir Path state) {
    try (Cluster cluster = new Cluster(broker, state)) {
      cluster.config.put(
          "value.subject.name.strategy",
          "io.confluent.kafka.serializers.subject.RecordNameStrategy");
      Serde<Event> sealed = CarryoverSerde.of(Event.class, cluster.config);
      cluster.config.put("default.value.serde", CarryoverSerde.class);
      cluster.config.put("carryover.types", Created.class.getName());
      String forSealed = cluster.topic("events");
      String forListed = cluster.topic("events");
      String fromSealed = cluster.topic("forwarded");
      String fromListed = cluster.topic("forwarded");
      String withoutUnknown = cluster.topic("known");
      GenericRecord first = record(CREATED, "NEW", "web");
      GenericRecord audit = record(AUDITED, "NEW", "ann");
      GenericRecord last = record(CREATED, "NEW", "phone");
      for (byte[] payload : payloads(cluster, first, audit, last)) {
        cluster.send(forSealed, "k".getBytes(UTF_8), payload);
        cluster.send(forListed, "k".getBytes(UTF_8), payload);
      }

      StreamsBuilder builder = cluster.builder();
      KStream<String, Event> events =
          builder.stream(forSealed, Consumed.<String, Event>with(null, sealed))
              .repartition()
              .mapValues(event -> event instanceof Created created ? created.seen() : event);
      events.to(fromSealed, Produced.with(null, sealed));
      events
          .filterNot((key, event) -> event instanceof Other)
          .to(withoutUnknown, Produced.with(null, sealed));
      builder.stream(forListed)
          .repartition()
          .mapValues(event -> event instanceof Created created ? created.seen() : event)
          .to(fromListed);
      cluster.start(builder);

      List<byte[]> expected =
          payloads(cluster, with(first, "status", "SEEN"), audit, with(last, "status", "SEEN"));
      for (String topic : List.of(fromSealed, fromListed)) {
        assertThat(cluster.receive(topic, 3))
            .extracting(output -> output.raw().value())
            .containsExactlyElementsOf(expected);
      }
      assertThat(cluster.receive(withoutUnknown, 2))
          .extracting(output -> output.raw().value())
          .containsExactly(expected.get(0), expected.get(2));
      assertThat(cluster.registry.subjects()).containsExactly("shop.Audited", "shop.Created");
    }
  }

  private static List<byte[]> payloads(Cluster cluster, GenericRecord... events) {
    return List.of(events).stream()
        .map(event -> cluster.prefixed(event.getSchema().getFullName(), event))
        .toList();
  }

  private static Schema schema(String name, String first, String second) {
    return SchemaBuilder.record(name)
        .fields()
        .requiredString(first)
        .requiredString(second)
        .endRecord();
  }
}
