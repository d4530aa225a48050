package dev.carryover.thrift;

import static dev.carryover.thrift.Libthrift.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.UnknownFieldsModule;
import dev.carryover.thrift.Libthrift.Fields;
import generated.Item;
import generated.Order;
import generated.Payment;
import generated.Shelf;
import generated.State;
import generated.Ticket;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.thrift.TDeserializer;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Enhanced classes from Thrift's compiler, which lack fields, an enum value and a union member. */
@ParameterizedClass
@ValueSource(booleans = {true, false})
class GeneratedClassesTest {
  private static final String NEXT =
      """
      struct Order {
        1: i32 qty, 2: string coupon, 3: optional State state, 4: list<Item> items, 5: Payment payment
        6: set<string> labels, 30: binary seal, 31: list<State> history
      }
      enum State { NEW = 1, PAID = 2, REFUNDED = 7 }
      struct Item { 1: required string sku, 2: string warehouse }
      union Payment { 1: i64 cash, 2: binary token, 3: string voucher }
      """;
  private static final Fields TEA = struct(1, "tea", 2, "north");
  private static final Fields MUG = struct(1, "mug", 2, "south");
  private static final Fields WHOLE =
      struct(
          1,
          1,
          2,
          "X",
          3,
          7,
          4,
          List.of(TEA, MUG),
          5,
          struct(3, "v"),
          6,
          Set.of("l"),
          30,
          "s",
          31,
          List.of(7, 1));

  @Parameter boolean compact;
  private final Topics topics = new Topics();

  private Order read(Fields struct) {
    return topics.read(Order.class, topics.record(NEXT, struct, compact));
  }

  private Carried<Order> wrap(Fields struct) {
    return topics.wrap(Order.class, topics.record(NEXT, struct, compact));
  }

  @Test
  void fieldEnumValueAndUnionMemberAddedUpstreamSurviveAChange() {
    Order order = read(WHOLE);

    assertThat(order.isSetState()).isFalse();
    assertThat(order.getNote()).isEqualTo("none");
    assertThat(UnknownFields.of(order).names()).containsExactly("coupon");
    assertThat(UnknownFields.of(order.getItems().get(0)).names()).containsExactly("warehouse");
    assertThat(UnknownFields.of(order.getPayment()).names()).containsExactly("voucher");
    assertThat(topics.write(order)).isEqualTo(topics.record(NEXT, WHOLE, compact));
    assertThat(topics.write(order.setQty(2)))
        .isEqualTo(topics.record(NEXT, WHOLE.with(1, 2), compact));
  }

  @Test
  void changeMadeInPlaceIsNeverMissed() {
    Order order = read(WHOLE);
    order.qty = 3;
    order.items.get(0).sku = "pot";
    order.labels.add("m");
    order.seal.put(0, (byte) 't');

    assertThat(topics.arrives(order))
        .isEqualTo(
            WHOLE
                .with(1, 3)
                .with(4, List.of(TEA.with(1, "pot"), MUG))
                .with(6, Set.of("l", "m"))
                .with(30, "t"));
  }

  @Test
  void settingAValueOrMemberReplacesTheCarriedOne() {
    Fields expected = WHOLE.with(3, 2).with(5, struct(1, 9L));
    Order order = read(WHOLE).setState(State.PAID);
    order.getPayment().setCash(9);

    assertThat(topics.arrives(order)).isEqualTo(expected);
    assertThat(topics.arrives(read(WHOLE).setState(State.PAID).setPayment(Payment.cash(9))))
        .isEqualTo(expected);
  }

  @Test
  void clearingAFieldRemovesItsUnknownEnumValueFromThatInstanceAlone() {
    List<Consumer<Order>> ways =
        List.of(
            Order::unsetState,
            order -> order.setState(null),
            order -> order.setStateIsSet(false),
            order -> order.setFieldValue(Order._Fields.STATE, null),
            order -> order.setState(State.PAID).unsetState());
    Fields cleared = WHOLE.with(3, null);
    for (Consumer<Order> clear : ways) {
      Order original = read(WHOLE);
      Order copy = original.deepCopy();
      Order masked = original.deepCopy();
      UnknownFields.attach(masked, UnknownFields.of(masked).without("coupon"));
      Carried<Order> cut = wrap(WHOLE).without("coupon");
      List.of(copy, masked, cut.value()).forEach(clear);

      assertThat(topics.arrives(copy)).isEqualTo(cleared);
      assertThat(topics.arrives(restored(copy))).isEqualTo(cleared);
      assertThat(topics.arrives(masked)).isEqualTo(cleared.with(2, null));
      assertThat(topics.arrives(cut)).isEqualTo(cleared.with(2, null));
      assertThat(topics.arrives(wrap(WHOLE).edit(clear))).isEqualTo(cleared);
      assertThat(topics.arrives(original)).isEqualTo(WHOLE);
    }
  }

  private static Order restored(Order order) {
    return UnknownFields.attach(
        order.deepCopy(), UnknownFields.restore(UnknownFields.of(order).store()));
  }

