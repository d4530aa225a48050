package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.body;
import static dev.carryover.avro.Fixture.idOf;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Carried;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the application can see of carried fields, and how it moves and removes them. */
class UnknownFieldsTest {
  private static final Schema V1 =
      schema("record Order { string id; array<Item> items; } record Item { string sku; }");
  private static final Schema V2 =
      schema(
          """
          record Order { string id; array<Item> items; string? coupon = null; }
          record Item { string sku; string bin = ""; }
          """);
  private static final Schema V3 =
      schema(
          """
          record Order { string id; array<Item> items; string? coupon = null; Card card; map<Card> spare = {}; }
          record Item { string sku; string bin = ""; int shelf = 0; }
          record Card { string brand; string number = "hidden"; }
          """);
  private static final String FULL =
      "{id:'a',items:[{sku:'x',bin:'north',shelf:4}],coupon:'SECRET',card:{brand:'v',number:'4111'},spare:{k:{brand:'m',number:'5500'}}}";

  record Item(String sku, UnknownFields unknown) {}

  record Order(String id, List<Item> items, UnknownFields unknown) {
    Order without(String path) {
      return new Order(id, items, unknown.without(path));
    }
  }

  private final Fixture topics = new Fixture();
  private final Serde<Order> orders = topics.serde(Order.class);

  @Test
  void fieldAddedUpstreamSurvivesAChange() {
    @SchemaName("shop.Order")
    record Counted(String id, int qty, UnknownFields unknown) {}
    byte[] in =
        topics.raw(
            schema("record Order { string id; int qty; string? coupon = null; }"),
            "02 61 02 02 02 58");

    byte[] out =
        republish(topics.serde(Counted.class), in, o -> new Counted(o.id(), 2, o.unknown()));

    assertThat(body(out)).isEqualTo("02 61 04 02 02 58");
    assertThat(idOf(out)).isEqualTo(idOf(in));
  }

  @Test
  void nestedRecordThatCarriesListsItsOwnNames() {
    Order order = read(orders, topics.message(V3, FULL));

    assertThat(order.unknown().names()).containsExactlyInAnyOrder("coupon", "card", "spare");
    assertThat(order.items().get(0).unknown().names()).containsExactlyInAnyOrder("bin", "shelf");
  }

  @Test
  void printingShowsNamesAndNoValues() {
    assertThat(read(orders, topics.message(V3, FULL)).toString())
        .contains("coupon", "bin")
        .doesNotContain("SECRET", "north", "4111");
  }

  @Test
  void recordWithNothingUnknownEqualsAFreshOne() {
    Order order = read(orders, topics.message(V1, "{id:'a',items:[{sku:'x'}]}"));
    Order fresh =
        new Order("a", List.of(new Item("x", UnknownFields.none())), UnknownFields.none());

    assertThat(order.unknown().isEmpty()).isTrue();
    assertThat(order).isEqualTo(fresh).hasSameHashCodeAs(fresh);
    assertThat(fresh).isEqualTo(order);
  }

  @Test
  void equalityIsByUnknownContentAlone() {
    UnknownFields one = unknown("{id:'a',items:[{sku:'x',bin:'n'}],coupon:'X'}");
    UnknownFields same = unknown("{id:'longer',items:[{sku:'y',bin:'s'}],coupon:'X'}");

    assertThat(one)
        .isEqualTo(same)
        .hasSameHashCodeAs(same)
        .isNotEqualTo(unknown("{id:'a',items:[{sku:'x',bin:'n'}],coupon:'Y'}"))
        .isNotEqualTo(UnknownFields.none());
  }

  @Test
  void withoutPutsTheDefaultInPlace() {
    byte[] out =
        republish(orders, topics.message(V3, FULL), o -> o.without("coupon").without("items.bin"));

    assertThat(out)
        .isEqualTo(topics.message(V3, FULL.replace("'SECRET'", "null").replace("north", "")));
  }

  @Test
  void withoutReachesIntoUnknownRecordsAndMaps() {
    byte[] out =
        republish(
            orders,
            topics.message(V3, FULL),
            o -> o.without("card.number").without("spare.number"));

    topics.assertHolds(out, FULL.replace("4111", "hidden").replace("5500", "hidden"));
  }

