package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import dev.carryover.CarryoverCodec;
import dev.carryover.CarryoverSerde;
import dev.carryover.Fallback;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.contract.Old.Address;
import dev.carryover.contract.Old.Item;
import dev.carryover.contract.Old.Order;
import dev.carryover.contract.Type.Field;
import dev.carryover.contract.Type.Shape;
import dev.carryover.contract.Type.Text;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaText;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.msgpack.jackson.dataformat.MessagePackFactory;

/** In no format does a service send what it masked, cleared, removed or never passed on. */
@ParameterizedClass
@EnumSource(Oracle.class)
class LeakTest {
  @Parameter Oracle format;

  @AutoClose private Topics topics;
  private byte[] in;
  private Order order;

  @BeforeEach
  void produce() {
    topics = new Topics(format);
    in = topics.write("in", Next.order(1));
    order = topics.read(Order.class, in);
  }

  record Customer(@Tag(1) @Nullable String emailAddress, UnknownFields unknown) {}

  @Test
  void maskReplacesAFieldThatIsSpelledOtherwise() throws Exception {
    assertThat(masked(new Field(1, "email_address", Text.NULLABLE))).isEqualTo("email_address=*");
  }

  @Test
  void maskReplacesAFieldThatWasRenamed() throws Exception {
    if (!format.usesJsonSchema()) { // It has no aliases.
      assertThat(masked(new Field(1, "mail", Text.NULLABLE, List.of("emailAddress"))))
          .isEqualTo("mail=*");
    }
  }

  private String masked(Field theirs) throws Exception {
    topics.registry.setCompatibility(Compatibility.NONE);
    byte[] record = topics.produce(new Shape("Customer", theirs), Map.of(theirs.name(), "secret"));
    Customer customer = topics.read(Customer.class, record);
    byte[] out = topics.write("out", new Customer("*", customer.unknown()));

    assertThat(customer.emailAddress()).isEqualTo("secret");
    assertThat(Topics.text(out)).doesNotContain("secret");
    assertThat(Topics.id(out)).isEqualTo(Topics.id(record));
    return topics.show(out);
  }

  record Contact(@Tag(1) String emailAddress, @Tag(2) int id, UnknownFields unknown) {}

  @SchemaName("Contact")
  record Unaware(UnknownFields unknown) {}

  /** A record whose schema declares none of its properties. */
  private byte[] undeclared(Map<String, Object> properties) throws Exception {
    assumeTrue(format.usesJsonSchema(), "Elsewhere a schema declares every field");
    topics.registry.setCompatibility(Compatibility.NONE);
    byte[] body =
        (format == Oracle.JSON ? new ObjectMapper() : new ObjectMapper(new MessagePackFactory()))
            .writeValueAsBytes(new TreeMap<>(properties));
    int id = topics.registry.register("in-value", new SchemaText("JSON", "{}"));
    return ByteBuffer.allocate(5 + body.length).put((byte) 0).putInt(id).put(body).array();
  }

  @ParameterizedTest
  @ValueSource(strings = {"email_address", "EMAIL_ADDRESS", "e_m_a_i_l_a_d_d_r_e_s_s____________"})
  void maskTakesASecondSpellingOfItsValueAlong(String other) throws Exception {
    byte[] both =
        undeclared(Map.of("emailAddress", "secret", other, "secret", "id", 1, "_id", "key"));
    Contact read = topics.read(Contact.class, both);

    assertThat(topics.write("out", read)).isEqualTo(both);
    assertThat(Topics.text(topics.write("out", new Contact("secret", 2, read.unknown()))))
        .contains(other, "key");
    for (UnknownFields place :
        List.of(read.unknown(), topics.read(Unaware.class, both).unknown())) {
      assertThat(Topics.text(topics.write("out", new Contact("*", 2, place))))
          .contains("key")
          .doesNotContain("secret");
    }
  }

