package dev.carryover.thrift;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.thrift.Libthrift.struct;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carried;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.thrift.Libthrift.Fields;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Unknown data never ends up on a struct that only looks like its own. */
class MistakenIdentityTest {
  record Money(@Tag(1) long cents) {}

  record Bill(@Tag(1) Money price, @Tag(2) Money fee, UnknownFields unknown) {}

  record Item(@Tag(1) String sku, @Tag(2) int qty) {}

  record Order(@Tag(1) List<Item> items, UnknownFields unknown) {}

  record Batch(@Tag(1) List<Order> orders, UnknownFields unknown) {}

  record Tidy(@Tag(1) Bill bill, @Tag(2) Money tip, UnknownFields unknown) {
    Tidy {
      bill = new Bill(bill.price(), bill.fee(), bill.unknown());
      tip = new Money(tip.cents());
    }
  }

  private static final String BILL =
      "struct Bill { 1: Money price, 2: Money fee } struct Money { 1: i64 cents, 2: string currency }";
  private static final String TIDY = "struct Tidy { 1: Bill bill, 2: Money tip } " + BILL;
  private static final String ORDER =
      "struct Order { 1: list<Item> items } struct Item { 1: string sku, 2: i32 qty, 3: string note }";
  private static final Fields EUROS = struct(1, 900L, 2, "EUR");
  private static final Fields YEN = struct(1, 500L, 2, "JPY");
  private static final Fields PRICES = struct(1, EUROS, 2, YEN);

  private final Topics topics = new Topics();

  private static Fields item(int qty, String note) {
    return struct(1, "x", 2, qty).with(3, note);
  }

  private Order order(Fields... items) {
    return topics.read(Order.class, topics.record(ORDER, struct(1, List.of(items)), true));
  }

  @Test
  void structChangedToEqualItsSiblingDoesNotTakeTheSiblingsFields() {
    Bill bill = topics.read(Bill.class, topics.record(BILL, PRICES, true));
    Bill discounted = new Bill(new Money(500), bill.fee(), bill.unknown());

    topics.assertRefused(discounted, "Bill.price", "currency");
    topics.config.put("carryover.identity", "Money:place");
    assertThat(topics.arrives(discounted)).isEqualTo(PRICES.with(1, EUROS.with(1, 500L)));
  }

  @Test
  void removalFollowsItsStructToAnotherField() {
    Bill bill = topics.read(Bill.class, topics.record(BILL, PRICES, true));

    assertThat(
            topics.arrives(
                new Bill(
                    /* price= */ bill.fee(),
                    /* fee= */ bill.price(),
                    bill.unknown().without("price.currency"))))
        .isEqualTo(struct(1, YEN, 2, struct(1, 900L)));
  }

  @Test
  void itemNeverInheritsFromAnotherOrder() {
    Order alice = order(item(1, "A"));
    Order own = order(item(2, "C"));
    List<Item> rebuilt = List.of(new Item("x", 1));
    topics.config.put("carryover.identity", "Item:sku");

    assertThat(
            topics.arrives(
                new Batch(
                    List.of(alice, new Order(rebuilt, none()), new Order(rebuilt, own.unknown())),
                    none())))
        .isEqualTo(
            struct(
                1,
                Stream.of("A", null, "C").map(note -> struct(1, List.of(item(1, note)))).toList()));
  }

  @Test
  void copyOfOneOfTwoEqualItemsIsInDoubt() {
    Order order = order(item(1, "A"), item(1, "B"));

    topics.assertRefused(
        new Order(List.of(new Item("x", 1)), order.unknown()), "Order.items", "note");
    assertThat(
            topics.arrives(new Order(List.of(new Item("x", 1), new Item("x", 1)), order.unknown())))
        .isEqualTo(struct(1, List.of(item(1, "A"), item(1, "B"))));
  }

  @Test
  void itemMovedBetweenTheOrdersOfOneRecordFails() {
    Fields both =
        struct(1, List.of(struct(1, List.of(item(1, "A"))), struct(1, List.of(item(2, null)))));
    List<Order> orders =
        topics
            .read(
                Batch.class,
                topics.record("struct Batch { 1: list<Order> orders } " + ORDER, both, true))
            .orders();

    topics.assertRefused(new Order(orders.get(0).items(), orders.get(1).unknown()), "has left");
  }

  @Test
  void placeMeansNothingWithinANewStruct() {
    Tidy tidy = topics.read(Tidy.class, topics.record(TIDY, struct(1, PRICES, 2, YEN), true));
    topics.config.put("carryover.identity", "Money:place");

    assertThat(
            topics.arrives(
                new Tidy(new Bill(new Money(1), new Money(2), none()), tidy.tip(), tidy.unknown())))
        .isEqualTo(struct(1, struct(1, struct(1, 1L), 2, struct(1, 2L)), 2, YEN));
  }

  record Wallet(@Tag(1) Money cash) {}

  record Person(@Tag(1) Wallet wallet, UnknownFields unknown) {}

  @Test
  void rebuiltStructIsInDoubtForWhatItsPartsCarried() {
    String idl = "struct Person { 1: Wallet wallet } struct Wallet { 1: Money cash } " + BILL;
    Person person = topics.read(Person.class, topics.record(idl, struct(1, struct(1, YEN)), true));
    Person richer = new Person(new Wallet(new Money(501)), person.unknown());

    topics.config.put("carryover.identity", "Money:place");
    topics.assertRefused(richer, "Wallet:place", "currency");
    topics.config.put("carryover.identity", "Money:place,Wallet:place");
    assertThat(topics.arrives(richer)).isEqualTo(struct(1, struct(1, YEN.with(1, 501L))));
  }

  @Test
  void constructorThatCopiesItsPartsLosesAndLeaksNothing() {
    byte[] in = topics.record(TIDY, struct(1, PRICES, 2, YEN), true);
    Tidy tidy = topics.read(Tidy.class, in);

    assertThat(topics.write(tidy)).isEqualTo(in);
    assertThat(
            topics.arrives(
                new Tidy(tidy.bill(), tidy.tip(), tidy.unknown().without("bill.fee.currency"))))
        .isEqualTo(struct(1, PRICES.with(2, struct(1, 500L)), 2, YEN));
  }

  @Test
  void wrapperPutOnAfterReadingRemovesTheValuesOwnFields() {
    assertThat(topics.arrives(Carried.of(order(item(1, "A"))).without("items.note")))
        .isEqualTo(struct(1, List.of(item(1, null))));
  }
}