  @Test
  void withoutRemovesAFieldThatHasNoDefault() {
    byte[] out = republish(orders, topics.message(V3, FULL), o -> o.without("card"));

    topics.assertHolds(out, FULL.replace("card:{brand:'v',number:'4111'},", ""));
  }

  @Test
  void withoutLeavesTheOriginalAlone() {
    byte[] in = topics.message(V3, FULL);
    Order order = read(orders, in);

    UnknownFields less = order.unknown().without("coupon");

    assertThat(less.names()).contains("card").doesNotContain("coupon");
    assertThat(less).isNotEqualTo(order.unknown());
    assertThat(write(orders, order)).isEqualTo(in);
  }

  @Test
  void withoutEverythingIsEmpty() {
    UnknownFields less =
        unknown("{id:'a',items:[{sku:'x',bin:'n'}],coupon:'X'}")
            .without("coupon")
            .without("items.bin");

    assertThat(less.isEmpty()).isTrue();
    assertThat(less).isEqualTo(UnknownFields.none());
  }

  @ParameterizedTest
  @ValueSource(strings = {"nothing", "items.nothing", "card.nothing", "coupon.nothing"})
  void withoutAFieldThatTheWriterLacksChangesNothing(String path) {
    byte[] in = topics.message(V3, FULL);

    assertThat(republish(orders, in, o -> o.without(path))).isEqualTo(in);
  }

  @ParameterizedTest
  @ValueSource(strings = {"id", "items.sku"})
  void withoutRefusesAKnownField(String path) {
    Order order = read(orders, topics.message(V3, FULL));

    assertThatThrownBy(() -> order.without(path))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(path);
  }

  @Test
  void withoutOnOneElementLeavesTheOthers() {
    byte[] in = topics.message(V2, "{id:'a',items:[{sku:'x',bin:'n'},{sku:'y',bin:'s'}]}");

    byte[] out =
        republish(
            orders,
            in,
            o ->
                new Order(
                    "a",
                    List.of(
                        new Item("x", o.items().get(0).unknown().without("bin")), o.items().get(1)),
                    o.unknown()));

    topics.assertHolds(out, "{id:'a',items:[{sku:'x',bin:''},{sku:'y',bin:'s'}],coupon:null}");
  }

  @Test
  void wrapperCanRemoveAFieldToo() {
    byte[] out =
        republish(topics.wrapping(Order.class), topics.message(V3, FULL), o -> o.without("coupon"));

    topics.assertHolds(out, FULL.replace("'SECRET'", "null"));
  }

  @Test
  void noneLeavesThatRecordsUnknownFieldsBehind() {
    byte[] out =
        republish(
            orders,
            topics.message(V3, FULL),
            o -> new Order(o.id(), o.items(), UnknownFields.none()));

    topics.assertHolds(out, "{id:'a',items:[{sku:'x',bin:'north',shelf:4}]}");
  }

  @Test
  void rebuiltElementIsKnownByItsOwnUnknownFields() {
    byte[] in = topics.message(V2, "{id:'a',items:[{sku:'x',bin:'n'},{sku:'y',bin:'s'}]}");

    byte[] out =
        republish(
            orders,
            in,
            o ->
                new Order(
                    "a",
                    List.of(
                        new Item("x", UnknownFields.none()),
                        new Item("z", o.items().get(1).unknown())),
                    o.unknown()));

    assertThat(out).isEqualTo(topics.message(V2, "{id:'a',items:[{sku:'x'},{sku:'z',bin:'s'}]}"));
  }

  @Test
  void elementsFromSeveralMessagesAndVersionsKeepTheirFields() {
    Order old = read(orders, topics.message(V1, "{id:'old',items:[{sku:'o'}]}"));
    Order middle =
        read(orders, topics.message(V2, "{id:'b',items:[{sku:'m',bin:'s'}],coupon:'C'}"));
    Order newest = read(orders, topics.message(V3, FULL));
    List<Item> all = List.of(old.items().get(0), middle.items().get(0), newest.items().get(0));
    String items =
        "items:[{sku:'o',bin:'',shelf:0},{sku:'m',bin:'s',shelf:0},{sku:'x',bin:'north',shelf:4}]";

    topics.assertHolds(
        write(orders, new Order("c", all, middle.unknown())), "{id:'c',coupon:'C'," + items + "}");
    topics.assertHolds(write(orders, new Order("c", all, old.unknown())), "{id:'c'," + items + "}");
    topics.assertHolds(
        write(orders, new Order("c", all, UnknownFields.none())), "{id:'c'," + items + "}");
  }

