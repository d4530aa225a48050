package dev.carryover.contract;

import static dev.carryover.contract.Topics.id;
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
import dev.carryover.contract.Old.Status;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRegistry;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The carry rules, which hold for every format. */
@ParameterizedClass
@EnumSource(Oracle.class)
class ContractTest {
  private static final String WHOLE =
      "coupon=X id=a items.0.count=1 items.0.sku=tea items.0.warehouse=north items.1.count=1 items.1.sku=mug items.1.warehouse=south qty=1 shipTo.city=Oslo shipTo.doorCode=42 status=RETURNED";

  @Parameter Oracle format;

  @AutoClose private Topics topics;
  private Map<String, Object> config;
  private SchemaRegistry registry;
  private byte[] in;
  private Order order;

  @BeforeEach
  void produce() {
    topics = new Topics(format);
    config = topics.config;
    registry = topics.registry;
    in = write("in", Next.order(1));
    order = read(Order.class, in);
  }

  private byte[] write(String topic, Object value) {
    return topics.write(topic, value);
  }

  private <T> T read(Class<T> type, byte[] record) {
    return topics.read(type, record);
  }

  private String arrives(Object value) {
    return show(write("out", value));
  }

  private String show(byte[] record) {
    return topics.show(record);
  }

  @Test
  void untouchedIsIdentical() {
    assertThat(show(in)).isEqualTo(WHOLE);
    assertThat(write("out", order)).isEqualTo(in);
    Address rebuilt = new Address("Oslo", order.shipTo().unknown());
    assertThat(write("out", order.with(List.copyOf(order.items())).with(rebuilt))).isEqualTo(in);
  }

  @Test
  void changedKeepsTheRestUnderTheWritersId() {
    byte[] out = write("out", order.withId("b"));

    assertThat(id(out)).isEqualTo(id(in));
    assertThat(show(out)).isEqualTo(WHOLE.replace("id=a", "id=b"));
  }

  @Test
  void unknownFieldsPrintNamesAndAreEqualByContent() {
    assertThat(order.unknown().names()).containsExactly("coupon");
    assertThat(order.shipTo().unknown().names()).containsExactly("doorCode");
    assertThat(order.items().get(0).unknown().names()).containsExactly("warehouse");
    assertThat(order.toString()).doesNotContain("north");
    assertThat(read(Order.class, in))
        .isEqualTo(order)
        .hasSameHashCodeAs(order)
        .isNotEqualTo(order.with(order.unknown().without("coupon")));
  }

  @Test
  void unknownSymbolReadsAsTheDefaultAndYieldsToAnother() {
    assertThat(order.status()).isEqualTo(Status.OTHER);
    assertThat(arrives(order.with(Status.NEW))).isEqualTo(WHOLE.replace("RETURNED", "NEW"));
  }

  @Test
  void unknownFieldsFollowTheirRecordThroughAListChangedInPlace() {
    order.items().remove(0);

    assertThat(arrives(order))
        .contains("items.0.sku=mug items.0.warehouse=south")
        .doesNotContain("north");
  }

  @Test
  void rebuiltRecordHasTheFieldsThatItIsGiven() {
    assertThat(arrives(order.with(new Address("Lima"))))
        .contains("city=Lima")
        .doesNotContain("doorCode");
    assertThat(arrives(order.with(new Address("Lima", order.shipTo().unknown()))))
        .contains("city=Lima shipTo.doorCode=42");
  }

  @Test
  void rebuiltRecordKeepsItsFieldsWhereverItIs() {
    Item tea = new Item("tea", 5, order.items().get(0).unknown());

    assertThat(arrives(order.with(List.of(new Item("pot", 1), tea))))
        .contains("items.0.sku=pot items.1.count=5 items.1.sku=tea items.1.warehouse=north");
  }

  @Test
  void newRecordDoesNotTakeTheFieldsOfAnEqualOne() {
    assertThat(arrives(order.with(List.of(new Item("mug", 1), order.items().get(1)))))
        .contains("items.0.sku=mug items.1.count=1 items.1.sku=mug items.1.warehouse=south");
    assertThat(arrives(order.with(List.of(new Item("mug", 1))))).doesNotContain("warehouse");
  }

  @Test
  void oneOrderNeverInheritsFromAnother() {
    Order fresh =
        new Order(
            "z",
            0,
            Status.NEW,
            new Address("Oslo"),
            List.of(new Item("tea", 1)),
            UnknownFields.none());

    assertThat(
            arrives(new Basket(List.of(order, fresh)))
                .replace("orders.0.", "")
                .replace("orders.1.", ""))
        .isEqualTo(WHOLE + " id=z items.0.count=1 items.0.sku=tea shipTo.city=Oslo status=NEW");
  }

