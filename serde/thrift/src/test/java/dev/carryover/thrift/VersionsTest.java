package dev.carryover.thrift;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.thrift.Libthrift.struct;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.thrift.Libthrift.Fields;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A value keeps its meaning where schemas and types give one number different meanings. */
class VersionsTest {
  @Default("OTHER")
  enum State {
    @Tag(0)
    OTHER,
    @Tag(1)
    NEW,
    @Tag(2)
    PAID
  }

  record Order(@Tag(1) int qty, @Tag(3) @Nullable State state, UnknownFields unknown) {}

  record Batch(@Tag(1) List<Order> orders, UnknownFields unknown) {}

  private static final String EMAIL = "struct Order { 1: i32 qty, 2: string email }";
  private static final String PHONE = "struct Order { 1: i32 qty, 2: string phone }";

  private final Topics topics = new Topics();

  private <T> T read(Class<T> type, String idl, Fields struct) {
    return topics.read(type, topics.record(idl, struct, true));
  }

  record Log(@Tag(1) Map<State, Order> byState, @Tag(2) ByteBuffer text, UnknownFields unknown) {}

  @Test
  void valuesThatTheWritersSchemaDoesNotAllowGoOutAsTheyCame() {
    String idl =
        """
        struct Log { 1: map<State, Order> byState, 2: string text }
        struct Order { 1: i32 qty, 3: State state } enum State { NEW = 1 }
        """;
    Fields states = struct(1, Map.of(2, struct(3, 2)));
    byte[] in = topics.record(idl, states.with(2, "\u00ff"), true);
    byte[] textless = topics.record(idl, states, true);

    assertThat(topics.write(topics.read(Log.class, in))).isEqualTo(in);
    topics.config.put("carryover.value.schema", idl.replace("NEW = 1", "NEW = 1, PAID = 2"));
    assertThat(topics.write(topics.read(ThriftStruct.class, textless))).isEqualTo(textless);
  }

  record Route(@Tag(1) Set<String> stops, UnknownFields unknown) {
    Route {
      stops = new TreeSet<>(stops);
    }
  }

  @Test
  void writersListKeepsItsOrderThroughASet() {
    Route route =
        read(Route.class, "struct Route { 1: list<string> stops }", struct(1, List.of("c", "b")));

    assertThat(topics.arrives(route)).isEqualTo(struct(1, List.of("c", "b")));
    route.stops().add("a");
    assertThat(topics.arrives(route)).isEqualTo(struct(1, List.of("c", "b", "a")));
  }

  @Test
  void carriedFieldNeverTakesTheNameThatAnotherVersionGivesItsId() {
    Order email = read(Order.class, EMAIL, struct(1, 1, 2, "e"));
    Order phone = read(Order.class, PHONE, struct(1, 2, 2, "p"));
    Batch stored = topics.read(Batch.class, topics.write(new Batch(List.of(email), none())));

    topics.assertRefused(new Batch(List.of(email, phone), none()), "orders[1].phone", "email");
    topics.assertRefused(new Batch(List.of(phone), stored.unknown()), "orders[0].phone", "email");
  }

  @Test
  void carriedEnumValueNeverTakesTheNameThatAnotherVersionGivesItsNumber() {
    String idl = "struct Order { 1: i32 qty, 3: State state } enum State { %s = 7 }";
    Order lost = read(Order.class, idl.formatted("LOST"), struct(3, 7));
    Order sent = read(Order.class, idl.formatted("SENT"), struct(3, 7));

    topics.assertRefused(new Batch(List.of(lost, sent), none()), "orders[1].state", "another");
  }

  @Test
  void pinnedSchemaMayRenameAFieldButNotMoveIt() {
    Order order = read(Order.class, EMAIL, struct(1, 1, 2, "e"));

    topics.config.put("use.schema.id", topics.register(PHONE));
    assertThat(topics.arrives(order)).isEqualTo(struct(1, 1, 2, "e"));
    topics.config.put("use.schema.id", topics.register(PHONE.replace("}", "4: string email }")));
    topics.assertRefused(order, "Order.email", "phone");
    topics.config.put("use.schema.id", topics.register("struct Order { 1: i32 fee, 2: i32 qty }"));
    topics.assertRefused(new Order(1, null, none()), "Order.qty", "fee");
    topics.config.put(
        "use.schema.id",
        topics.register("struct Order { 1: i32 qty, 3: S state } enum S { PAID = 1, NEW = 2 }"));
    topics.assertRefused(new Order(1, State.PAID, none()), "Order.state", "another");
  }

  @SchemaName("Order")
  record WithPhone(@Tag(2) String phone, UnknownFields unknown) {}

