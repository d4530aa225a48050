package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.DynamicMessage;
import dev.carryover.Alias;
import dev.carryover.Carried;
import dev.carryover.Fallback;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import example.old.Order;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code without} names is in no output byte, or the path is refused. */
class RemovingTest extends Fixture {
  private static final String SECRETS =
      "coupon: 'SECRET' items { sku: 'a' warehouse: 'SECRET' } wallet { provider: 'SECRET' }";

  record Item(@Tag(1) String sku, UnknownFields unknown) {}

  @SchemaName("shop.Order")
  record Basket(@Tag(5) List<Item> lines, UnknownFields unknown) {}

  record Invoice(@Tag(5) List<Item> goods, UnknownFields unknown) {}

  private <T> byte[] less(Class<T> type, byte[] in, String... paths) {
    Carried<T> value = read(wrapping(type), in);
    for (String path : paths) {
      value = value.without(path);
    }
    return write(wrapping(type), value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"items.warehouse", "items[].warehouse", "Order.items.warehouse", "items.2"})
  void pathIsFollowedInEverySpellingAlsoUnderAPinnedSchema(String path) throws IOException {
    byte[] in = nextOrder(SECRETS);

    for (int pinned = 0; pinned < 2; pinned++) {
      for (Class<?> type : List.of(Order.class, Basket.class)) {
        byte[] out = less(type, in, path, "Coupon", "wallet.provider", "nothing");
        assertThat(arrived(out)).isEqualTo(order("items { sku: 'a' } wallet {}"));
        assertThat(out).asString(StandardCharsets.ISO_8859_1).doesNotContain("SECRET");
      }
      config.put("use.schema.id", id(in));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"items.warehouse", "Order.items.warehouse", "items.2"})
  void messageThatLeavesItsWrapperLacksTheFieldsAndKeepsTheOthers(String path) throws IOException {
    byte[] in =
        nextOrder(
            "coupon: 'SECRET' items { sku: 'a' warehouse: 'SECRET' } wallet { provider: 'w' }");
    Order bare = read(carrying(Order.class), in);

    for (Carried<Order> whole : List.of(Carried.of(bare), read(wrapping(Order.class), in))) {
      Order masked = whole.without(path).without("coupon").value();

      assertThat(body(write(carrying(Order.class), masked)))
          .isEqualTo(body(nextOrder("items { sku: 'a' } wallet { provider: 'w' }")));
      assertThat(whole.without("nothing").value()).isEqualTo(bare);
    }
    assertThat(bare.toByteArray()).asString(StandardCharsets.ISO_8859_1).contains("SECRET");
  }

  @Test
  void positionWorksInARecordAndIsRefusedInAMessage() throws IOException {
    byte[] in = nextOrder("items [{ warehouse: 'a' }, { warehouse: 'b' }]");

    assertThat(arrived(less(Basket.class, in, "lines[0].warehouse")))
        .isEqualTo(order("items [{}, { warehouse: 'b' }]"));
    assertThatThrownBy(() -> less(Order.class, in, "items[0].warehouse"))
        .hasMessageContaining("has a position");
  }

  @Test
  void pathIsThatOfTheRecordThatIsWritten() throws IOException {
    Basket basket = read(carrying(Basket.class), nextOrder("items { warehouse: 'w' }"));

    assertThat(
            shown(
                write(
                    carrying(Invoice.class),
                    new Invoice(basket.lines(), basket.unknown().without("goods.warehouse")))))
        .isEqualTo("goods { }");
    assertThatThrownBy(
            () ->
                write(
                    carrying(Invoice.class),
                    new Invoice(basket.lines(), basket.unknown().without("items.warehouse"))))
        .hasMessageContaining("the type that is written has no items");
  }

  @Test
  void pathReachesAPartOfAnotherWritersMessage() throws IOException {
    Carried<Order> older =
        read(wrapping(Order.class), framed(source("older-value", "old", "order"), "08 01"));
    Order newer = read(carrying(Order.class), nextOrder(SECRETS));
    Carried<Order> joined =
        older
            .without("items.warehouse")
            .map(o -> o.toBuilder().addAllItems(newer.getItemsList()).build());

    assertThat(arrived(write(wrapping(Order.class), joined)))
        .isEqualTo(order("qty: 1 items { sku: 'a' }"));
  }

  @Test
  void partLosesAFieldByItsOwnWritersNameForIt() {
    String schema = "message Order { repeated Item items = 5; message Item { string %s = 9; } }";
    Order before =
        read(
            carrying(Order.class),
            framed(proto3("in-value", schema.formatted("ssn")), "2a 03 4a 01 58"));
    Carried<Order> renamed =
        read(wrapping(Order.class), framed(proto3("in-value", schema.formatted("tax_id")), ""));

    for (String path : List.of("items.ssn", "items.taxId")) {
      assertThat(shown(write(wrapping(Order.class), renamed.with(before).without(path))))
          .isEqualTo("items { }");
    }
  }

