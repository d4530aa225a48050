package dev.carryover.contract;

import dev.carryover.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An order as its producer knows it. */
final class Next {
  enum Status {
    OTHER,
    NEW,
    RETURNED
  }

  record Order(
      @Tag(1) String id,
      @Tag(2) long qty,
      @Tag(3) Status status,
      @Tag(4) Address shipTo,
      @Tag(5) List<Item> items,
      @Tag(6) @Nullable String coupon) {}

  record Address(@Tag(1) String city, @Tag(2) @Nullable String doorCode) {}

  record Item(@Tag(1) String sku, @Tag(2) int count, @Tag(3) @Nullable String warehouse) {}

  static Order order(long qty) {
    return new Order(
        "a",
        qty,
        Status.RETURNED,
        new Address("Oslo", "42"),
        List.of(new Item("tea", 1, "north"), new Item("mug", 1, "south")),
        "X");
  }

  private Next() {}
}
