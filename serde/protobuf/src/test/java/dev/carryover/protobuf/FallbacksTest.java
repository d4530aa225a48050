package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Fallback;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.registry.Compatibility;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The member of a sealed interface that stands for the types which it lacks. */
class FallbacksTest extends Fixture {
  private static final UnknownFields NONE = UnknownFields.none();

  sealed interface Event {}

  @SchemaName("shop.Ping")
  record Ping(UnknownFields unknown) implements Event {}

  @Fallback
  record Other(UnknownFields unknown) implements Event {}

  @Test
  void typeWithoutFieldsIsNoFallback() {
    byte[] ping = framed(proto3("a", "message Ping { int32 ttl = 1; }"), "08 01");
    byte[] refund = framed(proto3("b", "message Refund { int32 cents = 1; }"), "08 01");

    assertThat(read(carrying(Event.class), ping)).isInstanceOf(Ping.class);
    assertThat(read(carrying(Event.class), refund)).isInstanceOf(Other.class);
    assertThat(republish(carrying(Event.class), refund, same -> same)).isEqualTo(refund);
  }

  sealed interface Payment {}

  @Tag(7)
  record Card(@Tag(1) String last4, UnknownFields unknown) implements Payment {}

  @Fallback
  record OtherPayment(UnknownFields unknown) implements Payment {}

  record Order(@Tag(1) int qty, Payment payment, UnknownFields unknown) {}

  private static final String WALLET = "10 05 42 06 0a 01 70 12 01 58";

  private Order orderOf(String body) {
    int id =
        proto3(
            "in-value",
            """
            message Order { int32 qty = 1; int32 rank = 2; oneof payment { Card card = 7; Wallet wallet = 8; } }
            message Card { string last4 = 1; string token = 2; }
            message Wallet { string provider = 1; string token = 2; }""");
    return read(carrying(Order.class), framed(id, body));
  }

  private String written(Payment payment, UnknownFields unknown) {
    return shown(write(carrying(Order.class), new Order(0, payment, unknown)));
  }

  @Test
  void fallbackIsNeverWrittenEmpty() {
    Event refund =
        read(
            carrying(Event.class),
            framed(proto3("b", "message Refund { int32 cents = 1; }"), "08 01"));
    Order wallet = orderOf(WALLET);

    assertThatThrownBy(() -> write(dropping(Event.class), refund))
        .hasMessageContaining("Other stands for an unknown type");
    assertThatThrownBy(() -> write(carrying(Event.class), new Other(NONE)))
        .hasMessageContaining("Other stands for an unknown type");
    assertThatThrownBy(() -> write(dropping(Order.class), wallet))
        .hasMessageContaining("Order.payment: OtherPayment stands for an unknown type");
    assertThatThrownBy(() -> written(new OtherPayment(NONE), wallet.unknown()))
        .hasMessageContaining("OtherPayment stands for an unknown type");
    assertThatThrownBy(() -> written(new OtherPayment(wallet.unknown()), NONE))
        .hasMessageContaining("no member of a oneof");
  }

  @Test
  void unknownMemberGoesWithItsFallbackAndTakesNothingElse() {
    Payment payment = orderOf(WALLET).payment();
    Order older =
        read(
            carrying(Order.class),
            framed(
                proto3("older", "message Order { oneof payment { string cash = 9; } }"), "4a 00"));
    String wallet = "wallet { provider: \"p\" token: \"X\" }";

    assertThat(UnknownFields.of(payment).names()).containsExactly("wallet");
    assertThat(written(payment, orderOf("10 06 3a 00").unknown())).isEqualTo("rank: 6 " + wallet);
    assertThat(written(payment, orderOf("42 03 0a 01 71").unknown())).isEqualTo(wallet);
    registry.setCompatibility(Compatibility.NONE);
    assertThat(written(payment, older.unknown())).isEqualTo(wallet);
    assertThat(written(payment, NONE)).isEqualTo(wallet);
  }

  @Test
  void pathPassesThroughASealedComponent() {
    Order wallet = orderOf(WALLET);
    Order card = orderOf("3a 03 12 01 58");

    for (String path : List.of("payment.token", "wallet.token")) {
      assertThat(written(wallet.payment(), wallet.unknown().without(path)))
          .isEqualTo("rank: 5 wallet { provider: \"p\" }");
      assertThat(written(wallet.payment(), card.unknown().without(path)))
          .isEqualTo("wallet { provider: \"p\" }");
    }
    assertThat(written(wallet.payment(), wallet.unknown().without("wallet"))).isEqualTo("rank: 5");
    assertThat(written(card.payment(), card.unknown().without("payment.token")))
        .isEqualTo("card { }");
    assertThatThrownBy(() -> card.unknown().without("card.token"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("Begin with the component, \"payment\"");
  }

  record Invoice(@Tag(20) String number, UnknownFields unknown) {}

  @Test
  void unknownMemberStaysBehindWithItsFallback() {
    assertThat(shown(write(carrying(Invoice.class), new Invoice("i", orderOf(WALLET).unknown()))))
        .isEqualTo("rank: 5 number: \"i\"");
  }
}
