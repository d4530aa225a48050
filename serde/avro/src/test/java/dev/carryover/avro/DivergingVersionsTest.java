package dev.carryover.avro;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.avro.Fixture.children;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Alias;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.Default;
import dev.carryover.UnknownFields;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;

/** Writers, readers and output schemas that disagree on units, names and types. */
class DivergingVersionsTest {
  record Tick(long at, UnknownFields unknown) {}

  record Ticks(List<Tick> all, UnknownFields unknown) {}

  record Line(@Alias("qty") int quantity, UnknownFields unknown) {}

  record Lines(List<Line> all, UnknownFields unknown) {}

  record Contact(Optional<String> email, UnknownFields unknown) {}

  @Default("OTHER")
  enum Status {
    OTHER,
    NEW
  }

  record Order(Status status, UnknownFields unknown) {}

  record Summary(Optional<Status> status, UnknownFields unknown) {}

  sealed interface Event {}

  record Created(String id) implements Event {}

  record Paid(String id) implements Event {}

  private static final Schema MILLIS = schema("record Tick { timestamp_ms at; }");
  private static final Schema MICROS =
      schema("record Tick { @logicalType(\"timestamp-micros\") long at; }");

  private final Fixture topics = new Fixture();

  @Test
  void timeReadAsALongIsConvertedToTheOutputsUnit() {
    topics.register("out-value", MICROS);

    byte[] out =
        republish(
            topics.serde(Tick.class, "use.latest.version", true),
            topics.message(MILLIS, "{at: 7}"));

    topics.assertHolds(out, "{at: 7000}");
  }

  @Test
  void aggregateTakesTheFinerUnit() {
    Serde<Tick> ticks = topics.serde(Tick.class);
    List<Tick> both =
        List.of(
            read(ticks, topics.message(MILLIS, "{at: 7}")),
            read(ticks, topics.message(MICROS, "{at: 8}")));

    topics.assertHolds(
        write(topics.serde(Ticks.class), new Ticks(both, none())), "{all: [{at: 7000}, {at: 8}]}");
  }

  @Test
  void fieldThatWritersNameDifferentlyStaysOneField() {
    Serde<Line> lines = topics.serde(Line.class);
    List<Line> both =
        List.of(
            read(lines, topics.message(schema("record Line { int qty; }"), "{qty: 7}")),
            read(lines, topics.message(schema("record Line { int quantity; }"), "{quantity: 8}")));

    topics.assertHolds(
        write(topics.serde(Lines.class), new Lines(both, none())),
        "{all: [{quantity: 7}, {quantity: 8}]}");
  }

  @Test
  void readersFieldGoesOutUnderTheNameThatTheWriterGaveIt() {
    byte[] in =
        topics.message(
            schema("record Contact { string? @aliases([\"email\"]) address = null; }"),
            "{address: 'old'}");

    byte[] out =
        republish(
            topics.serde(Contact.class), in, old -> new Contact(Optional.of("new"), old.unknown()));

    topics.assertHolds(out, "{address: 'new'}");
  }

  @Test
  void unknownSymbolSurvivesAChangeOfType() {
    Order order =
        read(
            topics.serde(Order.class),
            topics.message(
                schema("record Order { Status status; } enum Status { OTHER, LOST } = OTHER;"),
                "{status: 'LOST'}"));

    topics.assertHolds(
        write(
            topics.serde(Summary.class), new Summary(Optional.of(order.status()), order.unknown())),
        "{status: 'LOST'}");
  }

  @Test
  void wrapperKeepsItsFieldsWhenOneEventBecomesAnother() {
    Schema created = schema("record Created { string id; string trace = \"\"; }");
    Schema union =
        Schema.createUnion(created, schema("record Paid { string id; string trace = \"\"; }"));
    Serde<Carried<Event>> serde = topics.wrapping(Event.class);

    byte[] out =
        republish(serde, topics.raw(union, "00 02 61 02 54"), event -> event.moveTo(new Paid("a")));

    topics.assertHolds(out, "{id: 'a', trace: 'T'}");
  }

  @Test
  void anyAvroWriterCanUseACarryingRecordsSchema() throws IOException {
    Schema writer =
        schema(
            "record Order { Address ship; Address bill; } record Address { string street; string city; }");
    Schema reader = schema("record Order { Address ship; } record Address { string city; }");
    String json = "{ship: {street: 's1', city: 'c1'}, bill: {street: 's2', city: 'c2'}}";
    GenericRecord order = read(topics.generic(reader), topics.message(writer, json));

    ByteArrayOutputStream body = new ByteArrayOutputStream();
    new GenericDatumWriter<>(order.getSchema())
        .write(order, EncoderFactory.get().directBinaryEncoder(body, null));

    topics.assertHolds(
        Fixture.framed(topics.register("other", order.getSchema()), body.toByteArray()), json);
  }

  @Test
  void newRecordOfACarryingRecordsSchemaGetsTheWritersDefaults() {
    Schema writer =
        schema(
            "record Cart { array<Item> items; } record Item { string sku; string note = \"none\"; }");
    Serde<GenericRecord> serde =
        topics.generic(schema("record Cart { array<Item> items; } record Item { string sku; }"));
    GenericRecord cart = read(serde, topics.message(writer, "{items: []}"));
    GenericRecord item =
        new GenericData.Record(cart.getSchema().getField("items").schema().getElementType());
    item.put("sku", "x");
    children(cart, "items").add(item);

    topics.assertHolds(write(serde, cart), "{items: [{sku: 'x', note: 'none'}]}");
  }

  @Test
  void genericKeysOfOneTypeMustShareOneSchema() {
    Serde<GenericRecord> keys = CarryoverSerde.forKeys(GenericRecord.class, topics.config());
    GenericRecord first =
        new GenericData.Record(Schema.createRecord("Id", "one", "shop", false, List.of()));
    GenericRecord second =
        new GenericData.Record(Schema.createRecord("Id", "two", "shop", false, List.of()));

    assertThat(write(keys, first)).hasSize(5);
    assertThatThrownBy(() -> write(keys, second))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("carryover.key.schema");
  }
}