  @Test
  void idOfAnUnknownFieldClashesEvenIfTheRecordLacksIt() {
    Order order = read(Order.class, EMAIL, struct(1, 1));

    topics.assertRefused(new WithPhone("p", order.unknown()), "phone", "clashes", "email");
  }

  record Payment(@Tag(1) @Nullable Long cash, UnknownFields unknown) {}

  record Till(@Tag(1) Payment last, UnknownFields unknown) {}

  record Receipt(@Tag(9) String id, UnknownFields unknown) {}

  private Payment voucher() {
    return read(Payment.class, "union Payment { 1: i64 cash, 2: string voucher }", struct(2, "v"));
  }

  @Test
  void unionIsStillOneAfterAStayInAnotherRecord() {
    Till till = topics.read(Till.class, topics.write(new Till(voucher(), none())));

    assertThat(topics.arrives(till)).isEqualTo(struct(1, struct(2, "v")));
    assertThat(topics.arrives(new Till(new Payment(5L, till.last().unknown()), till.unknown())))
        .isEqualTo(struct(1, struct(1, 5L)));
  }

  @Test
  void fieldOfAnotherTypeIsNoMemberOfTheUnion() {
    assertThat(topics.arrives(new Receipt("r", voucher().unknown())))
        .isEqualTo(struct(2, "v", 9, "r"));
  }

  enum Size {
    SMALL,
    LARGE
  }

  record Shirt(@Tag(1) Size size, UnknownFields unknown) {}

  record Label(@Tag(1) Size size, UnknownFields unknown) {}

  @Test
  void enumWithoutTagsKeepsTheWritersNumbersInAnotherType() {
    String idl = "struct Shirt { 1: Size size } enum Size { SMALL = 1, LARGE = 2 }";
    Shirt shirt = read(Shirt.class, idl, struct(1, 2));

    assertThat(topics.arrives(new Label(shirt.size(), shirt.unknown()))).isEqualTo(struct(1, 2));
  }

  @Test
  void genericValueTakesAStructOfANewerVersionButNoOtherStruct() {
    String idl = "struct Box { 1: Order order } struct Note { 1: i32 page } " + EMAIL;
    ThriftStruct box = ThriftStruct.of(idl, "Box");
    ThriftStruct newer =
        read(ThriftStruct.class, "struct Order { 1: i32 qty, 5: i32 fee }", struct(1, 1, 5, 2));

    assertThat(topics.read(ThriftStruct.class, topics.write(box.with("order", newer))))
        .hasToString("Box{order=Order{qty=1, fee=2}}");
    topics.assertRefused(
        box.with("order", ThriftStruct.of(idl, "Note").with("page", 1)), "page", "qty");
    topics.assertRefused(
        box.with("order", ThriftStruct.of(PHONE, "Order").with("phone", "p")), "phone", "email");
  }

  record Invoice(@Tag(20) @Nullable String email, UnknownFields unknown) {}

  record Respelled(@Tag(20) @Nullable String eMail, UnknownFields unknown) {}

  @SchemaName("Order")
  record Misnumbered(@Tag(20) @Nullable String email, UnknownFields unknown) {}

  @Test
  void maskNeverGoesOutBesideACarriedFieldOfItsName() {
    UnknownFields unknown = read(Order.class, EMAIL, struct(1, 1, 2, "e")).unknown();
    Misnumbered same = read(Misnumbered.class, EMAIL, struct(2, "e"));

    topics.assertRefused(new Invoice("*", unknown), "email", "clashes", "without");
    topics.assertRefused(new Invoice(null, unknown), "email", "clashes");
    topics.assertRefused(new Respelled("*", unknown), "eMail", "clashes");
    topics.assertRefused(new Respelled(null, unknown), "eMail", "clashes");
    topics.assertRefused(new Misnumbered("*", same.unknown()), "email", "clashes");
    assertThat(topics.arrives(same)).isEqualTo(struct(2, "e"));
    assertThat(topics.arrives(new Invoice("*", unknown.without("email"))))
        .isEqualTo(struct(20, "*"));
  }

  @Default("OTHER")
  enum Pay {
    @Tag(0)
    OTHER
  }

  record Bill(@Tag(3) Pay state, UnknownFields unknown) {}

  @Test
  void unknownValueOfOneEnumNeverComesOutInAnother() {
    String idl =
        "struct Order { 1: i32 qty, 2: string email, 3: State state } enum State { LOST = 7 }";
    Bill bill = new Bill(Pay.OTHER, read(Order.class, idl, struct(2, "e", 3, 7)).unknown());

    assertThat(topics.arrives(bill)).isEqualTo(struct(2, "e", 3, 0));
    assertThat(topics.idlOf(topics.write(bill))).doesNotContain("LOST");
  }
}
