package dev.carryover.avro;

import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.schema;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.UnknownFields;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** State that holds records of versions which differ by a field without a default. */
class AggregatesTest {
  record Order(String id, UnknownFields unknown) {}

  record Basket(List<Order> orders, UnknownFields unknown) {}

  private final Fixture fixture = new Fixture();
  private final Serde<Order> orders = fixture.serde(Order.class);
  private final Serde<Basket> baskets = fixture.serde(Basket.class);

  private Order order(String fields, String json) {
    return read(orders, fixture.message(schema("record Order { string id; " + fields), json));
  }

  private byte[] store(Order... all) {
    Basket basket = new Basket(List.of(), UnknownFields.none());
    byte[] stored = null;
    for (Order order : all) {
      List<Order> more = new ArrayList<>(basket.orders());
      more.add(order);
      stored = baskets.serializer().serialize("app-changelog", new Basket(more, basket.unknown()));
      basket = baskets.deserializer().deserialize("app-changelog", stored);
    }
    return stored;
  }

  @Test
  void fieldThatOnlyOneVersionHasIsNullInTheOther() {
    Order with = order("int fee; }", "{id: 'a', fee: 5}");
    Order without = order("}", "{id: 'b'}");

    fixture.assertHolds(
        store(with, without), "{orders: [{id: 'a', fee: 5}, {id: 'b', fee: null}]}");
    fixture.assertHolds(
        store(without, with), "{orders: [{id: 'b', fee: null}, {id: 'a', fee: 5}]}");
  }

  @Test
  void soItIsWithinAnUnknownRecord() {
    Order first = order("Meta meta; } record Meta { int x; }", "{id: 'a', meta: {x: 1}}");
    Order second = order("Meta meta; } record Meta { int y; }", "{id: 'b', meta: {y: 2}}");

    fixture.assertHolds(
        store(first, second),
        "{orders: [{id: 'a', meta: {x: 1, y: null}}, {id: 'b', meta: {x: null, y: 2}}]}");
  }

  @Test
  void removingAFieldFromOneRecordLeavesItInTheOthers() {
    Order kept = order("int fee; }", "{id: 'a', fee: 5}");
    Order redacted = new Order("b", kept.unknown().without("fee"));

    Basket both = new Basket(List.of(kept, redacted), UnknownFields.none());

    fixture.assertHolds(
        baskets.serializer().serialize("app-changelog", both),
        "{orders: [{id: 'a', fee: 5}, {id: 'b', fee: null}]}");
  }

  @ParameterizedTest
  @CsvSource({
    "app-store-changelog, true",
    "app-join-subscription-registration-topic-vh, true",
    "app-KTABLE-FK-JOIN-SUBSCRIPTION-RESPONSE-0000000014-topic, true",
    "app-subscription-response-topic-dlq, false",
    "product-changelog, false"
  })
  void onlyTheApplicationsOwnInternalTopicsAreState(String topic, boolean isState) {
    fixture
        .serde(Order.class, "application.id", "app")
        .serializer()
        .serialize(topic, new Order("a", UnknownFields.none()));

    assertThat(fixture.registry.latest(topic + "-value").isEmpty()).isEqualTo(isState);
  }
}
