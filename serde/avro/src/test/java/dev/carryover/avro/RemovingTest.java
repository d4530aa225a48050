package dev.carryover.avro;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.carryover.Carried;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.registry.Compatibility;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A path applies to the value that is written, and what it names is in no byte of the output. */
class RemovingTest {
  private static final Schema WRITER =
      schema(
          """
          record Order { string id; array<Item> items; map<Item> gifts; string ssn; Card card; }
          record Item { string sku; string @aliases(["serial"]) serial_no = ""; }
          record Card { string brand; string pin; }
          """);
  private static final Schema READER =
      schema("record Order { string id; array<Item> items; } record Item { string sku; }");
  private static final String ORDER =
      "{id:'a',items:[{sku:'x',serial_no:'S0'},{sku:'y',serial_no:'S1'}],"
          + "gifts:{k:{sku:'z',serial_no:'S2'}},ssn:'SSN',card:{brand:'v',pin:'PIN'}}";

  record Item(String sku, UnknownFields unknown) {}

  record Order(String id, List<Item> items, Map<String, Item> gifts, UnknownFields unknown) {}

  record Customer(String name, UnknownFields unknown) {}

  record Invoice(Customer customer, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();
  private final byte[] in = topics.message(WRITER, ORDER);
  private final Serde<Carried<Order>> orders = topics.wrapping(Order.class);

  @ParameterizedTest
  @CsvSource({
    "items.serial_no, S[01]",
    "items[].serial_no, S[01]",
    "items[1].serial_no, S1",
    "Order.items[0].serial_no, S0",
    "gifts[0].serial_no, S2",
    "items.serial, S[01]",
    "Items.serialNo, S[01]",
    "items[7].serial_no, nothing"
  })
  void pathIsTakenAsMessagesPrintIt(String path, String gone) {
    assertThat(republish(orders, in, o -> o.without(path)))
        .isEqualTo(topics.message(WRITER, ORDER.replaceAll(gone, "")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        ".",
        "ssn.",
        "items..sku",
        " ssn",
        "items[",
        "items[x].a",
        "items[-1].a",
        "items[0]",
        "items.*.serial",
        "items.0.serial",
        "/items/serial",
        "$.ssn",
        "card[0].pin",
        "Order.id",
        "items[0].sku",
        "ID"
      })
  void pathThatCouldNotRemoveAnythingIsRefused(String path) {
    Carried<Order> order = read(orders, in);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> order.without(path))
        .withMessageContaining(path);
    assertThatIllegalArgumentException().isThrownBy(() -> order.value().unknown().without(path));
  }

  @Test
  void neighboursOfRemovedFieldsKeepTheirValues() {
    Schema writer =
        schema(
            """
            record Customer { string name; string a = ""; array<Card> b = []; long c = 0; map<int> d = {}; }
            record Card { string pin = ""; }
            """);
    List<String> paths = List.of("a", "b.pin", "c", "d");
    List<String> values = List.of("'A'", "[{pin:'P'}]", "300", "{k:1}");
    List<String> defaults = List.of("''", "[{pin:''}]", "0", "{}");
    String json = "{name:'n',a:%s,b:%s,c:%s,d:%s}";
    Serde<Customer> customers = topics.serde(Customer.class);
    Customer whole = read(customers, topics.message(writer, json.formatted(values.toArray())));

    for (int removed = 0; removed < 1 << paths.size(); removed++) {
      UnknownFields left = whole.unknown();
      Object[] expected = values.toArray();
      for (int i = 0; i < paths.size(); i++) {
        if ((removed >> i & 1) == 1) {
          left = left.without(paths.get(i));
          expected[i] = defaults.get(i);
        }
      }
      assertThat(write(customers, new Customer("n", left)))
          .isEqualTo(topics.message(writer, json.formatted(expected)));
    }
  }

  @Test
  void pathReachesAPartFromAnotherMessage() {
    Customer customer =
        read(
            topics.serde(Customer.class),
            topics.message(
                schema("record Customer { string name; string ssn; int age; }"),
                "{name:'n',ssn:'MINE',age:4}"));
    UnknownFields fields = read(orders, in).unknown().without("card");
    Serde<Invoice> invoices = topics.serde(Invoice.class);
    topics.registry.setCompatibility("out-value", Compatibility.NONE);

    topics.assertHolds(
        write(
            topics.wrapping(Invoice.class),
            Carried.of(new Invoice(customer, fields)).without("customer.ssn")),
        "{ssn:'SSN',customer:{name:'n',age:4}}");
    topics.assertHolds(
        write(invoices, new Invoice(customer, fields.without("Invoice.customer.ssn"))),
        "{ssn:'SSN',customer:{name:'n',age:4}}");
    topics.assertHolds(
        write(invoices, new Invoice(customer, none().without("customer.ssn"))),
        "{customer:{name:'n',age:4}}");
    assertBadRecord(
        () -> write(invoices, new Invoice(customer, none().without("customer.name"))),
        "customer.name",
        "own type");
  }

  @Test
  void pathAppliesToAValueThatIsPutInLater() {
    Order other = read(orders, topics.message(WRITER, ORDER.replace("'a'", "'b'"))).value();

    assertThat(republish(orders, in, o -> o.without("gifts.serial").with(other)))
        .isEqualTo(topics.message(WRITER, ORDER.replace("'a'", "'b'").replace("S2", "")));
  }

  @Test
  void constructorMayRemoveFields() {
    @SchemaName("shop.Order")
    record Tidy(String id, List<Item> items, UnknownFields unknown) {
      @SuppressWarnings("UnusedMethod") // The deserializer calls it.
      Tidy {
        items = items.stream().map(item -> new Item(item.sku(), item.unknown())).toList();
        unknown = unknown.without("items.serial").without("gifts.serial");
      }
    }

    assertThat(republish(topics.serde(Tidy.class), in))
        .isEqualTo(topics.message(WRITER, ORDER.replaceAll("S\\d", "")));
  }

  static Stream<Named<UnaryOperator<GenericRecord>>> treatments() {
    return Stream.of(
        Named.of("left alone", record -> record),
        Named.of(
            "logged",
            record -> {
              assertThat(record.toString()).contains("brand", "S1");
              return record;
            }),
        Named.of("copied", record -> GenericData.get().deepCopy(record.getSchema(), record)),
        Named.of("built", record -> new GenericRecordBuilder((GenericData.Record) record).build()));
  }

  @ParameterizedTest
  @MethodSource("treatments")
  void genericRecordLosesTheFieldWhetherOrNotItWasLookedAt(UnaryOperator<GenericRecord> treatment) {
    Serde<Carried<GenericRecord>> serde =
        topics.wrapping(GenericRecord.class, "carryover.value.schema", READER.toString());
    GenericRecord record = treatment.apply(read(topics.generic(READER), in));
    String expected =
        "{id:'a',items:[{sku:'x',serial_no:''},{sku:'y',serial_no:'S1'}],"
            + "gifts:{k:{sku:'z',serial_no:'S2'}},card:{brand:'v'}}";
    UnaryOperator<Carried<GenericRecord>> redact =
        value -> value.without("ssn").without("card.pin").without("items[0].serial");

    topics.assertHolds(write(serde, redact.apply(Carried.of(record))), expected);
    topics.assertHolds(write(serde, redact.apply(Carried.of(record)).edit(copy -> {})), expected);
    topics.assertHolds(write(serde, redact.apply(read(serde, in)).map(treatment)), expected);
    topics.assertHolds(
        write(serde, Carried.of(redact.apply(Carried.of(record)).value())), expected);
    assertThat(record.get("ssn")).hasToString("SSN");
  }

  @ParameterizedTest
  @MethodSource("treatments")
  void avrosCopiesOfAGenericRecordLackWhatWasRemoved(UnaryOperator<GenericRecord> treatment) {
    Serde<GenericRecord> serde = topics.generic(READER);
    GenericRecord record = treatment.apply(read(serde, in));
    GenericRecord masked =
        Carried.of(record)
            .without("ssn")
            .without("card.pin")
            .without("items.serial")
            .without("gifts.serial")
            .value();
    String expected = ORDER.replaceAll("S\\d|SSN|PIN", "");

    assertThat(masked.toString()).doesNotContain("SSN", "PIN", "S0", "S1", "S2");
    topics.assertHolds(
        write(serde, GenericData.get().deepCopy(masked.getSchema(), masked)), expected);
    topics.assertHolds(
        write(serde, new GenericRecordBuilder((GenericData.Record) masked).build()), expected);
    topics.assertHolds(
        write(serde, new GenericData.Record((GenericData.Record) masked, false)), expected);
    assertThat(record.toString()).contains("SSN", "PIN", "S0", "S1", "S2");
  }

  @Test
  void genericRecordShowsTheDefaultOfARemovedField() {
    Schema writer = schema("record Order { string id; string ssn = \"none\"; }");
    GenericRecord record =
        read(
            topics.generic(schema("record Order { string id; }")),
            topics.message(writer, "{id:'a',ssn:'SSN'}"));

    assertThat(Carried.of(record).without("ssn").value().get("ssn")).hasToString("none");
  }

  @ParameterizedTest
  @MethodSource("treatments")
  void genericRecordPassesItsFieldsToAJavaRecord(UnaryOperator<GenericRecord> treatment) {
    GenericRecord record = treatment.apply(read(topics.generic(READER), in));

    topics.assertHolds(
        write(
            topics.serde(Customer.class),
            new Customer("n", UnknownFields.of(record).without("gifts"))),
        "{ssn:'SSN',card:{brand:'v',pin:'PIN'},name:'n'}");
  }

  @Test
  void droppingWritesNothingOutsideItsSchema() {
    GenericRecord whole = read(topics.serde(GenericRecord.class), in);
    String narrow = READER.toString();
    int wide =
        topics.register(
            "wide",
            schema(
                "record Order { string id; array<Item> items; string ssn = \"\"; } record Item { string sku; }"));

    topics.assertHolds(
        write(topics.dropping(GenericRecord.class, "carryover.value.schema", narrow), whole),
        "{id:'a',items:[{sku:'x'},{sku:'y'}]}");
    topics.assertHolds(
        write(
            topics.dropping(
                GenericRecord.class, "carryover.value.schema", narrow, "use.schema.id", wide),
            whole),
        "{id:'a',items:[{sku:'x'},{sku:'y'}],ssn:''}");
    assertBadRecord(
        () ->
            write(
                topics.dropping(GenericRecord.class, "carryover.value.schema", narrow),
                (GenericRecord) whole.get("card")),
        "shop.Card",
        "shop.Order");
  }

  @Test
  void droppingRefusesWhatItsSchemaDoesNotDescribe() {
    Serde<Object> serde =
        topics.dropping(Object.class, "carryover.value.schema", READER.toString());

    assertBadRecord(() -> write(serde, new Customer("n", none())), "Customer", "shop.Order");
    assertBadRecord(() -> write(serde, new shop.generated.Item("x")), "Item", "shop.Order");
    assertBadRecord(
        () -> write(serde, List.of(read(topics.serde(GenericRecord.class), in))),
        "array",
        "shop.Order");
  }

  @Test
  void droppingNarrowsTheRecordsOfAListOrMap() {
    GenericRecord whole = read(topics.serde(GenericRecord.class), in);
    topics.registry.setCompatibility("out-value", Compatibility.NONE);
    String narrow = "{id:'a',items:[{sku:'x'},{sku:'y'}]}";

    topics.assertHolds(
        write(
            topics.dropping(
                Object.class, "carryover.value.schema", Schema.createArray(READER).toString()),
            List.of(whole)),
        "[" + narrow + "]");
    topics.assertHolds(
        write(
            topics.dropping(
                Object.class, "carryover.value.schema", Schema.createMap(READER).toString()),
            Map.of("k", whole)),
        "{k:" + narrow + "}");
  }

  @Test
  void partsThatGoOnAloneStayRedacted() {
    Item item = read(orders, in).without("items.serial").value().items().get(0);

    topics.assertHolds(write(topics.serde(Item.class), item), "{sku:'x',serial_no:''}");
  }

  @Test
  void pathMayBeginWithTheWritersNameForTheType() {
    byte[] person =
        topics.message(
            schema(
                "record Invoice { Person customer; } record Person { string name; string ssn; }"),
            "{customer:{name:'n',ssn:'SSN'}}");
    Customer customer = read(topics.serde(Invoice.class), person).customer();

    topics.assertHolds(
        write(topics.wrapping(Customer.class), Carried.of(customer).without("Person.ssn")),
        "{name:'n'}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gifts.k.serial", "Item.serial"})
  void pathThroughAKeyOrFromANestedTypeIsRefused(String path) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(orders, in).without(path))
        .withMessageContaining(path);
  }

  @Test
  void carriedFieldIsRemovedBesideAnOwnOneOfItsName() {
    record Taxed(int ssn, UnknownFields unknown) {}

    topics.assertHolds(
        write(
            topics.serde(Taxed.class),
            new Taxed(0, read(orders, in).unknown().without("ssn").without("card"))),
        "{ssn:0}");
  }

  @Test
  void maskInAGenericRecordGoesWithItsUnknownFields() {
    GenericRecord record = read(topics.generic(READER), in);
    record.put("ssn", "***");
    Fixture.child(record, "card").put("pin", "*");
    Carried<GenericRecord> edited =
        read(topics.wrapping(GenericRecord.class, "carryover.value.schema", READER.toString()), in)
            .edit(copy -> copy.put("ssn", "***"))
            .without("gifts");

    topics.assertHolds(
        write(
            topics.serde(Customer.class),
            new Customer("n", UnknownFields.of(record).without("gifts"))),
        "{ssn:'***',card:{brand:'v',pin:'*'},name:'n'}");
    topics.assertHolds(
        write(topics.wrapping(Customer.class), edited.moveTo(new Customer("n", none()))),
        "{ssn:'***',card:{brand:'v',pin:'PIN'},name:'n'}");

    record.put(
        "card",
        Fixture.datum(schema("record Card { string pin; string brand; }"), "{pin:'1',brand:'v'}"));
    assertBadRecord(
        () -> write(topics.serde(Customer.class), new Customer("n", UnknownFields.of(record))),
        "card",
        "another schema");
  }
}
