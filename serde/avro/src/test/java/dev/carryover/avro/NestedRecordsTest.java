package dev.carryover.avro;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.UnknownFields;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Unknown fields follow their own record, and a new record has none. */
class NestedRecordsTest {
  private static final Schema WRITER =
      schema(
          """
          record Order { string id; Address? home = null; Address? work = null; array<Item> items = []; map<Item> gifts = {}; }
          record Address { string street; string door = ""; }
          record Item { string sku; int size = 0; int qty = 1; string bin = ""; }
          """);
  private static final String TWO_ITEMS = "items:[{sku:'x',bin:'north'},{sku:'y',bin:'south'}]";

  record Address(String street, UnknownFields unknown) {}

  record Item(String sku, int size, int qty, UnknownFields unknown) {}

  record Order(
      String id,
      @Nullable Address home,
      @Nullable Address work,
      List<Item> items,
      Map<String, Item> gifts,
      UnknownFields unknown) {
    Order at(Address newHome, Address newWork) {
      return new Order(id, newHome, newWork, items, gifts, unknown);
    }

    Order with(List<Item> newItems) {
      return new Order(id, home, work, newItems, gifts, unknown);
    }

    Order with(Map<String, Item> newGifts) {
      return new Order(id, home, work, items, newGifts, unknown);
    }
  }

  private final Fixture topics = new Fixture();

  @Test
  void reorderedElementsKeepTheirOwnFields() {
    check(
        TWO_ITEMS,
        o -> o.with(List.of(o.items().get(1), o.items().get(0))),
        "items:[{sku:'y',bin:'south'},{sku:'x',bin:'north'}]");
  }

  @Test
  void removedElementTakesItsFieldsWithIt() {
    check(TWO_ITEMS, o -> o.with(o.items().subList(1, 2)), "items:[{sku:'y',bin:'south'}]");
  }

  @Test
  void repeatedElementKeepsItsFieldsBothTimes() {
    check(
        TWO_ITEMS,
        o -> o.with(Collections.nCopies(2, o.items().get(1))),
        "items:[{sku:'y',bin:'south'},{sku:'y',bin:'south'}]");
  }

  @Test
  void addedElementGetsTheWritersDefaults() {
    check(
        TWO_ITEMS,
        o -> o.with(List.of(new Item("z", 0, 1, none()), o.items().get(0), o.items().get(1))),
        "items:[{sku:'z'},{sku:'x',bin:'north'},{sku:'y',bin:'south'}]");
  }

  @Test
  void elementsThatLookAlikeKeepTheirOwnFields() {
    check(
        "items:[{sku:'x',bin:'north'},{sku:'x',bin:'south'}]",
        o -> o.with(List.of(o.items().get(1), o.items().get(0))),
        "items:[{sku:'x',bin:'south'},{sku:'x',bin:'north'}]");
  }

  @Test
  void recordMovedFromListToMapKeepsItsFields() {
    check(
        TWO_ITEMS,
        o -> o.with(List.of(o.items().get(0))).with(Map.of("g", o.items().get(1))),
        "items:[{sku:'x',bin:'north'}],gifts:{g:{sku:'y',bin:'south'}}");
  }

  @Test
  void recordUnderAnotherMapKeyKeepsItsFields() {
    check(
        "gifts:{a:{sku:'x',bin:'north'},b:{sku:'y',bin:'south'}}",
        o -> o.with(Map.of("a", o.gifts().get("b"))),
        "gifts:{a:{sku:'y',bin:'south'}}");
  }

  @Test
  void swappedRecordsKeepTheirOwnFields() {
    check(
        "home:{street:'a',door:'1'},work:{street:'b',door:'2'}",
        o -> o.at(o.work(), o.home()),
        "home:{street:'b',door:'2'},work:{street:'a',door:'1'}");
  }

  @Test
  void recordSetToNullIsGone() {
    check("home:{street:'a',door:'1'}", o -> o.at(null, null), "home:null");
  }

  @Test
  void newAddressBesideTheOldOneIsFresh() {
    check(
        "home:{street:'a',door:'1'}",
        o -> o.at(new Address("b", none()), o.home()),
        "home:{street:'b'},work:{street:'a',door:'1'}");
  }

  @Test
  void newRecordsInheritNothingFromEqualOnes() {
    check(
        "home:{street:'a',door:'4711'}," + TWO_ITEMS,
        o ->
            o.at(new Address("a", none()), null)
                .with(List.of(new Item("x", 0, 1, none()), new Item("y", 0, 1, none()))),
        "home:{street:'a'},items:[{sku:'x'},{sku:'y'}]");
  }

  @Test
  void elementsThatAreChangedToEqualTheirNeighboursKeepTheirOwnFields() {
    check(
        "items:[{sku:'mug',qty:1,bin:'S1'},{sku:'mug',qty:2,bin:'S2'},{sku:'mug',qty:3,bin:'S3'}]",
        o ->
            o.with(
                o.items().stream()
                    .map(item -> new Item(item.sku(), 0, item.qty() - 1, item.unknown()))
                    .filter(item -> item.qty() > 0)
                    .toList()),
        "items:[{sku:'mug',qty:1,bin:'S2'},{sku:'mug',qty:2,bin:'S3'}]");
  }

  @Test
  void equalElementsOfTwoMessagesKeepTheirOwnFields() {
    Order other = read(topics.serde(Order.class), order("items:[{sku:'x',bin:'W2'}]"));

    check(
        "items:[{sku:'x',bin:'W1'}]",
        o -> o.with(List.of(o.items().get(0), other.items().get(0))),
        "items:[{sku:'x',bin:'W1'},{sku:'x',bin:'W2'}]");
  }

  @Test
  void longListKeepsEachElementsFieldsInAnyOrder() {
    List<Integer> order = new ArrayList<>(IntStream.range(0, 300).boxed().toList());
    String before = items(order.stream());
    Collections.shuffle(order, new Random(1));

    check(before, o -> o.with(order.stream().map(o.items()::get).toList()), items(order.stream()));
    check(
        before,
        o ->
            o.with(
                order.stream()
                    .map(o.items()::get)
                    .map(i -> new Item(i.sku(), 0, 0, i.unknown()))
                    .toList()),
        items(order.stream()));
  }

  private static String items(Stream<Integer> numbers) {
    return numbers
        .map(i -> "{sku:'s%d',qty:0,bin:'b%d'}".formatted(i, i))
        .collect(joining(",", "items:[", "]"));
  }

  private void check(String before, UnaryOperator<Order> change, String after) {
    byte[] out = republish(topics.serde(Order.class), order(before), change);

    assertThat(topics.oracle(out, WRITER))
        .hasToString(topics.oracle(order(after), WRITER).toString());
    assertThat(out).isEqualTo(order(after));
  }

  private byte[] order(String fields) {
    return topics.message(WRITER, "{id:'o'," + fields + "}");
  }
}
