package dev.carryover.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs that the fuzzer found, made small. */
class FindingsTest {
  record Count(int n, UnknownFields unknown) {}

  record Stock(Map<String, Count> counts, UnknownFields unknown) {}

  @Test
  void avroKeysThatDifferOnlyInInvalidBytesAreNotMerged() {
    Topic topic = new Topic(new AvroLibrary());
    int id =
        topic.register(
            """
            {"type":"record","name":"Stock","fields":[
            {"name":"counts","type":{"type":"map","values":
            {"type":"record","name":"Count","fields":[{"name":"n","type":"int"}]}}}]}""");
    byte[] in = topic.record(id, HexFormat.of().parseHex("04" + "029f02" + "029404" + "00"));
    assertThatThrownBy(() -> Topic.read(CarryoverSerde.of(Stock.class, topic.config()), in))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("Stock.counts")
        .hasMessageContaining("UTF-8");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"'$ref':'#'", "'$dynamicRef':{}", "'$dynamicAnchor':'a','$dynamicRef':'#a'"})
  void jsonSchemaThatAppliesItselfWithoutEndIsCutShort(String loop) {
    Topic topic = new Topic(JsonLibrary.JSON);
    String schema =
        "{'$schema':'https://json-schema.org/draft/2020-12/schema','not':{'const':2},'properties':{},%s,'unevaluatedProperties':{}}";
    int id = topic.register(schema.formatted(loop).replace('\'', '"'));
    var serde = CarryoverSerde.of(Object.class, topic.config("json.fail.invalid.schema", true));
    assertThatThrownBy(() -> Topic.read(serde, topic.record(id, "{\"a\":1}".getBytes(UTF_8))))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("applies itself to the same value without end");
  }

  @Test
  void jsonAlternativeOfAnUnknownTypeIsCompatibleWithItself() {
    assertThat(Language.JSON.accepts("{\"anyOf\":[{\"type\":\"nlul\"},{\"type\":\"string\"}]}"))
        .isTrue();
  }
}
