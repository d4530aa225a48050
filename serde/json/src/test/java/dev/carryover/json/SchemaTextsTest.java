package dev.carryover.json;

import static dev.carryover.json.Fixture.assertBadRecord;
import static dev.carryover.json.Fixture.body;
import static dev.carryover.json.Fixture.id;
import static dev.carryover.json.Fixture.json;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.registry.SchemaText;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Schemas as people write them. */
class SchemaTextsTest {
  private final Fixture topics = new Fixture();

  private JsonNode validated(String schema, String body) {
    return read(
        topics.serde(JsonNode.class, "json.fail.invalid.schema", true),
        topics.message(schema, body));
  }

  @ParameterizedTest
  @CsvSource({
    "draft-04/schema,4",
    "draft-06/schema,6",
    "draft-07/schema,7",
    "draft-07,7",
    "draft-7/schema,7",
    "schema,7",
    "draft/2019-09/schema,2019",
    "draft/2020-12/schema,2020",
    "draft-2020-12/schema,2020"
  })
  void everySpellingOfADraftMeansThatDraft(String path, int draft) {
    // Each of these keywords came with one draft.
    Map<Integer, String> added =
        Map.of(
            6,
            "'contains':false",
            7,
            "'if':true,'then':false",
            2019,
            "'unevaluatedItems':false",
            2020,
            "'prefixItems':[false]");
    for (String address :
        List.of(
            "http://json-schema.org/%s#",
            "https://json-schema.org/%s#",
            "http://json-schema.org/%s",
            "https://json-schema.org/%s")) {
      added.forEach(
          (since, keyword) -> {
            String schema = "{'$schema':'" + address.formatted(path) + "'," + keyword + "}";
            if (draft < since) {
              assertThat(validated(schema, "[1]").size()).isOne();
            } else {
              assertBadRecord(() -> validated(schema, "[1]"), "the value breaks");
            }
          });
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\uFEFF{'properties':{'a':{'type':'integer'}}}",
        "{'id':'order','properties':{'a':{'id':'a','$ref':'#/definitions/n'}},'definitions':{'n':{'type':'integer'}}}",
        "{'properties':{'a':{'$ref':'#/$defs/007/12345678901'}},'$defs':{'007':{'12345678901':{'type':'integer'}}}}",
        "{'$id':'My order | v1','properties':{'a':{'type':'integer'}}}",
        "{'properties':{'a':{'$ref':'http://json-schema.org/draft-07/schema#/definitions/nonNegativeInteger'}}}",
        "{'properties':{'a':{'type':'integer','x-see':{'$ref':'gone.json'}}},'definitions':{'old':{'$ref':'#/gone'}}}",
        "{'properties':{'a':{'type':'integer','pattern':'[\\ud800-\\udbff]'}}}",
        "{'properties':{'a':{'type':'string'},'a':{'type':'integer'}}}"
      })
  void whatValidatorsTakeIsTaken(String schema) {
    assertThat(validated(schema, "{'a':1}").get("a").asInt()).isOne();
    assertBadRecord(() -> validated(schema, "{'a':'secret'}"), "\"type\"");
  }

  @Test
  void slipsAreReportedAndChangeNoId() {
    SchemaText slips =
        schema(
            "{'type':'strng',\n'properties':{'type':{'type':['null','int']}},'x':{'type':'own'},\n'type':'objct'}");
    int id = topics.registry.register("s", slips);

    assertThat(topics.registry.schema(id).orElseThrow().text())
        .isEqualTo(
            json(
                "{'type':'objct','properties':{'type':{'type':['null','int']}},'x':{'type':'own'}}"));
    assertThat(topics.registry.warnings("s", slips))
        .satisfiesExactly(
            key -> assertThat(key).contains("REPEATED_KEY", "line 3", "\"type\""),
            type -> assertThat(type).contains("UNKNOWN_TYPE", "\"objct\""),
            type -> assertThat(type).contains("UNKNOWN_TYPE", "\"int\""));
    assertThatThrownBy(() -> topics.registry.register("s", schema("{\n'a' 1}")))
        .hasMessageContaining("line 2");
  }

  @Test
  void equalSchemasShareTheirValidator() {
    JsonSchema one = JsonSchema.of(json("{'minimum':1}"));

    assertThat(JsonSchema.of(json("{'minimum':1}")).validator()).isSameAs(one.validator());
    assertThat(JsonSchema.of(json("{'minimum':2}")).validator()).isNotSameAs(one.validator());
  }

  @ParameterizedTest
  @CsvSource({
    "email,a.b+c@shop.internal,a..b@shop.com",
    "email,a@[127.0.0.1],a b@shop.com",
    "json-pointer,/a~0,/a~",
    "relative-json-pointer,0#,01",
    "utc-millisec,1.5,1."
  })
  void formatTellsItsValuesApart(String format, String valid, String invalid) {
    String schema = "{'format':'" + format + "'}";

    assertThat(validated(schema, "'" + valid + "'").asText()).isEqualTo(valid);
    assertBadRecord(() -> validated(schema, "'" + invalid + "'"), "format");
  }
}
