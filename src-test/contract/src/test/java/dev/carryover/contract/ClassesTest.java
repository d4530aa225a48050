package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import java.util.List;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Plain classes of each style, through every format. */
@ParameterizedClass
@EnumSource(Oracle.class)
class ClassesTest {
  private static final UnknownFields NONE = UnknownFields.none();
  private static final String SENT =
      "id=o1 items.0.serial=S1 items.0.sku=mug ssn=secret status=NEW";

  @Parameter Oracle format;

  @AutoClose private Topics topics;
  private byte[] in;

  @SchemaName("Order")
  record NewOrder(
      @Tag(1) String id,
      @Tag(2) String status,
      @Tag(3) List<NewItem> items,
      @Tag(9) @Default("") String ssn,
      UnknownFields unknown) {}

  @SchemaName("Item")
  record NewItem(@Tag(1) String sku, @Tag(9) @Default("") String serial, UnknownFields unknown) {}

  @BeforeEach
  void produce() {
    topics = new Topics(format);
    in =
        topics.write(
            "in",
            new NewOrder("o1", "NEW", List.of(new NewItem("mug", "S1", NONE)), "secret", NONE));
  }

  static class Item {
    @Tag(1)
    public String sku;

    UnknownFields unknown;
  }

  abstract static class Entity<K> {
    @Tag(1)
    private K id;

    @SuppressWarnings("UnusedVariable") // The serde uses it.
    private UnknownFields unknown;

    public K getId() {
      return id;
    }

    public void setId(K id) {
      this.id = id;
    }
  }

  @SchemaName("Order")
  static class WithSetters extends Entity<String> {
    @Tag(2)
    private String status;

    @Tag(3)
    public Item[] items;

    @Tag(4)
    public String currency = "EUR";

    transient String cache = "cold";

    public String getStatus() {
      return status;
    }

    public void setStatus(String status) {
      this.status = status;
    }
  }

  @Test
  void classWithFieldsSettersAndASuperclassChangesInPlace() {
    WithSetters order = topics.read(WithSetters.class, in);

    assertThat(List.of(order.getId(), order.currency, order.cache))
        .containsExactly("o1", "EUR", "cold");
    assertThat(topics.write("out", order)).isEqualTo(in);

    order.setStatus("PAID");
    order.items[0].sku = "cup";
    assertThat(topics.show(topics.write("out", order)).replace("currency=EUR ", ""))
        .isEqualTo(SENT.replace("NEW", "PAID").replace("mug", "cup"));
  }

  @SchemaName("Order")
  static final class Immutable {
    @Tag(1)
    private final String id;

    @Tag(2)
    private final String status;

    @Tag(3)
    private final List<Item> items;

    private final UnknownFields unknown;

    /** The parameters are in another order than the fields. */
    Immutable(String status, String id, List<Item> items, UnknownFields unknown) {
      this.id = id;
      this.status = status;
      this.items = items;
      this.unknown = unknown;
    }

    public String getId() {
      return id;
    }

    public String getStatus() {
      return status;
    }

    public List<Item> getItems() {
      return items;
    }
  }

  @Test
  void classWithAConstructorForAllFieldsIsRebuilt() {
    Immutable order = topics.read(Immutable.class, in);

    assertThat(topics.write("out", order)).isEqualTo(in);
    assertThat(
            topics.show(
                topics.write("out", new Immutable("PAID", order.id, order.items, order.unknown))))
        .isEqualTo(SENT.replace("NEW", "PAID"));
  }

  @Test
  void removingAndEditingLeaveTheOriginalAsItIs() {
    WithSetters order = topics.read(WithSetters.class, in);
    order.cache = "warm";
    Carried<WithSetters> edited = Carried.of(order).edit(copy -> copy.items[0].sku = "cup");
    byte[] out = topics.write("out", edited.without("ssn").without("items.serial"));

    assertThat(Topics.text(out)).contains("cup").doesNotContain("secret", "S1");
    assertThat(edited.value().cache).isEqualTo("warm");
    assertThat(topics.write("same", order)).isEqualTo(in);
  }

  static class SpecialItem extends Item {
    @Tag(2)
    public String engraving = "for you";
  }

  @Test
  void subclassThatWouldLoseItsOwnFieldsIsRefused() {
    Immutable order = new Immutable("NEW", "o1", List.of(new SpecialItem()), null);

    assertThatThrownBy(() -> topics.write("out", order))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("SpecialItem");
  }

  static class Placeless {
    @Tag(1)
    public String id;
  }

  @Test
  void classWithoutAPlaceIsRefused() {
    assertThatThrownBy(() -> CarryoverSerde.of(Placeless.class, topics.config))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("add a field of type UnknownFields");
  }
}
