package dev.carryover.fuzz;

import static dev.carryover.fuzz.Topic.read;
import static dev.carryover.fuzz.Topic.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.carryover.BadRecordException;
import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Records that are small for the work or the objects that they ask of a validator. */
@Tag("small-heap")
class JsonSmallHeapTest {
  record Count(int n, UnknownFields unknown) {}

  private final Topic topic = new Topic(JsonLibrary.JSON);
  private final Serde<Count> counts = CarryoverSerde.of(Count.class, topic.config());
  private final Serde<JsonNode> validating =
      CarryoverSerde.of(JsonNode.class, topic.config("json.fail.invalid.schema", true));

  @BeforeAll
  static void heapIsSmall() {
    assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(64 << 20);
  }

  static Stream<JsonLibrary> syntaxes() {
    return Stream.of(JsonLibrary.JSON, JsonLibrary.MSGPACK);
  }

  private byte[] record(JsonLibrary syntax, String schema, String body) throws IOException {
    String json = body.replace('\'', '"');
    return topic.record(
        topic.register(schema.replace('\'', '"')),
        syntax.equals(JsonLibrary.JSON)
            ? json.getBytes(UTF_8)
            : syntax.mapper().writeValueAsBytes(new ObjectMapper().readTree(json)));
  }

  private void assertIsChanged(byte[] in) {
    assertThat(read(counts, write(counts, new Count(2, read(counts, in).unknown()))).n())
        .isEqualTo(2);
  }

  @ParameterizedTest
  @MethodSource("syntaxes")
  void everyElementBreaksTheSchema(JsonLibrary syntax) throws IOException {
    byte[] in =
        record(
            syntax,
            "{'properties':{'x':{'items':{'type':'string','minimum':2}}}}",
            "{'n':1,'x':[" + "1,".repeat(200_000) + "1]}");

    assertThatThrownBy(() -> read(validating, in)).isInstanceOf(BadRecordException.class);
    assertIsChanged(in);
  }

  @ParameterizedTest
  @MethodSource("syntaxes")
  void everyAlternativeDescendsAndFails(JsonLibrary syntax) throws IOException {
    String branch = "{'type':'object','properties':{'a':{'$ref':'#'}}}";
    for (String more : List.of("", ",'unevaluatedProperties':false")) {
      byte[] in =
          record(
              syntax,
              "{'$schema':'https://json-schema.org/draft/2020-12/schema','oneOf':[%s,%1$s]%s}"
                  .formatted(branch, more),
              "{'a':".repeat(40) + "1" + "}".repeat(40));

      assertThatThrownBy(() -> read(validating, in)).hasMessageContaining("too many steps");
    }
  }

  @ParameterizedTest
  @MethodSource("syntaxes")
  void megabyteOfTextMeetsAPattern(JsonLibrary syntax) throws IOException {
    byte[] in =
        record(
            syntax,
            "{'properties':{'x':{'pattern':'^([A-Za-z0-9+/]|=)*$'}}}",
            "{'n':1,'x':'" + "QUJD".repeat(1 << 18) + "'}");

    assertThat(read(validating, in).get("x").asText()).hasSize(1 << 20);
  }

  @Test
  void largeExponentsAreNotSpelledOut() throws IOException {
    List<String> numbers = IntStream.range(1, 20_000).mapToObj(i -> i + "e9990").toList();
    byte[] in =
        record(
            JsonLibrary.JSON,
            "{'properties':{'x':{'uniqueItems':true,'items':{'type':'integer','minimum':1,'multipleOf':0.01,'not':{'enum':[1]}}}}}",
            "{'n':1,'x':" + numbers + "}");

    assertThat(read(validating, in).get("x").size()).isEqualTo(numbers.size());
    assertIsChanged(in);
  }

  @Test
  void serdesShareALargeSchema() throws IOException {
    String properties = Language.each(3000, "'f%d':{'type':'integer','minimum':0}", ",");
    byte[] in = record(JsonLibrary.JSON, "{'properties':{" + properties + "}}", "{'n':1}");
    List<Serde<Count>> open = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      Serde<Count> serde = CarryoverSerde.of(Count.class, topic.config());
      open.add(serde);
      assertThat(read(serde, write(serde, new Count(2, read(serde, in).unknown()))).n())
          .isEqualTo(2);
    }
    open.forEach(Serde::close);
  }
}
