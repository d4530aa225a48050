package dev.carryover.thrift;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.thrift.Libthrift.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.carryover.Alias;
import dev.carryover.Carried;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.thrift.Libthrift.Fields;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A struct's unknown fields come from its own place, wherever it goes, and from nowhere else. */
class PlacesTest {
  record Item(@Tag(1) String sku, @Tag(2) int qty, UnknownFields unknown) {}

  record Order(@Tag(1) List<Item> items, UnknownFields unknown) {}

  record History(@Tag(1) List<Order> orders, @Tag(2) @Nullable Item last, UnknownFields unknown) {}

  private static final String ORDER =
      "struct Order { 1: list<Item> items } struct Item { 1: string sku, 2: i32 qty, 3: string note }";

  private final Topics topics = new Topics();

  private static Fields item(int qty, String note) {
    return struct(1, "x", 2, qty).with(3, note);
  }

  private static Fields items(Fields... items) {
    return struct(1, List.of(items));
  }

  private Order order(String idl, Fields... items) {
    return topics.read(Order.class, topics.record(idl, items(items), true));
  }

  private static Order joined(Order first, Order second) {
    return new Order(
        Stream.concat(first.items().stream(), second.items().stream()).toList(), first.unknown());
  }

  @Test
  void equalItemsOfTwoMessagesKeepTheirOwnFieldsInOneList() {
    assertThat(topics.arrives(joined(order(ORDER, item(1, "A")), order(ORDER, item(1, "B")))))
        .isEqualTo(items(item(1, "A"), item(1, "B")));
  }

  @Test
  void itemChangedToEqualItsNeighbourKeepsItsOwnFields() {
    Order order = order(ORDER, item(1, "A"), item(2, "B"), item(3, "C"));
    List<Item> less =
        order.items().stream()
            .map(item -> new Item(item.sku(), item.qty() - 1, item.unknown()))
            .filter(item -> item.qty() > 0)
            .toList();

    assertThat(topics.arrives(new Order(less, order.unknown())))
        .isEqualTo(items(item(1, "B"), item(2, "C")));
  }

  @Test
  void newItemInheritsNothingFromAnEqualOne() {
    Order order = order(ORDER, item(1, "A"));

    assertThat(topics.arrives(new Order(List.of(new Item("x", 1, none())), order.unknown())))
        .isEqualTo(items(item(1, null)));
  }

  @Test
  void itemGoesOutAloneUnderItsWritersSchema() {
    byte[] out = topics.write(order(ORDER, item(1, "A")).items().get(0));

    assertThat(out)
        .isEqualTo(
            Topics.frame(topics.register(ORDER), 1, true, Libthrift.encode(item(1, "A"), true)));
  }

  @Test
  void placeSpeaksOfItsOwnStructAlone() {
    Order order = order(ORDER, item(1, "A"));

    assertThat(order.unknown()).isEqualTo(none()).matches(UnknownFields::isEmpty);
    assertThat(order.items().get(0).unknown().names()).containsExactly("note");
  }

  @Test
  void aggregateHoldsItemsOfSeveralVersionsAndProtocolsAndOneOfThemTwice() {
    Fields sized = struct(1, "x", 2, 2, 4, 9L);
    String other = ORDER.replace("3: string note", "4: required i64 size");
    Order first = order(ORDER, item(1, "A"));
    Order second = topics.read(Order.class, topics.record(other, items(sized), false));
    History history = new History(List.of(first, second), first.items().get(0), none());
    History stored = topics.read(History.class, topics.write(history));

    assertThat(topics.arrives(stored))
        .isEqualTo(struct(1, List.of(items(item(1, "A")), items(sized)), 2, item(1, "A")));
    assertThat(topics.arrives(stored.orders().get(1).items().get(0))).isEqualTo(sized);
  }

