package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carried;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import example.old.Order;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Writers give one number different names. Each test has a number of its own in the shared class.
 */
class RenamedFieldsTest extends Fixture {
  record Item(@Tag(1) String sku, UnknownFields unknown) {}

  @SchemaName("shop.Order")
  record Basket(@Tag(5) List<Item> items, UnknownFields unknown) {}

  private int version(String subject, String inOrder, String inItem) {
    return proto3(
        subject,
        "message Order { repeated Item items = 5; %s message Item { string sku = 1; %s } }"
            .formatted(inOrder, inItem));
  }

  @Test
  void fieldIsRemovedByTheNameThatTheOutputSchemaHasForIt() {
    byte[] in = framed(version("in-value", "", "string phone = 10;"), "2a 03 52 01 58");
    version("out-value", "", "string mobile = 10;");
    Carried<Order> bare = Carried.of(read(carrying(Order.class), in));

    assertThat(shown(write(carrying(Object.class), bare.without("items.mobile"))))
        .isEqualTo("items { }");
    config.put("use.latest.version", true);
    config.put("latest.compatibility.strict", false);
    for (Carried<?> value :
        List.of(read(wrapping(Basket.class), in), read(wrapping(Order.class), in), bare)) {
      assertThat(shown(write(carrying(Object.class), value))).isEqualTo("items { mobile: \"X\" }");
      assertThat(shown(write(carrying(Object.class), value.without("items.mobile"))))
          .isEqualTo("items { }");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"items.fax", "items.telefax"})
  void recordsOfTwoVersionsLoseTheFieldByEitherName(String path) {
    List<Item> items = new ArrayList<>();
    for (String name : List.of("fax", "telefax")) {
      int id = version("in-value", "", "string " + name + " = 11;");
      items.addAll(read(carrying(Basket.class), framed(id, "2a 03 5a 01 58")).items());
    }
    Basket both = new Basket(items, UnknownFields.none());

    assertThat(shown(write(wrapping(Basket.class), Carried.of(both).without(path))))
        .isEqualTo("items { } items { }");
  }

  @Test
  void whatOtherWritersCallAnotherFieldDoesNotStopARemoval() {
    byte[] in =
        framed(
            version("in-value", "string pin = 14;", "string serial = 12;"),
            "2a 03 62 01 53 72 01 58");
    Order order = read(carrying(Order.class), in);
    read(
        carrying(Order.class),
        framed(version("in-value", "string pin = 14;", "string code = 12;"), ""));

    assertThat(shown(write(wrapping(Order.class), Carried.of(order).without("pin"))))
        .isEqualTo("items { code: \"S\" }");
    for (String path : List.of("items.serial", "items.code")) {
      assertThat(shown(write(wrapping(Order.class), Carried.of(order).without(path))))
          .isEqualTo("items { } pin: \"X\"");
    }
    read(carrying(Order.class), framed(version("other-value", "", "bytes raw = 12;"), ""));
    assertThat(body(write(carrying(Object.class), Carried.of(order).without("pin"))))
        .isEqualTo(hex("2a 03 62 01 53"));
  }
}