  @Alias("shop.Order")
  record Opaque(@Tag(1) int qty, UnknownFields unknown) {}

  @ParameterizedTest
  @CsvSource({
    "Item.warehouse, begins with a nested type",
    "extras.k.warehouse, a key of a map",
    "items.0.warehouse, a position in a list",
    "items.1.warehouse, a position in a list"
  })
  void pathThatCanNeverMatchIsRefused(String path, String reason) throws IOException {
    byte[] in = nextOrder("items { warehouse: 'w' } extras { key: 'k' value { warehouse: 'w' } }");

    assertThatThrownBy(() -> less(Order.class, in, path)).hasMessageContaining(reason);
    assertThatThrownBy(() -> less(Opaque.class, in, path)).hasMessageContaining(reason);
  }

  sealed interface Event {}

  @Fallback
  record Other(UnknownFields unknown) implements Event {}

  @Test
  void pathMayBeginWithTheWritersNameForTheType() throws IOException {
    byte[] in = nextOrder("qty: 1 coupon: 'X'");

    assertThat(shown(less(Event.class, in, "Order.coupon"))).isEqualTo("qty: 1");
    assertThat(shown(less(Opaque.class, in, "shop.Order.coupon"))).isEqualTo("qty: 1");
  }

  @Test
  void recordsLoseAFieldAtOnceSoThatTheyMayGoOnAlone() throws IOException {
    Carried<Basket> basket = read(wrapping(Basket.class), nextOrder(SECRETS));

    assertThat(
            shown(
                write(
                    carrying(Item.class),
                    basket.without("items.warehouse").value().lines().get(0))))
        .isEqualTo("sku: \"a\"");
  }

  record Masked(@Tag(20) String coupon, UnknownFields unknown) {}

  @Test
  void carriedNamesakeOfAMemberIsRemovedByNameOrNumber() throws IOException {
    UnknownFields carried = read(carrying(Opaque.class), nextOrder("coupon: 'X'")).unknown();

    assertThatThrownBy(() -> write(carrying(Masked.class), new Masked("*", carried)))
        .hasMessageContaining(
            "has coupon as number 2. If that is a carried field, remove it with without(\"2\")");
    for (String path : List.of("coupon", "2")) {
      assertThat(shown(write(carrying(Masked.class), new Masked("*", carried.without(path)))))
          .isEqualTo("coupon: \"*\"");
    }
  }

  @Test
  void bareMessageLosesAFieldByItsWritersNameOrByNumber() {
    String schema =
        "syntax = \"proto3\"; message Visit { repeated Guest guests = 1; %s } message Guest { %s }";
    int id =
        register(
            "in-value", schema.formatted("string pin = 2; int32 room = 3;", "string ssn = 1;"));
    config.put("carryover.value.schema", schema.formatted("", ""));
    Carried<DynamicMessage> bare =
        Carried.of(
            read(carrying(DynamicMessage.class), framed(id, "0a 03 0a 01 58 12 01 58 18 07")));

    for (var less :
        List.of(bare.without("guests.ssn").without("pin"), bare.without("guests.1").without("2"))) {
      assertThat(shown(write(wrapping(DynamicMessage.class), less)))
          .isEqualTo("guests { } room: 7");
    }
  }

  @Test
  void fieldThatNoSchemaNamesIsNeverTakenForAnother() {
    byte[] in = framed(source("in-value", "old", "order"), "2a 04 fa 01 01 58");
    Carried<Order> bare = Carried.of(read(carrying(Order.class), in));

    assertThatThrownBy(() -> write(wrapping(Order.class), bare.without("items.ssn")))
        .hasMessageContaining("no schema declares the field \"items.31\"");
    assertThatThrownBy(bare.without("items.ssn")::value)
        .hasMessageContaining("no schema declares the field \"items.31\"");
    assertThat(bare.without("items.ssn").without("items.31").value().toByteArray())
        .isEqualTo(hex("2a 00"));
    for (Class<?> type : List.of(Order.class, Basket.class)) {
      assertThatThrownBy(() -> less(type, in, "items.ssn"))
          .hasMessageContainingAll("no schema declares", "31");
      assertThat(body(less(type, in, "items.ssn", "items.31"))).isEqualTo(hex("2a 00"));
    }
  }

  @Test
  void pathIntoAnAnyIsRefused() {
    int id =
        proto3(
            "in-value",
            "import \"google/protobuf/any.proto\"; message Order { google.protobuf.Any detail = 2; }");

    for (Class<?> type : List.of(Order.class, Basket.class)) {
      assertThatThrownBy(() -> less(type, framed(id, "12 03 12 01 58"), "detail.ssn"))
          .hasMessageContaining("leads into an Any");
    }
  }
}