  @Test
  void fieldThatOnlyOneVersionRequiresBecomesOptionalForAnItemOfTheOther() {
    Order strict = order(ORDER.replace("3: string", "3: required string"), item(1, "A"));
    Order older = order(ORDER.replace(", 3: string note", ""), item(2, null));

    assertThat(topics.arrives(joined(strict, older))).isEqualTo(items(item(1, "A"), item(2, null)));
    assertThat(topics.idlOf(topics.write(joined(strict, older)))).contains("optional string note");
    topics.assertRefused(
        new Order(List.of(new Item("x", 1, none())), strict.unknown()),
        "items[0].note",
        "requires");
  }

  record Noted(@Tag(3) @Nullable String note, UnknownFields unknown) {}

  record Remarked(@Tag(3) @Alias("note") @Nullable String remark, UnknownFields unknown) {}

  @Test
  void fieldOfTheNewTypeComesFromItsValueEvenIfThatIsNull() {
    UnknownFields unknown = order(ORDER, item(1, "A")).items().get(0).unknown();

    assertThat(topics.arrives(new Noted(null, unknown))).isEqualTo(struct());
    assertThat(topics.arrives(new Noted("*", unknown))).isEqualTo(struct(3, "*"));
    assertThat(topics.arrives(new Remarked(null, unknown))).isEqualTo(struct());
    assertThat(topics.arrives(new Remarked("*", unknown))).isEqualTo(struct(3, "*"));
  }

  @Test
  void wrapperLendsItsFieldsToAValueThatWasGivenNoneOnlyWhenTheyAreMoved() {
    String idl = ORDER.replace("items }", "items, 9: string door }");
    Carried<Order> first =
        topics.wrap(Order.class, topics.record(idl, items(item(1, "A")).with(9, "1"), true));
    Order second =
        topics.read(Order.class, topics.record(idl, items(item(2, "B")).with(9, "2"), true));

    assertThat(topics.arrives(first.with(second))).isEqualTo(items(item(2, "B")).with(9, "2"));
    Order bare = new Order(List.of(new Item("x", 1, none())), none());
    assertThat(topics.arrives(first.with(bare))).isEqualTo(items(item(1, null)));
    assertThat(topics.arrives(first.moveTo(bare))).isEqualTo(items(item(1, null)).with(9, "1"));
  }

  @Test
  void nullInAPlaceFailsTheWrite() {
    topics.assertRefused(
        new Order(List.of(new Item("x", 1, null)), none()), "items[0]", "\"unknown\" is null");
  }

  @Test
  void genericStructHasAPlaceAtEveryDepthAlsoWhenWrapped() {
    topics.config.put("carryover.value.schema", ORDER.replace(", 3: string note", ""));
    Carried<ThriftStruct> order =
        topics.wrap(
            ThriftStruct.class, topics.record(ORDER, items(item(1, "A"), item(2, "B")), true));
    ThriftStruct second = (ThriftStruct) ((List<?>) order.value().get("items")).get(1);

    assertThat(topics.arrives(second)).isEqualTo(item(2, "B"));
    assertThat(topics.arrives(order.map(o -> o.with("items", List.of(second.with("qty", 1))))))
        .isEqualTo(items(item(1, "B")));
    assertThat(topics.arrives(order.edit(copy -> ((List<?>) copy.get("items")).remove(0))))
        .isEqualTo(items(item(2, "B")));
  }

  record Stock(@Tag(1) Map<Item, Integer> counts, UnknownFields unknown) {}

  @Test
  void keysThatDifferOnlyInUnknownFieldsStayApart() {
    Fields whole = struct(1, Map.of(item(1, "A"), 1, item(1, "B"), 2));
    Stock stock =
        topics.read(
            Stock.class,
            topics.record("struct Stock { 1: map<Item, i32> counts } " + ORDER, whole, true));

    assertThat(topics.arrives(new Stock(Map.copyOf(stock.counts()), none()))).isEqualTo(whole);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Carried.of(stock).without("counts.note"))
        .withMessageContaining("two keys");
  }
}
