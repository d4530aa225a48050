package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Carried;
import dev.carryover.Default;
import dev.carryover.DropUnknown;
import dev.carryover.Fallback;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Java records, with no protoc. */
class RecordsTest extends Fixture {
  @Default("OTHER")
  enum Status {
    NEW,
    PAID,
    OTHER
  }

  record Address(@Tag(1) String city, UnknownFields unknown) {}

  record Item(@Tag(1) String sku, UnknownFields unknown) {}

  record Order(
      @Tag(1) int qty,
      @Tag(3) Status status,
      @Tag(4) Address shipTo,
      @Tag(5) List<Item> items,
      @Tag(7) String card,
      @Tag(11) List<Status> history,
      UnknownFields unknown) {
    Order with(int next) {
      return new Order(next, status, shipTo, items, card, history, unknown);
    }

    Order paidBy(String next) {
      return new Order(qty, status, shipTo, items, next, history, unknown);
    }
  }

  @Test
  void addedFieldGoesOutUnderTheWritersId() {
    int id = proto3("in-value", "message Order { int32 qty = 1; string coupon = 2; }");

    assertThat(republish(carrying(Order.class), framed(id, "08 01 12 01 58"), o -> o.with(2)))
        .isEqualTo(framed(id, "08 02 12 01 58"));
  }

  @Test
  void narrowedIntegerIsReadExactlyOrRefused() {
    int id = proto3("in-value", "message Order { int64 qty = 1; }");

    assertThat(read(carrying(Order.class), framed(id, "08 05")).qty()).isEqualTo(5);
    assertThatThrownBy(() -> read(carrying(Order.class), framed(id, "08 81 80 80 80 10")))
        .hasMessageContaining("Order.qty")
        .hasMessageContaining("does not fit int32");
  }

  @Test
  void unusualSpellingSurvivesAChangeElsewhere() throws IOException {
    // Out of order, an explicit default, a padded varint, a split message and an unpacked list.
    String rest = "58 01 18 80 00 22 03 0a 01 61 58 02 22 03 12 01 62";
    int id = source("in-value", "next", "order");
    Order order = read(carrying(Order.class), framed(id, rest + "08 01"));

    assertThat(order.history()).containsExactly(Status.PAID, Status.OTHER);
    assertThat(body(write(carrying(Order.class), order))).isEqualTo(hex(rest + "08 01"));
    assertThat(body(write(carrying(Order.class), order.with(2)))).isEqualTo(hex("08 02" + rest));
  }

  @Test
  void settingAMemberClearsTheCarriedOneAndClearingRevivesNone() throws IOException {
    byte[] wallet = nextOrder("wallet { provider: 'p' }");
    byte[] overridden = framed(id(wallet), "42 00 3a 01 61");

    assertThat(read(carrying(Order.class), wallet).card()).isNull();
    assertThat(shown(republish(carrying(Order.class), wallet, o -> o.with(2)))).contains("wallet");
    assertThat(body(republish(carrying(Order.class), wallet, o -> o.paidBy("a"))))
        .isEqualTo(hex("3a 01 61"));
    assertThat(body(republish(carrying(Order.class), overridden, o -> o.paidBy(null)))).isEmpty();
  }

  @Test
  void unknownSymbolsInAListStayForAsLongAsItIsClearWhichIsWhich() throws IOException {
    byte[] in = nextOrder("history: [STATUS_NEW, STATUS_RETURNED, STATUS_PAID]");
    Order appended = read(carrying(Order.class), in);
    Order shortened = read(carrying(Order.class), in);
    Order reversed = read(carrying(Order.class), in);
    Order unclear = read(carrying(Order.class), framed(id(in), "5a 03 02 07 00"));
    appended.history().add(Status.PAID);
    shortened.history().remove(Status.NEW);
    Collections.reverse(reversed.history());
    unclear.history().remove(Status.OTHER);

    assertThat(arrived(write(carrying(Order.class), appended)))
        .isEqualTo(order("history: [STATUS_NEW, STATUS_RETURNED, STATUS_PAID, STATUS_PAID]"));
    assertThat(arrived(write(carrying(Order.class), shortened)))
        .isEqualTo(order("history: [STATUS_RETURNED, STATUS_PAID]"));
    assertThat(arrived(write(carrying(Order.class), reversed)))
        .isEqualTo(order("history: [STATUS_PAID, STATUS_RETURNED, STATUS_NEW]"));
    assertThatThrownBy(() -> write(carrying(Order.class), unclear))
        .hasMessageContaining("Order.history")
        .hasMessageContaining("unclear which");
  }

  sealed interface Payment {}

  @Tag(20)
  @DropUnknown
  record Voucher(@Tag(1) String code) implements Payment {}

  @Fallback
  record OtherPayment(UnknownFields unknown) implements Payment {}

