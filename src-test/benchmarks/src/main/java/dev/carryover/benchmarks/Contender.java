package dev.carryover.benchmarks;

import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.benchmarks.ReaderRecords.Renamable;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;

/** Who is timed: a library and a kind of value. */
public enum Contender {
  APACHE_GENERIC("Apache Avro, generic"),
  APACHE_GENERATED("Apache Avro, generated"),
  GENERIC("Carryover, `GenericRecord`"),
  GENERATED("Carryover, generated"),
  RECORD("Carryover, Java record");

  static final String NEW_NAME = "republished";
  private static final Utf8 NEW_NAME_UTF8 = new Utf8(NEW_NAME);

  final String label;

  Contender(String label) {
    this.label = label;
  }

  /** The inputs and the four operations on them. */
  record Operations(
      List<byte[]> payloads,
      List<Object> values,
      Function<Object, byte[]> encode,
      Function<byte[], Object> decode,
      Function<byte[], Object> evolved,
      UnaryOperator<byte[]> republish) {}

  boolean isPeer() {
    return this == APACHE_GENERIC || this == APACHE_GENERATED;
  }

  Operations on(Workload workload) {
    Schema writer = workload.writer();
    List<byte[]> bodies = Data.bodies(writer);
    boolean generated = this == APACHE_GENERATED || this == GENERATED;
    Apache apache = generated ? Apache.specific(writer, writer) : Apache.generic(writer, writer);
    List<Object> values = bodies.stream().map(apache::decode).toList();
    if (isPeer()) {
      Apache older =
          generated
              ? Apache.specific(writer, workload.reader())
              : Apache.generic(writer, workload.reader());
      // Apache Avro loses nothing only by decoding all of the writer's schema.
      return new Operations(
          bodies,
          values,
          apache::encode,
          apache::decode,
          older::decode,
          body -> apache.encode(renamed(apache.decode(body))));
    }
    Map<String, Object> config = Map.of("schema.registry.url", "mock://" + UUID.randomUUID());
    int id =
        SchemaRegistry.open(config).register("in-value", new SchemaText("AVRO", writer.toString()));
    List<byte[]> payloads = bodies.stream().map(body -> Data.framed(id, body)).toList();
    Map<String, Object> olderConfig = new HashMap<>(config);
    if (this == GENERIC) {
      olderConfig.put("carryover.value.schema", workload.reader().toString());
    }
    Kafka same = new Kafka(serde(workload.writerClass, workload.writerRecord, config));
    Kafka older = new Kafka(serde(workload.readerClass, workload.readerRecord, olderConfig));
    return new Operations(
        payloads,
        this == RECORD ? freshRecords(workload, payloads, config) : values,
        same::encode,
        same::decode,
        older::decode,
        payload -> older.encode(renamed(older.decode(payload))));
  }

  private Serde<?> serde(Class<?> generated, Class<?> record, Map<String, Object> config) {
    return switch (this) {
      case GENERATED -> CarryoverSerde.wrapping(generated, config);
      case RECORD -> CarryoverSerde.of(record, config);
      default -> CarryoverSerde.of(GenericRecord.class, config);
    };
  }

  /** Records as a producer makes them: nothing carried, and numbers in ordinary lists. */
  private static List<Object> freshRecords(
      Workload workload, List<byte[]> payloads, Map<String, Object> config) {
    Kafka dropping = new Kafka(CarryoverSerde.dropping(workload.writerRecord, config));
    return payloads.stream()
        .map(dropping::decode)
        .map(
            value ->
                value instanceof WriterRecords.Telemetry t
                    ? new WriterRecords.Telemetry(
                        t.deviceId(),
                        t.startedAt(),
                        new ArrayList<>(t.samples()),
                        new ArrayList<>(t.offsets()),
                        new ArrayList<>(t.quality()),
                        t.unknown())
                    : value)
        .toList();
  }

  static Object renamed(Object value) {
    if (value instanceof Record) {
      return ((Renamable) value).renamed(NEW_NAME);
    }
    ((IndexedRecord) (value instanceof Carried<?> carried ? carried.value() : value))
        .put(0, NEW_NAME_UTF8);
    return value;
  }

  /** A serde, called as Kafka Streams calls it. */
  record Kafka(Serializer<Object> serializer, Deserializer<?> deserializer, Headers headers) {
    @SuppressWarnings("unchecked") // It is given only its own type's values.
    Kafka(Serde<?> serde) {
      this(
          (Serializer<Object>) serde.serializer(),
          serde.deserializer(),
          new ProducerRecord<>("in", "").headers());
    }

    byte[] encode(Object value) {
      return Objects.requireNonNull(serializer.serialize("out", headers, value));
    }

    Object decode(byte[] payload) {
      return Objects.requireNonNull(deserializer.deserialize("in", headers, payload));
    }
  }
}
