package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whether a value is within the nesting limit does not depend on the thread that handles it. */
class DeepValuesTest {
  record Link(@Tag(1) String name, @Tag(2) @Nullable Link next, UnknownFields unknown) {}

  @ParameterizedTest
  @ValueSource(strings = {"avro", "protobuf", "json", "msgpack", "thrift-compact"})
  void aThreadWithASmallStackRepublishesTheDeepestValue(String format) throws Exception {
    Map<String, String> config =
        Map.of("schema.registry.url", "mock://" + UUID.randomUUID(), "carryover.format", format);
    try (var serde = CarryoverSerde.of(Link.class, config)) {
      // Schemas and codecs are made here, so that only the value's depth needs the small stack.
      republish(serde, chain("old", 2));
      var task = new FutureTask<>(() -> republish(serde, chain("old", 1000)));
      new Thread(null, task, "small-stack", 256 << 10).start();

      assertThat(task.get()).isEqualTo(serde.serializer().serialize("t", chain("new", 1000)));
    }
  }

  private static byte[] republish(CarryoverSerde<Link> serde, Link fresh) {
    Link read = serde.deserializer().deserialize("t", serde.serializer().serialize("t", fresh));
    return serde.serializer().serialize("t", new Link("new", read.next(), read.unknown()));
  }

  private static Link chain(String firstName, int depth) {
    Link rest = null;
    for (int i = 1; i < depth; i++) {
      rest = new Link("link", rest, UnknownFields.none());
    }
    return new Link(firstName, rest, UnknownFields.none());
  }
}
