package dev.carryover.examples.republish;

import dev.carryover.Default;
import dev.carryover.examples.republish.Version2.Address;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds a warehouse to each item, and a way to pay. */
final class Version3 {
  record Order(
      String id,
      String status,
      Payment payment,
      Address address,
      List<Item> items,
      @Nullable String coupon) {}

  record Item(String sku, @Nullable String warehouse) {}

  @Default("OTHER")
  enum Payment {
    OTHER,
    CARD,
    WALLET
  }

  private Version3() {}
}
