package dev.carryover.avro;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carried;
import dev.carryover.Default;
import dev.carryover.UnknownFields;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;

/** Unknown data never ends up on a record that only looks like its own. */
class MistakenIdentityTest {
  record Money(long cents) {}

  record Bill(Money price, Money fee, UnknownFields unknown) {}

  record Item(String sku, int qty) {}

  record Order(String id, List<Item> items, UnknownFields unknown) {}

  record Batch(List<Order> orders, UnknownFields unknown) {}

  record Address(String street) {}

  record Customer(String name, Address home, UnknownFields unknown) {}

  record Account(Customer customer, UnknownFields unknown) {}

  record Tidy(Customer customer, Address to, UnknownFields unknown) {
    Tidy {
      customer = new Customer(customer.name().strip(), customer.home(), customer.unknown());
      to = new Address(to.street().strip());
    }
  }

  @Default("OTHER")
  enum Step {
    OTHER,
    NEW
  }

  record Trail(List<Step> steps, UnknownFields unknown) {}

  private static final Schema ORDER =
      schema(
          "record Order { string id; array<Item> items; } record Item { string sku; int qty; string note = \"\"; }");
  private static final String PARTS =
      " record Customer { string name; Address home; string email = \"\"; } record Address { string street; string door = \"\"; }";

  private final Fixture topics = new Fixture();

  @Test
  void recordChangedToEqualItsSiblingDoesNotTakeTheSiblingsFields() {
    byte[] in =
        topics.message(
            schema(
                "record Bill { Money price; Money fee; } record Money { long cents; string currency; }"),
            "{price: {cents: 900, currency: 'EUR'}, fee: {cents: 500, currency: 'JPY'}}");
    UnaryOperator<Bill> discount = bill -> new Bill(new Money(500), bill.fee(), bill.unknown());

    assertBadRecord(
        () -> republish(topics.serde(Bill.class), in, discount), "Bill.price", "currency");
    topics.assertHolds(
        republish(topics.serde(Bill.class, "carryover.identity", "Money:place"), in, discount),
        "{price: {cents: 500, currency: 'EUR'}, fee: {cents: 500, currency: 'JPY'}}");
  }

  @Test
  void itemNeverInheritsFromAnotherCustomersOrder() {
    Serde<Order> orders = topics.serde(Order.class);
    Order alice =
        read(orders, topics.message(ORDER, "{id: 'a', items: [{sku: 'x', qty: 1, note: 'A'}]}"));
    Order empty = read(orders, topics.message(ORDER, "{id: 'b', items: []}"));
    Order own =
        read(orders, topics.message(ORDER, "{id: 'c', items: [{sku: 'x', qty: 2, note: 'C'}]}"));
    Batch batch =
        new Batch(
            List.of(
                alice,
                new Order("b", List.of(new Item("x", 1)), empty.unknown()),
                new Order("c", List.of(new Item("x", 1)), own.unknown())),
            none());
    Serde<Batch> batches = topics.serde(Batch.class, "carryover.identity", "Item:sku");

    topics.assertHolds(
        write(batches, batch),
        """
        {orders: [{id: 'a', items: [{sku: 'x', qty: 1, note: 'A'}]},
                  {id: 'b', items: [{sku: 'x', qty: 1, note: ''}]},
                  {id: 'c', items: [{sku: 'x', qty: 1, note: 'C'}]}]}
        """);
  }

  @Test
  void placeMeansNothingWithinANewRecord() {
    byte[] in =
        topics.message(
            schema("record Account { Customer customer; }" + PARTS),
            "{customer: {name: 'a', home: {street: 'High', door: '1'}}}");
    Serde<Account> serde = topics.serde(Account.class, "carryover.identity", "Address:place");

    byte[] out =
        republish(
            serde,
            in,
            old -> new Account(new Customer("b", new Address("Low"), none()), old.unknown()));

    topics.assertHolds(out, "{customer: {name: 'b', home: {street: 'Low', door: ''}, email: ''}}");
  }

  @Test
  void constructorThatCopiesItsPartsLosesAndLeaksNothing() {
    byte[] in =
        topics.message(
            schema("record Tidy { Customer customer; Address to; }" + PARTS),
            "{customer: {name: 'a', home: {street: 'High', door: '1'}, email: 'e'}, to: {street: 'Low', door: '2'}}");
    Serde<Tidy> serde = topics.serde(Tidy.class);

    assertThat(republish(serde, in)).isEqualTo(in);
    topics.assertHolds(
        republish(
            serde,
            in,
            old -> new Tidy(old.customer(), old.to(), old.unknown().without("customer.email"))),
        "{customer: {name: 'a', home: {street: 'High', door: '1'}, email: ''}, to: {street: 'Low', door: '2'}}");
  }

  @Test
  void wrapperPutOnAfterReadingRemovesTheValuesOwnFields() {
    Order order =
        read(
            topics.serde(Order.class),
            topics.message(ORDER, "{id: 'a', items: [{sku: 'x', qty: 1, note: 'A'}]}"));

    byte[] out = write(topics.wrapping(Order.class), Carried.of(order).without("items.note"));

    topics.assertHolds(out, "{id: 'a', items: [{sku: 'x', qty: 1, note: ''}]}");
  }

  @Test
  void unknownSymbolsKeepTheirOrderOnlyIfTheListDoes() {
    byte[] in =
        topics.message(
            schema("record Trail { array<Step> steps; } enum Step { OTHER, NEW, A, B } = OTHER;"),
            "{steps: ['A', 'B', 'NEW']}");
    Serde<Trail> serde = topics.serde(Trail.class);
    Trail trail = read(serde, in);
    List<Step> steps = new ArrayList<>(trail.steps());

    steps.add(Step.NEW);
    topics.assertHolds(
        write(serde, new Trail(steps, trail.unknown())), "{steps: ['A', 'B', 'NEW', 'NEW']}");
    Collections.reverse(steps);
    assertBadRecord(
        () -> write(serde, new Trail(steps, trail.unknown())), "Trail.steps", "unclear");
  }
}
