package dev.carryover.fuzz;

import static dev.carryover.fuzz.Topic.read;
import static dev.carryover.fuzz.Topic.unlessBad;
import static dev.carryover.fuzz.Topic.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.serialization.Serde;

/** Reads a body in every mode, writes it back as it is and changed, and asks the library. */
final class BodyTarget implements Target {
  /** What a Java record shows for an absent field or an unknown symbol. */
  private static final Set<String> ZEROS = Set.of("", "0", "OTHER");

  private final Library library;
  private final Topic topic;
  private final int id;
  private final Serde<Order> carrying;
  private final Serde<Order> dropping;
  private final Serde<Order.Stamped> stamping;
  private final Serde<Carried<Object>> generic;
  private final Serde<Object> converting;

  BodyTarget(Library library) {
    this.library = library;
    topic = new Topic(library);
    id = topic.register(library.schema().text());
    var plain =
        topic.config("json.fail.invalid.schema", false, "avro.use.logical.type.converters", false);
    carrying = CarryoverSerde.of(Order.class, plain);
    stamping = CarryoverSerde.of(Order.Stamped.class, plain);
    generic = CarryoverSerde.wrapping(Object.class, plain);
    dropping =
        CarryoverSerde.dropping(Order.class, topic.config("carryover.format", library.format()));
    converting = CarryoverSerde.of(Object.class, topic.config("json.fail.invalid.schema", true));
  }

  @Override
  public List<byte[]> seeds() {
    return library.seeds();
  }

  @Override
  public boolean accepts(byte[] body) {
    byte[] in = topic.record(id, body);
    Optional<Carried<Object>> whole = unlessBad(() -> read(generic, in));
    Optional<Order> carried = unlessBad(() -> read(carrying, in));
    Optional<Order> dropped = unlessBad(() -> read(dropping, in));
    unlessBad(() -> read(converting, in)).ifPresent(v -> unlessBad(() -> write(converting, v)));
    whole.ifPresent(value -> assertThat(write(generic, value)).as("generic").isEqualTo(in));
    carried.ifPresent(order -> checkCarrying(order, in));
    dropped.ifPresent(order -> unlessBad(() -> write(dropping, order)));
    if (whole.isEmpty() && carried.isEmpty() && dropped.isEmpty()) {
      return false; // The libraries allocate whatever a count tells them to.
    }
    Optional<Map<String, String>> expected = oracle(in);
    expected.ifPresent(
        leaves -> {
          whole.ifPresent(value -> checkWhole(value.value(), leaves));
          carried.ifPresent(order -> checkKnown(order, leaves));
          dropped.ifPresent(order -> checkKnown(order, leaves));
          carried.ifPresent(order -> checkChanged(order, leaves));
        });
    return expected.isPresent() && whole.isPresent() && carried.isPresent() && dropped.isPresent();
  }

  private void checkCarrying(Order order, byte[] in) {
    assertThat(write(carrying, order)).as("untouched").isEqualTo(in);
    assertThat(read(carrying, in)).isEqualTo(order).hasSameHashCodeAs(order);
    unlessBad(() -> write(stamping, read(stamping, in).stamped()))
        .ifPresent(
            out ->
                assertThat(Leaves.of(read(carrying, out))).as("grown").isEqualTo(Leaves.of(order)));
    for (String name : unlessBad(() -> order.unknown().names()).orElse(Set.of())) {
      UnknownFields rest;
      try {
        rest = order.unknown().without(name);
      } catch (IllegalArgumentException e) {
        assertThat(e).hasMessageContaining("is not a path"); // A JSON key may be any text.
        continue;
      }
      unlessBad(() -> write(carrying, order.with(rest)));
    }
  }

  private void checkWhole(Object value, Map<String, String> expected) {
    Map<String, String> actual = Leaves.of(value);
    if (library instanceof ThriftLibrary) {
      // A ThriftStruct does not show the fields that no schema declares.
      assertThat(expected.entrySet().containsAll(actual.entrySet()))
          .as("%s in %s", actual, expected)
          .isTrue();
    } else {
      assertThat(actual).isEqualTo(expected);
    }
  }

  private void checkKnown(Order order, Map<String, String> expected) {
    Leaves.of(order)
        .forEach(
            (path, value) -> {
              boolean zero = !expected.containsKey(path) || path.endsWith("/status");
              if (!(zero && ZEROS.contains(value)) && !isRespelled(path, value, expected)) {
                assertThat(value).as(path).isEqualTo(expected.get(path));
              }
            });
  }

  /**
   * In JSON, a member that is missing reads another spelling of its name, such as {@code coUnt}.
   */
  private boolean isRespelled(String path, String value, Map<String, String> expected) {
    return !expected.containsKey(path)
        && expected.entrySet().stream()
            .anyMatch(leaf -> isSpelling(leaf.getKey(), path) && leaf.getValue().equals(value));
  }

  private boolean isSpelling(String path, String own) {
    return library instanceof JsonLibrary
        && path.replace("_", "").equalsIgnoreCase(own.replace("_", ""));
  }

  private void checkChanged(Order order, Map<String, String> before) {
    Map<String, String> expected = new TreeMap<>(before);
    expected.put(
        before.keySet().stream()
            .filter(path -> !before.containsKey("/id") && isSpelling(path, "/id"))
            .findFirst()
            .orElse("/id"),
        "changed");
    unlessBad(() -> write(carrying, order.withId("changed")))
        .ifPresent(out -> assertThat(oracle(out)).as("changed").contains(expected));
  }

  private Optional<Map<String, String>> oracle(byte[] record) {
    Object value;
    try {
      value =
          library.decode(Arrays.copyOfRange(record, 5 + library.framing().length, record.length));
    } catch (Exception refused) {
      return Optional.empty();
    }
    return Optional.of(Leaves.of(value));
  }
}
