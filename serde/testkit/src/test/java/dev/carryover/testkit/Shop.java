package dev.carryover.testkit;

import static dev.carryover.UnknownFields.none;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.carryover.CarryoverSerde;
import dev.carryover.Default;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TopologyTestDriver;
import org.assertj.core.api.Assertions;
import org.jspecify.annotations.Nullable;

/** The types that these tests share. */
final class Shop {
  static final List<String> FORMATS =
      List.of("avro", "protobuf", "json", "msgpack", "thrift-compact", "thrift-binary");

  private Shop() {}

  @Default("OTHER")
  enum Status {
    OTHER,
    NEW,
    CHECKED
  }

  enum Size {
    SMALL
  }

  record Address(@Tag(1) String street, UnknownFields unknown) {}

  record Item(@Tag(1) String sku, UnknownFields unknown) {}

  record Order(
      @Tag(1) String id,
      @Tag(2) Status status,
      @Tag(3) @Nullable Address address,
      @Tag(4) List<Item> items,
      UnknownFields unknown) {
    Order withId(String next) {
      return new Order(next, status, address, items, unknown);
    }

    Order withItems(List<Item> next) {
      return new Order(id, status, address, next, unknown);
    }

    Order forgetful() {
      return new Order(id, status, address, items, none());
    }
  }

  record Box(@Tag(1) Size inner, @Tag(2) Size outer, UnknownFields unknown) {}

  static final Order ORDER =
      new Order(
          "a",
          Status.NEW,
          new Address("High Street", none()),
          List.of(new Item("pen", none()), new Item("ink", none())),
          none());

  static final Box BOX = new Box(Size.SMALL, Size.SMALL, none());

  static Map<String, String> freshRegistry(String format) {
    return Map.of("schema.registry.url", "mock://" + UUID.randomUUID(), "carryover.format", format);
  }

  /** A driver whose default serde reads the type, with its stores in memory. */
  static TopologyTestDriver driver(StreamsBuilder builder, Class<?> type, Map<String, ?> config) {
    Properties streams = new Properties();
    streams.putAll(config);
    streams.put("default.key.serde", Serdes.StringSerde.class);
    streams.put("default.value.serde", CarryoverSerde.class);
    streams.put("carryover.value.type", type);
    streams.put(
        "dsl.store.suppliers.class",
        "org.apache.kafka.streams.state.BuiltInDslStoreSuppliers$InMemoryDslStoreSuppliers");
    return new TopologyTestDriver(builder.build(), streams);
  }

  /** The problems that an assertion lists, which it must fail with. */
  static List<String> problems(Runnable assertion) {
    AssertionError error = catchThrowableOfType(AssertionError.class, assertion::run);
    Assertions.assertThat(error).as("the assertion's failure").isNotNull();
    return error.getMessage().lines().filter(l -> l.startsWith("  ")).map(String::strip).toList();
  }
}
