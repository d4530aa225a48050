package dev.carryover.contract;

import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.contract.Type.Field;
import dev.carryover.contract.Type.ListOf;
import dev.carryover.contract.Type.MapOf;
import dev.carryover.contract.Type.Shape;
import dev.carryover.contract.Type.Symbols;
import dev.carryover.contract.Type.Text;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * One version of a shop's types. The generated classes in the package {@code shop}, and the records
 * and classes here, are all of the {@link #FIRST}.
 */
record Shop(Shape history, Shape order, Shape item) {
  private static final Field COUPON = new Field(6, "coupon", Text.NULLABLE);
  private static final Field NOTE = new Field(7, "note", Text.EMPTY_BY_DEFAULT);
  private static final Field CHANNEL = new Field(8, "channel", Text.NULLABLE);
  private static final Field WAREHOUSE = new Field(3, "warehouse", Text.NULLABLE);
  private static final Field SERIAL = new Field(4, "serial", Text.EMPTY_BY_DEFAULT);
  private static final Field BATCH = new Field(5, "batch", Text.NULLABLE);
  private static final Field MAKER =
      new Field(
          6,
          "maker",
          new Shape(
              "Maker", new Field(1, "name", Text.NULLABLE), new Field(2, "city", Text.NULLABLE)));

  static final Shop FIRST = of(2, List.of(), List.of());
  static final Shop SECOND = of(3, List.of(COUPON), List.of(WAREHOUSE));
  static final Shop THIRD = of(4, List.of(COUPON, NOTE), List.of(WAREHOUSE, SERIAL, MAKER));

  /** Another team's successor to the first, which no other version contains. */
  static final Shop BRANCH = of(2, List.of(CHANNEL), List.of(BATCH));

  /** A successor to the second whose new fields have no defaults. */
  static final Shop STRICT =
      of(3, List.of(COUPON, tenant(Text.REQUIRED)), List.of(WAREHOUSE, lot(Text.REQUIRED)));

  static final Shop SUPERSET =
      of(
          4,
          List.of(COUPON, NOTE, CHANNEL, tenant(Text.NULLABLE)),
          List.of(WAREHOUSE, SERIAL, BATCH, MAKER, lot(Text.NULLABLE)));

  private static Field tenant(Text type) {
    return new Field(9, "tenant", type);
  }

  private static Field lot(Text type) {
    return new Field(7, "lot", type);
  }

  private static Shop of(int symbols, List<Field> ofOrder, List<Field> ofItem) {
    Type state = new Symbols(List.of("OTHER", "NEW", "RETURNED", "LOST").subList(0, symbols));
    Field id = new Field(1, "id", Text.EMPTY_BY_DEFAULT);
    Shape item = new Shape("Item", id, new Field(2, "state", state)).plus(ofItem);
    Shape order =
        new Shape(
                "Order",
                id,
                new Field(2, "gift", item),
                new Field(3, "items", new ListOf(item)),
                new Field(4, "spares", new MapOf(item)),
                new Field(5, "steps", new ListOf(state)))
            .plus(ofOrder);
    return new Shop(new Shape("History", new Field(1, "orders", new ListOf(order))), order, item);
  }

  List<Shape> shapes() {
    return List.of(history, order, item);
  }

  @Default("OTHER")
  @SchemaName("shop.State")
  enum State {
    @Tag(0)
    OTHER,
    @Tag(1)
    NEW
  }

  @SchemaName("shop.History")
  record History(@Tag(1) List<Order> orders, UnknownFields unknown) {}

  @SchemaName("shop.Order")
  record Order(
      @Tag(1) String id,
      @Tag(2) @Nullable Item gift,
      @Tag(3) List<Item> items,
      @Tag(4) Map<String, Item> spares,
      @Tag(5) List<State> steps,
      UnknownFields unknown)
      implements Serializable {}

  @SchemaName("shop.Order")
  record OrderWithNoPlace(
      @Tag(1) String id,
      @Tag(2) @Nullable Item gift,
      @Tag(3) List<Item> items,
      @Tag(4) Map<String, Item> spares,
      @Tag(5) List<State> steps) {}

  @SchemaName("shop.Item")
  record Item(@Tag(1) String id, @Tag(2) State state, UnknownFields unknown)
      implements Serializable {}

  /** Plain classes that every format takes: one with setters, and two with public fields. */
  @NullMarked
  static final class Classes {
    private Classes() {}

    @SchemaName("shop.History")
    static final class History {
      @Tag(1)
      private List<Classes.Order> orders;

      UnknownFields unknown;

      public List<Classes.Order> getOrders() {
        return orders;
      }

      public void setOrders(List<Classes.Order> orders) {
        this.orders = orders;
      }
    }

    /** The place and a member are inherited. */
    abstract static class Entity {
      @Tag(1)
      @Default("")
      public String id;

      UnknownFields unknown;
    }

    @SchemaName("shop.Order")
    static final class Order extends Entity {
      @Tag(2)
      public Classes.@Nullable Item gift;

      @Tag(3)
      @Default("[]")
      public List<Classes.Item> items;

      @Tag(4)
      @Default("{}")
      public Map<String, Classes.Item> spares;

      @Tag(5)
      @Default("[]")
      public List<State> steps;
    }

    @SchemaName("shop.Item")
    static final class Item extends Entity {
      @Tag(2)
      @Default("OTHER")
      public State state;
    }
  }

  static final class Beans {
    private Beans() {}

    static class History {
      public List<Beans.Order> orders;
      UnknownFields unknown;
    }

    static class Order {
      public String id;
      public Beans.@Nullable Item gift;
      public List<Beans.Item> items;
      public Map<String, Beans.Item> spares;
      public List<State> steps;
      UnknownFields unknown;
    }

    static class Item {
      public String id;
      public State state;
      UnknownFields unknown;
    }
  }
}
