package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.carryover.Carried;
import dev.carryover.Convert;
import dev.carryover.Converter;
import dev.carryover.DropUnknown;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code edit} and {@code without} see a value as it is written, through converters and sets. */
@ParameterizedClass
@EnumSource(Oracle.class)
class CopyingTest {
  private static final UnknownFields NONE = UnknownFields.none();

  @Parameter Oracle format;

  @AutoClose private Topics topics;

  @BeforeEach
  void open() {
    topics = new Topics(format);
  }

  @SchemaName("Item")
  record NewItem(@Tag(1) String sku, @Tag(2) String serial) {}

  @SchemaName("Items")
  record NewItems(@Tag(1) List<NewItem> items) {}

  @SchemaName("Order")
  record NewOrder(@Tag(1) NewItems cart) {}

  record Item(@Tag(1) String sku, UnknownFields unknown) {}

  @DropUnknown
  record Items(@Tag(1) List<Item> items) {}

  @Convert(Cart.AsItems.class)
  record Cart(List<Item> lines) {
    static class AsItems implements Converter<Cart, Items> {
      @Override
      public Items toWire(Cart cart) {
        return new Items(cart.lines);
      }

      @Override
      public Cart fromWire(Items wire) {
        return new Cart(wire.items);
      }
    }
  }

  record Order(@Tag(1) Cart cart, UnknownFields unknown) {}

  private static final NewItems SECRET = new NewItems(List.of(new NewItem("pen", "secret")));

  @Test
  void pathLeadsThroughAConvertedMember() {
    Order order = topics.read(Order.class, topics.write("in", new NewOrder(SECRET)));
    Order pending = new Order(order.cart, order.unknown.without("cart.items.serial"));

    assertThat(Topics.text(topics.write("whole", order))).contains("secret");
    for (Object less : List.of(pending, Carried.of(order).without("cart.items.serial"))) {
      assertThat(Topics.text(topics.write("out", less))).contains("pen").doesNotContain("secret");
    }
  }

  @Test
  void pathLeadsThroughAConvertedValue() {
    Cart cart = topics.read(Cart.class, topics.write("in", SECRET));

    assertThat(Topics.text(topics.write("whole", cart))).contains("secret");
    assertThat(Topics.text(topics.write("out", Carried.of(cart).without("items.serial"))))
        .contains("pen")
        .doesNotContain("secret");
  }

  @Test
  void pathByTheNamesInAConvertedClassIsRefused() {
    Order order = topics.read(Order.class, topics.write("in", new NewOrder(SECRET)));

    assertThatThrownBy(() -> Carried.of(order).without("cart.lines.serial"))
        .hasMessageContaining("names lines");
    assertThatThrownBy(() -> Carried.of(order.cart).without("lines.serial"))
        .hasMessageContaining("names lines");
  }

  static class AsLong implements Converter<AtomicLong, Long> {
    @Override
    public Long toWire(AtomicLong count) {
      return count.get();
    }

    @Override
    public AtomicLong fromWire(Long count) {
      return new AtomicLong(count);
    }
  }

  @SuppressWarnings("NonApiType") // The converter is for that very class.
  static class AsList implements Converter<TreeSet<String>, List<String>> {
    @Override
    public List<String> toWire(TreeSet<String> names) {
      return List.copyOf(names);
    }

    @Override
    public TreeSet<String> fromWire(List<String> names) {
      return new TreeSet<>(names);
    }
  }

  record Tally(
      @Tag(1) List<@Convert(AsLong.class) AtomicLong> counts,
      @Tag(2) @Convert(AsList.class) TreeSet<String> names,
      UnknownFields unknown) {}

  @Test
  void editLeavesTheOriginalsConvertedValuesAlone() {
    byte[] in =
        topics.write("in", new Tally(List.of(new AtomicLong(1)), new TreeSet<>(Set.of("b")), NONE));
    Tally tally = topics.read(Tally.class, in);

    Carried<Tally> edited =
        Carried.of(tally)
            .edit(
                copy -> {
                  copy.counts.get(0).set(2);
                  copy.names.add("a");
                });

    Tally out = topics.read(Tally.class, topics.write("out", edited));
    assertThat(out.counts.get(0)).hasValue(2);
    assertThat(out.names).containsExactly("a", "b");
    assertThat(topics.write("out", tally)).isEqualTo(in);
  }

  @SchemaName("Items")
  record ItemSet(@Tag(1) Set<Item> items, UnknownFields unknown) {}

  @Test
  void copyOfASetKeepsTheRepeatsThatItWasReadWith() {
    assumeFalse(format.setting().startsWith("thrift"), "Thrift refuses to read such a set");
    NewItem pen = new NewItem("pen", "secret");
    byte[] in = topics.write("in", new NewItems(List.of(pen, pen)));
    Carried<ItemSet> read = Carried.of(topics.read(ItemSet.class, in));

    assertThat(topics.write("out", read.edit(copy -> {}))).isEqualTo(in);
    assertThat(Topics.text(topics.write("less", read.without("items.serial"))))
        .containsPattern("(?s)pen.*pen")
        .doesNotContain("secret");
  }
}
