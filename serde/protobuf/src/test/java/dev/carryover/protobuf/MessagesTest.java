package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import dev.carryover.UnknownFields;
import dev.carryover.registry.Compatibility;
import dev.carryover.spi.Origin;
import example.old.Address;
import example.old.Legacy;
import example.old.Order;
import example.old.Refund;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Generated and dynamic messages that are older, or newer, than their input. */
class MessagesTest extends Fixture {
  private static final String FULL =
      """
      qty: 1 coupon: 'X' status: STATUS_RETURNED ship_to { city: 'Oslo' door_code: '42' }
      items { sku: 'a' warehouse: 'north' } extras { key: 'k' value { warehouse: 'south' } }
      wallet { provider: 'p' } history: [STATUS_RETURNED] parent { coupon: 'Y' }
      """;

  @Test
  void addedFieldGoesOutUnderTheWritersId() {
    int id = proto3("in-value", "message Order { int32 qty = 1; string coupon = 2; }");

    byte[] out =
        republish(
            wrapping(Order.class),
            framed(id, "08 01 12 01 58"),
            c -> c.map(o -> o.toBuilder().setQty(2).build()));

    assertThat(out).isEqualTo(framed(id, "08 02 12 01 58"));
  }

  @Test
  void wrapperKeepsEveryDepthAndNamesItsOwnFields() throws IOException {
    byte[] in = nextOrder(FULL);
    Carried<Order> order = read(wrapping(Order.class), in);

    byte[] out = write(wrapping(Order.class), order.map(o -> o.toBuilder().setQty(2).build()));

    assertThat(order.unknown().names())
        .containsExactlyInAnyOrder(
            "coupon", "wallet",
            "history", "parent");
    assertThat(ProtobufSchemas.unknownPaths((Origin) order.unknown()))
        .containsExactlyInAnyOrder(
            "coupon",
            "ship_to.door_code",
            "items.warehouse",
            "extras.warehouse",
            "wallet",
            "history",
            "parent");
    assertThat(UnknownFields.of(order.value().getShipTo()).names()).containsExactly("2");
    assertThat(id(out)).isEqualTo(id(in));
    assertThat(arrived(out)).isEqualTo(order(FULL).toBuilder().setQty(2).build());
  }