  @Test
  void restoredEnumValueOutlivesJacksonsSettersButNotUnsetting() throws Exception {
    ObjectMapper mapper = new ObjectMapper().registerModule(new UnknownFieldsModule());
    ObjectNode stored = mapper.valueToTree(read(WHOLE));
    stored.set("state", stored.remove("state")); // A database may reorder the properties.
    Order order = mapper.treeToValue(stored, Order.class);
    assertThat(topics.arrives(order).byId()).containsEntry(3, 7);

    order.unsetState();
    order.unsetPayment();
    assertThat(topics.arrives(order).byId())
        .doesNotContainKeys(3, 5)
        .containsEntry(31, List.of(7, 1));
    assertThat(topics.arrives(order.setState(State.PAID)).byId()).containsEntry(3, 2);
  }

  @Test
  void editedItemKeepsItsFieldsWhereverItMoves() {
    Carried<Order> edited =
        wrap(WHOLE)
            .edit(
                order -> {
                  Collections.reverse(order.getItems());
                  order.getItems().get(0).setSku("cup");
                  order.addToItems(new Item("pot"));
                });

    assertThat(topics.arrives(edited))
        .isEqualTo(WHOLE.with(4, List.of(MUG.with(1, "cup"), TEA, struct(1, "pot"))));
  }

  @Test
  void copiesKeepTheFieldsAtEveryDepth() {
    Order order = read(WHOLE);
    for (Order copy : List.of(new Order(order), order.deepCopy())) {
      assertThat(topics.write(copy)).isEqualTo(topics.record(NEXT, WHOLE, compact));
      copy.getItems().remove(0);
      copy.getItems().get(0).setSku("cup");
      assertThat(topics.arrives(copy)).isEqualTo(WHOLE.with(4, List.of(MUG.with(1, "cup"))));
    }
    assertThat(topics.arrives(order)).isEqualTo(WHOLE);
  }

  @Test
  void structsMoveBetweenMessagesIntoAnAggregateAndOutAlone() {
    Fields southern = TEA.with(2, "south");
    Fields other = struct(1, 2, 2, "Y", 4, List.of(southern), 5, struct(3, "w"));
    Order first = read(WHOLE);
    Order second = read(other);
    Shelf stored =
        topics.read(Shelf.class, topics.write(new Shelf().setOrders(List.of(first, second))));
    first.getItems().addAll(second.getItems());
    first.setPayment(second.getPayment());

    assertThat(topics.arrives(first))
        .isEqualTo(WHOLE.with(4, List.of(TEA, MUG, southern)).with(5, struct(3, "w")));
    assertThat(topics.arrives(stored.getOrders().get(1))).isEqualTo(other.with(32, "none"));
    assertThat(topics.arrives(stored.getOrders().get(0))).isEqualTo(WHOLE.with(32, "none"));
    assertThat(topics.arrives(second.getItems().get(0))).isEqualTo(southern);
    assertThat(topics.arrives(second.getPayment())).isEqualTo(struct(3, "w"));
  }

  @Test
  void elementsOfSetsAndKeysOfMapsKeepTheirFields() {
    String idl = "struct Shelf { 1: set<Item> items, 2: map<Item, i32> counts } " + NEXT;
    Fields whole = struct(1, Set.of(TEA, MUG), 2, Map.of(TEA, 1, MUG, 2));
    byte[] in = topics.record(idl, whole, compact);
    Shelf copy = topics.read(Shelf.class, in).deepCopy();

    assertThat(topics.write(copy)).isEqualTo(in);
    copy.getItems().remove(new Item("mug"));
    copy.getCounts().merge(new Item("tea"), 5, Integer::sum);
    assertThat(topics.arrives(copy)).isEqualTo(struct(1, Set.of(TEA), 2, Map.of(TEA, 6, MUG, 2)));
    assertThat(topics.arrives(Carried.of(copy).without("counts.warehouse")))
        .isEqualTo(struct(1, Set.of(TEA), 2, Map.of(struct(1, "tea"), 6, struct(1, "mug"), 2)));
    byte[] twins = topics.record(idl, struct(1, Set.of(TEA, TEA.with(2, "east"))), compact);
    assertThatThrownBy(() -> topics.read(Shelf.class, twins))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContainingAll("Shelf.items[1]", "equal");
  }

  record Payments(@Tag(1) Set<Payment> all, UnknownFields unknown) {}

  @Test
  void setOfUnionsThatTheClassCannotTellApartIsABadRecord() {
    byte[] in =
        topics.record(
            "struct Payments { 1: set<Payment> all } " + NEXT,
            struct(1, Set.of(struct(3, "v"), struct(3, "w"))),
            compact);

    assertThatThrownBy(() -> topics.read(Payments.class, in))
        .isInstanceOf(BadRecordException.class);
  }

  @Test
  void removalLeavesTheApplicationsValueAsItIs() {
    Order order = read(WHOLE.with(1, null));

    assertThat(topics.arrives(Carried.of(order).without("items.warehouse").without("coupon")))
        .isEqualTo(
            WHOLE.with(1, null).with(2, null).with(4, List.of(struct(1, "tea"), struct(1, "mug"))));
    assertThat(topics.arrives(order)).isEqualTo(WHOLE.with(1, null));
  }