  @Test
  void maskBesideASecondSpellingWithAnotherValueIsRefused() throws Exception {
    Contact read =
        topics.read(
            Contact.class,
            undeclared(Map.of("emailAddress", "secret", "email_address", "SECRET", "id", 1)));

    assertThatThrownBy(() -> topics.write("out", new Contact("*", 1, read.unknown())))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("without(\"email_address\")");
    assertThat(
            Topics.text(
                topics.write("out", new Contact("*", 1, read.unknown().without("email_address")))))
        .contains("emailAddress")
        .doesNotContainIgnoringCase("secret");
  }

  @SchemaName("Customer")
  record Tagged(@Tag(1) String emailAddress, @Tag(2) @Nullable String tag, UnknownFields unknown) {}

  @Test
  void addingAFieldNeverRespellsAnother() throws Exception {
    topics.registry.setCompatibility(Compatibility.NONE);
    for (String name : List.of("email_address", "EmailAddress")) {
      Shape writer = new Shape("Customer", new Field(1, name, Text.EMPTY_BY_DEFAULT));
      Tagged read = topics.read(Tagged.class, topics.produce(writer, Map.of(name, "secret")));

      assertThat(topics.show(topics.write("out", new Tagged("*", "t", read.unknown()))))
          .isEqualTo(name + "=* tag=t");
    }
  }

  record Stats(@Tag(20) int count) {}

