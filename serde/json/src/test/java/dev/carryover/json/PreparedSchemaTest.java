package dev.carryover.json;

import static dev.carryover.json.Fixture.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.schema.Violations;
import dev.carryover.json.syntax.DocumentReader;
import dev.carryover.json.syntax.DocumentWriter;
import dev.carryover.json.syntax.Edit;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.json.syntax.JsonTextWriter;
import dev.carryover.json.syntax.MessagePackWriter;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The quick check of bytes gives the verdict of networknt's validator on their tree. */
class PreparedSchemaTest {
  private static final int SEEDS = Integer.getInteger("seeds", 600);
  private static final List<String> DRAFTS =
      List.of("draft-04", "draft-06", "draft-07", "draft/2019-09", "draft/2020-12");
  private static final List<String> NAMES =
      List.of("a", "b", "ab", "\u00e9", "?", "a-long-property-name");
  private static final List<String> SCALARS =
      words(
          "null true false 0 -0 1 2 12 -3 1.0 1.5 1e2 9223372036854775808 '' 'a' 'b' 'aa' '\\u0061'"
              + " '\u00e9\u00e9' 'YQ==' '2024-02-30' '2024-02-28'");
  private static final List<String> ASSERTIONS =
      words(
          "'type':'object' 'type':'array' 'type':['string','null'] 'type':'integer' 'type':'number'"
              + " 'type':['integer','object','boolean'] 'type':'any' 'type':'null' 'type':[]"
              + " 'required':['a'] 'required':['b','\u00e9','b'] 'required':['\\ud800']"
              + " 'enum':[1,'a',null,[]] 'const':'a' 'const':'YQ==' 'const':1 'const':{}"
              + " 'minimum':1.50 'maximum':2 'exclusiveMaximum':2 'multipleOf':5E-1"
              + " 'minLength':2 'maxLength':1 'pattern':'^a+$' 'format':'date' 'format':'int64'"
              + " 'contentEncoding':'base64' 'minItems':1 'maxItems':1 'maxItems':1.0 'minContains':2"
              + " 'minProperties':2 'maxProperties':1 'uniqueItems':true 'uniqueItems':false"
              + " 'dependencies':{'a':['b']} 'dependentRequired':{'a':['b']} 'readOnly':true"
              + " 'additionalProperties':false 'title':'t' 'nullable':true '$ref':'#/definitions/d'");

  private Random random = new Random(0);
  private String draft = "";
  private boolean hasWideUnion;
  private int valid;
  private int excused;
  private int refused;

  @Test
  void verdictsAreTheLibrarys() {
    for (int seed = 0; seed < SEEDS; seed++) {
      random = new Random(seed * 7919L);
      draft = pick(DRAFTS);
      hasWideUnion = false;
      String text =
          json(
              "{'$schema':'https://json-schema.org/%s/schema','allOf':[%s],'definitions':{'d':{'properties':{'a':%s}}}}"
                  .formatted(draft, schema(3), schema(2)));
      JsonSchema schema = JsonSchema.of(text);
      for (int i = 0; i < 30; i++) {
        String value = json(value(3));
        try {
          compare(schema, IndexedDocument.of(value));
        } catch (RuntimeException | AssertionError e) {
          throw new AssertionError("seed %d: %s under %s".formatted(seed, value, text), e);
        }
      }
    }
    assertThat(List.of(valid, excused, refused)).allMatch(count -> count > SEEDS / 4);
  }

  private void compare(JsonSchema schema, IndexedDocument text) {
    JsonNode tree = text.tree(IndexedDocument.ROOT);
    boolean isPacked = tree.isContainerNode() && random.nextInt(3) == 0;
    IndexedDocument read = text;
    if (isPacked) {
      DocumentWriter out = write(changed(tree, true), schema, true);
      read = out.document();
      out.release();
      tree = read.tree(IndexedDocument.ROOT);
    }
    boolean isValid = holds(schema, tree, List.of());
    boolean passes = schema.validator().passes(read);
    if (hasNaN(tree)) {
      assertThat(passes && !isValid).as("%s", tree).isFalse();
      return;
    }
    assertThat(passes).as("%s", tree).isEqualTo(isValid);

    JsonNode next = changed(tree.deepCopy(), isPacked);
    DocumentWriter out = write(next, schema, isPacked);
    DocumentReader in = read.reader(IndexedDocument.ROOT);
    if (random.nextBoolean()) {
      in.use(read);
    }
    Edit edit = Objects.requireNonNull(out.editOf(in));
    JsonNode written = out.document().tree(IndexedDocument.ROOT);
    out.release();
    boolean isNextValid = holds(schema, written, List.of());
    if (schema.validator().passes(edit)) {
      // The library may find a new fault under an alternative of another type than the value's.
      boolean isExcused =
          !isValid
              && (hasWideUnion
                  || holds(
                      schema, written, List.of(schema.validator().violationsOf(tree, Set.of()))));
      assertThat(isNextValid || isExcused).as("%s from %s", written, tree).isTrue();
      valid += isNextValid ? 1 : 0;
      excused += isNextValid ? 0 : 1;
    } else {
      assertThat(isNextValid && !hasNaN(written)).as("%s from %s", written, tree).isFalse();
      refused++;
    }
  }

