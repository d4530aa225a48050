package dev.carryover.thrift;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.thrift.Libthrift.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.carryover.Carried;
import dev.carryover.Fallback;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.thrift.Libthrift.Fields;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code without} names is in no byte of the output. */
class RemovingTest {
  record Person(@Tag(1) String name, UnknownFields unknown) {}

  record Order(@Tag(1) Person customer, @Tag(2) List<Person> guests, UnknownFields unknown) {}

  record Invoice(@Tag(1) Person customer, UnknownFields unknown) {}

  private static final String IDL =
      """
      struct Order { 1: Person buyer, 2: list<Person> guests, 3: map<Person, Person> seen_with }
      struct Person { 1: string name, 2: string tax_id }
      """;
  private static final Fields ANN = struct(1, "ann", 2, "secret");
  private static final Fields BOB = struct(1, "bob", 2, "private");
  private static final Fields WHOLE = struct(1, ANN, 2, List.of(ANN, BOB), 3, Map.of(ANN, BOB));

  private final Topics topics = new Topics();

  private Order read(String idl, Fields struct) {
    return topics.read(Order.class, topics.record(idl, struct, true));
  }

  private static Fields bare(Fields person) {
    return person.with(2, null);
  }

  @ParameterizedTest
  @ValueSource(strings = {"customer.tax_id", "buyer.tax_id", "customer.taxId", "Order.buyer.TAXID"})
  void pathMayUseTheReadersOrTheWritersNames(String path) {
    assertThat(topics.arrives(Carried.of(read(IDL, WHOLE)).without(path)))
        .isEqualTo(WHOLE.with(1, bare(ANN)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"buyer", "customer", "buyer.name"})
  void knownFieldIsRefusedUnderEitherName(String path) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(IDL, WHOLE).unknown().without(path))
        .withMessageContaining("own type");
  }

  @Test
  void pathLeadsThroughKnownListsAndUnknownMaps() {
    Carried<Order> order = Carried.of(read(IDL, WHOLE));

    assertThat(topics.arrives(order.without("guests[1].taxId")))
        .isEqualTo(WHOLE.with(2, List.of(ANN, bare(BOB))));
    assertThat(topics.arrives(order.without("guests.taxId").without("seenWith.taxId")))
        .isEqualTo(
            WHOLE.with(2, List.of(bare(ANN), bare(BOB))).with(3, Map.of(bare(ANN), bare(BOB))));
    assertThat(topics.write(order.without("nothing.here"))).isEqualTo(topics.write(order));
  }

  @Test
  void pathAppliesToTheValueThatIsWrittenWhereverItsPartsCameFrom() {
    Order order = read(IDL, WHOLE.with(3, null));
    Person stranger = read(IDL, WHOLE.with(1, BOB)).customer();

    assertThat(
            topics.arrives(
                Carried.of(new Invoice(stranger, order.unknown())).without("customer.taxId")))
        .isEqualTo(struct(1, bare(BOB)));
    assertThat(topics.arrives(new Invoice(stranger, none().without("customer.taxId"))))
        .isEqualTo(struct(1, bare(BOB)));
  }

  @Test
  void removalHoldsUnderAPinnedSchemaAndInAGenericValue() {
    topics.config.put("carryover.value.schema", IDL.replace(", 2: string tax_id", ""));
    ThriftStruct generic = topics.read(ThriftStruct.class, topics.record(IDL, WHOLE, true));
    topics.config.put("use.schema.id", topics.register(IDL.replace("tax_id", "renamed")));

    assertThat(topics.arrives(generic.without("buyer.tax_id"))).isEqualTo(WHOLE.with(1, bare(ANN)));
  }

  @Test
  void requiredFieldWithinAnUnknownOneBecomesOptional() {
    Carried<Order> order =
        Carried.of(read(IDL.replace("2: string", "2: required string"), WHOLE))
            .without("seen_with.tax_id");

    assertThat(topics.arrives(order)).isEqualTo(WHOLE.with(3, Map.of(bare(ANN), bare(BOB))));
    assertThat(topics.idlOf(topics.write(order))).contains("optional string tax_id");
  }

  @Test
  void removalThatWouldMergeTwoKeysOfAnUnknownMapFails() {
    Order order = read(IDL, WHOLE.with(3, Map.of(ANN, ANN, ANN.with(2, "other"), BOB)));

    topics.assertRefused(Carried.of(order).without("seen_with.tax_id"), "seen_with", "are equal");
  }

  @ParameterizedTest
  @ValueSource(strings = {"seen_with.vat", "met.vat", "met.tax_id"})
  void pathMayUseTheOutputSchemasNames(String path) {
    Order order = read(IDL, WHOLE);
    topics.config.put(
        "use.schema.id", topics.register(IDL.replace("tax_id", "vat").replace("seen_with", "met")));

    assertThat(topics.arrives(Carried.of(order).without(path).without("customer.vat")))
        .isEqualTo(WHOLE.with(1, bare(ANN)).with(3, Map.of(bare(ANN), bare(BOB))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"guests.tax_id", "guests.vat"})
  void pathMayUseTheNameOfAnyPartsWriter(String path) {
    Fields one = struct(1, struct(1, "cy"), 2, List.of(ANN));
    Order older = read(IDL, one);
    Order newer = read(IDL.replace("tax_id", "vat"), one.with(2, List.of(BOB)));
    List<Person> both = List.of(older.guests().get(0), newer.guests().get(0));

    for (Order first : List.of(older, newer)) {
      assertThat(topics.arrives(new Order(first.customer(), both, first.unknown().without(path))))
          .isEqualTo(one.with(2, List.of(bare(ANN), bare(BOB))));
    }
  }

  @Test
  void knownFieldIsRefusedUnderTheOutputSchemasNameToo() {
    Order order = read(IDL, WHOLE);
    topics.config.put("use.schema.id", topics.register(IDL.replace("buyer", "client")));

    topics.assertRefused(Carried.of(order).without("client.tax_id"), "customer", "own type");
  }

  sealed interface Event {}

  @Fallback
  record Other(UnknownFields unknown) implements Event {}

  @Test
  void pathMayBeginWithTheWritersNameForTheType() {
    Event event =
        topics.read(Event.class, topics.record("namespace java shop " + IDL, WHOLE, true));

    assertThat(
            topics.arrives(Carried.of(event).without("Order.buyer").without("shop.Order.guests")))
        .isEqualTo(WHOLE.with(1, null).with(2, null));
  }

  @Test
  void positionWithinAnUnknownFieldIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(IDL, WHOLE).unknown().without("seen_with.0.tax_id"))
        .withMessageContaining("Leave it out");
  }

  @Test
  void partsStayWithoutAFieldWhenTheyGoOnAlone() {
    Order order = Carried.of(read(IDL, WHOLE)).without("guests.tax_id").value();

    assertThat(topics.arrives(order.guests().get(0))).isEqualTo(bare(ANN));
  }
}
