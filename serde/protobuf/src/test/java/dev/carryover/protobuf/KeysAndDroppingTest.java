package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.DynamicMessage;
import dev.carryover.CarryoverSerde;
import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import example.old.Address;
import example.old.Legacy;
import example.old.Order;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The two modes that carry nothing. */
class KeysAndDroppingTest extends Fixture {
  @Test
  void equalKeysHaveEqualBytesAndAnUnknownFieldIsAnError() throws IOException {
    Serde<Order> keys = CarryoverSerde.forKeys(Order.class, config);
    Order.Item item = Order.Item.getDefaultInstance();
    byte[] newer = nextOrder("coupon: 'X'");

    assertThat(write(keys, Order.newBuilder().putExtras("a", item).putExtras("b", item).build()))
        .isEqualTo(
            write(keys, Order.newBuilder().putExtras("b", item).putExtras("a", item).build()));
    assertThatThrownBy(() -> read(keys, newer))
        .hasMessageContaining("different keys would become equal");
  }

  @Test
  void dynamicKeysWithEqualMapsHaveEqualBytes() throws IOException {
    Serde<DynamicMessage> keys = CarryoverSerde.forKeys(DynamicMessage.class, config);
    int id = proto3("in-key", "message K { repeated K parts = 1; map<int32, bool> m = 2; }");
    DynamicMessage one = read(keys, framed(id, "0a 0c 12 04 08 01 10 01 12 04 08 02 10 01"));
    DynamicMessage other = read(keys, framed(id, "0a 0c 12 04 08 02 10 01 12 04 08 01 10 01"));

    assertThat(one).isEqualTo(other);
    assertThat(write(keys, one)).isEqualTo(write(keys, other));
    assertThat(read(keys, write(keys, other))).isEqualTo(one);
  }

  @Default("NEW")
  enum Status {
    NEW,
    PAID
  }

  record Item(@Tag(1) String sku, UnknownFields unknown) {}

  @SchemaName("shop.Order")
  record Key(
      @Tag(1) int qty,
      @Tag(3) Status status,
      @Tag(6) Map<String, Item> extras,
      UnknownFields unknown) {}

