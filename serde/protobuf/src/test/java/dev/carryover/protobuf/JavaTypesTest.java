package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.CarryoverSerde;
import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.TypeOf;
import dev.carryover.UnknownFields;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.NullUnmarked;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Where Protobuf differs from the table of Java types that all formats share. */
class JavaTypesTest extends Fixture {
  private static final UnknownFields NONE = UnknownFields.none();

  record Box<T>(@Tag(1) T value, UnknownFields unknown) {}

  sealed interface Payment {}

  @Tag(7)
  record GiftCard(@Tag(1) String code, UnknownFields unknown) implements Payment {}

  @Tag(8)
  record Cash(@Tag(1) long cents, UnknownFields unknown) implements Payment {}

  static Stream<Arguments> unfit() {
    return Stream.of(
        Arguments.of(new TypeOf<Box<List<List<String>>>>() {}, "another list or map"),
        Arguments.of(new TypeOf<Box<Map<String, int[]>>>() {}, "another list or map"),
        Arguments.of(new TypeOf<Box<List<Optional<String>>>>() {}, "cannot hold null"),
        Arguments.of(new TypeOf<Box<Map<String, @Nullable String>>>() {}, "cannot hold null"),
        Arguments.of(new TypeOf<Box<List<Payment>>>() {}, "a sealed type"),
        Arguments.of(new TypeOf<Box<example.old.Address>>() {}, "a generated message"));
  }

  @ParameterizedTest
  @MethodSource("unfit")
  void whatProtobufCannotHoldIsRefusedAtStartUp(TypeOf<?> type, String reason) {
    assertThatThrownBy(() -> CarryoverSerde.of(type, config))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("Box.value", reason, "a record");
  }

  @NullUnmarked
  static class Order {
    @Tag(1)
    public String id;

    @Tag(2)
    public List<String> tags;

    UnknownFields unknown;
  }

  @Test
  void nullListIsAnEmptyOne() {
    Order fresh = read(carrying(Order.class), write(carrying(Order.class), new Order()));
    byte[] older = framed(proto3("in-value", "message Order { string id = 1; }"), "0a 01 61");
    Order read = read(carrying(Order.class), older);

    assertThat(fresh.id).isNull();
    assertThat(fresh.tags).isEmpty();
    assertThat(read.tags).isNull();
    read.tags = new ArrayList<>();
    assertThat(carrying(Order.class).serializer().serialize("same", read)).isEqualTo(older);
  }

  static class Note {
    @Tag(1)
    public String text;

    UnknownFields unknown;
  }

  @SchemaName("shop.Order")
  record Defaults(
      @Tag(2) @Default("{\"text\": \"none\"}") Note note,
      @Tag(3) @Default("{\"k\": 1}") Map<String, Integer> counts,
      @Default("{\"cents\": 5}") Payment payment,
      UnknownFields unknown) {}

  @Test
  void defaultIsMadeAnewAndWrittenOnlyOnceItChanges() {
    byte[] in = framed(proto3("in-value", "message Order { string id = 1; }"), "0a 01 61");
    Serde<Defaults> serde = carrying(Defaults.class);
    Defaults changed = read(serde, in);
    changed.note().text = "mine";
    Defaults untouched = read(serde, in);

    assertThat(List.of(untouched.note().text, untouched.counts(), untouched.payment()))
        .containsExactly("none", Map.of("k", 1), new Cash(5, NONE));
    assertThat(write(serde, untouched)).isEqualTo(in);
    assertThat(shown(write(serde, changed)))
        .isEqualTo(
            "id: \"a\" note { text: \"mine\" } counts { key: \"k\" value: 1 } cash { cents: 5 }");
  }

  enum Level {
    LOW,
    HIGH
  }

  @SchemaName("shop.Stored")
  record Stored(
      @Tag(3) LocalTime time,
      @Tag(2) LocalDateTime at,
      @Tag(1) @Nullable Short small,
      @Tag(4) Optional<Instant> seen,
      @Tag(5) Map<UUID, Level> levels,
      @Tag(6) Collection<BigDecimal> prices,
      Payment payment,
      @Tag(9) Duration ttl,
      UnknownFields unknown) {}

  /** Stored records name the schema by its id, and keys are partitioned by these bytes. */
  @Test
  void derivedSchemaAndTheSpellingOfTimesStayAsTheyAre() {
    LocalDateTime at = LocalDateTime.of(2024, 2, 29, 10, 15);
    byte[] out =
        write(
            carrying(Stored.class),
            new Stored(
                at.toLocalTime(),
                at,
                null,
                Optional.empty(),
                Map.of(),
                List.of(),
                null,
                null,
                NONE));

    assertThat(shown(out)).isEqualTo("at: \"2024-02-29T10:15\" time: \"10:15\"");
    assertThat(registry.schema(id(out)).orElseThrow().text())
        .isEqualTo(
            """
            syntax = "proto3";
            package shop;

            import "google/protobuf/timestamp.proto";
            import "google/protobuf/duration.proto";

            message Stored {
              optional int32 small = 1;
              string at = 2;
              string time = 3;
              .google.protobuf.Timestamp seen = 4;
              map<string, Level> levels = 5;
              repeated string prices = 6;
              .google.protobuf.Duration ttl = 9;
              oneof payment {
                GiftCard gift_card = 7;
                Cash cash = 8;
              }
            }

            message GiftCard {
              string code = 1;
            }

            message Cash {
              int64 cents = 1;
            }

            enum Level {
              LOW = 0;
              HIGH = 1;
            }
            """);
  }
}
