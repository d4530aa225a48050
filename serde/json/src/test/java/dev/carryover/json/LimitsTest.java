package dev.carryover.json;

import static dev.carryover.json.Fixture.assertBadRecord;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.republish;
import static dev.carryover.json.Fixture.schema;
import static dev.carryover.json.Fixture.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.UnknownFields;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A few bytes of input cannot hold up a thread or end it with an error. */
class LimitsTest {
  record Link(@Nullable Link next, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();

  private byte[] forward(byte[] in) {
    return republish(topics.serde(JsonNode.class), in, JsonNode::deepCopy);
  }

  private JsonNode validated(byte[] in) {
    return read(topics.serde(JsonNode.class, "json.fail.invalid.schema", true), in);
  }

  @Test
  void alternativesThatEachDescendAreCutShort() {
    String schema =
        "{'oneOf':[{'properties':{'op':{'const':1},'a':{'$ref':'#'}}},{'properties':{'op':{'const':2},'a':{'$ref':'#'}}}]}";
    byte[] shallow =
        topics.message(schema, "{'a':".repeat(10) + "{'op':2}" + ",'op':1}".repeat(10));
    byte[] deep = topics.message(schema, "{'a':".repeat(60) + "{'op':2}" + ",'op':1}".repeat(60));

    assertThat(validated(shallow).get("op").asInt()).isOne();
    assertBadRecord(() -> validated(deep), "too many steps", "json.fail.invalid.schema");
    assertThat(forward(deep)).isEqualTo(deep);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'$ref':'#'}",
        "{'allOf':[{'$ref':'#/$defs/a'}],'$defs':{'a':{'anyOf':[{'$ref':'#'}]}}}"
      })
  void referenceToItselfIsABadRecord(String schema) {
    byte[] in = topics.message(schema, "{}");

    assertBadRecord(
        () -> republish(topics.serde(ObjectNode.class), in, tree -> tree.put("n", 1)),
        "Cannot write");
  }

  @Test
  void deepestValueIsForwarded() {
    byte[] in =
        topics.message(
            "{'properties':{'next':{'$ref':'#'}}}",
            "{'next':".repeat(999) + "{'x':1}" + "}".repeat(999));

    assertThat(validated(in).has("next")).isTrue();
    assertThat(forward(in)).isEqualTo(in);
    assertThat(republish(topics.serde(Link.class), in, same -> same)).isEqualTo(in);
  }

  @Test
  void halfOfASurrogatePairSurvivesAChangeBesideIt() {
    byte[] in = topics.message("{'n':1,'cut':'a\\ud83d'}");

    assertThat(text(republish(topics.serde(ObjectNode.class), in, tree -> tree.put("n", 2))))
        .isEqualTo("{'n':2,'cut':'a\\ud83d'}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      'multipleOf':0.01                | 1e9999               | true
      'multipleOf':0.03                | 1e9999               | false
      'multipleOf':1e-9999             | 7                    | true
      'multipleOf':1e9999              | 1e-9999              | false
      'multipleOf':2                   | 9007199254740993     | false
      'multipleOf':0.1                 | 0.30                 | true
      'enum':[10e9998]                 | 1e9999               | true
      'enum':[{'a':[1]}]               | {'a':[1.0]}          | true
      'type':'integer','maximum':10    | 1e9999               | false
      'type':'integer','minimum':1     | 1e9999               | true
      'maximum':1,'exclusiveMaximum':true | 1                 | false
      'uniqueItems':true               | [1e9999,2e9999,'1']  | true
      'uniqueItems':true               | [{'a':1,'b':2},{'b':2,'a':1.0}] | false
      """)
  void numbersAreJudgedExactlyWhateverTheirExponent(String rule, String value, boolean valid) {
    byte[] in =
        topics.message("{'items':{" + rule + "}}", "[" + (value + ",").repeat(499) + value + "]");

    if (valid) {
      assertThat(validated(in).size()).isEqualTo(500);
    } else {
      assertBadRecord(() -> validated(in), "the value breaks");
    }
  }

  record Large(BigInteger n, UnknownFields unknown) {}

  @Test
  void exponentBuysNoMoreDigitsThanANumberMayHave() {
    assertThat(read(topics.serde(Large.class), topics.message("{'n':1e999}")).n())
        .isEqualTo(BigInteger.TEN.pow(999));
    assertBadRecord(
        () -> read(topics.serde(Large.class), topics.message("{'n':1e1000}")), "1000 digits");
  }
}
