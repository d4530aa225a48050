package dev.carryover.thrift;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.thrift.Libthrift.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.Fallback;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.thrift.Libthrift.Fields;
import java.util.List;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A member of a sealed type is a union. */
class SealedTypesTest {
  sealed interface Payment {}

  @Tag(1)
  record Card(@Tag(1) String last4, UnknownFields unknown) implements Payment {}

  @Tag(2)
  record GiftCard(@Tag(1) long cents, UnknownFields unknown) implements Payment {}

  @Fallback
  record Other(UnknownFields unknown) implements Payment {}

  record Order(@Tag(1) Payment payment, UnknownFields unknown) {}

  record Till(@Tag(1) List<Payment> payments, UnknownFields unknown) {}

  private static final String IDL =
      """
      struct Order { 1: Payment payment }
      union Payment { 1: Card credit, 2: GiftCard gift, 3: Wallet wallet }
      struct Card { 1: string last4, 2: string token }
      struct GiftCard { 1: i64 cents }
      struct Wallet { 1: string owner, 2: string token }
      """;
  private static final Fields CARD = struct(1, struct(1, "4242", 2, "secret"));
  private static final Fields WALLET = struct(3, struct(1, "ann", 2, "secret"));

  private final Topics topics = new Topics();

  private byte[] record(Fields payment) {
    return topics.record(IDL, struct(1, payment), true);
  }

  private Order read(Fields payment) {
    return topics.read(Order.class, record(payment));
  }

  @Test
  void freshValueIsAUnionWithAMemberForEachAlternative() {
    Order order = new Order(new GiftCard(5, none()), none());
    byte[] out = topics.write(order);

    assertThat(topics.arrives(order)).isEqualTo(struct(1, struct(2, struct(1, 5L))));
    assertThat(topics.idlOf(out))
        .contains("union Payment {\n  1: Card card\n  2: GiftCard giftCard\n}");
    assertThat(topics.read(Order.class, out)).isEqualTo(order);
  }

  @Test
  void knownAndUnknownMembersGoOutAsTheyCameOrAreReplaced() {
    assertThat(read(CARD).payment).isInstanceOf(Card.class);
    assertThat(read(WALLET).payment).isInstanceOf(Other.class);
    assertThat(topics.write(read(CARD))).isEqualTo(record(CARD));
    assertThat(topics.write(read(WALLET))).isEqualTo(record(WALLET));
    assertThat(topics.write(new Order(new GiftCard(5, none()), read(WALLET).unknown)))
        .isEqualTo(record(struct(2, struct(1, 5L))));
  }

  @Test
  void membersSurviveAStayInAnAggregate() {
    Till till = new Till(List.of(read(CARD).payment, read(WALLET).payment), none());
    Till stored = topics.read(Till.class, topics.write(till));

    assertThat(topics.arrives(stored)).isEqualTo(struct(1, List.of(CARD, WALLET)));
    assertThat(topics.write(new Order(stored.payments.get(1), read(CARD).unknown)))
        .isEqualTo(record(WALLET));
  }

  @Test
  void pathLeadsIntoWhicheverMemberIsSet() {
    assertThat(topics.arrives(Carried.of(read(CARD)).without("payment.token")))
        .isEqualTo(struct(1, struct(1, struct(1, "4242"))));
    assertThat(topics.arrives(Carried.of(read(WALLET)).without("payment.token")))
        .isEqualTo(struct(1, struct(3, struct(1, "ann"))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"payment.card.token", "payment.credit.token"})
  void pathThatNamesAKnownAlternativeIsRefused(String path) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Carried.of(read(CARD)).without(path))
        .withMessageContaining("Leave that step out");
  }

  @Test
  void fallbackThatStandsForNoMemberIsNotWritten() {
    Payment event =
        topics.read(Payment.class, topics.record("struct Refund { 7: i32 n }", struct(7, 1), true));

    topics.assertRefused(new Order(event, none()), "Order.payment", "Refund", "no id");
    topics.assertRefused(new Order(new Other(none()), none()), "Order.payment", "unknown type");
    topics.assertRefused(read(WALLET).payment, "unknown type");
  }

  sealed interface Closed {}

  @Tag(1)
  record Only(@Tag(1) String last4, UnknownFields unknown) implements Closed {}

  @SchemaName("Order")
  record Strict(@Tag(1) Closed payment, UnknownFields unknown) {}

  @Test
  void whatASealedTypeCannotHoldIsABadRecord() {
    byte[] two =
        topics.record(IDL.replace("union", "struct"), struct(1, CARD.with(3, struct())), true);

    assertThatThrownBy(() -> topics.read(Strict.class, record(WALLET)))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContainingAll("Order.payment", "@Fallback");
    assertThatThrownBy(() -> topics.read(Order.class, two))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("2 members");
  }

  sealed interface Unnumbered {}

  record Cash(@Tag(1) long cents, UnknownFields unknown) implements Unnumbered {}

  record Sale(@Tag(1) Unnumbered payment, UnknownFields unknown) {}

  @Test
  void alternativeWithoutATagIsAStartUpError() {
    assertThatThrownBy(() -> CarryoverSerde.of(Sale.class, topics.config))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("Cash needs a @Tag", "Unnumbered");
  }
}