  /** Such a body is left to the library. */
  private static boolean hasNaN(JsonNode tree) {
    return tree.toString().contains("NaN");
  }

  private static DocumentWriter write(JsonNode tree, JsonSchema schema, boolean isPacked) {
    DocumentWriter out = isPacked ? new MessagePackWriter(schema) : new JsonTextWriter(schema);
    out.tree(tree, false);
    return out;
  }

  private static boolean holds(JsonSchema schema, JsonNode value, List<Violations> inherited) {
    try {
      schema.validator().check(value, schema.outline(), () -> inherited);
      return true;
    } catch (Fault e) {
      return false;
    }
  }

  /** The tree with a few of its values replaced, added or removed. */
  private JsonNode changed(JsonNode tree, boolean isPacked) {
    if (!tree.isContainerNode()) {
      return fresh(isPacked);
    }
    for (int i = random.nextInt(2); i >= 0; i--) {
      int action = tree.isEmpty() ? 0 : random.nextInt(8);
      if (tree instanceof ObjectNode object) {
        String name = action == 0 ? pick(NAMES) : pick(object.propertyStream().toList()).getKey();
        if (action == 1) {
          object.remove(name);
        } else {
          object.set(name, action < 3 ? fresh(isPacked) : changed(object.get(name), isPacked));
        }
      } else if (tree instanceof ArrayNode array) {
        int index = random.nextInt(Math.max(1, array.size()));
        switch (action) {
          case 0 -> array.insert(index, fresh(isPacked));
          case 1 -> array.remove(index);
          case 2 -> array.set(index, fresh(isPacked));
          default -> array.set(index, changed(array.get(index), isPacked));
        }
      }
    }
    return tree;
  }

  private JsonNode fresh(boolean isPacked) {
    if (isPacked && random.nextInt(4) == 0) {
      return random.nextInt(4) == 0
          ? DoubleNode.valueOf(Double.NaN)
          : BinaryNode.valueOf(new byte[] {'a'});
    }
    return IndexedDocument.of(json(value(random.nextInt(2)))).tree(IndexedDocument.ROOT);
  }

  private String schema(int depth) {
    if (random.nextInt(15) == 0 && !draft.equals("draft-04")) {
      return pick(List.of("true", "false"));
    }
    Map<String, String> keywords = new LinkedHashMap<>();
    for (int i = random.nextInt(3); i >= 0; i--) {
      String keyword =
          depth > 0 && random.nextInt(3) > 0 ? applicator(depth - 1) : pick(ASSERTIONS);
      keywords.putIfAbsent(keyword.substring(0, keyword.indexOf(':')), keyword);
    }
    return "{" + String.join(",", keywords.values()) + "}";
  }

  private String applicator(int depth) {
    return switch (random.nextInt(12)) {
      case 0, 1 -> {
        String keyword = pick(words("oneOf oneOf anyOf allOf prefixItems"));
        hasWideUnion |= keyword.equals("oneOf") || keyword.equals("anyOf");
        yield "'%s':[%s,%s]".formatted(keyword, schema(depth), schema(depth));
      }
      case 2 -> "'oneOf':[{'type':'null'},%s]".formatted(schema(depth));
      case 3, 4, 5 ->
          "'properties':{'%s':%s,'b':%s}"
              .formatted(pick(words("a ab \u00e9 \\ud800")), schema(depth), schema(depth));
      case 6 -> "'if':%s,'%s':%s".formatted(schema(depth), pick(words("then else")), schema(depth));
      case 7 ->
          "'%s':{'a':%s}"
              .formatted(
                  pick(words("patternProperties patternProperties dependentSchemas dependencies")),
                  schema(depth));
      case 8, 9 -> "'%s':%s".formatted(pick(words("items additionalProperties")), schema(depth));
      default ->
          "'%s':%s"
              .formatted(
                  pick(
                      words(
                          "not not contains propertyNames unevaluatedProperties unevaluatedItems")),
                  schema(depth));
    };
  }

  private String value(int depth) {
    String space = random.nextInt(10) == 0 ? " " : "";
    int size = random.nextInt(4);
    return switch (depth == 0 ? 0 : random.nextInt(5)) {
      case 0 -> pick(SCALARS);
      case 1 ->
          Stream.generate(() -> value(depth - 1))
              .limit(size)
              .collect(Collectors.joining("," + space, "[" + space, "]"));
      default -> {
        List<String> names = new ArrayList<>(NAMES);
        names.set(0, pick(words("a a a \\u0061")));
        yield Stream.generate(() -> names.remove(random.nextInt(1 + random.nextInt(names.size()))))
            .limit(size)
            .map(name -> "'" + name + "':" + space + value(depth - 1))
            .collect(Collectors.joining(",", "{", space + "}"));
      }
    };
  }

  private static List<String> words(String text) {
    return List.of(text.split(" ", -1));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
