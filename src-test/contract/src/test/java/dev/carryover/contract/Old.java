package dev.carryover.contract;

import dev.carryover.Default;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import java.util.List;

/** An order as an older service knows it. */
final class Old {
  private Old() {}

  @Default("OTHER")
  enum Status {
    OTHER,
    NEW
  }

  record Order(
      @Tag(1) String id,
      @Tag(2) int qty,
      @Tag(3) Status status,
      @Tag(4) Address shipTo,
      @Tag(5) List<Item> items,
      UnknownFields unknown) {
    Order withId(String next) {
      return new Order(next, qty, status, shipTo, items, unknown);
    }

    Order with(Status next) {
      return new Order(id, qty, next, shipTo, items, unknown);
    }

    Order with(Address next) {
      return new Order(id, qty, status, next, items, unknown);
    }

    Order with(List<Item> next) {
      return new Order(id, qty, status, shipTo, next, unknown);
    }

    Order with(UnknownFields next) {
      return new Order(id, qty, status, shipTo, items, next);
    }

    /** With no unknown fields at any depth. */
    Order bare() {
      return with(UnknownFields.none())
          .with(new Address(shipTo.city()))
          .with(items.stream().map(item -> new Item(item.sku(), item.count())).toList());
    }
  }

  record Address(@Tag(1) String city, UnknownFields unknown) {
    Address(String city) {
      this(city, UnknownFields.none());
    }
  }

  record Item(@Tag(1) String sku, @Tag(2) int count, UnknownFields unknown) {
    Item(String sku, int count) {
      this(sku, count, UnknownFields.none());
    }
  }
}
