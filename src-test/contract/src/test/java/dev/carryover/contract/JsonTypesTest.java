package dev.carryover.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Types that only JSON can hold, with every format on the class path and none configured. */
class JsonTypesTest {
  record Event(List<JsonNode> details, UnknownFields unknown) {}

  static class Stop {
    public String city = "Oslo";
    UnknownFields unknown;
  }

  private final Map<String, Object> config =
      Map.of("schema.registry.url", "mock://" + UUID.randomUUID());

  private static <T> String body(Serde<T> serde, String topic, T value) {
    byte[] record = serde.serializer().serialize(topic, value);
    assertThat(serde.serializer().serialize(topic, serde.deserializer().deserialize(topic, record)))
        .isEqualTo(record);
    return new String(record, 5, record.length - 5, UTF_8).replace('"', '\'');
  }

  @Test
  void treeAtAnyDepthOrBeanAtTheTopChoosesJson() {
    Event event = new Event(List.of(IntNode.valueOf(1)), UnknownFields.none());

    assertThat(body(CarryoverSerde.of(Event.class, config), "events", event))
        .isEqualTo("{'details':[1]}");
    assertThat(body(CarryoverSerde.wrapping(Stop.class, config), "stops", Carried.of(new Stop())))
        .isEqualTo("{'city':'Oslo'}");
  }

  record Route(Map<String, Stop> stops, UnknownFields unknown) {}

  @Test
  void recordStaysAvroWhenItGainsAPlainClass() {
    Route route = new Route(Map.of("a", new Stop()), UnknownFields.none());
    byte[] record = CarryoverSerde.of(Route.class, config).serializer().serialize("routes", route);

    assertThat(SchemaRegistry.open(config).schema(ByteBuffer.wrap(record).getInt(1)))
        .hasValueSatisfying(schema -> assertThat(schema.type()).isEqualTo("AVRO"));
  }

  @Test
  void freshBeanIsEditedAsACopy() {
    Carried<Stop> stop = Carried.of(new Stop());

    assertThat(stop.edit(copy -> copy.city = "Rome").value().city).isEqualTo("Rome");
    assertThat(stop.value().city).isEqualTo("Oslo");
  }

  record Noted(int id, @Nullable String note, UnknownFields unknown) {}

  @Test
  void recordThatOutgrowsItsSchemaTakesAVersionThatHoldsIt() {
    SchemaRegistry registry = SchemaRegistry.open(config);
    String closed =
        """
        {"type": "object", "required": ["id"], "additionalProperties": false,
         "properties": {"id": {"type": "integer"}, "x": {}%s}}
        """;
    String noted = closed.formatted(", \"note\": {\"type\": \"string\"}");
    int writer = registry.register("in-value", new SchemaText("JSON", closed.formatted("")));
    int superset = registry.register("out-value", new SchemaText("JSON", noted));
    byte[] body = "{\"id\":1,\"x\":2}".getBytes(UTF_8);
    byte[] in = ByteBuffer.allocate(5 + body.length).put((byte) 0).putInt(writer).put(body).array();
    Serde<Noted> serde = CarryoverSerde.of(Noted.class, config);
    UnknownFields unknown = serde.deserializer().deserialize("in", in).unknown();

    byte[] out = serde.serializer().serialize("out", new Noted(1, "n", unknown));

    assertThat(ByteBuffer.wrap(out).getInt(1)).isEqualTo(superset);
    assertThat(registry.versions("out-value")).containsExactly(1);
    assertThat(new String(out, UTF_8)).endsWith("{\"id\":1,\"x\":2,\"note\":\"n\"}");
  }
}
