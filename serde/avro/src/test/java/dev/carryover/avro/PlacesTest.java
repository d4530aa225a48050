package dev.carryover.avro;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.avro.Fixture.assertBadConfig;
import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.DropUnknown;
import dev.carryover.UnknownFields;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every record type has a place for its unknown fields, or its owner chose to lose them. */
class PlacesTest {
  private static final Schema WRITER =
      schema(
          """
          record Order { string id; array<Item> items; string coupon; }
          record Item { string sku; string bin = ""; }
          """);
  private static final String ORDER = "{id:'a',items:[{sku:'x',bin:'north'}],coupon:'C'}";

  record Item(String sku) {}

  record Order(String id, List<Item> items, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();
  private final byte[] in = topics.message(WRITER, ORDER);

  @Test
  void oneErrorNamesEveryTypeWithoutAPlaceAndItsRemedy() {
    record Note(String text) {}
    record Batch(Map<String, List<Order>> orders, Optional<Note> note, shop.plain.Order last) {}

    assertBadConfig(
        () -> topics.serde(Batch.class),
        Item.class.getName(),
        Note.class.getName(),
        "add a component of type UnknownFields",
        "For shop.plain.Order, shop.plain.Item: enhance",
        "For " + Batch.class.getName() + ": a Carried<T>",
        "@DropUnknown",
        "carryover.drop.unknown.in");
  }

  @Test
  void wrapperLendsAPlaceToTheTopLevelValueOnly() {
    record Node(List<Node> children) {}

    assertBadConfig(() -> topics.wrapping(Node.class), "Node has no place");
    assertBadConfig(() -> topics.wrapping(shop.plain.Order.class), "shop.plain.Item has no place");
    byte[] item =
        topics.message(WRITER.getField("items").schema().getElementType(), "{sku:'x',bin:'b'}");
    topics.assertHolds(
        republish(topics.wrapping(shop.plain.Item.class), item, c -> c.edit(i -> i.setSku("y"))),
        "{sku:'y',bin:'b'}");
  }

  @Test
  void classThatOnlyASchemaNamesIsCheckedAtItsFirstRecord() {
    Serde<Object> serde = topics.serde(Object.class, "specific.avro.reader", true);
    byte[] message = topics.message(shop.plain.Order.getClassSchema(), "{id:'a',items:[]}");

    assertBadConfig(() -> read(serde, message), "shop.plain.Order", "shop.plain.Item", "enhance");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Item",
        "Other, dev.carryover.avro.PlacesTest.Item",
        "dev.carryover.avro.PlacesTest$Item"
      })
  void typeThatIsNamedDropsItsOwnFieldsOnly(String names) {
    byte[] out = republish(topics.serde(Order.class, "carryover.drop.unknown.in", names), in);

    assertThat(out).isEqualTo(topics.message(WRITER, ORDER.replace("north", "")));
  }

  @Test
  void choiceToDropWinsOverAPlace() {
    Serde<shop.typed.Parcel> parcels =
        topics.serde(shop.typed.Parcel.class, "carryover.drop.unknown.in", "shop.typed.Parcel");
    Schema writer = schema("record Parcel { string code; int grams; string bin; }");

    topics.assertHolds(
        republish(parcels, topics.message(writer, "{code:'p',grams:1,bin:'b'}")),
        "{code:'p',grams:1}");
  }

  @Test
  void droppedFieldWithoutADefaultLeavesTheSchemaAndIsCounted() {
    record Address(String street, UnknownFields unknown) {}
    @DropUnknown
    record Stop(Address at) {}
    record Tour(List<Stop> stops, UnknownFields unknown) {}
    Schema writer =
        schema(
            """
            record Tour { array<Stop> stops; string guide; }
            record Stop { Address at; int minutes; int seats; }
            record Address { string street; string door; }
            """);
    String stop = "at:{street:'a',door:'1'}";

    byte[] out =
        republish(
            topics.serde(Tour.class),
            topics.message(writer, "{stops:[{" + stop + ",minutes:5,seats:2}],guide:'g'}"));

    topics.assertHolds(out, "{stops:[{" + stop + "}],guide:'g'}");
    assertThat(metric("fields-dropped-total", Tour.class)).isEqualTo(2.0);
    assertThat(metric("fields-carried-total", Tour.class)).isEqualTo(2.0);
  }

  private static Object metric(String name, Class<?> reader) {
    return CarryoverSerde.metrics().values().stream()
        .filter(each -> each.metricName().name().equals(name))
        .filter(each -> reader.getName().equals(each.metricName().tags().get("reader")))
        .findFirst()
        .orElseThrow()
        .metricValue();
  }

  @Test
  void nullInARecordsPlaceFailsTheWrite() {
    record Ping(String id, UnknownFields rest) {}

    assertBadRecord(
        () -> write(topics.serde(Ping.class), new Ping("a", null)),
        "\"rest\" is null",
        "UnknownFields.none()");
  }

  @Test
  void fieldsReachAnotherTypeOnlyWhenMovedThere() {
    record Stats(int count) {}
    Serde<Carried<Object>> any = topics.wrapping(Object.class);
    Carried<Object> order = read(any, in);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> order.map(value -> new Stats(1)))
        .withMessageContainingAll("Order", "Stats", "moveTo");
    Carried<Order> typed =
        read(topics.wrapping(Order.class, "carryover.drop.unknown.in", "Item"), in);
    topics.assertHolds(
        write(topics.wrapping(Stats.class), typed.moveTo(new Stats(1))), "{coupon:'C',count:1}");
  }

  @Test
  void movingNeverOverwritesAnotherRecordsFields() {
    Serde<Order> orders = topics.serde(Order.class, "carryover.drop.unknown.in", "Item");
    Carried<Order> first = Carried.of(read(orders, in));
    Order second = read(orders, topics.message(WRITER, ORDER.replace("'C'", "'D'")));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> first.moveTo(second))
        .withMessageContaining("coupon");
    assertThat(first.with(second).unknown()).isEqualTo(second.unknown());
  }

  @Test
  void classThatIsNotEnhancedSaysSo() {
    shop.plain.Item item = new shop.plain.Item("x");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> UnknownFields.of(item))
        .withMessageContaining("enhanced");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> UnknownFields.attach(item, none()))
        .withMessageContaining("enhanced");
  }

  @Test
  void misspeltModeIsRefusedByEveryFactory() {
    assertBadConfig(() -> topics.serde(String.class, "carryover.unknown.fields", "dorp"), "dorp");
    assertBadConfig(
        () -> topics.wrapping(String.class, "carryover.unknown.fields", "dorp"), "dorp");
    assertBadConfig(
        () ->
            topics.serde(String.class).configure(Map.of("carryover.unknown.fields", "dorp"), false),
        "dorp");
  }

  @Test
  void identityKeyGivesTheUpgradeStep() {
    assertBadConfig(
        () -> topics.serde(String.class, "carryover.identity", "Item:sku"),
        "UnknownFields",
        "enhance");
  }
}
