package dev.carryover.examples.aggregate;

import dev.carryover.SchemaName;
import dev.carryover.examples.Comparison;
import dev.carryover.examples.Example;
import dev.carryover.examples.Sandbox;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends items of three versions through {@link Baskets}. */
public final class Aggregate implements Example {
  @SchemaName("Item")
  record FirstItem(String sku, int cents) {}

  @SchemaName("Item")
  record SecondItem(String sku, int cents, @Nullable String colour) {}

  record Item(String sku, int cents, @Nullable String colour, @Nullable String engraving) {}

  record Basket(int totalCents, List<Item> items) {}

  @Override
  public String name() {
    return "aggregate";
  }

  @Override
  public Report run(Sandbox sandbox) {
    String items = sandbox.topic("items");
    String baskets = sandbox.topic("baskets");
    Item pot = new Item("pot", 2400, "white", "For Ada");
    sandbox.send(items, "ada", new SecondItem("mug", 900, "blue"));
    sandbox.send(items, "ada", pot);
    sandbox.send(items, "ada", new FirstItem("tea", 450));

    sandbox.start(Baskets.topology(items, baskets, sandbox.config()));

    Item mug = new Item("mug", 900, "blue", null);
    Item tea = new Item("tea", 450, null, null);
    return new Comparison(
            """
            A service collects items of three versions in one basket, in a state store.
            It knows of neither colours nor engravings.
            """)
        .add(
            "Basket",
            new Basket(3750, List.of(mug, pot, tea)),
            sandbox.receive(baskets, Basket.class, 3).get(2))
        .report();
  }
}