  @Test
  void bareMessageGoesOutUnderTheNewestVersionThatDeclaresIt() throws IOException {
    int next = source("out-value", "next", "order");
    registry.setCompatibility("out-value", Compatibility.NONE);
    Serde<Order> serde = carrying(Order.class);

    int own = id(write(serde, Order.getDefaultInstance()));
    byte[] out = republish(serde, nextOrder(FULL), o -> o.toBuilder().setQty(2).build());

    assertThat(registry.latest("out-value").orElseThrow().id()).isEqualTo(own).isNotEqualTo(next);
    assertThat(id(out)).isEqualTo(next);
    assertThat(arrived(out)).isEqualTo(order(FULL).toBuilder().setQty(2).build());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "status: STATUS_RETURNED",
        "ship_to { door_code: '1' }",
        "items {} items { warehouse: 'w' }",
        "extras { key: 'k' value { warehouse: 'w' } }"
      })
  void anyOneUnknownValueSendsItToThatVersion(String text) throws IOException {
    int next = source("out-value", "next", "order");
    registry.setCompatibility("out-value", Compatibility.NONE);

    assertThat(id(republish(carrying(Order.class), nextOrder(text), o -> o))).isEqualTo(next);
  }

  @ParameterizedTest
  @CsvSource({
    "int64, int32, 10 80 80 80 80 20",
    "repeated int64, repeated int32, 12 06 01 80 80 80 80 20",
    "bytes, string, 12 02 c3 28"
  })
  void versionThatCannotHoldAnUnknownValueIsPassedOver(String was, String latest, String hex) {
    String order = "message Order { int32 qty = 1; %s extra = 2; }";
    registry.setCompatibility("out-value", Compatibility.NONE);
    int wide = proto3("out-value", order.formatted(was));
    proto3("out-value", order.formatted(latest));

    byte[] out = republish(carrying(Order.class), framed(wide, hex), o -> o);

    assertThat(out).isEqualTo(framed(wide, hex));
  }

  @Test
  void bareMessageLessAFieldGoesOutLikeAnyOther() throws IOException {
    source("out-value", "next", "order");
    registry.setCompatibility("out-value", Compatibility.NONE);
    Order order = read(carrying(Order.class), nextOrder("coupon: 'X' rate: 1 wallet {}"));

    byte[] out =
        write(
            wrapping(Order.class), Carried.of(order.toBuilder().setCard("c").build()).without("2"));

    assertThat(example.next.Order.parseFrom(body(out))).isEqualTo(order("rate: 1 card: 'c'"));
    assertDeclared(out);
  }

  @Test
  void bareMessageKeepsItsBytesWhereNoVersionDeclaresThem() throws IOException {
    byte[] out = republish(carrying(Order.class), nextOrder(FULL), o -> o);

    assertThat(byRegistry(out).getUnknownFields().hasField(2)).isTrue();
    assertThat(example.next.Order.parseFrom(body(out))).isEqualTo(order(FULL));
  }

  @Test
  void settingAMemberClearsTheCarriedOne() throws IOException {
    byte[] in = nextOrder("wallet { provider: 'secret' }");
    UnaryOperator<Order> pay = o -> o.toBuilder().setCard("visa").build();

    byte[] undeclared = republish(carrying(Order.class), in, pay);
    byte[] wrapped = republish(wrapping(Order.class), in, c -> c.map(pay));
    byte[] declared = republish(carrying(Order.class), in, pay);

    assertThat(example.next.Order.parseFrom(body(undeclared))).isEqualTo(order("card: 'visa'"));
    assertThat(body(wrapped))
        .isEqualTo(body(declared))
        .isEqualTo(order("card: 'visa'").toByteArray());
  }

  @Test
  void closedEnumNumberIsKeptUntilAnotherIsSet() throws IOException {
    var gold =
        example.next.Legacy.newBuilder()
            .setId("a")
            .setTier(example.next.Legacy.Tier.GOLD)
            .putTiers("k", example.next.Legacy.Tier.GOLD);
    gold.getAuditBuilder().setBy("me");
    byte[] in = framed(source("in-value", "next", "legacy"), gold.build().toByteArray());
    Serde<Carried<Legacy>> serde = wrapping(Legacy.class);

    byte[] kept = republish(serde, in, c -> c.map(l -> l.toBuilder().setId("b").build()));
    byte[] set =
        republish(
            serde,
            in,
            c ->
                c.map(
                    l ->
                        l.toBuilder()
                            .setTier(Legacy.Tier.SILVER)
                            .putTiers("k", Legacy.Tier.BASIC)
                            .build()));

    assertThat(example.next.Legacy.parseFrom(body(kept)))
        .isEqualTo(gold.clone().setId("b").build());
    assertThat(example.next.Legacy.parseFrom(body(set)))
        .isEqualTo(
            gold.setTier(example.next.Legacy.Tier.SILVER)
                .putTiers("k", example.next.Legacy.Tier.BASIC)
                .build());
  }

  @Test
  void zeroThatTheWriterSetStaysSetInAClassWithoutPresence() {
    int id =
        proto3(
            "in-value",
            "message Order { optional int32 qty = 1; repeated Item items = 5; message Item { optional string sku = 1; } }");
    byte[] in = framed(id, "08 00 2a 02 0a 00 2a 00");

    byte[] grown =
        republish(
            wrapping(Order.class),
            in,
            c -> c.map(o -> o.toBuilder().addItems(0, Order.Item.getDefaultInstance()).build()));
    byte[] set =
        republish(wrapping(Order.class), in, c -> c.map(o -> o.toBuilder().setQty(3).build()));

    assertThat(shown(grown)).isEqualTo("qty: 0 items { } items { sku: \"\" } items { }");
    assertThat(set).isEqualTo(framed(id, "08 03 2a 02 0a 00 2a 00"));
  }

  @Test
  void listThatAProto2ParserWouldReorderIsRefused() {
    int id = register("in-value", "message A { repeated E e = 1; enum E { X = 0; Y = 1; } }");
    config.put("carryover.value.schema", "message A { repeated E e = 1; enum E { X = 0; } }");
    Serde<DynamicMessage> serde = carrying(DynamicMessage.class);

    assertThat(body(republish(serde, framed(id, "08 00 08 01"), m -> m)))
        .isEqualTo(hex("08 00 08 01"));
    assertThatThrownBy(() -> read(serde, framed(id, "08 01 08 00")))
        .hasMessageContaining("A.e")
        .hasMessageContaining("would move to the end");
  }

  @Test
  void newerCodeGrowsTheWritersFileAndItsImport() throws IOException {
    var old = Order.newBuilder().setQty(1).setShipTo(Address.newBuilder().setCity("Oslo")).build();
    byte[] in = framed(source("in-value", "old", "order"), old.toByteArray());
    var full = order(FULL + "ttl { seconds: 1 } rate: 0 steps { key: 1 value: STATUS_PAID }");

    byte[] out = republish(wrapping(example.next.Order.class), in, c -> c.with(full));

    assertThat(arrived(out)).isEqualTo(full);
    assertThat(registry.schema(id(out)).orElseThrow().text()).contains("example.old");
    assertThat(registry.latest("shop/address.proto").orElseThrow().schema().text())
        .contains("door_code = 2");
  }

  @Test
  void unknownFieldClearedInTheBuilderIsGone() throws IOException {
    Carried<Order> order = read(wrapping(Order.class), nextOrder("qty: 1 coupon: 'X' blob: 'b'"));
    UnknownFieldSet rest = order.value().getUnknownFields().toBuilder().clearField(2).build();

    byte[] out =
        write(wrapping(Order.class), order.map(o -> o.toBuilder().setUnknownFields(rest).build()));

    assertThat(arrived(out)).isEqualTo(order("qty: 1 blob: 'b'"));
  }

  @Test
  void wrapperGivesItsFieldsToAMessageThatHasNoneOfThem() throws IOException {
    Serde<Carried<Order>> serde = wrapping(Order.class);
    Carried<Order> order = read(serde, nextOrder("qty: 1 coupon: 'X'"));
    Order cleared =
        order.value().toBuilder().setUnknownFields(UnknownFieldSet.getDefaultInstance()).build();
    Order rebuilt = Order.newBuilder().setQty(1).build();
    Order copied = Order.newBuilder().setUnknownFields(order.value().getUnknownFields()).build();

    assertThat(cleared).isEqualTo(rebuilt);
    assertThat(arrived(write(serde, order.with(rebuilt)))).isEqualTo(order("qty: 1 coupon: 'X'"));
    assertThat(shown(write(serde, order.without("coupon").with(cleared)))).isEqualTo("qty: 1");
    assertThat(shown(write(serde, Carried.of(cleared)))).isEqualTo("qty: 1");
    assertThat(shown(write(serde, order.with(copied)))).isEqualTo("coupon: \"X\"");
  }

  @Test
  void anotherTypeTakesTheWrappersFieldsAndItsOwnName() throws IOException {
    byte[] in = nextOrder("qty: 1 coupon: 'X'");

    Carried<Refund> refund =
        read(wrapping(Order.class), in).moveTo(Refund.newBuilder().setReason("r").build());
    byte[] other = wrapping(Refund.class).serializer().serialize("refunds", refund);

    assertThat(shown(other)).isEqualTo("reason: \"r\" coupon: \"X\"");
    assertThat(byRegistry(other).getDescriptorForType().getName()).isEqualTo("Refund");
  }

  @Test
  void messageWithFieldsOfItsOwnGetsNoStrangers() throws IOException {
    Carried<Order> first = read(wrapping(Order.class), nextOrder("coupon: 'X' blob: 'b'"));
    Order second = read(carrying(Order.class), nextOrder("qty: 2 rate: 1"));
    Address address =
        read(carrying(Order.class), nextOrder("ship_to { door_code: '1' }")).getShipTo();

    assertThat(arrived(write(wrapping(Order.class), first.with(second))))
        .isEqualTo(order("qty: 2 rate: 1"));
    assertThatThrownBy(() -> write(wrapping(Address.class), first.moveTo(address)))
        .hasMessageContaining("unknown fields of its own");
    assertThatThrownBy(() -> read(wrapping(Message.class), nextOrder("")).with(address))
        .hasMessageContaining("Use moveTo");
  }

  @Test
  void wrapperPassesOnWhatItsPresentMessageHolds() throws IOException {
    Carried<Order> first = read(wrapping(Order.class), nextOrder("coupon: 'X' blob: 'b'"));
    UnknownFieldSet rest = first.value().getUnknownFields().toBuilder().clearField(2).build();
    Carried<Order> cleared = first.map(o -> o.toBuilder().setUnknownFields(rest).build());
    Carried<Order> second = first.with(read(carrying(Order.class), nextOrder("rate: 1")));
    Refund refund = Refund.getDefaultInstance();

    assertThat(cleared.unknown().names()).containsExactly("blob");
    assertThat(shown(write(wrapping(Refund.class), cleared.moveTo(refund))))
        .isEqualTo("blob: \"b\"");
    assertThat(shown(write(wrapping(Refund.class), second.moveTo(refund)))).isEqualTo("rate: 1.0");
  }

  @Test
  void knownFieldWinsOverTheCarriedOneOfItsNumberAlsoWithoutAValue() {
    int id = proto3("in-value", "message Order { uint64 margin = 2; string note = 20; }");
    Carried<Order> order = read(wrapping(Order.class), framed(id, "10 07 a2 01 01 58"));
    var refund = example.next.Refund.newBuilder();
    Serde<Carried<example.next.Refund>> serde = wrapping(example.next.Refund.class);

    assertThat(shown(write(serde, order.moveTo(refund.build())))).isEqualTo("note: \"X\"");
    refund.setUnknownFields(order.value().getUnknownFields());
    assertThat(shown(write(serde, order.moveTo(refund.build())))).isEqualTo("note: \"X\"");
    assertThat(shown(write(dropping(Message.class), refund.build()))).isEmpty();
    assertThat(byRegistry(write(carrying(Message.class), refund.setCents(3).build())).toByteArray())
        .isEqualTo(hex("10 03 a2 01 01 58"));
  }

  @Test
  void knownFieldOfAPartWinsOverTheUnknownOneThatItWasGiven() throws IOException {
    Order old = read(carrying(Order.class), nextOrder("coupon: 'X'"));
    var item = example.next.Order.Item.newBuilder().setUnknownFields(old.getUnknownFields());
    var order =
        example.next.Order.newBuilder()
            .putExtras("k", item.build())
            .addItems(item.setWarehouse("w"));

    assertThat(arrived(write(carrying(example.next.Order.class), order.build())))
        .isEqualTo(order("extras { key: 'k' value {} } items { warehouse: 'w' }"));
  }

  @Test
  void withoutRemovesAPathAndRefusesAKnownField() throws IOException {
    Carried<Order> order =
        read(
            wrapping(Order.class),
            nextOrder(
                "coupon: 'X' items { sku: 'a' warehouse: 'w' } extras { key: 'k' value { warehouse: 'w' } }"));

    byte[] out =
        write(wrapping(Order.class), order.without("items.warehouse").without("extras.warehouse"));

    assertThat(arrived(out))
        .isEqualTo(order("coupon: 'X' items { sku: 'a' } extras { key: 'k' value {} }"));
    assertThatThrownBy(() -> order.without("shipTo.city"))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void pinnedSchemaWithoutAPlaceFailsOrDropsOnPurpose() throws IOException {
    byte[] in = nextOrder("qty: 1 coupon: 'X'");
    config.put("use.schema.id", proto3("other", "message Order { sint64 qty = 1; }"));

    assertThatThrownBy(() -> republish(wrapping(Order.class), in, c -> c))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("Order.coupon: the schema has no place");
    assertThatThrownBy(() -> republish(carrying(Order.class), in, c -> c))
        .hasMessageContaining("Order.2: the schema has no place");
    config.put("carryover.unplaced.fields", "drop");
    assertThat(shown(republish(wrapping(Order.class), in, c -> c))).isEqualTo("qty: 1");
  }

  @Test
  void narrowedIntegerIsReadExactlyOrRefused() {
    int id = proto3("in-value", "message Order { int64 qty = 1; }");

    assertThat(read(carrying(Order.class), framed(id, "08 05")).getQty()).isEqualTo(5);
    assertThatThrownBy(() -> read(carrying(Order.class), framed(id, "08 81 80 80 80 10")))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("Order.qty")
        .hasMessageContaining("does not fit int32")
        .hasMessageNotContaining("4294967297");
  }

  @Test
  void singularBecomesAListAndOnlyDroppingTakesTheLastOfSeveral() {
    int one = proto3("a", "message Order { Item items = 5; message Item { string sku = 1; } }");
    int many = proto3("b", "message Order { repeated int32 qty = 1; }");

    assertThat(read(carrying(Order.class), framed(one, "2a 03 0a 01 61")).getItemsList())
        .extracting(Order.Item::getSku)
        .containsExactly("a");
    assertThat(read(carrying(Order.class), framed(many, "0a 01 07")).getQty()).isEqualTo(7);
    assertThat(read(dropping(Order.class), framed(many, "0a 02 07 08")).getQty()).isEqualTo(8);
    assertThatThrownBy(() -> read(carrying(Order.class), framed(many, "0a 02 07 08")))
        .hasMessageContaining("Order.qty")
        .hasMessageContaining("several values");
  }

  @Test
  void numberOfAnotherTypeAndMessageOfAnotherNameAreErrors() {
    int text = proto3("a", "message Order { string qty = 1; }");
    int other = proto3("b", "message Invoice { int32 qty = 1; }");

    assertThatThrownBy(() -> read(carrying(Order.class), framed(text, "0a 01 61")))
        .hasMessageContaining("field 1 is string on one side and int32");
    assertThatThrownBy(() -> read(carrying(Order.class), framed(other, "08 01")))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("shop.Invoice");
  }

  @Test
  void dynamicMessageKeepsItsId() throws IOException {
    byte[] in = nextOrder(FULL);

    byte[] out =
        republish(
            carrying(DynamicMessage.class),
            in,
            m ->
                m.toBuilder().setField(m.getDescriptorForType().findFieldByName("qty"), 2).build());

    assertThat(id(out)).isEqualTo(id(in));
    assertThat(arrived(out)).isEqualTo(order(FULL).toBuilder().setQty(2).build());
  }
}
