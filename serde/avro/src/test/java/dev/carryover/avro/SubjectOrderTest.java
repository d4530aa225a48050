package dev.carryover.avro;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.avro.Fixture.assertRefused;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carried;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import java.util.List;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which record came first never stops a service, though an unknown field has no default. */
class SubjectOrderTest {
  private static final String TYPES =
      "record Order { string id; array<Item> items; string ssn; %s } record Item { string sku; string serial; }";
  private static final String ORDER = "{id:'a',items:[{sku:'x',serial:'S'}],ssn:'N'%s}";

  @SchemaName("shop.Item")
  record Item(String sku, UnknownFields unknown) {}

  @SchemaName("shop.Order")
  record Order(String id, List<Item> items, UnknownFields unknown) {}

  @SchemaName("shop.Basket")
  record Basket(List<Item> items, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();
  private final Serde<Carried<Order>> orders = topics.wrapping(Order.class);
  private final byte[] v2 = topics.message(schema(TYPES.formatted("")), ORDER.formatted(""));
  private final byte[] v3 =
      topics.message(
          schema(TYPES.formatted("string? note = null;")), ORDER.formatted(",note:'hi'"));

  @ParameterizedTest
  @ValueSource(strings = {"ssn", "items.serial", "items[0].serial"})
  void wholeRecordsFollowARedactedOne(String path) {
    republish(orders, v2, order -> order.without(path));

    topics.assertHolds(republish(orders, v2), ORDER.formatted(""));
    topics.assertHolds(republish(orders, v3), ORDER.formatted(",note:'hi'"));
    assertThat(read(orders, republish(orders, v3, order -> order.without(path))).value().id())
        .isEqualTo("a");
  }

  @Test
  void newerRecordFollowsAWholeAndARedactedOne() {
    republish(orders, v2);
    republish(orders, v2, order -> order.without("ssn"));

    topics.assertHolds(republish(orders, v3), ORDER.formatted(",note:'hi'"));
  }

  @Test
  void fullListFollowsAnEmptyOne() {
    Serde<Basket> baskets = topics.serde(Basket.class);
    write(baskets, new Basket(List.of(), none()));

    topics.assertHolds(
        write(baskets, new Basket(read(orders, v2).value().items(), none())),
        "{items:[{sku:'x',serial:'S'}]}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "int id;"})
  void breakingChangeToTheOwnTypeStaysRefused(String id) {
    topics.register(
        "out-value",
        schema("record Order { " + id + " array<Item> items; } record Item { string sku; }"));

    assertRefused(() -> republish(orders, v2), "Order.id");
  }
}