  @Test
  void anotherTypeGetsTheFieldsOnlyWhenAskedFor() {
    Carried<Object> carried = Carried.of(order);

    assertThatThrownBy(() -> carried.map(any -> new Stats(2)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("moveTo");
    assertThat(topics.show(topics.write("stats", Carried.of(new Stats(2))))).isEqualTo("count=2");
    assertThat(topics.show(topics.write("moved", carried.moveTo(new Stats(2)))))
        .isEqualTo("count=2 coupon=X");
  }

  @Test
  void wrapperLendsNothingToARecordThatWasGivenNone() {
    try (var serde = CarryoverSerde.wrapping(Order.class, topics.config)) {
      Carried<Order> read = serde.deserializer().deserialize("in", in);
      Carried<Order> bare = read.map(each -> each.with(UnknownFields.none()));

      assertThat(bare.unknown().names()).isEmpty();
      for (Carried<Order> less : List.of(bare, bare.map(each -> each.withId("b")))) {
        assertThat(topics.show(topics.write("out", less))).contains("north").doesNotContain("X");
      }
      assertThat(
              topics.show(topics.write("moved", read.moveTo(bare.value()).map(o -> o.withId("b")))))
          .contains("coupon=X");
    }
  }

  @SchemaName("Order")
  static final class Mutable {
    @Tag(1)
    public String id = "";

    UnknownFields unknown;
  }

  @Test
  void wrapperLendsToAPlaceThatWasNeverSetButNotToOneThatWasEmptied() {
    try (var serde = CarryoverSerde.wrapping(Mutable.class, topics.config)) {
      Carried<Mutable> read = serde.deserializer().deserialize("in", in);

      assertThat(topics.show(topics.write("kept", read.with(new Mutable()).edit(m -> m.id = "b"))))
          .contains("coupon=X", "id=b");
      assertThat(topics.show(topics.write("out", read.edit(m -> m.unknown = UnknownFields.none()))))
          .isEqualTo("id=a");
      read.value().unknown = UnknownFields.none();
      assertThat(topics.show(topics.write("out", read))).isEqualTo("id=a");
    }
  }

  @Test
  void configuredDropWinsOverEveryFactory() {
    Map<String, Object> drop = new HashMap<>(topics.config);
    drop.put("carryover.unknown.fields", "drop");
    try (var wrapping = CarryoverSerde.wrapping(Order.class, drop);
        var codec = CarryoverCodec.wrapping(Order.class, "rows", drop);
        var later = CarryoverSerde.of(Order.class, Map.of())) {
      later.configure(drop, false);
      Carried<Order> read = wrapping.deserializer().deserialize("in", in);

      assertThat(read).isEqualTo(Carried.of(order.bare())).isEqualTo(codec.decode(in));
      assertThat(
              List.of(
                  wrapping.serializer().serialize("out", Carried.of(order)),
                  codec.encode(Carried.of(order)),
                  later.serializer().serialize("out", order)))
          .allSatisfy(
              out -> assertThat(topics.show(out)).contains("tea").doesNotContain("X", "north"));
    }
  }

  @Test
  void pathInAPlaceStillHoldsAfterAWrapperHasAppliedIt() {
    Order noted = order.with(order.unknown().without("items.warehouse"));
    Order applied = Carried.of(noted).without("shipTo.doorCode").value();

    assertThat(Topics.text(topics.write("out", applied.with(order.items()))))
        .contains("tea")
        .doesNotContain("north", "42");
  }

  /** A serializer looks for paths in more places once it has met some there. */
  @Test
  void whatASerializerWroteBeforeMakesNoDifference() {
    Item first = order.items().get(0);
    Order within = order.with(List.of(new Item("tea", 1, first.unknown().without("warehouse"))));
    List<Order> values =
        List.of(
            order,
            order.with(order.unknown().without("coupon")),
            order.with(order.unknown().without("shipTo.doorCode")),
            within.with(order.unknown().without("coupon")),
            within);
    try (var serde = CarryoverSerde.of(Order.class, topics.config)) {
      for (int i = 0; i < 2 * values.size(); i++) {
        Order value = values.get(i % values.size());
        byte[] out = serde.serializer().serialize("out", value);

        assertThat(out).isEqualTo(topics.write("out", value));
        assertThat(Topics.text(out).contains("north")).isEqualTo(value.items().size() == 2);
      }
    }
  }

  record Invoice(@Tag(20) Address to, @Tag(21) List<Item> lines, UnknownFields unknown) {}

  @Test
  void pathIsThatOfTheValueWhichIsWritten() {
    Invoice invoice = new Invoice(order.shipTo(), order.items(), order.unknown());
    Map<String, List<String>> removed =
        Map.of(
            "to.doorCode", List.of("42"),
            "lines.warehouse", List.of("north", "south"),
            "lines[].warehouse", List.of("north", "south"),
            "lines[0].warehouse", List.of("north"),
            "Invoice.lines[1].warehouse", List.of("south"),
            "Invoice.coupon", List.of("X"));

    removed.forEach(
        (path, gone) -> {
          String topic = path.replaceAll("\\W", "-");
          byte[] out = topics.write(topic, Carried.of(invoice).without(path));

          assertThat(topics.values(out).values())
              .as(path)
              .containsAll(
                  List.of("42", "north", "south", "X").stream()
                      .filter(value -> !gone.contains(value))
                      .toList());
          assertThat(Topics.text(out)).as(path).doesNotContain(gone);
        });
  }

  record Published(@Tag(1) String id, @Tag(6) @Nullable String coupon, UnknownFields unknown) {}

  @Test
  void ownNullWinsOverACarriedField() {
    assertThat(topics.show(topics.write("out", new Published("p", null, order.unknown()))))
        .isEqualTo("id=p");
  }

  sealed interface Unmarked {}

  record Pong(UnknownFields unknown) implements Unmarked {}

  sealed interface Event {}

  @SchemaName("Ping")
  record Ping(UnknownFields unknown) implements Event {}

  @Fallback
  record Other(UnknownFields unknown) implements Event {}

  @Test
  void eventWithNoFieldsIsNoCatchAll() {
    assertThatThrownBy(() -> CarryoverSerde.of(Unmarked.class, topics.config))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("@Fallback");
    assertThat(topics.read(Event.class, in)).isInstanceOf(Other.class);
    assertThat(topics.read(Event.class, topics.write("pings", new Ping(UnknownFields.none()))))
        .isInstanceOf(Ping.class);
  }

  @Test
  void unknownEventCannotBeWrittenByDropping() {
    Event unknown = topics.read(Event.class, in);

    try (var dropping = CarryoverSerde.dropping(Event.class, topics.config)) {
      assertThatThrownBy(() -> dropping.serializer().serialize("out", unknown))
          .isInstanceOf(BadRecordException.class);
    }
    assertThat(topics.registry.subjects()).containsExactly("in-value");
  }
}
