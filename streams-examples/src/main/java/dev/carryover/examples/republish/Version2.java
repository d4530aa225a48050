package dev.carryover.examples.republish;

import dev.carryover.examples.republish.OrderChecker.Item;
import dev.carryover.examples.republish.OrderChecker.Payment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds a coupon to the order and a door code to its address. */
final class Version2 {
  record Order(
      String id,
      String status,
      Payment payment,
      Address address,
      List<Item> items,
      @Nullable String coupon) {}

  record Address(String city, @Nullable String doorCode) {}

  private Version2() {}
}
