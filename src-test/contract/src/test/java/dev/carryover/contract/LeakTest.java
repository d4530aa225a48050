package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import dev.carryover.Carried;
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
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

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
