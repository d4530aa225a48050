package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.child;
import static dev.carryover.avro.Fixture.children;
import static dev.carryover.avro.Fixture.idOf;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.carryover.Carried;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.Utf8;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A carrying GenericRecord has the reader's fields first, then those that only the writer has. */
class GenericRecordsTest {
  private static final Schema WRITER =
      schema(
          """
          record Order { timestamp_ms at; array<Item> items; string id; Card? card = null; Status status; }
          record Item { string bin = ""; string sku; }
          record Card { string number; array<int> pins; }
          enum Status { REFUNDED, NEW }
          """);
  private static final Schema READER =
      schema(
          "record Order { string id; array<Item> items; Status status; } record Item { string sku; } enum Status { NEW, OTHER } = OTHER;");
  private static final String X = "{bin:'north',sku:'x'}";
  private static final String Y = "{bin:'south',sku:'y'}";
  private static final String ORDER =
      "{at:1000,items:["
          + X
          + ","
          + Y
          + "],id:'a',card:{number:'4111',pins:[1,2]},status:'REFUNDED'}";

  private final Fixture topics = new Fixture();
  private final byte[] in = topics.message(WRITER, ORDER);
  private final Serde<GenericRecord> orders = topics.generic(READER);

  @Test
  void writersFieldsFollowTheReaders() {
    GenericRecord order = read(orders, in);

    assertThat(order.getSchema().getFields())
        .extracting(Schema.Field::name)
        .containsExactly("id", "items", "status", "at", "card");
    assertThat(order.get(0)).hasToString("a");
    assertThat(order.get("status")).hasToString("OTHER");
    assertThat(order.get("at")).isEqualTo(1000L);
    assertThat(child(order, "card").get("pins")).isEqualTo(List.of(1, 2));
    assertThat(children(order, "items").get(1).get("bin")).hasToString("south");
    assertThat(order.toString()).contains("4111", "north");
    assertThat(write(orders, order)).isEqualTo(in);
  }

  @Test
  void equalityTakesInTheWritersFields() {
    GenericRecord order = read(orders, in);
    GenericRecord copy = GenericData.get().deepCopy(order.getSchema(), read(orders, in));

    assertThat(order)
        .isEqualTo(read(orders, in))
        .hasSameHashCodeAs(read(orders, in))
        .isEqualTo(copy)
        .hasSameHashCodeAs(copy)
        .isNotEqualTo(read(orders, topics.message(WRITER, ORDER.replace("north", "west"))));
    assertThat(copy).isEqualTo(order);
  }

  static Stream<Arguments> changes() {
    return Stream.of(
        change("id:'a'", "id:'a'", o -> o.put("id", "a")),
        change("id:'a'", "id:'b'", o -> ((Utf8) o.get("id")).set("b")),
        change("sku:'y'", "sku:'z'", o -> children(o, "items").get(1).put("sku", "z")),
        change(X + "," + Y, Y + "," + X, o -> Collections.reverse(children(o, "items"))),
        change(X + ",", "", o -> children(o, "items").remove(0)),
        change(
            Y,
            Y + ",{sku:'n'}",
            o ->
                children(o, "items")
                    .add(
                        new GenericRecordBuilder(READER.getField("items").schema().getElementType())
                            .set("sku", "n")
                            .build())),
        change(
            "REFUNDED",
            "NEW",
            o ->
                o.put(
                    "status",
                    new GenericData.EnumSymbol(READER.getField("status").schema(), "NEW"))),
        change("at:1000", "at:2000", o -> o.put("at", 2000L)),
        change("south", "west", o -> children(o, "items").get(1).put("bin", "west")),
        change("4111", "****", o -> child(o, "card").put("number", "****")),
        change("[1,2]", "[]", o -> ((List<?>) child(o, "card").get("pins")).clear()),
        change("{number:'4111',pins:[1,2]}", "null", o -> o.put("card", null)));
  }

  private static Arguments change(String before, String after, Consumer<GenericRecord> mutator) {
    return arguments(before, after, mutator);
  }

  @ParameterizedTest(name = "{0} to {1}")
  @MethodSource("changes")
  void changeInPlaceKeepsTheRest(String before, String after, Consumer<GenericRecord> mutator) {
    check(read(orders, in), before, after, mutator);
  }

