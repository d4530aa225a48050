package dev.carryover.languages;

import static dev.carryover.languages.Topics.newOrder;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Omit;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.languages.Topics.NewOrder;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import lombok.Builder;
import lombok.Data;
import lombok.EqualsAndHashCode;
import lombok.Getter;
import lombok.NonNull;
import lombok.Singular;
import lombok.Value;
import lombok.With;
import lombok.experimental.SuperBuilder;
import lombok.extern.jackson.Jacksonized;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LombokTest {
  private static final String FORMATS = "dev.carryover.languages.Topics#formats";

  @Data
  static class Item {
    @Tag(1)
    private String sku;

    private UnknownFields unknown;
  }

  @Data
  @SchemaName("Order")
  static class Mutable {
    @Tag(1)
    @NonNull
    private String id;

    @Tag(2)
    private String status;

    @Tag(3)
    private List<Item> items;

    private UnknownFields unknown;
  }

  @Value
  @With
  @Builder(toBuilder = true)
  @Jacksonized
  @EqualsAndHashCode(cacheStrategy = EqualsAndHashCode.CacheStrategy.LAZY)
  @SchemaName("Order")
  static class Immutable {
    @Tag(1)
    @NonNull
    String id;

    @Tag(2)
    String status;

    @Tag(3)
    @Singular
    List<Item> items;

    UnknownFields unknown;
  }

  @Getter
  @SuperBuilder(toBuilder = true)
  abstract static class Entity<K> {
    @Tag(1)
    @NonNull
    private final K id;

    private final UnknownFields unknown;
  }

  @Getter
  @SuperBuilder(toBuilder = true)
  @Jacksonized
  @SchemaName("Order")
  static class Inheriting extends Entity<String> {
    @Tag(2)
    @Builder.Default
    private final String status = "NEW";

    @Tag(3)
    @Singular
    private final List<Item> items;
  }

  @ParameterizedTest
  @MethodSource(FORMATS)
  void everyWayToChangeAnOrderKeepsWhatItDoesNotKnow(String format) {
    assertRepublishes(
        format,
        Mutable.class,
        order -> {
          order.setStatus("PAID");
          order.getItems().add(order.getItems().remove(0));
          return order;
        });
    assertRepublishes(format, Immutable.class, order -> order.withStatus("PAID"));
    assertRepublishes(format, Immutable.class, order -> order.toBuilder().status("PAID").build());
    assertRepublishes(format, Inheriting.class, order -> order.toBuilder().status("PAID").build());
  }

  private static <T> void assertRepublishes(String format, Class<T> type, UnaryOperator<T> pay) {
    try (Topics topics = new Topics(format)) {
      byte[] in = topics.write("in", newOrder("HELD"));
      T order = topics.read(type, in);

      assertThat(topics.write("out", order)).as("%s", type).isEqualTo(in);
      assertThat(topics.read(NewOrder.class, topics.write("out", pay.apply(order))))
          .usingRecursiveComparison()
          .ignoringFields("unknown", "items.unknown")
          .as("%s", type)
          .isEqualTo(newOrder("PAID"));
    }
  }

  @Value
  @Builder
  @SchemaName("Order")
  static class Defaults {
    @Tag(1)
    @NonNull
    String id;

    @Tag(4)
    @Builder.Default
    @NonNull
    String currency = "EUR";

    @Tag(5)
    @Builder.Default
    int attempts = 3;

    @Tag(6)
    @Builder.Default
    String token = String.valueOf(System.nanoTime());

    @Omit @Builder.Default Instant seen = Instant.now();
    UnknownFields unknown;
  }

  @ParameterizedTest
  @MethodSource(FORMATS)
  void missingFieldGetsOnlyAConstantDefault(String format) {
    try (Topics topics = new Topics(format)) {
      Defaults order = topics.read(Defaults.class, topics.write("in", newOrder("NEW")));

      assertThat(order.getCurrency()).isEqualTo("EUR");
      assertThat(order.getAttempts()).isEqualTo(3);
      assertThat(order.getToken()).isNull();
      assertThat(order.getSeen()).isNotNull();
    }
  }

  @Test
  void avroSeesNullnessAndDefaults() throws IOException {
    try (Topics topics = new Topics("avro")) {
      var order = topics.readWithAvro(topics.write("a", Defaults.builder().id("o1").build()));
      var heir = topics.readWithAvro(topics.write("b", Inheriting.builder().id("o1").build()));

      assertThat(Topics.describe(order))
          .containsExactly(
              "id: string",
              "currency: string = EUR",
              "attempts: int = 3",
              "token: null|string = null");
      assertThat(Topics.describe(heir))
          .containsExactly("id: string", "status: string|null = NEW", "items: null|[Item] = null");
      assertThat(heir).hasToString("{\"id\": \"o1\", \"status\": \"NEW\", \"items\": []}");
    }
  }
}
