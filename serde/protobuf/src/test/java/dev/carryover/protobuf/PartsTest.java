package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import example.old.Order;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Parts of several writers' messages in one wrapped message, as after a join. */
class PartsTest extends Fixture {
  private Carried<Order> oldOrder() {
    return read(wrapping(Order.class), framed(source("older-value", "old", "order"), "08 01"));
  }

  private Order.Item item(String fields, String body) {
    int id = withItems(fields);
    byte[] bytes = hex(body);
    byte[] order =
        ByteString.copyFrom(new byte[] {0x2a, (byte) bytes.length})
            .concat(ByteString.copyFrom(bytes))
            .toByteArray();
    return read(carrying(Order.class), framed(id, order)).getItems(0);
  }

  private byte[] withItem(Carried<Order> order, Order.Item item) {
    return write(wrapping(Order.class), order.map(o -> o.toBuilder().addItems(item).build()));
  }

  @Test
  void partOfANewerWriterBringsItsDeclarations() throws IOException {
    Carried<Order> older = oldOrder();
    String parts =
        "status: STATUS_RETURNED ship_to { door_code: '42' } extras { key: 'k' value { warehouse: 'w' } }";
    Order newer = read(wrapping(Order.class), nextOrder(parts)).value();

    byte[] out =
        write(wrapping(Order.class), older.map(o -> o.toBuilder().mergeFrom(newer).build()));

    assertThat(arrived(out)).isEqualTo(order("qty: 1 " + parts));
  }

  @Test
  void partBringsWhatACarriedMessageHasGained() {
    int id =
        proto3(
            "in-value",
            "message Order { repeated Item items = 5; message Item { Box box = 3; } } message Box { int32 w = 1; }");
    Order.Item item = item("Box box = 3; message Box { int32 w = 1; int32 h = 2; }", "1a 02 10 07");

    assertThat(shown(withItem(read(wrapping(Order.class), framed(id, "")), item)))
        .isEqualTo("items { box { h: 7 } }");
  }

  @Test
  void partIsRefusedIfItsWritersDisagreeOrItsNumberIsTaken() {
    Order.Item item = item("string colour = 4;", "22 01 58");
    Carried<Order> taken =
        read(
            wrapping(Order.class),
            framed(
                proto3(
                    "in-value",
                    "message Order { repeated Item items = 5; message Item { int32 size = 4; } }"),
                ""));

    assertThatThrownBy(() -> withItem(taken, item))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContainingAll("field 4 of the type Item", "for another field");
    assertThat(shown(withItem(oldOrder(), item))).isEqualTo("qty: 1 items { colour: \"X\" }");
    item("bytes owner = 4;", "");
    assertThatThrownBy(() -> withItem(oldOrder(), item)).hasMessageContainingAll("colour", "owner");
  }

  @Test
  void fieldThatCameUndeclaredGoesOnAsItCame() {
    item("string warehouse = 2;", "");
    byte[] in = framed(source("in-value", "old", "order"), "2a 03 12 01 58");

    assertThat(
            republish(wrapping(Order.class), in, c -> c.map(o -> o.toBuilder().setQty(1).build())))
        .isEqualTo(framed(id(in), "08 01 2a 03 12 01 58"));
  }

  @Test
  void dynamicPartBringsItsOwnType() throws IOException {
    Serde<Carried<DynamicMessage>> serde = wrapping(DynamicMessage.class);
    Carried<DynamicMessage> older =
        read(serde, framed(source("older-value", "old", "order"), "08 01"));
    DynamicMessage newer = read(serde, nextOrder("items { warehouse: 'w' }")).value();
    FieldDescriptor items = older.value().getDescriptorForType().findFieldByName("items");
    Object parts = newer.getField(newer.getDescriptorForType().findFieldByName("items"));
    Carried<DynamicMessage> joined = older.map(o -> o.toBuilder().setField(items, parts).build());

    assertThat(arrived(write(serde, joined))).isEqualTo(order("qty: 1 items { warehouse: 'w' }"));
    assertThat(shown(write(dropping(DynamicMessage.class), joined.value())))
        .isEqualTo("qty: 1 items { }");
  }

  @ParameterizedTest
  @CsvSource({"'', 30 80 80 80 80 20", "repeated, 32 05 80 80 80 80 20"})
  void partWidensAFieldThatWouldCutItsNumberDown(String label, String hex) {
    Order.Item item = item(label + " int64 cents = 6;", hex);
    byte[] narrow = framed(withItems(label + " int32 cents = 6;"), "");

    assertThat(shown(withItem(read(wrapping(Order.class), narrow), item)))
        .isEqualTo("items { cents: 8589934592 }");
  }

  @Test
  void partOfAnotherTypeInADynamicMessageKeepsItsValuesOrIsRefused() {
    Serde<DynamicMessage> serde = carrying(DynamicMessage.class);
    DynamicMessage order = read(serde, framed(withItems("int32 cents = 2;"), ""));
    FieldDescriptor items = order.getDescriptorForType().findFieldByName("items");
    DynamicMessage zigzag = read(serde, framed(withItems("sint64 cents = 2;"), "2a 02 10 01"));
    DynamicMessage wide =
        read(serde, framed(withItems("int64 cents = 2;"), "2a 06 10 80 80 80 80 20"));
    UnaryOperator<DynamicMessage> join =
        other ->
            order.toBuilder()
                .setField(items, other.getField(other.getDescriptorForType().findFieldByNumber(5)))
                .build();
    Message generated = example.next.Order.Item.newBuilder().setWarehouse("w").build();

    for (Serde<DynamicMessage> out : List.of(serde, dropping(DynamicMessage.class))) {
      assertThat(shown(write(out, join.apply(zigzag)))).isEqualTo("items { cents: -1 }");
      assertThatThrownBy(() -> write(out, join.apply(wide)))
          .isInstanceOf(BadRecordException.class)
          .hasMessageContainingAll("items.cents", "does not fit int32");
      assertThatThrownBy(
              () -> write(out, order.toBuilder().addRepeatedField(items, generated).build()))
          .hasMessageContaining("string on one side and int32 on the other");
    }
  }

  private int withItems(String fields) {
    return proto3(
        "v" + fields.hashCode(),
        "message Order { repeated Item items = 5; message Item { string sku = 1; %s } }"
            .formatted(fields));
  }
}
