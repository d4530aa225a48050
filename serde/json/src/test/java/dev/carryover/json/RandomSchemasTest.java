package dev.carryover.json;

import static dev.carryover.json.Fixture.json;
import static dev.carryover.json.Fixture.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.carryover.json.compat.JsonRules;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.registry.SchemaRules.Source;
import dev.carryover.support.DoesNotFitSchemaException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What holds for every schema. The oracle is networknt's validator as it comes. */
class RandomSchemasTest {
  private static final ObjectMapper JACKSON = new ObjectMapper();
  private static final SchemaRegistry ORACLE =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
  private static final List<String> NAMES = List.of("a", "b", "title", "\u00e9/~");

  /** Stands where a schema may have annotations. */
  private static final String NOTE = "'$comment':'?'";

  private final JsonRules rules = new JsonRules();
  private Random random = new Random(0);

  @Test
  void schemaMeansTheSameWhenPrintedAnnotatedOrNarrowed() throws IOException {
    for (int seed = 0; seed < 200; seed++) {
      random = new Random(seed * 7919L);
      String marked =
          "{'$schema':'https://json-schema.org/draft/2020-12/schema', 'allOf':[%s], '$defs':{'d':{'properties':{'a':%s}}}}"
              .formatted(schema(3), schema(2));
      try {
        check(
            json(marked),
            json(marked.replace(NOTE, "'description':'d','x-note':{'type':1},'examples':[1]")));
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("seed " + seed + ": " + marked, e);
      }
    }
  }

  private void check(String text, String annotated) throws IOException {
    String printed = rules.canonical(source(text), false);
    String sorted = rules.canonical(source(text), true);
    assertThat(rules.canonical(source(printed), false)).isEqualTo(printed);
    assertThat(rules.canonical(source(printed), true)).isEqualTo(sorted);
    for (String same : List.of(text, sorted, annotated)) {
      assertThat(rules.incompatibilities(source(same), source(text))).isEmpty();
      assertThat(rules.lenientIncompatibilities(source(text), source(same))).isEmpty();
      // Also as a part of a schema that changes elsewhere.
      assertThat(
              rules.incompatibilities(
                  source(same), source("{\"maxLength\":9," + text.substring(1))))
          .isEmpty();
    }
    Schema oracle = ORACLE.getSchema(text);
    JsonSchema original = JsonSchema.of(text);
    JsonSchema reparsed = JsonSchema.of(sorted);
    JsonSchema relaxed = original.withOptional(Set.of("b"));
    Schema relaxedOracle = ORACLE.getSchema(rules.canonical(source(relaxed.text().text()), true));
    for (int i = 0; i < 10; i++) {
      JsonNode value = JACKSON.readTree(json(value(3)));
      assertThat(holds(reparsed, value))
          .as("%s", value)
          .isEqualTo(oracle.validate(value).isEmpty());
      assertThat(holds(relaxed, value))
          .as("%s", value)
          .isEqualTo(relaxedOracle.validate(value).isEmpty());
      JsonNode narrowed = value.deepCopy();
      original.outline().prune(narrowed);
      reparsed.outline().prune(value);
      assertThat(value).isEqualTo(narrowed);
    }
  }

  private static boolean holds(JsonSchema schema, JsonNode value) {
    try {
      schema.validator().check(value, schema.outline());
      return true;
    } catch (DoesNotFitSchemaException e) {
      return false;
    }
  }

  private static Source source(String text) {
    return new Source(text, Map.of());
  }

  private String schema(int depth) {
    if (random.nextInt(12) == 0) {
      return pick(List.of("true", "false"));
    }
    Map<String, String> keywords = new LinkedHashMap<>();
    for (int i = random.nextInt(4); i >= 0; i--) {
      String keyword = depth > 0 && random.nextInt(3) > 0 ? applicator(depth - 1) : assertion();
      keywords.putIfAbsent(keyword.substring(0, keyword.indexOf(':')), keyword);
    }
    return "{" + NOTE + "," + String.join(",", keywords.values()) + "}";
  }

  private String applicator(int depth) {
    return switch (random.nextInt(7)) {
      case 0, 1 ->
          "'%s':[%s,%s]"
              .formatted(
                  pick(List.of("oneOf", "anyOf", "allOf", "prefixItems")),
                  schema(depth),
                  schema(depth));
      case 2, 3 ->
          "'properties':{'%s':%s,'c':%s}".formatted(pick(NAMES), schema(depth), schema(depth));
      case 4 -> "'if':%s,'then':%s".formatted(schema(depth), schema(depth));
      case 5 ->
          "'%s':{'a':%s}"
              .formatted(pick(List.of("patternProperties", "dependentSchemas")), schema(depth));
      default ->
          "'%s':%s"
              .formatted(
                  pick(
                      List.of(
                          "not",
                          "items",
                          "contains",
                          "additionalProperties",
                          "unevaluatedProperties")),
                  schema(depth));
    };
  }

  private String assertion() {
    return pick(
        List.of(
            "'type':'object'",
            "'type':['string','null']",
            "'type':'integer'",
            "'required':['a']",
            "'required':['b']",
            "'enum':[1,'a',null]",
            "'const':'a'",
            "'minimum':1.50",
            "'exclusiveMaximum':2",
            "'multipleOf':5E-1",
            // The oracle would apply it to an object's values too.
            "'allOf':[{'type':'array','uniqueItems':true}]",
            "'pattern':'^a+$'",
            "'format':'date'",
            "'$ref':'#/$defs/d'"));
  }

  private String value(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(4)) {
      case 0 -> pick(List.of("null", "true", "1", "2", "1.5", "0.25", "'a'", "'b'"));
      case 1 -> "[%s,%s]".formatted(value(depth - 1), value(depth - 1));
      default -> "{'%s':%s,'c':%s}".formatted(pick(NAMES), value(depth - 1), value(depth - 1));
    };
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
