package dev.carryover.integration.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import dev.carryover.integration.streams.Shop.Customer;
import dev.carryover.registry.SchemaRegistry;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Called from outside Kafka, a serde takes for state only what begins with its application's id.
 */
class TopicNamesTest {
  @ParameterizedTest
  @CsvSource({
    "app, app-orders-changelog, true",
    "app, app-orders-repartition, true",
    "app, app-join-subscription-registration-topic-vh, true",
    "app, app-KTABLE-FK-JOIN-SUBSCRIPTION-RESPONSE-0000000014-topic, true",
    "app, product-changelog, false",
    "app, app-orders, false",
    "   , product-changelog, false",
    "   , product-changelog-archive, false",
    "   , billing-subscription-response-topic-dlq, false",
    "   , NEWSLETTER-SUBSCRIPTION-RESPONSE-EVENTS, false"
  })
  void onlyAUsersTopicGetsASubject(String applicationId, String topic, boolean isState) {
    Map<String, Object> config = new HashMap<>();
    config.put("schema.registry.url", "mock://" + UUID.randomUUID());
    if (applicationId != null) {
      config.put("application.id", applicationId);
    }
    try (var serde = CarryoverSerde.of(Customer.class, config);
        var registry = SchemaRegistry.open(config)) {
      serde.serializer().serialize(topic, new Customer("Ann", UnknownFields.none()));

      assertThat(registry.subjects())
          .singleElement()
          .asString()
          .startsWith(isState ? "carryover-state-" : topic + "-value");
    }
  }
}
