package dev.carryover.examples.database;

import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;

/** It knows neither coupons nor door codes. */
interface OldRelease {
  @SchemaName("shop.Order")
  record Order(String status, Address address, UnknownFields unknown) {}

  @SchemaName("shop.Address")
  record Address(String city, UnknownFields unknown) {}

  static Order ship(Order order) {
    return new Order("SHIPPED", order.address(), order.unknown());
  }

  static Order redirect(Order order) {
    return new Order(
        order.status(), new Address("Bergen", order.address().unknown()), order.unknown());
  }
}
