package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.registry.Compatibility;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A Java record's unknown fields come from its own place, wherever the record goes. */
class PlacesTest extends Fixture {
  private static final UnknownFields NONE = UnknownFields.none();

  record Item(@Tag(1) String sku, UnknownFields unknown) {}

  record Address(@Tag(1) String city, UnknownFields unknown) {}

  record Order(
      @Tag(4) @Nullable Address shipTo,
      @Tag(5) List<Item> items,
      @Tag(6) Map<String, Item> extras,
      UnknownFields unknown) {
    Order with(List<Item> next) {
      return new Order(shipTo, next, extras, unknown);
    }
  }

  private Order orderOf(String text) throws IOException {
    return read(carrying(Order.class), nextOrder(text));
  }

  private example.next.Order written(Order order) throws IOException {
    return arrived(write(carrying(Order.class), order));
  }

  @Test
  void equalRecordsOfTwoMessagesKeepTheirOwnFields() throws IOException {
    Order one = orderOf("items { sku: 'a' warehouse: 'W1' }");
    Item other = orderOf("items { sku: 'a' warehouse: 'W2' }").items().get(0);

    assertThat(written(one.with(List.of(one.items().get(0), other, other))))
        .isEqualTo(
            order(
                "items [{ sku: 'a' warehouse: 'W1' }, { sku: 'a' warehouse: 'W2' }, { sku: 'a' warehouse: 'W2' }]"));
    assertThat(written(one.with(List.of(other))))
        .isEqualTo(order("items { sku: 'a' warehouse: 'W2' }"));
    assertThat(written(one.with(List.of(new Item("a", NONE)))))
        .isEqualTo(order("items { sku: 'a' }"));
  }

  @Test
  void rebuiltRecordThatEqualsItsNeighbourKeepsItsOwnFields() throws IOException {
    Order order =
        orderOf(
            "items [{ sku: 'x' warehouse: 'S1' }, { sku: 'xx' warehouse: 'S2' }, { sku: 'xxx' warehouse: 'S3' }]");

    List<Item> less =
        order.items().stream()
            .map(item -> new Item(item.sku().substring(1), item.unknown()))
            .filter(item -> !item.sku().isEmpty())
            .toList();

    assertThat(written(order.with(less)))
        .isEqualTo(order("items [{ sku: 'x' warehouse: 'S2' }, { sku: 'xx' warehouse: 'S3' }]"));
  }

