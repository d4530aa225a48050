package dev.carryover.thrift;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.thrift.Libthrift.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.thrift.Libthrift.Fields;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What an absent field reads as, and when it stays absent. */
class DefaultsTest {
  @Default("OTHER")
  enum State {
    OTHER,
    NEW
  }

  record Place(@Tag(1) String city, UnknownFields unknown) {}

  record Parcel(
      @Tag(1) List<String> tags,
      @Tag(2) Map<String, Double> rates,
      @Tag(3) Place to,
      @Tag(4) State state,
      UnknownFields unknown) {}

  record Order(@Tag(1) int qty, UnknownFields unknown) {}

  private static final String PARCEL =
      """
      enum State { NEW, LOST }
      struct Parcel {
        1: list<string> tags = ["a", "b"], 2: map<string, double> rates = {"x": 1}
        3: Place to = {"city": "Oslo"}, 4: State state = State.LOST
      }
      struct Place { 1: string city, 2: string door }
      """;

  private final Topics topics = new Topics();

  private <T> T read(Class<T> type, String idl, Fields struct) {
    return topics.read(type, topics.record(idl, struct, true));
  }

  @Test
  void writersDefaultOfAnyTypeIsReadAndStaysAbsentUntilChanged() {
    Parcel parcel = read(Parcel.class, PARCEL, struct());

    assertThat(parcel)
        .isEqualTo(
            new Parcel(
                List.of("a", "b"),
                Map.of("x", 1.0),
                new Place("Oslo", none()),
                State.OTHER,
                none()));
    assertThat(topics.write(parcel)).isEqualTo(topics.record(PARCEL, struct(), true));
    parcel.tags().remove(0);
    assertThat(topics.arrives(parcel)).isEqualTo(struct(1, List.of("b")));
  }

  @Test
  void structThatLooksLikeTheDefaultKeepsWhatItCarries() {
    Fields place = struct(1, "Oslo", 2, "0815");
    Place to = read(Parcel.class, PARCEL, struct(3, place)).to();
    Parcel bare = read(Parcel.class, PARCEL, struct());

    assertThat(
            topics.arrives(new Parcel(bare.tags(), bare.rates(), to, bare.state(), bare.unknown())))
        .isEqualTo(struct(3, place));
  }

  @Test
  void structOfTheWritersDefaultHasItsUnknownFields() {
    String idl = PARCEL.replace("\"Oslo\"", "\"Oslo\", \"door\": \"1\"");
    Parcel parcel = read(Parcel.class, idl, struct());

    assertThat(topics.arrives(parcel)).isEqualTo(struct());
    assertThat(topics.arrives(parcel.to())).isEqualTo(struct(1, "Oslo", 2, "1"));
    assertThat(topics.arrives(Carried.of(parcel).without("to.door")))
        .isEqualTo(struct(3, struct(1, "Oslo")));
  }

  @Test
  void requiredFieldThatWasRemovedTakesItsDefault() {
    String idl = "struct Order { 1: i32 qty, 2: required list<i16> sizes = [7] }";
    Order order = read(Order.class, idl, struct(1, 1, 2, List.of((short) 1)));

    assertThat(topics.arrives(new Order(1, order.unknown().without("sizes"))))
        .isEqualTo(struct(1, 1, 2, List.of((short) 7)));
  }

  record Tagged(@Tag(1) UUID id, UnknownFields unknown) {}

  @Test
  void defaultOfAnotherTypeIsABadRecord() {
    assertThatThrownBy(() -> read(Order.class, "struct Order { 1: i32 qty = 'x' }", struct()))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContainingAll("Order.qty", "default");
    assertThatThrownBy(() -> read(Tagged.class, "struct Tagged { 1: uuid id = 'x' }", struct()))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContainingAll("Tagged.id", "default");
  }

  @Test
  void valueThatEqualsItsDefaultNeedsNoPlaceInAPinnedSchema() {
    String idl = "struct Order { 1: i32 qty, 2: bool gift = false }";
    Order plain = read(Order.class, idl, struct(1, 1, 2, false));
    Order gift = read(Order.class, idl, struct(1, 1, 2, true));
    topics.config.put("use.schema.id", topics.register("struct Order { 1: i32 qty }"));

    assertThat(topics.arrives(plain)).isEqualTo(struct(1, 1));
    assertThat(topics.arrives(new Noted(1, "none", none()))).isEqualTo(struct(1, 1));
    topics.assertRefused(gift, "Order.gift", "no place");
    topics.assertRefused(new Noted(1, "some", none()), "Order.note", "no place");
  }

  @SchemaName("Order")
  record Noted(
      @Tag(1) int qty, @Tag(2) @Default("none") @Nullable String note, UnknownFields unknown) {}

  @Test
  void nullInPlaceOfTheReadersOwnDefaultReadsBackAsNull() {
    Noted order = read(Noted.class, "struct Order { 1: i32 qty }", struct(1, 1));

    assertThat(order.note()).isEqualTo("none");
    assertThat(topics.read(Noted.class, topics.write(new Noted(1, null, order.unknown()))).note())
        .isNull();
  }

  record Batch(@Tag(1) List<Order> orders) {}

  @Test
  void absentFieldKeepsItsMeaningAmongVersionsWithAnotherDefault() {
    Order first = read(Order.class, "struct Order { 1: i32 qty, 2: i32 fee = 5 }", struct(2, 6));
    Order second = read(Order.class, "struct Order { 1: i32 qty, 2: i32 fee = 7 }", struct(1, 2));

    assertThat(topics.arrives(new Batch(List.of(first, second))))
        .isEqualTo(struct(1, List.of(struct(2, 6), struct(1, 2, 2, 7))));
  }

  record Note(@Tag(4) State state, UnknownFields unknown) {}

  @Test
  void defaultThatTheReadersEnumLacksReachesAnotherType() {
    Parcel parcel = read(Parcel.class, PARCEL, struct());

    assertThat(
            topics.read(
                ThriftStruct.class, topics.write(new Note(parcel.state(), parcel.unknown()))))
        .hasToString("Note{state=LOST}");
  }

  record Node(@Tag(1) List<Node> children, UnknownFields unknown) {}

  @Test
  void defaultsThatMultiplyWithoutEndAreABadRecord() {
    StringBuilder idl = new StringBuilder("struct Node { 1: list<N1> children = [{}] }");
    for (int i = 1; i < 60; i++) {
      idl.append("struct N%d { 1: list<N%d> children = [{}, {}] }".formatted(i, i + 1));
    }

    assertThatThrownBy(() -> read(Node.class, idl + "struct N60 { 1: list<N60> end }", struct()))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("defaults");
  }
}