  @Test
  void withoutConcernsOnlyTheValueThatItWasCalledFor() {
    Order redacted = order.with(order.unknown().without("items.warehouse"));

    assertThat(arrives(new Basket(List.of(redacted, read(Order.class, in)))))
        .contains("orders.1.items.0.warehouse=north")
        .doesNotContain("orders.0.items.0.warehouse");
    assertThat(show(write("alone", Carried.of(order).without("coupon"))))
        .isEqualTo(WHOLE.replace("coupon=X ", ""));
  }

  @SchemaName("Order")
  record Tidy(@Tag(4) Address shipTo, UnknownFields unknown) {
    Tidy {
      shipTo = new Address(shipTo.city().strip(), shipTo.unknown());
    }
  }

  @Test
  void constructorThatCopiesItsPartsLosesAndLeaksNothing() {
    Tidy tidy = read(Tidy.class, in);

    assertThat(write("out", tidy)).isEqualTo(in);
    assertThat(arrives(new Tidy(tidy.shipTo(), tidy.unknown().without("shipTo.doorCode"))))
        .isEqualTo(WHOLE.replace(" shipTo.doorCode=42", ""));
  }

  @Test
  void withoutRemovesAtAnyDepthAndRefusesAKnownField() {
    assertThat(arrives(order.with(order.unknown().without("coupon").without("items.warehouse"))))
        .isEqualTo(WHOLE.replaceAll("coupon=X | items.\\d.warehouse=\\w+", ""));
    assertThatThrownBy(() -> order.unknown().without("shipTo.city"))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @SchemaName("Order")
  record Enriched(@Tag(1) String id, @Tag(20) @Nullable String note, UnknownFields unknown) {}

  @Test
  void addedFieldGrowsTheWritersSchema() {
    Enriched read = read(Enriched.class, in);

    assertThat(write("out", read)).isEqualTo(in);
    assertThat(arrives(new Enriched("a", "n", read.unknown())))
        .isEqualTo(WHOLE.replace(" qty", " note=n qty"));
  }

  record Summary(@Tag(1) String id, UnknownFields unknown) {}

  @Test
  void anotherTypeTakesTheUnknownFieldsAndNoneThatWereKnown() {
    assertThat(arrives(new Summary("s", order.unknown()))).isEqualTo("coupon=X id=s");
  }

  record Basket(@Tag(1) List<Order> orders) {}

  @Test
  void recordsKeepTheirFieldsInsideAFreshOne() {
    Order fresh = new Order("z", 0, Status.NEW, new Address(""), List.of(), UnknownFields.none());

    assertThat(arrives(new Basket(List.of(order, fresh))).replace("orders.0.", ""))
        .isEqualTo(WHOLE + " orders.1.id=z orders.1.status=NEW");
  }

  @SchemaName("Order")
  record Plain(@Tag(1) String id, @Tag(5) List<Item> items) {}

  @Test
  void typeWithoutAPlaceMustWrapOrDrop() {
    Carried<Plain> wrapped =
        CarryoverSerde.wrapping(Plain.class, config).deserializer().deserialize("in", in);
    Plain dropped =
        CarryoverSerde.dropping(Plain.class, config).deserializer().deserialize("in", in);

    assertThatThrownBy(() -> read(Plain.class, in))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("no place for unknown fields");
    assertThat(write("out", wrapped)).isEqualTo(in);
    assertThat(arrives(wrapped.map(plain -> new Plain("b", plain.items()))))
        .isEqualTo(WHOLE.replace("id=a", "id=b"));
    assertThat(arrives(wrapped.edit(plain -> plain.items().remove(0))))
        .contains("items.0.warehouse=south")
        .doesNotContain("north");
    assertThat(show(write("dropped", dropped)))
        .isEqualTo("id=a items.0.count=1 items.0.sku=tea items.1.count=1 items.1.sku=mug");
  }

  @Test
  void pinnedSchemaWithoutAPlaceFailsOrDropsOnPurpose() {
    config.put("use.schema.id", id(write("old", order.bare())));
    Order known = order.with(Status.NEW);

    assertThatThrownBy(() -> arrives(known))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("no place");
    config.put("carryover.unplaced.fields", "drop");
    assertThat(arrives(known))
        .isEqualTo(
            WHOLE
                .replaceAll("coupon=X | \\S+(warehouse|doorCode)=\\w+", "")
                .replace("RETURNED", "NEW"));
  }

  @Test
  void withoutRegistrationOneSupersetIsEnough() {
    Order fresh =
        new Order("z", 0, Status.NEW, new Address("Rome"), List.of(), UnknownFields.none());
    config.put("auto.register.schemas", false);

    assertThatThrownBy(() -> arrives(fresh))
        .isInstanceOf(SchemaRefusedException.class)
        .hasMessageContaining("Register this schema");
    registry.register("out-value", registry.schema(id(in)).orElseThrow());
    assertThat(arrives(fresh)).isEqualTo("id=z shipTo.city=Rome status=NEW");
  }

  @Test
  void stateKeepsItsIdAndMakesNoSubject() {
    config.put("application.id", "app");

    assertThat(write("app-store-changelog", order)).isEqualTo(in);
    assertThat(registry.subjects()).containsExactly("in-value");
  }

  @Test
  void headerFormCarriesAlikeAndAnInheritedHeaderGoes() {
    Headers headers = new ProducerRecord<>("out", "").headers();
    Serde<Order> prefixed = CarryoverSerde.of(Order.class, config);
    config.put(
        "value.schema.id.serializer",
        "io.confluent.kafka.serializers.schema.id.HeaderSchemaIdSerializer");

    byte[] bare =
        CarryoverSerde.of(Order.class, config).serializer().serialize("out", headers, order);
    Order again = prefixed.deserializer().deserialize("out", headers, bare);

    assertThat(in).endsWith(bare);
    assertThat(prefixed.serializer().serialize("next", headers, again)).isEqualTo(in);
    assertThat(headers).isEmpty();
  }

  @Test
  void keyWithAnUnknownFieldIsAnError() {
    Serde<Plain> keys = CarryoverSerde.forKeys(Plain.class, config);
    Plain key = new Plain("k", List.of());

    assertThat(keys.deserializer().deserialize("keys", keys.serializer().serialize("keys", key)))
        .isEqualTo(key);
    assertThatThrownBy(() -> keys.deserializer().deserialize("in", in))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("key");
  }

  record Labels(@Tag(1) Collection<String> names) {}

  record LabelKey(@Tag(1) List<Labels> labels) {}

  @Test
  void keyWithASetInACollectionIsRefused() {
    Serde<LabelKey> keys = CarryoverSerde.forKeys(LabelKey.class, config);
    LabelKey listed = new LabelKey(List.of(new Labels(List.of("a", "b"))));
    LabelKey unordered = new LabelKey(List.of(new Labels(Set.of("a", "b"))));

    assertThat(show(keys.serializer().serialize("keys", listed)))
        .isEqualTo("labels.0.names.0=a labels.0.names.1=b");
    assertThatThrownBy(() -> keys.serializer().serialize("keys", unordered))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("labels.names: the key holds a Set");
  }

  @Test
  void valueNeverAliasesTheCallersBuffer() {
    byte[] reused = in.clone();
    Order read = read(Order.class, reused);
    Arrays.fill(reused, (byte) 0);

    assertThat(write("out", read)).isEqualTo(in);
  }

  @Test
  void numberTooLargeForTheReaderNamesTheFieldAndNotItself() {
    byte[] large = write("in", Next.order(4_294_967_297L));

    assertThatThrownBy(() -> read(Order.class, large))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("Order.qty")
        .hasMessageNotContaining("4294967297");
  }

  @Test
  void truncatedRecordIsABadRecordThatSaysWhere() {
    assertThatThrownBy(() -> read(Order.class, Arrays.copyOf(in, in.length - 1)))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("topic \"in\", schema id " + id(in) + " at Order")
        .hasMessageContaining("may be truncated");
  }

  sealed interface Event {}

  record Paid(@Tag(1) long cents, UnknownFields unknown) implements Event {}

  @Fallback
  record Other(UnknownFields unknown) implements Event {}

  @Test
  void unknownEventTypeIsForwardedAndNeverReadAsAnother() {
    Event event = read(Event.class, in);

    assertThat(event).isInstanceOf(Other.class);
    assertThat(write("out", event)).isEqualTo(in);
    assertThat(read(Event.class, write("paid", new Paid(5, UnknownFields.none()))))
        .isEqualTo(new Paid(5, UnknownFields.none()));
    assertThatThrownBy(() -> read(Paid.class, in)).isInstanceOf(BadRecordException.class);
  }

  record Chain(@Tag(1) @Nullable Chain next, UnknownFields unknown) {}

  @Test
  void nestingStopsAtAThousand() {
    Chain deepest =
        Stream.iterate(
                new Chain(null, UnknownFields.none()),
                next -> new Chain(next, UnknownFields.none()))
            .skip(999)
            .findFirst()
            .orElseThrow();
    byte[] record = write("chain", deepest);

    assertThat(write("chain", read(Chain.class, record))).isEqualTo(record);
    assertThatThrownBy(() -> write("chain", new Chain(deepest, UnknownFields.none())))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("more than 1000 deep");
  }
}