  @SchemaName("shop.Order")
  record Paid(@Tag(1) int qty, Payment payment, UnknownFields unknown) {}

  sealed interface Closed {}

  @Tag(8)
  @DropUnknown
  record Wallet(@Tag(1) String provider) implements Closed {}

  @SchemaName("shop.Order")
  record PaidClosed(Closed payment, UnknownFields unknown) {}

  @Test
  void sealedComponentIsAOneof() throws IOException {
    byte[] card = nextOrder("card: 'visa'");
    Serde<Paid> serde = carrying(Paid.class);
    Paid paid = read(serde, card);

    assertThat(paid.payment()).isInstanceOf(OtherPayment.class);
    assertThat(shown(write(serde, new Paid(2, paid.payment(), paid.unknown()))))
        .isEqualTo("qty: 2 card: \"visa\"");
    assertThat(shown(write(serde, new Paid(2, null, paid.unknown())))).isEqualTo("qty: 2");
    assertThat(shown(write(serde, new Paid(0, new Voucher("v"), paid.unknown()))))
        .isEqualTo("voucher { code: \"v\" }");
    assertThat(read(carrying(PaidClosed.class), nextOrder("wallet { provider: 'p' }")).payment())
        .isEqualTo(new Wallet("p"));
    assertThatThrownBy(() -> read(carrying(PaidClosed.class), card))
        .hasMessageContaining("the oneof holds card");
  }

  enum Level {
    @Tag(5)
    LOW,
    @Tag(9)
    HIGH
  }

  @SuppressWarnings("ArrayRecordComponent")
  record Everything(
      @Tag(1) boolean flag,
      @Tag(2) short small,
      @Tag(3) float ratio,
      @Tag(4) Optional<Long> maybe,
      @Tag(5) byte[] blob,
      @Tag(6) UUID id,
      @Tag(7) BigDecimal price,
      @Tag(8) Instant at,
      @Tag(9) Duration ttl,
      @Tag(10) LocalDate day,
      @Tag(11) Map<Long, Level> levels,
      @Tag(12) List<Double> samples,
      @Tag(13) @Nullable Everything next,
      @Tag(14) String text) {}

  @Test
  void freshRecordNeedsNoSchemaAndReadsBack() {
    Everything value =
        new Everything(
            true,
            (short) -3,
            -0f,
            Optional.of(0L),
            new byte[] {1},
            new UUID(1, 2),
            new BigDecimal("1.50"),
            Instant.ofEpochSecond(-1, 5),
            Duration.ofMillis(-1500),
            LocalDate.of(2020, 1, 2),
            Map.of(7L, Level.HIGH),
            List.of(0.5, 0.0),
            null,
            "é".repeat(100));

    byte[] record = write(dropping(Everything.class), value);

    assertThat(read(dropping(Everything.class), record))
        .usingRecursiveComparison()
        .isEqualTo(value);
    assertThat(shown(record))
        .contains(
            "small: -3 ratio: -0.0 maybe: 0",
            "price: \"1.50\"",
            "at { seconds: -1 nanos: 5 }",
            "ttl { seconds: -1 nanos: -500000000 }",
            "levels { key: 7 value: HIGH }");
    assertThat(registry.subjects()).containsExactly("out-value");
  }

  record Legacy(
      @Tag(1) @Nullable String id,
      @Tag(3) int retries,
      @Tag(4) Audit audit,
      @Tag(5) Float ratio,
      @Tag(9) @Default("7") int absent,
      UnknownFields unknown) {}

  @DropUnknown
  record Audit(@Tag(1) String by) {}

  @Test
  void proto2HasDefaultsGroupsAndRequiredFields() throws IOException {
    var written = example.next.Legacy.newBuilder().setId("a");
    written.getAuditBuilder().setBy("me");
    Serde<Legacy> serde = carrying(Legacy.class);
    Legacy read =
        read(serde, framed(source("in-value", "next", "legacy"), written.build().toByteArray()));

    byte[] out = write(serde, new Legacy("a", 0, new Audit("you"), 1f, 7, read.unknown()));

    assertThat(read).isEqualTo(new Legacy("a", -3, new Audit("me"), 1f, 7, UnknownFields.none()));
    written.setRetries(0).getAuditBuilder().setBy("you");
    assertThat(example.next.Legacy.parseFrom(body(out))).isEqualTo(written.build());
    assertThat(shown(write(serde, new Legacy("a", -3, null, 1f, 0, read.unknown()))))
        .isEqualTo("id: \"a\" absent: 0");
    assertThatThrownBy(() -> write(serde, new Legacy(null, -3, null, 1f, 7, read.unknown())))
        .hasMessageContaining("Legacy.id: the schema requires");
  }