  @ParameterizedTest(name = "{0} to {1}")
  @MethodSource("changes")
  void changeToADeepCopyKeepsTheRest(String before, String after, Consumer<GenericRecord> mutator) {
    GenericRecord order = read(orders, in);

    check(GenericData.get().deepCopy(order.getSchema(), order), before, after, mutator);
    assertThat(write(orders, order)).isEqualTo(in);
  }

  @ParameterizedTest(name = "{0} to {1}")
  @MethodSource("changes")
  void changeToABuildersCopyKeepsTheRest(
      String before, String after, Consumer<GenericRecord> mutator) {
    check(
        new GenericRecordBuilder((GenericData.Record) read(orders, in)).build(),
        before,
        after,
        mutator);
  }

  @Test
  void readersFieldThatTheWriterLacksIsAddedOnceItIsSet() {
    Serde<GenericRecord> serde =
        topics.generic(
            schema(
                "record Order { string id; array<Item> items; } record Item { string sku; int qty = 1; }"));
    GenericRecord order = read(serde, in);
    assertThat(write(serde, order)).isEqualTo(in);
    assertThat(write(serde, GenericData.get().deepCopy(order.getSchema(), order))).isEqualTo(in);

    children(order, "items").get(1).put("qty", 2);

    topics.assertHolds(
        write(serde, order),
        ORDER.replace("sku:'x'", "sku:'x',qty:1").replace("sku:'y'", "sku:'y',qty:2"));
  }

  @Test
  void apacheAvroCanWriteACarryingRecord() throws IOException {
    GenericRecord order = read(orders, topics.message(WRITER, ORDER.replace("REFUNDED", "NEW")));
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    new GenericDatumWriter<>(order.getSchema())
        .write(order, EncoderFactory.get().directBinaryEncoder(out, null));

    topics.assertHolds(
        Fixture.framed(topics.register("copy", order.getSchema()), out.toByteArray()),
        ORDER.replace("REFUNDED", "NEW"));
  }

  @Test
  void copyConstructorIsRefusedRatherThanLosingFields() {
    assertBadRecord(
        () -> republish(orders, in, o -> new GenericData.Record((GenericData.Record) o, false)),
        "deepCopy",
        "GenericRecordBuilder");
  }

  @Test
  void elementMovedIntoAFreshRecordKeepsItsFields() {
    GenericRecord order = read(orders, in);
    GenericRecord fresh =
        new GenericRecordBuilder(READER)
            .set("id", "n")
            .set("items", children(order, "items").subList(1, 2))
            .set("status", new GenericData.EnumSymbol(READER.getField("status").schema(), "NEW"))
            .build();

    topics.assertHolds(write(orders, fresh), "{id:'n',status:'NEW',items:[" + Y + "]}");
  }

  @Test
  void elementOfANewerVersionKeepsItsFieldsInAnOlderOrder() {
    GenericRecord older =
        read(orders, topics.message(READER, "{id:'o',items:[{sku:'w'}],status:'NEW'}"));

    children(older, "items").add(children(read(orders, in), "items").get(0));

    topics.assertHolds(
        write(orders, older), "{id:'o',status:'NEW',items:[{sku:'w',bin:''}," + X + "]}");
  }

  @Test
  void withNoReaderSchemaTheValueIsTheWriters() {
    Serde<GenericRecord> any = topics.serde(GenericRecord.class);
    GenericRecord order = read(any, in);

    assertThat(order.getSchema()).isEqualTo(WRITER);
    assertThat(order.get("at")).isEqualTo(Instant.ofEpochSecond(1));
    order.put("id", "b");
    assertThat(write(any, order))
        .isEqualTo(topics.message(WRITER, ORDER.replace("id:'a'", "id:'b'")));
  }

  @Test
  void wrappedRecordIsLikeAnyOther() {
    Serde<Carried<GenericRecord>> wrapped =
        topics.wrapping(GenericRecord.class, "carryover.value.schema", READER.toString());
    Carried<GenericRecord> order = read(wrapped, in);

    assertThat(order.value()).isEqualTo(read(orders, in));
    assertThat(order.unknown().names()).containsExactly("at", "card");
    assertThat(write(wrapped, order.edit(o -> children(o, "items").get(0).put("sku", "z"))))
        .isEqualTo(topics.message(WRITER, ORDER.replace("sku:'x'", "sku:'z'")));
  }

