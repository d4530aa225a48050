package dev.carryover.examples.database;

import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import org.jspecify.annotations.Nullable;

/** It has added a field to each of the two records. */
interface NewRelease {
  @SchemaName("shop.Order")
  record Order(String status, Address address, @Nullable String coupon, UnknownFields unknown) {}

  @SchemaName("shop.Address")
  record Address(String city, @Nullable String doorCode, UnknownFields unknown) {}

  static Order addCoupon(Order order) {
    return new Order(order.status(), order.address(), "SPRING", order.unknown());
  }
}