  @SchemaName("Order")
  record Wider(@Tag(1) List<Long> qty, @Tag(2) String note, UnknownFields unknown) {}

  @Test
  void schemaWidensForWhatTheValueHolds() {
    byte[] in =
        framed(
            proto3("in-value", "message Order { reserved 2; int32 qty = 1; bool rush = 3; }"),
            "08 01 18 01");

    byte[] out =
        republish(
            carrying(Wider.class), in, w -> new Wider(List.of(1L << 40, 2L), "n", w.unknown()));

    assertThat(read(carrying(Wider.class), in).qty()).containsExactly(1L);
    assertThat(shown(out)).isEqualTo("qty: 1099511627776 qty: 2 note: \"n\" rush: true");
  }

  @Test
  void repeatedFieldReadsAsItsLastValueAndIsKeptWhole() {
    byte[] in =
        framed(
            proto3("in-value", "message Order { repeated int32 qty = 1; string card = 7; }"),
            "0a 02 07 08");

    assertThat(read(carrying(Order.class), in).qty()).isEqualTo(8);
    assertThat(shown(republish(carrying(Order.class), in, o -> o.paidBy("a"))))
        .isEqualTo("qty: 7 qty: 8 card: \"a\"");
  }

  record Invoice(@Tag(2) long total, UnknownFields unknown) {}

  @Test
  void clashOfNumbersIsAnError() throws IOException {
    Order order = read(carrying(Order.class), nextOrder("coupon: 'X'"));
    byte[] text = framed(proto3("other", "message Order { string qty = 1; }"), "0a 01 61");

    assertThatThrownBy(() -> write(carrying(Invoice.class), new Invoice(5, order.unknown())))
        .hasMessageContaining("number 2 is both the carried field coupon");
    assertThat(
            shown(
                write(carrying(Invoice.class), new Invoice(5, order.unknown().without("coupon")))))
        .isEqualTo("total: 5");
    assertThatThrownBy(() -> read(carrying(Order.class), text))
        .hasMessageContaining("field 1 is string in the schema");
  }

  record Pair(@Tag(1) Order redacted, @Tag(2) Order whole) {}

  @Test
  void withoutSparesAnotherValueThatSharesItsRecords() throws IOException {
    Order o = read(carrying(Order.class), nextOrder("ship_to { door_code: '42' }"));
    Order redacted =
        new Order(
            o.qty(),
            o.status(),
            o.shipTo(),
            o.items(),
            o.card(),
            o.history(),
            o.unknown().without("ship_to.door_code"));

    assertThat(shown(write(wrapping(Pair.class), Carried.of(new Pair(redacted, o)))))
        .isEqualTo("redacted { shipTo { } } whole { shipTo { door_code: \"42\" } }");
  }

  record Redacting(@Tag(1) String card, UnknownFields unknown) {
    Redacting {
      card = "*".repeat(card.length());
    }
  }

  @Test
  void whatAConstructorChangesIsAChange() {
    byte[] in = framed(proto3("in-value", "message Redacting { string card = 1; }"), "0a 02 34 32");

    assertThat(shown(republish(carrying(Redacting.class), in, r -> r))).isEqualTo("card: \"**\"");
  }

  record Untagged(String id, UnknownFields unknown) {}

  @Test
  void missingTagFailsAtStartUp() {
    assertThatThrownBy(() -> carrying(Untagged.class))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("Untagged.id needs a @Tag");
  }

  @SchemaName("shop.Order")
  record Steps(@Tag(16) Map<Integer, Status> steps, UnknownFields unknown) {}

  @Test
  void unknownSymbolInAMapStaysWithItsKey() throws IOException {
    Steps read = read(carrying(Steps.class), nextOrder("steps { key: 1 value: STATUS_RETURNED }"));
    Function<Map<Integer, Status>, byte[]> with =
        steps -> write(carrying(Steps.class), new Steps(steps, read.unknown()));

    assertThat(arrived(with.apply(Map.of(1, Status.OTHER, 2, Status.PAID))))
        .isEqualTo(
            order("steps [{ key: 1 value: STATUS_RETURNED }, { key: 2 value: STATUS_PAID }]"));
    assertThatThrownBy(() -> with.apply(Map.of(2, Status.OTHER)))
        .hasMessageContainingAll("Order.steps", "unclear which");
  }

  @Default("OTHER")
  enum Pay {
    DUE,
    OTHER
  }

  record Bill(@Tag(3) Pay status, UnknownFields unknown) {}

  @Test
  void unknownSymbolNeverGoesToAnotherEnum() throws IOException {
    Order order = read(carrying(Order.class), nextOrder("status: STATUS_RETURNED"));

    assertThat(shown(write(carrying(Bill.class), new Bill(Pay.OTHER, order.unknown()))))
        .isEqualTo("status: OTHER");
  }
}