  @Test
  void recordGoesOutAloneAndIntoAnOlderMessage() throws IOException {
    Order newer = orderOf("coupon: 'X' ship_to { door_code: '42' } items { warehouse: 'W' }");
    Order older =
        read(carrying(Order.class), framed(source("older-value", "old", "order"), "08 01"));

    byte[] alone = carrying(Address.class).serializer().serialize("addresses", newer.shipTo());

    assertThat(shown(alone)).isEqualTo("door_code: \"42\"");
    assertThat(
            written(
                new Order(
                    newer.shipTo(), List.of(), Map.of("k", newer.items().get(0)), older.unknown())))
        .isEqualTo(
            order(
                "qty: 1 ship_to { door_code: '42' } extras { key: 'k' value { warehouse: 'W' } }"));
    assertThat(newer.unknown().names()).containsExactly("coupon");
    assertThat(newer.items().get(0).unknown().names()).containsExactly("warehouse");
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 100) / 4);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void recordsOfMixedVersionsAreShuffledAndRebuilt(int seed) throws IOException {
    Random random = new Random(seed * 7919L);
    int[] ids = {source("in-value", "old", "order"), source("in-value", "next", "order")};
    Descriptor[] types = {example.old.Order.getDescriptor(), example.next.Order.getDescriptor()};
    List<Map.Entry<Item, example.next.Order.Item>> pool = new ArrayList<>();
    Order holder = new Order(null, List.of(), Map.of(), NONE);
    var expected = example.next.Order.newBuilder();
    for (int i = 0; i < 4; i++) {
      int version = random.nextInt(2);
      byte[] body = new RandomMessages(random).message(types[version]).toByteArray();
      Order order = read(carrying(Order.class), framed(ids[version], body));
      var whole = example.next.Order.parseFrom(body);
      for (int at = 0; at < order.items().size(); at++) {
        pool.add(Map.entry(order.items().get(at), whole.getItems(at)));
      }
      order.extras().forEach((key, item) -> pool.add(Map.entry(item, whole.getExtrasOrThrow(key))));
      if (random.nextBoolean()) {
        holder = order;
        expected = whole.toBuilder().clearItems();
      }
    }
    Collections.shuffle(pool, random);
    List<Item> items = new ArrayList<>();
    for (var each : pool) {
      Item item = each.getKey();
      var oracle = each.getValue().toBuilder();
      switch (random.nextInt(4)) {
        case 0 -> items.add(item);
        case 1 -> items.add(new Item(oracle.setSku("same").getSku(), item.unknown()));
        case 2 -> items.add(new Item(oracle.clearWarehouse().getSku(), NONE));
        default ->
            items.add(
                new Item(oracle.clearWarehouse().getSku(), item.unknown().without("warehouse")));
      }
      expected.addItems(oracle);
    }

    assertThat(written(holder.with(items))).isEqualTo(expected.build());
  }

  record Bare(@Tag(1) String city) {}

  @SchemaName("shop.Order")
  record Placeless(@Tag(4) Bare shipTo, UnknownFields unknown) {}

  @Test
  void typeWithoutAPlaceNeedsItsOwnersWordAndNullIsNoPlace() {
    assertThatThrownBy(() -> wrapping(Placeless.class))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("Bare has no place");
    assertThatThrownBy(() -> written(new Order(new Address("a", null), List.of(), Map.of(), NONE)))
        .hasMessageContainingAll("Order.shipTo", "is null");
  }

  @Test
  void copyOfAParentBringsNoDroppedFieldBack() throws IOException {
    byte[] in = nextOrder("coupon: 'X' ship_to { city: 'a' door_code: '42' }");
    byte[] nothingToDrop = framed(id(in), "22 03 0a 01 61 08 80 00");
    config.put("carryover.drop.unknown.in", "Bare, Address");

    assertThat(read(carrying(Order.class), in).shipTo().unknown()).isSameAs(NONE);
    for (byte[] out :
        List.of(
            republish(carrying(Placeless.class), in, same -> same),
            republish(carrying(Order.class), in, same -> same))) {
      assertThat(arrived(out)).isEqualTo(order("coupon: 'X' ship_to { city: 'a' }"));
    }
    assertThat(republish(carrying(Placeless.class), nothingToDrop, same -> same))
        .isEqualTo(nothingToDrop);
  }

  @SchemaName("shop.Order")
  record Counted(@Tag(4) Bare shipTo, UnknownFields unknown) {}

  @Test
  void droppedFieldsAreCountedApartFromCarriedOnes() {
    int id =
        proto3(
            "in-value",
            "message Order { int32 qty = 1; Address ship_to = 4; } message Address { string city = 1; string door = 2; string floor = 3; }");
    config.put("carryover.drop.unknown.in", "Bare");

    read(carrying(Counted.class), framed(id, "22 00"));

    Map<String, Object> values = new HashMap<>();
    CarryoverSerde.metrics()
        .forEach(
            (name, metric) -> {
              if (Counted.class.getName().equals(name.tags().get("reader"))) {
                values.put(name.name(), metric.metricValue());
              }
            });
    assertThat(values)
        .containsEntry("fields-carried-total", 1.0)
        .containsEntry("fields-dropped-total", 2.0);
  }

  @Test
  void recordsWithinADroppingOneKeepTheirsAndNoWrapperUndoesTheDrop() throws IOException {
    byte[] in = nextOrder("coupon: 'X' items { warehouse: 'W' }");
    config.put("carryover.drop.unknown.in", "Order");

    assertThat(arrived(republish(carrying(Order.class), in, same -> same)))
        .isEqualTo(order("items { warehouse: 'W' }"));
    assertThat(arrived(republish(wrapping(Order.class), in, same -> same)))
        .isEqualTo(order("items { warehouse: 'W' }"));
    assertThat(arrived(republish(wrapping(Order.class), in, c -> c.without("items.warehouse"))))
        .isEqualTo(order("items {}"));
  }

  @SchemaName("shop.Order")
  record Top(@Tag(1) int qty, @Tag(5) List<Item> items) {}

  @Test
  void wrapperLendsOnlyToATopLevelRecordThatHoldsNone() throws IOException {
    Carried<Top> top = read(wrapping(Top.class), nextOrder("coupon: 'X' items { warehouse: 'W' }"));
    Carried<Order> first = read(wrapping(Order.class), nextOrder("coupon: 'X'"));

    assertThat(
            arrived(write(wrapping(Top.class), top.with(new Top(2, List.of(new Item("", NONE)))))))
        .isEqualTo(order("qty: 2 coupon: 'X' items {}"));
    assertThat(arrived(write(wrapping(Order.class), first.with(orderOf("rate: 1")))))
        .isEqualTo(order("rate: 1"));
  }

  @Test
  void requiredFieldThatWasDroppedOrRemovedBecomesOptional() {
    registry.setCompatibility(Compatibility.NONE);
    int id =
        register(
            "in-value",
            "message Order { optional Address ship_to = 4; } message Address { optional string city = 1; required string door = 2; }");
    byte[] in = framed(id, "22 06 0a 01 61 12 01 58");
    Order order = read(carrying(Order.class), in);
    List<byte[]> outputs = new ArrayList<>();
    outputs.add(republish(wrapping(Order.class), in, c -> c.without("shipTo.door")));
    outputs.add(republish(wrapping(example.old.Order.class), in, c -> c.without("shipTo.door")));
    config.put("carryover.drop.unknown.in", "Bare, Address");
    outputs.add(republish(carrying(Placeless.class), in, same -> same));
    outputs.add(republish(carrying(Order.class), in, same -> same));

    assertThat(outputs).map(this::shown).containsOnly("ship_to { city: \"a\" }");
    config.remove("carryover.drop.unknown.in");
    assertThatThrownBy(
            () -> written(new Order(new Address("b", NONE), List.of(), Map.of(), order.unknown())))
        .hasMessageContaining("door: the schema requires");
    config.put("use.schema.id", id);
    assertThatThrownBy(() -> republish(wrapping(Order.class), in, c -> c.without("shipTo.door")))
        .hasMessageContaining("door: the schema requires");
  }

  record Public(
      @Tag(2) @Nullable String coupon, @Tag(3000) List<Long> ranks, UnknownFields unknown) {}

  @Test
  void memberWithoutAValueWinsOverTheCarriedFieldOfItsNumber() throws IOException {
    Order order = orderOf("qty: 1 coupon: 'X' parent { qty: 7 }");

    assertThat(shown(write(carrying(Public.class), new Public(null, List.of(), order.unknown()))))
        .isEqualTo("qty: 1");
  }

  record Invoice(@Tag(1) List<Item> items, UnknownFields unknown) {}

  @Test
  void subjectGrowsWhenEachRecordCarriesAnotherMessageType() {
    List<String> shown = new ArrayList<>();
    for (String part : List.of("Box box = 2; message Box", "Bag bag = 3; message Bag")) {
      int id =
          proto3(
              "v" + shown.size(),
              "message Order { repeated Item items = 5; message Item { %s { int32 w = 1; } } }"
                  .formatted(part));
      String body = "2a 04 %s 02 08 07".formatted(shown.isEmpty() ? "12" : "1a");
      Invoice invoice = new Invoice(read(carrying(Order.class), framed(id, body)).items(), NONE);
      shown.add(shown(write(carrying(Invoice.class), invoice)));
    }

    assertThat(shown).containsExactly("items { box { w: 7 } }", "items { bag { w: 7 } }");
  }

  @Test
  void recordThatLostARequiredNumberDoesNotBlockTheNextVersion() {
    String schema = "message Order { required int32 pin = 1; %s }";
    byte[] first = framed(register("in-value", schema.formatted("")), "08 07");
    byte[] second =
        framed(register("in-value", schema.formatted("optional int32 rank = 2;")), "08 07 10 01");

    for (Class<?> type : List.of(Order.class, DynamicMessage.class)) {
      String topic = type.getSimpleName();
      Serializer<Object> out = carrying(Object.class).serializer();
      out.serialize(topic, read(wrapping(Order.class), first).without("pin"));

      assertThat(shown(out.serialize(topic, read(wrapping(type), second))))
          .isEqualTo("pin: 7 rank: 1");
    }
  }

  @Test
  void breakingChangeOfTheApplicationsOwnTypeStaysRefused() {
    register(
        "out-value",
        "syntax = \"proto3\"; package dev.carryover.protobuf; message Address { int32 city = 1; }");
    Address read =
        read(
            carrying(Address.class),
            framed(proto3("in-value", "message Address { string city = 1; }"), "0a 01 61"));

    assertThatThrownBy(() -> write(carrying(Address.class), read))
        .hasMessageContaining("FIELD_SCALAR_KIND_CHANGED");
    assertThat(registry.versions("out-value")).hasSize(1);
  }
}
