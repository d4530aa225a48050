package dev.carryover.benchmarks;

import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.benchmarks.Contender.Kafka;
import dev.carryover.benchmarks.Contest.Service;
import dev.carryover.benchmarks.ReaderRecords.Renamable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;

/** The corners that lie in the data. */
final class DataCorners {
  static final String OUTSIDE = System.getProperty("outside.data", "");

  private static final String STRATEGY = "value.subject.name.strategy";
  private static final String BY_NAME = "io.confluent.kafka.serializers.subject.RecordNameStrategy";

  @SchemaName("ztf.alert")
  record Alert(String objectId, long candid, String publisher, UnknownFields unknown) {}

  record Payment(
      String id,
      BigDecimal amount,
      BigDecimal fee,
      Instant created,
      Instant settled,
      UnknownFields unknown)
      implements Renamable {
    @Override
    public Payment renamed(String name) {
      return new Payment(name, amount, fee, created, settled, unknown);
    }
  }

  private DataCorners() {}

  static Contest alertsAsGeneric() {
    try {
      Schema reader = Schemas.parse(Files.readString(Path.of(OUTSIDE, "ztf", "alert-2.0.avsc")));
      return alerts(
          topic -> new Service(new Kafka(topic.generic(reader)), DataCorners::newPublisher));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Contest alertsAsRecord() {
    return alerts(
        topic ->
            new Service(
                topic.carrying(Alert.class),
                a -> new Alert(a.objectId(), a.candid(), Contender.NEW_NAME, a.unknown())));
  }

  private static Contest alerts(Function<Topic, Service> carryover) {
    List<Path> files =
        List.of(
            Path.of(OUTSIDE, "ztf", "2019_01_10_739260766315010006.avro"),
            Path.of(OUTSIDE, "ztf", "472263571115115000.avro"));
    return Contest.of(records -> Feed.read(files), carryover).effect(DataCorners::newPublisher);
  }

  private static Object newPublisher(Object alert) {
    ((GenericRecord) alert).put("publisher", Contender.NEW_NAME);
    return alert;
  }

  static Contest reordered() {
    return new SchemaPair(Schemas.tagged(), new Random(1), false).contest();
  }

  static Contest manyTypes() {
    return Contest.of(
        Schemas.random(200), topic -> new Service(generic(topic, Map.of(STRATEGY, BY_NAME))));
  }

  static Contest manyFreshTypes() {
    List<Schema> types = Schemas.random(200);
    return Contest.of(
            types, topic -> fresh(topic, Map.of(STRATEGY, BY_NAME), w -> Apache.generic(w, w)))
        .encodeOnly();
  }

  static Contest tree() {
    return asGeneric(Schemas.tree(false), Schemas.tree(true));
  }

  static Contest flat(int fields) {
    return asGeneric(Schemas.flat(fields, false), Schemas.flat(fields, true));
  }

  static Contest attachment(int bytes) {
    return asGeneric(Schemas.attachment(bytes, false), Schemas.attachment(bytes, true));
  }

  static Contest text() {
    return Contest.of(
        Schemas.worldlyPerson(), topic -> new Service(topic.carrying(ReaderRecords.Person.class)));
  }

  static Contest freshText() {
    return Contest.of(
            Schemas.worldlyPerson(),
            topic ->
                new Service(
                    CarryoverSerde.dropping(WriterRecords.Person.class, topic.config()), p -> p))
        .effect(person -> person)
        .encodeOnly();
  }

  static Contest paymentAsGeneric() {
    return payments(topic -> new Service(topic.generic(Schemas.payment(true))));
  }

  static Contest paymentAsRecord() {
    return payments(topic -> new Service(topic.carrying(Payment.class)));
  }

  static Contest freshPayment() {
    return payments(topic -> fresh(topic, Map.of(), Apache::converting)).encodeOnly();
  }

  private static Contest payments(Function<Topic, Service> carryover) {
    return Contest.of(Schemas.payment(false), carryover)
        .peer(w -> new Service(Apache.converting(w)));
  }

  static Contest versions() {
    return Contest.of(
        Schemas.orderVersions(10), topic -> new Service(topic.carrying(ReaderRecords.Order.class)));
  }

  private static Contest asGeneric(Schema writer, Schema reader) {
    return Contest.of(writer, topic -> new Service(topic.generic(reader)));
  }

  private static Serde<GenericRecord> generic(Topic topic, Map<String, ?> settings) {
    return CarryoverSerde.of(GenericRecord.class, topic.config(settings));
  }

  /** Writes the very values that the peer does, which Apache Avro decodes beforehand. */
  private static Service fresh(
      Topic topic, Map<String, ?> settings, Function<Schema, Apache> apache) {
    Map<Integer, Apache> readers = new HashMap<>();
    Function<Integer, Apache> open =
        id -> apache.apply(Schemas.parse(topic.registry.schema(id).orElseThrow().text()));
    return new Service(
        Codec.of(
            payload ->
                readers
                    .computeIfAbsent(ByteBuffer.wrap(payload).getInt(1), open)
                    .decode(Topic.body(payload)),
            new Kafka(generic(topic, settings))::encode));
  }
}