  @Test
  void droppingSerializerStripsWhatARecordCarries() {
    byte[] out = write(topics.dropping(GenericRecord.class), read(orders, in));

    topics.assertHolds(out, "{id:'a',items:[{sku:'x'},{sku:'y'}],status:'OTHER'}");
  }

  @Test
  void valueOfTheWrongJavaTypeIsNamedByPath() {
    GenericRecord order = read(orders, in);
    children(order, "items").get(1).put("sku", 4711);

    assertBadRecord(() -> write(orders, order), "Order.items[1].sku")
        .hasMessageNotContaining("4711");
  }

  private void check(
      GenericRecord order, String before, String after, Consumer<GenericRecord> mutator) {
    mutator.accept(order);
    byte[] out = write(orders, order);
    topics.assertHolds(out, Fixture.datum(WRITER, ORDER.replace(before, after)).toString());
    assertThat(idOf(out)).isEqualTo(idOf(in));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "@avro.java.string(\"String\")"})
  @SuppressWarnings({"unchecked", "CollectionUndefinedEquality"}) // These maps define it.
  void mapTakesAStringOrAUtf8ForTheSameKey(String hint) {
    Schema writer = schema("record R { " + hint + " map<int> m; }");
    byte[] in = topics.message(writer, "{m:{k:1,gone:2}}");
    Serde<Carried<GenericRecord>> serde = topics.wrapping(GenericRecord.class);
    Consumer<GenericRecord> change =
        record -> {
          Map<CharSequence, Integer> map = (Map<CharSequence, Integer>) record.get("m");
          for (CharSequence key : List.of("k", new Utf8("k"))) {
            assertThat(map.containsKey(key)).isTrue();
            map.put(key, map.get(key) + map.getOrDefault(key, 0));
            map.merge(key, 1, Integer::sum);
          }
          map.remove("gone");
        };
    GenericRecord plain = read(topics.dropping(GenericRecord.class), in);
    change.accept(plain);

    topics.assertHolds(write(serde, Carried.of(plain)), "{m:{k:7}}");
    topics.assertHolds(republish(serde, in, carried -> carried.edit(change)), "{m:{k:7}}");
  }

  @Test
  void mapsKeySetRemovesAndRetainsByText() {
    Schema writer = schema("record R { map<int> m; }");
    byte[] in = topics.message(writer, "{m:{a:1,b:2,c:3,d:4,e:5}}");
    Serde<GenericRecord> serde = topics.serde(GenericRecord.class);
    GenericRecord record = read(serde, in);
    var keys = ((Map<?, ?>) record.get("m")).keySet();

    keys.remove("a");
    keys.removeAll(List.of("b", "w", "x", "y", "z"));
    keys.retainAll(List.of("a", "b", "c", "d"));

    topics.assertHolds(write(serde, record), "{m:{c:3,d:4}}");
  }

  @Test
  void wrapperLendsWhatItsPresentValueHolds() {
    Schema reader = schema("record R { string id; }");
    byte[] in =
        topics.message(schema("record R { string id; string ssn; }"), "{id:'a',ssn:'SECRET'}");
    Serde<Carried<GenericRecord>> serde =
        topics.wrapping(GenericRecord.class, "carryover.value.schema", reader.toString());
    GenericRecord next = (GenericRecord) Fixture.datum(reader, "{id:'b'}");
    Carried<GenericRecord> inPlace = read(serde, in);
    inPlace.value().put("ssn", "***");

    topics.assertHolds(
        write(serde, read(serde, in).edit(r -> r.put("ssn", "***")).with(next)),
        "{id:'b',ssn:'***'}");
    topics.assertHolds(write(serde, inPlace.with(next).map(same -> next)), "{id:'b',ssn:'***'}");
    topics.assertHolds(write(serde, read(serde, in).with(next)), "{id:'b',ssn:'SECRET'}");
  }
}