  @Test
  void attachedFieldsNeverFillAFieldThatTheClassLeavesUnset() {
    String idl = "struct Note { 3: i32 state, 9: string text }";
    Note note = topics.read(Note.class, topics.record(idl, struct(3, 1, 9, "t"), compact));

    topics.assertRefused(UnknownFields.attach(new Ticket(4), note.unknown()), "state", "clashes");
    assertThat(topics.arrives(UnknownFields.attach(new Ticket(4), note.unknown().without("state"))))
        .isEqualTo(struct(1, 4, 2, 1, 9, "t"));
    assertThat(topics.arrives(UnknownFields.attach(new Order(4), note.unknown())))
        .isEqualTo(struct(1, 4, 9, "t", 32, "none"));
  }

  record Note(UnknownFields unknown) {}

  @Test
  void libthriftReadingIntoAUsedInstanceLeavesItNoFieldsOfTheLastMessage() throws TException {
    Order order = read(WHOLE);
    Payment payment = order.getPayment();
    TDeserializer libthrift = new TDeserializer(Libthrift.protocol(compact));
    libthrift.deserialize(order, Libthrift.encode(struct(1, 5), compact));
    libthrift.deserialize(payment, Libthrift.encode(struct(1, 9L), compact));

    assertThat(UnknownFields.of(order).names()).isEmpty();
    assertThat(UnknownFields.of(payment).names()).isEmpty();
  }

  @Test
  void fieldThatOnlyTheClassHasGrowsTheSchema() {
    byte[] out = topics.write(read(WHOLE).setGift(true));

    assertThat(topics.idlOf(out)).contains("8: optional bool gift", "2: string coupon");
    assertThat(topics.read(ThriftStruct.class, out).fields())
        .containsAllEntriesOf(Map.of("gift", true, "coupon", "X", "state", "REFUNDED"));
  }

  @Test
  void freshValueHasTheBytesThatLibthriftWritesAndReadsBack() throws TException {
    Order order =
        new Order()
            .setState(State.NEW)
            .setItems(List.of(new Item("tea")))
            .setPayment(Payment.token(new byte[] {-1}))
            .setLabels(Set.of("a"))
            .setRates(Map.of("x", 0.5))
            .setGift(false)
            .setSeal(new byte[] {1, -2});
    topics.config.put("carryover.format", compact ? "thrift-compact" : "thrift-binary");
    byte[] out = topics.write(order);

    assertThat(Topics.body(out))
        .isEqualTo(new TSerializer(Libthrift.protocol(compact)).serialize(order));
    assertThat((Object) topics.read(Order.class, out)).isEqualTo(order);
  }

  @Test
  void absentPrimitiveIsWrittenOnceItIsSetEvenToZero() {
    Carried<Order> order = wrap(struct(2, "X"));

    assertThat(topics.arrives(order.edit(o -> o.setSeal(new byte[] {0}))))
        .isEqualTo(struct(2, "X", 30, "\0"));
    assertThat(topics.arrives(order.edit(o -> o.setQty(0)))).isEqualTo(struct(2, "X", 1, 0));
  }

  @Test
  void enumValueThatTheClassCannotShowIsRemovedByName() {
    Fields whole = struct(1, 1, 3, 7, 31, List.of(7, 1));
    Carried<Order> less = wrap(whole).without("state").without("history");

    assertThat(less.unknown().isEmpty()).isTrue();
    assertThat(topics.arrives(less)).isEqualTo(struct(1, 1, 31, List.of(1)));
    assertThat(topics.arrives(wrap(whole.with(3, 2)).without("state"))).isEqualTo(whole.with(3, 2));
  }

  record Summary(@Tag(3) @Nullable Integer discount) {}

  @Test
  void hiddenEnumValueNeverFillsAFieldOfAnotherType() {
    assertThat(topics.arrives(wrap(struct(3, 7)).moveTo(new Summary(null)))).isEqualTo(struct());
  }

  private Carried<Ticket> ticket(Fields struct) {
    String idl = "struct Ticket { 1: i32 seat, 2: State state } enum State { NEW = 1, LOST = 7 }";
    return topics.wrap(Ticket.class, topics.record(idl, struct, compact));
  }

  @Test
  void unknownEnumValueNeverPassesForTheFieldsDefault() throws TException {
    Fields lost = struct(1, 1, 2, 7);
    Ticket expected = new Ticket();
    new TDeserializer(Libthrift.protocol(compact))
        .deserialize(expected, Libthrift.encode(lost, compact));

    assertThat((Object) ticket(lost).value()).isEqualTo(expected);
    assertThat(topics.arrives(ticket(lost).edit(t -> t.setSeat(2)))).isEqualTo(lost.with(1, 2));
    assertThat(topics.arrives(ticket(lost).edit(t -> t.setState(State.NEW))))
        .isEqualTo(lost.with(2, 1));
  }

  @Test
  void fieldThatTheClassRequiresIsNeverMadeUp() {
    assertThatThrownBy(() -> ticket(struct(2, 1)))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContainingAll("Ticket.seat", "required");
  }
}