  @Test
  void keyHasTheSameBytesWhereverItCameFromAndWhereverItGoes() throws IOException {
    Serde<Key> keys = CarryoverSerde.forKeys(Key.class, config);
    Item item = new Item("s", UnknownFields.none());
    byte[] fresh =
        write(keys, new Key(1, Status.PAID, Map.of("a", item, "b", item), UnknownFields.none()));
    String text =
        "qty: 1 status: STATUS_PAID extras { key: 'b' value { sku: 's' } } extras { key: 'a' value { sku: 's' %s } }";

    Key asKey = read(keys, nextOrder(text.formatted("")));
    Key asValue = read(carrying(Key.class), nextOrder(text.formatted("warehouse: 'w'")));

    assertThat(write(keys, asKey)).isEqualTo(write(keys, asValue)).isEqualTo(fresh);
    assertThat(keys.serializer().serialize("app-repartition", asKey)).isEqualTo(fresh);
    assertThat(read(keys, fresh)).isEqualTo(asKey);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "coupon: 'X'",
        "status: STATUS_RETURNED",
        "extras { key: 'k' value { warehouse: 'w' } }",
        "wallet {}"
      })
  void keyThatItsTypeCannotTellFromAnotherIsRefused(String text) throws IOException {
    byte[] in = nextOrder(text);

    for (Class<?> type : List.of(Key.class, Order.class)) {
      assertThatThrownBy(() -> read(CarryoverSerde.forKeys(type, config), in))
          .hasMessageContaining("different keys would become equal");
    }
  }

  @Test
  void pinnedKeyHasTheBytesOfTheTopicsProducer() throws IOException {
    byte[] in = nextOrder("qty: 1 status: STATUS_PAID extras { key: 'a' value { sku: 's' } }");
    config.put("use.schema.id", id(in));
    Serde<Key> records = CarryoverSerde.forKeys(Key.class, config);
    Serde<Order> messages = CarryoverSerde.forKeys(Order.class, config);

    assertThat(republish(records, in, key -> key)).isEqualTo(in);
    assertThat(republish(messages, in, key -> key)).isEqualTo(in);
    assertThat(messages.serializer().serialize("app-changelog", read(messages, in))).isEqualTo(in);
  }

  @Test
  void droppingStripsOnReadAndOnWrite() throws IOException {
    byte[] in = nextOrder("qty: 1 coupon: 'X' ship_to { door_code: '1' }");
    Order bare = Order.newBuilder().setQty(1).setShipTo(Address.getDefaultInstance()).build();

    assertThat(read(dropping(Order.class), in)).isEqualTo(bare);
    assertThat(body(write(dropping(Order.class), read(carrying(Order.class), in))))
        .isEqualTo(bare.toByteArray());
  }

  @Test
  void droppingReachesIntoMapsAndWrappers() throws IOException {
    byte[] in = nextOrder("coupon: 'X' extras { key: 'k' value { sku: 's' warehouse: 'w' } }");
    Object expected = order("extras { key: 'k' value { sku: 's' } }");
    Serde<Object> any = dropping(Object.class);

    for (Object value :
        List.of(
            read(dropping(Key.class), in),
            read(carrying(Key.class), in),
            read(wrapping(Key.class), in),
            read(dropping(Order.class), in),
            read(carrying(Order.class), in),
            read(wrapping(Order.class), in))) {
      assertThat(arrived(write(any, value))).isEqualTo(expected);
    }
  }

  @SchemaName("shop.Order")
  record Whole(
      @Tag(1) int qty, @Tag(2) String coupon, @Tag(5) List<Item> items, UnknownFields unknown) {}

  @Test
  void droppingWithASchemaWritesNothingOutsideIt() throws IOException {
    byte[] in = nextOrder("qty: 1 coupon: 'X' items { sku: 'a' warehouse: 'w' }");
    List<Object> whole =
        List.of(
            byRegistry(in),
            read(carrying(Whole.class), in),
            read(wrapping(DynamicMessage.class), in),
            read(carrying(example.next.Order.class), in));
    config.put(
        "carryover.value.schema",
        "syntax = \"proto3\"; package shop; message Order { repeated Item items = 5; message Item { string sku = 1; } }");

    for (int pinned = 0; pinned < 2; pinned++) {
      for (Object value : whole) {
        byte[] out = write(dropping(Object.class), value);
        assertThat(body(out)).isEqualTo(order("items { sku: 'a' }").toByteArray());
        assertThat(byRegistry(out).getDescriptorForType().findFieldByName("coupon") != null)
            .isEqualTo(pinned == 1);
      }
      config.put("use.schema.id", id(in));
      config.put("id.compatibility.strict", false);
    }
  }

  @Test
  void droppingStripsWhatAProto2EnumLacks() {
    var gold = example.next.Legacy.Tier.GOLD;
    var next =
        example.next.Legacy.newBuilder().setId("a").setTier(gold).putTiers("k", gold).build();
    byte[] in = framed(source("in-value", "next", "legacy"), next.toByteArray());
    Legacy bare = Legacy.newBuilder().setId("a").build();

    assertThat(read(dropping(Legacy.class), in)).isEqualTo(bare);
    assertThat(body(write(dropping(Legacy.class), read(carrying(Legacy.class), in))))
        .isEqualTo(bare.toByteArray());
  }

  @Test
  void droppingKeepsTheNumberInAProto3EnumField() throws IOException {
    byte[] out = republish(dropping(Order.class), nextOrder("status: STATUS_RETURNED"), o -> o);

    assertThat(example.next.Order.parseFrom(body(out))).isEqualTo(order("status: STATUS_RETURNED"));
  }
}
