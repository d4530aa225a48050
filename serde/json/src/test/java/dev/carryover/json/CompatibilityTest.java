package dev.carryover.json;

import static dev.carryover.json.Fixture.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.carryover.json.compat.JsonRules;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.CompatibilityPolicy;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which changes a BACKWARD subject takes. */
class CompatibilityTest {
  private final SchemaRegistry registry = new Fixture().registry;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      {'properties':{}}                                    | {'properties':{'a':{'type':'string'}}}               | content model is open | true
      {'properties':{}}                                    | {'properties':{'a':{}}}                              | | true
      {'additionalProperties':false}                       | {'properties':{'a':{'type':'string'}}}               | | true
      {'additionalProperties':{'type':'integer'}}          | {'properties':{'a':{'type':'number'}}}               | | true
      {'additionalProperties':{'type':'integer'}}          | {'additionalProperties':{'type':'string'}}           | content model | false
      {'properties':{'a':{}},'additionalProperties':false} | {'additionalProperties':false}                       | content model is closed | true
      {'properties':{'a':{'type':'string'}}}               | {'properties':{}}                                    | | true
      {}                                                   | {'additionalProperties':false}                       | content model is closed | true
      {'additionalProperties':false}                       | {'properties':{'a':{}},'required':['a']}             | requires "a" | false
      {'additionalProperties':false}                       | {'properties':{'a':{'default':1}},'required':['a']}  | | true
      {'properties':{'a':{'type':'number'}}}               | {'properties':{'a':{'type':'integer'}}}              | #/properties/a: the writer allows the type number | false
      {'type':['null','string']}                           | {'oneOf':[{'type':'null'},{'type':'string'}]}        | | true
      {'anyOf':[{'type':'null'},{'type':'string'}]}        | {'oneOf':[{'type':'string'}]}                        | no alternative | false
      {'exclusiveMinimum':1}                               | {'minimum':1}                                        | | true
      {'minimum':1}                                        | {'exclusiveMinimum':1}                               | tightened | false
      {'enum':['a','b']}                                   | {'enum':['a']}                                       | lacks values | false
      {'properties':{'a':{'$ref':'#'}},'minProperties':1}  | {'properties':{'a':{'$ref':'#'}}}                    | | true
      {'allOf':[{'properties':{'a':{'type':'string'}}}],'unevaluatedProperties':false} | {'allOf':[{'properties':{'a':{'type':'null'}}}],'unevaluatedProperties':false} | #/properties/a | false
      {'allOf':[{'properties':{'a':{}}}],'unevaluatedProperties':false} | {'unevaluatedProperties':false} | content model is closed | true
      {'allOf':[{'properties':{'a':{}}}],'unevaluatedProperties':false} | {'allOf':[{'properties':{'a':{},'b':{'type':'null'}}}],'unevaluatedProperties':false} | | true
      {'allOf':[{'prefixItems':[{'type':'string'}]}],'unevaluatedItems':false} | {'allOf':[{'prefixItems':[{'type':'null'}]}],'unevaluatedItems':false} | #/items/0 | false
      {'allOf':[{'prefixItems':[{'type':'string'}]}],'unevaluatedItems':false} | {'allOf':[{'prefixItems':[{'type':'string'}]}],'unevaluatedItems':false,'title':'T'} | | true
      {'additionalProperties':{'type':'string'}} | {'properties':{'bar':{'type':'number'}},'additionalProperties':{'type':'string'}} | #/properties/bar: the writer allows the type string | false
      {'patternProperties':{'^b':{'type':'string'}}} | {'properties':{'bar':{'type':'number'}}} | #/properties/bar | false
      {'properties':{'bar':{'type':'number'}},'additionalProperties':false} | {'additionalProperties':{'type':'string'}} | #/properties/bar | false
      {'patternProperties':{'^b':{'type':'string'}}} | {'patternProperties':{'^b':{'type':'number'}}} | content model | false
      {'additionalProperties':{'description':'any'}} | {'properties':{'bar':{'type':'number'}}} | content model is open | true
      {'if':{'minimum':1},'then':false} | {'if':{'minimum':1,'description':'d'},'then':false} | | true
      {'anyOf':[{'type':'string'},{'type':'string','minLength':1}]} | {'oneOf':[{'type':'string'},{'type':'string','minLength':1}]} | anyOf became oneOf | false
      {'format':'date'}                                    | {'format':'email'}                                   | undecided: format | false
      {'if':{'minimum':1},'then':false}                    | {'if':{'minimum':2},'then':false}                    | undecided: if | false
      """)
  void verdictUnderEachPolicy(String old, String next, String refusal, boolean lenient) {
    registry.register("s", schema(old));
    List<String> strict = registry.incompatibilities("s", schema(next));
    registry.setPolicy("s", CompatibilityPolicy.LENIENT);

    if (refusal == null) {
      assertThat(strict).isEmpty();
    } else {
      assertThat(String.join("; ", strict)).contains(refusal);
    }
    assertThat(registry.incompatibilities("s", schema(next)).isEmpty()).isEqualTo(lenient);
  }

  @Test
  void lenientPolicyLetsAFullSubjectGainAnOptionalProperty() {
    SchemaText next =
        schema("{'properties':{'id':{},'note':{'type':'string'}},'additionalProperties':false}");
    registry.setCompatibility(Compatibility.FULL);
    int first =
        registry.register("s", schema("{'properties':{'id':{}},'additionalProperties':false}"));

    assertThatThrownBy(() -> registry.register("s", next))
        .isInstanceOf(SchemaRefusedException.class)
        .hasMessageContainingAll("note", "closed", "LENIENT");
    registry.setPolicy(null, CompatibilityPolicy.LENIENT);
    assertThat(registry.register("s", next)).isGreaterThan(first);
  }

  @Test
  void apicuriosVerdictsDifferOnlyWhereWeKnowWhy() throws IOException {
    String folder = System.getProperty("outside.data");
    assumeTrue(folder != null, "needs -Doutside.data");
    JsonNode cases =
        new ObjectMapper()
            .readTree(Path.of(folder, "json-schema/compatibility-test-data.json").toFile())
            .get("tests");
    List<String> differing = new ArrayList<>();
    for (JsonNode pair : cases) {
      var original = new SchemaRules.Source(pair.get("original").toString(), Map.of());
      var updated = new SchemaRules.Source(pair.get("updated").toString(), Map.of());
      boolean backward = new JsonRules().incompatibilities(updated, original).isEmpty();
      boolean forward = new JsonRules().incompatibilities(original, updated).isEmpty();
      String ours = backward ? (forward ? "both" : "backward") : (forward ? "forward" : "none");
      if (!ours.equals(pair.get("compatibility").asText())) {
        differing.add(pair.get("id").asText());
      }
    }

    assertThat(cases).hasSize(145);
    // We compare then and else by themselves, without the type that the schema around them states.
    assertThat(differing).containsExactly("Conditional: then", "Conditional: else");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'type':'string'",
        "'type':'string','description':'d'",
        "'type':['string','null']"
      })
  void unionWithinUnionsMayStayOrWiden(String t) {
    String text =
        "{'oneOf':[{'oneOf':[{'type':'object','properties':{'t':{%s}},'anyOf':[{'required':['a']},{'required':['b']}]},{'type':'string'}]},{'type':'null'}]}";

    assertThat(
            new JsonRules()
                .incompatibilities(
                    new SchemaRules.Source(Fixture.json(text.formatted(t)), Map.of()),
                    new SchemaRules.Source(
                        Fixture.json(text.formatted("'type':'string'")), Map.of())))
        .isEmpty();
  }
}