  @Test
  void joinOfTwoMessagesKeepsTheFieldsOfBoth() {
    record Customer(String name, UnknownFields unknown) {}
    record Joined(Order order, Customer customer) {}
    Order order = read(orders, topics.message(V3, FULL));
    Customer customer =
        read(
            topics.serde(Customer.class),
            topics.message(
                schema("record Customer { int age; string name; }"), "{age:40,name:'n'}"));

    byte[] out = write(topics.dropping(Joined.class), new Joined(order, customer));
    topics.assertHolds(out, "{order:{id:'a',items:[{sku:'x'}]},customer:{name:'n'}}");

    out =
        topics
            .wrapping(Joined.class)
            .serializer()
            .serialize("joined", Carried.of(new Joined(order, customer)));
    topics.assertHolds(out, "{order:" + FULL + ",customer:{age:40,name:'n'}}");
  }

  @Test
  void versionsThatDisagreeOnAFieldsTypeKeepBothValues() {
    Order text = read(orders, topics.message(V2, "{id:'a',items:[{sku:'x',bin:'n'}]}"));
    Order number =
        read(
            orders,
            topics.message(
                schema(
                    "record Order { string id; array<Item> items; } record Item { string sku; int bin; }"),
                "{id:'b',items:[{sku:'y',bin:7}]}"));

    byte[] out =
        write(
            orders,
            new Order("c", List.of(text.items().get(0), number.items().get(0)), text.unknown()));

    topics.assertHolds(out, "{id:'c',items:[{sku:'x',bin:'n'},{sku:'y',bin:7}],coupon:null}");
  }

  @Test
  void valueOfAnotherTypeTakesThatTypesNameAndTheUnknownFields() {
    @SchemaName("billing.Invoice")
    record Invoice(long total, UnknownFields unknown) {}
    Order order = read(orders, topics.message(V2, "{id:'a',items:[{sku:'x',bin:'n'}],coupon:'C'}"));

    byte[] out = write(topics.serde(Invoice.class), new Invoice(12, order.unknown()));

    assertThat(topics.schemaOf(out).getFullName()).isEqualTo("billing.Invoice");
    topics.assertHolds(out, "{coupon:'C',total:12}");
  }

  @Test
  void fieldThatTheReaderKnewNeverReturnsThroughANarrowerType() {
    @SchemaName("shop.Order")
    record Redacted(List<Item> items) {}
    Carried<Order> order =
        read(
            topics.wrapping(Order.class),
            topics.message(V2, "{id:'private',items:[{sku:'x',bin:'n'}],coupon:'C'}"));

    byte[] out =
        write(topics.wrapping(Redacted.class), order.moveTo(new Redacted(order.value().items())));

    topics.assertHolds(out, "{items:[{sku:'x',bin:'n'}],coupon:'C'}");
  }

  @Test
  void fieldOfTheNewTypeWinsOverACarriedOneOfItsName() {
    record Offer(@Nullable String coupon, UnknownFields unknown) {}
    Order order = read(orders, topics.message(V2, "{id:'a',items:[],coupon:'OLD'}"));

    topics.assertHolds(
        write(topics.serde(Offer.class), new Offer("NEW", order.unknown())), "{coupon:'NEW'}");
  }

  @Test
  void wrapperAroundAPlainValueCannotLoseItsFieldsQuietly() {
    Carried<Order> order = read(topics.wrapping(Order.class), topics.message(V3, FULL));

    assertBadRecord(
        () -> write(topics.wrapping(String.class), order.moveTo(order.value().id())),
        "coupon",
        "Carried.of");
  }

  private UnknownFields unknown(String json) {
    return read(orders, topics.message(V2, json)).unknown();
  }
}
