package dev.carryover.json;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.json.Fixture.assertBadRecord;
import static dev.carryover.json.Fixture.body;
import static dev.carryover.json.Fixture.id;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.republish;
import static dev.carryover.json.Fixture.schema;
import static dev.carryover.json.Fixture.text;
import static dev.carryover.json.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.DropUnknown;
import dev.carryover.UnknownFields;
import dev.carryover.registry.Compatibility;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.msgpack.jackson.dataformat.MessagePackFactory;

/** A record's unknown properties go where it goes, and nowhere else. */
class NestedRecordsTest {
  record Item(String sku, int qty, UnknownFields unknown) {}

  record Order(List<Item> items, UnknownFields unknown) {}

  record History(List<Order> orders, UnknownFields unknown) {}

  record Stock(Map<String, Item> bins, UnknownFields unknown) {}

  record Pair(Item left, Item right, UnknownFields unknown) {}

  private static final String V1 = version("", "");
  private static final String V2 = version(",'bin':{'type':'string'}", "");

  private final Fixture topics = new Fixture();
  private final Serde<Order> orders = topics.serde(Order.class);

  private static String version(String more, String required) {
    return "{'title':'Order','properties':{'items':{'items':{'anyOf':[{'type':'null'},{'properties':{'sku':{},'qty':{}%s},'required':['sku'%s],'additionalProperties':false}]}},'door':{}},'additionalProperties':false}"
        .formatted(more, required);
  }

  private Order order(String schema, String items) {
    return read(orders, topics.message(schema, "{'items':[" + items + "]}"));
  }

