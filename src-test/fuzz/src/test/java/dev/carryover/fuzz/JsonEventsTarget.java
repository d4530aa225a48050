package dev.carryover.fuzz;

import static dev.carryover.fuzz.Topic.read;
import static dev.carryover.fuzz.Topic.unlessBad;
import static dev.carryover.fuzz.Topic.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.Fallback;
import dev.carryover.UnknownFields;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serde;

/** A body under a union of event types. Even one that breaks the schema keeps its type. */
final class JsonEventsTarget implements Target {
  sealed interface Event {}

  record Paid(String id, UnknownFields unknown) implements Event {}

  @Fallback
  record Other(UnknownFields unknown) implements Event {}

  private final Topic topic = new Topic(JsonLibrary.JSON);
  private final Serde<Event> events = CarryoverSerde.of(Event.class, topic.config());
  private final int id =
      topic.register(
          """
          {"oneOf":[{"$ref":"#/definitions/Paid"},{"title":"Sent","required":["to"]},
          {"properties":{"kind":{"const":"lost"}},"required":["kind"]}],
          "definitions":{"Paid":{"required":["sum"],"additionalProperties":false,"properties":{
          "id":{"type":"string"},"sum":{"multipleOf":0.01,"maximum":1e9},
          "tags":{"uniqueItems":true,"items":{"anyOf":[{"enum":[1,[2]]},{"pattern":"^(a|b)+$"}]}}}}}}
          """);

  @Override
  public List<byte[]> seeds() {
    return Stream.of(
            "{'id':'a','sum':1.50,'tags':[1,[2],'ab']}",
            "{'id':'a','sum':1e99,'tags':['c','c'],'x':{}}",
            "{'to':1}",
            "{'kind':'lost'}")
        .map(text -> text.replace('\'', '"').getBytes(UTF_8))
        .toList();
  }

  @Override
  public boolean accepts(byte[] input) {
    byte[] in = topic.record(id, input);
    Optional<Event> event = unlessBad(() -> read(events, in));
    event.ifPresent(same -> assertThat(write(events, same)).isEqualTo(in));
    if (event.orElse(null) instanceof Paid paid) {
      Paid changed = new Paid("changed", paid.unknown());
      // A number beyond the limits is noticed only when it is validated.
      unlessBad(() -> write(events, changed))
          .ifPresent(out -> assertThat(read(events, out)).isEqualTo(changed));
    }
    return event.isPresent();
  }
}
