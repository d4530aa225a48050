package dev.carryover.fuzz;

import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a reader knows of each {@link Library}'s order: fewer fields, symbols and bits. */
@SchemaName("shop.Order")
record Order(
    @Tag(1) String id,
    @Tag(2) int qty,
    @Tag(3) Status status,
    @Tag(4) List<Item> items,
    @Tag(5) @Nullable Order next,
    @Tag(6) Map<String, Item> gifts,
    UnknownFields unknown) {

  @Default("OTHER")
  enum Status {
    OTHER,
    NEW
  }

  @SchemaName("shop.Item")
  record Item(@Tag(7) String sku, @Tag(8) long count, UnknownFields unknown) {}

  /** A reader that adds a field, so that the writer's schema must grow. */
  @SchemaName("shop.Order")
  record Stamped(@Tag(1) String id, @Tag(99) @Nullable String stamp, UnknownFields unknown) {
    Stamped stamped() {
      return new Stamped(id, "seen", unknown);
    }
  }

  Order withId(String other) {
    return new Order(other, qty, status, items, next, gifts, unknown);
  }

  Order with(UnknownFields other) {
    return new Order(id, qty, status, items, next, gifts, other);
  }
}