  private static Order joined(Order first, Order second) {
    return new Order(
        Stream.concat(first.items().stream(), second.items().stream()).toList(), first.unknown());
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "msgpack"})
  void equalItemsOfTwoMessagesKeepTheirOwn(String format) throws IOException {
    Order both =
        joined(
            order(V2, "{'sku':'x','qty':1,'bin':'W1'}"),
            order(V2, "{'sku':'x','qty':1,'bin':'W2'}"));
    ObjectMapper jackson =
        format.equals("json") ? new ObjectMapper() : new ObjectMapper(new MessagePackFactory());

    byte[] out = write(topics.serde(Order.class, "carryover.format", format), both);

    assertThat(jackson.readTree(body(out)).findValuesAsText("bin")).containsExactly("W1", "W2");
    assertThat(topics.schemaOf(out)).isEqualTo(V2);
  }

  @Test
  void rebuiltItemKeepsWhatItIsGivenAndANewOneHasNothing() {
    Order order = order(V2, "{'sku':'x','qty':1,'bin':'A'},{'sku':'x','qty':2,'bin':'B'}");
    List<Item> fewer =
        order.items().stream()
            .map(item -> new Item(item.sku(), item.qty() - 1, item.unknown()))
            .filter(item -> item.qty() > 0)
            .toList();

    assertThat(text(write(orders, new Order(fewer, order.unknown()))))
        .isEqualTo("{'items':[{'sku':'x','qty':1,'bin':'B'}]}");
    assertThat(text(write(orders, new Order(List.of(new Item("x", 1, none())), order.unknown()))))
        .isEqualTo("{'items':[{'sku':'x','qty':1}]}");
  }

  @Test
  void itemsOfDifferentVersionsMeetUnderOneThatHoldsThem() {
    int v2 = topics.registry.register("out-value", schema(V2));

    byte[] out =
        write(
            orders,
            joined(order(V1, "{'sku':'a','qty':1}"), order(V2, "{'sku':'b','qty':1,'bin':'B'}")));

    assertThat(text(out))
        .isEqualTo("{'items':[{'sku':'a','qty':1},{'sku':'b','qty':1,'bin':'B'}]}");
    assertThat(id(out)).isEqualTo(v2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"'type':'integer'", "'properties':{},'additionalProperties':false"})
  void carriedValueThatAnotherVersionRefusesOutgrowsIt(String bin) {
    Order strict = order(version(",'bin':{" + bin + "}", ""), "");
    Order loose = order("{}", "{'sku':'b','qty':1,'bin':{'row':1}}");

    assertThat(text(write(orders, joined(strict, loose))))
        .isEqualTo("{'items':[{'sku':'b','qty':1,'bin':{'row':1}}]}");
  }

  @Test
  void requiredPropertyThatARecordLacksTakesItsDefaultOrLeavesTheSchema() {
    String defaulted = version(",'bin':{'default':'none'}", ",'bin'");
    Order older = order(V1, "{'sku':'a','qty':1}");
    older.items().add(new Item("new", 1, none()));
    topics.registry.setCompatibility(Compatibility.NONE);

    byte[] left = write(orders, joined(order(version(",'bin':{}", ",'bin'"), ""), older));
    byte[] filled = write(orders, joined(order(defaulted, ""), older));

    assertThat(text(left)).isEqualTo("{'items':[{'sku':'a','qty':1},{'sku':'new','qty':1}]}");
    assertThat(topics.schemaOf(left)).doesNotContain("bin");
    assertThat(text(filled)).isEqualTo(text(left).replace("1}", "1,'bin':'none'}"));
    assertThat(topics.schemaOf(filled)).isEqualTo(defaulted);
  }

  @Test
  void ordersKeepTheirOwnInAnAggregateAndItemsKeepTheirsAlone() {
    String first = "{'items':[{'sku':'x','qty':1,'bin':'A'}],'door':1}";
    String second = "{'door':2.50,'items':[]}";
    Serde<History> state = topics.serde(History.class);
    History history = new History(List.of(read(orders, topics.message(V2, first))), none());
    history = read(state, state.serializer().serialize("history", history));
    history.orders().add(read(orders, topics.message(V1, second)));

    byte[] stored = state.serializer().serialize("history", history);

    assertThat(text(stored)).isEqualTo("{'orders':[" + first + "," + second + "]}");
    assertThat(
            text(
                write(
                    topics.serde(Item.class), read(state, stored).orders().get(0).items().get(0))))
        .isEqualTo("{'sku':'x','qty':1,'bin':'A'}");
  }

  @Test
  void recordKeepsItsFieldsUnderAnotherKeyOrFieldAndTwice() {
    byte[] stock = topics.message("{'bins':{'a':{'sku':'x','qty':1,'note':'A'}}}");
    Serde<Pair> pairs = topics.serde(Pair.class);
    Pair pair =
        read(
            pairs,
            topics.message("{'left':{'sku':'x','qty':1,'n':1},'right':{'sku':'x','qty':1,'n':2}}"));

    assertThat(
            text(
                republish(
                    topics.serde(Stock.class),
                    stock,
                    old -> new Stock(Map.of("b", old.bins().get("a")), old.unknown()))))
        .isEqualTo(text(stock).replace("'a'", "'b'"));
    assertThat(
            text(
                write(
                    pairs, new Pair(pair.right(), pair.right(), pair.unknown().without("left.n")))))
        .isEqualTo("{'left':{'sku':'x','qty':1},'right':{'sku':'x','qty':1,'n':2}}");
  }

  @Test
  void placeSpeaksOfItsOwnRecordAlone() {
    Order order = order(V2, "{'sku':'x','qty':1,'bin':'A'}");

    assertThat(order.unknown().isEmpty()).isTrue();
    assertThat(order.unknown()).isEqualTo(none());
    assertThat(order.items().get(0).unknown().names()).containsExactly("bin");
  }

  record Tidy(Item item, UnknownFields unknown) {
    Tidy {
      item = new Item(item.sku().strip(), item.qty(), item.unknown());
    }
  }

  @Test
  void constructorThatCopiesItsPartsLosesAndLeaksNothing() {
    byte[] in = topics.message("{'item': {'sku':'x', 'qty':1,'pin':2}}");
    Serde<Tidy> serde = topics.serde(Tidy.class);

    assertThat(republish(serde, in, same -> same)).isEqualTo(in);
    assertThat(
            text(
                republish(
                    serde, in, old -> new Tidy(old.item(), old.unknown().without("item.pin")))))
        .isEqualTo("{'item': {'sku':'x', 'qty':1}}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"items.bin", "items[].bin", "items[1].bin", "Order.items.BIN"})
  void removalAppliesWhicheverMessageAPartCameFrom(String path) {
    Order both =
        joined(order(V2, "{'sku':'a','qty':1}"), order(V2, "{'sku':'b','qty':1,'bin':'secret'}"));

    byte[] out =
        write(
            CarryoverSerde.wrapping(Order.class, topics.config()), Carried.of(both).without(path));

    assertThat(text(out)).isEqualTo("{'items':[{'sku':'a','qty':1},{'sku':'b','qty':1}]}");
  }

  @DropUnknown
  record Box(Item item) {}

  record Shelf(List<Box> boxes, UnknownFields unknown) {}

  record Careless(Pair pair, Box box, Bare bare, UnknownFields unknown) {}

  record Bare(int n) {}

  @Test
  void droppingRecordLosesItsOwnEvenIfRequiredAndThoseWithinKeepTheirs() {
    byte[] in =
        topics.message(
            "{'properties':{'boxes':{'items':{'required':['seal']}}}}",
            "{'boxes':[{'seal':'secret','item':{'sku':'x','qty':1,'bin':'A'}}],'x':1}");

    assertThat(text(republish(topics.serde(Shelf.class), in, same -> same)))
        .isEqualTo(text(in).replace("'seal':'secret',", ""));
    assertThat(
            text(
                republish(
                    topics.serde(Shelf.class, "carryover.drop.unknown.in", "Item"),
                    in,
                    same -> same)))
        .isEqualTo("{'boxes':[{'item':{'sku':'x','qty':1}}],'x':1}");
  }

  @Test
  void nestedTypeWithoutAPlaceAndNullInAPlaceAreRefused() {
    assertThatThrownBy(() -> read(topics.serde(Careless.class), new byte[0]))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("Bare has no place");
    assertBadRecord(
        () -> write(orders, new Order(List.of(new Item("x", 1, null)), none())),
        "Order.items[0]",
        "is null");
  }
}
