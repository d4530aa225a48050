package dev.carryover.json.check;

import static com.fasterxml.jackson.databind.node.JsonNodeType.ARRAY;
import static com.fasterxml.jackson.databind.node.JsonNodeType.BOOLEAN;
import static com.fasterxml.jackson.databind.node.JsonNodeType.NULL;
import static com.fasterxml.jackson.databind.node.JsonNodeType.NUMBER;
import static com.fasterxml.jackson.databind.node.JsonNodeType.OBJECT;
import static com.fasterxml.jackson.databind.node.JsonNodeType.STRING;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.Validator;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.keyword.AnnotationKeyword;
import com.networknt.schema.keyword.ItemsLegacyValidator;
import com.networknt.schema.keyword.ItemsValidator;
import com.networknt.schema.keyword.Keyword;
import com.networknt.schema.keyword.KeywordValidator;
import com.networknt.schema.keyword.NonValidationKeyword;
import com.networknt.schema.keyword.PropertiesValidator;
import com.networknt.schema.keyword.RefValidator;
import dev.carryover.json.regex.BoundedRegex;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes rules of the library's compiled schemas, so it is the library that says which keywords
 * count in a draft and where a reference leads. The keywords that give a value its structure become
 * checks of the bytes. For any other, the library's own is asked about the one value.
 */
final class RuleCompiler {
  private static final Map<String, JsonNodeType> TYPES =
      Map.of(
          "null", NULL, "boolean", BOOLEAN, "string", STRING, "number", NUMBER, "integer", NUMBER,
          "array", ARRAY, "object", OBJECT);

  private static final Rule UNDECIDED =
      Rule.of(
          null,
          (run, document, node) -> {
            throw new Undecided();
          });

  private final Predicate<Dialect> isDraft;
  private final Map<Schema, Rule> made = new ConcurrentHashMap<>();

  RuleCompiler(Predicate<Dialect> isDraft) {
    this.isDraft = isDraft;
  }

  LazyRule lazily(Schema schema) {
    return new LazyRule(
        () -> {
          try {
            return compile(schema, new HashSet<>());
          } catch (RuntimeException libraryWillSayWhy) {
            return UNDECIDED;
          }
        });
  }

  /** The open schemas are those that apply this one to the same value. */
  private Rule compile(Schema schema, Set<Schema> open) {
    Rule rule = made.get(schema);
    if (rule == null) {
      if (!open.add(schema)) {
        throw new Undecided();
      }
      rule = newRule(schema, open);
      open.remove(schema);
      made.put(schema, rule);
    }
    return rule;
  }

  private Rule newRule(Schema schema, Set<Schema> open) {
    Dialect dialect = schema.getSchemaContext().getDialect();
    if (!isDraft.test(dialect)) {
      return asking(null, schema);
    }
    Map<String, KeywordValidator> keywords = new HashMap<>();
    List<Rule> rules = new ArrayList<>();
    for (KeywordValidator validator : schema.getValidators()) {
      Keyword keyword = dialect.getKeywords().get(validator.getKeyword());
      if (validator.getKeyword().startsWith("unevaluated")) {
        return asking(null, schema); // It depends on what all the others did.
      }
      if (!(keyword instanceof AnnotationKeyword || keyword instanceof NonValidationKeyword)) {
        keywords.put(validator.getKeyword(), validator);
        rules.add(ruleOf(validator, schema, open));
      }
    }
    rules.add(0, members(schema, keywords));
    rules.removeIf(rule -> rule == Rule.ANY);
    return Rule.allOf(rules);
  }

  private Rule ruleOf(KeywordValidator validator, Schema schema, Set<Schema> open) {
    String keyword = validator.getKeyword();
    JsonNode value = schema.getSchemaNode().path(keyword);
    return switch (keyword) {
      case "true", "readOnly", "writeOnly" -> Rule.ANY;
      case "false" -> Rule.NONE;
      case "type" -> type(value, validator);
      case "const" ->
          value.isTextual() ? text(value.textValue(), validator) : asking(null, validator);
      case "$ref" -> compile(((RefValidator) validator).getSchemaRef().getSchema(), open);
      case "allOf" -> Rule.allOf(each(schema, keyword, open));
      case "anyOf", "oneOf" -> Rule.union(each(schema, keyword, open), keyword.equals("oneOf"));
      case "not" -> Rule.choice(one(schema, keyword, open), Rule.NONE, Rule.ANY);
      case "if" ->
          Rule.choice(
              one(schema, keyword, open), one(schema, "then", open), one(schema, "else", open));
      case "properties", "patternProperties", "additionalProperties", "required" ->
          Rule.ANY; // See members.
      case "items" -> items(schema, validator);
      case "minItems", "maxItems" -> size(ARRAY, value, validator);
      case "minProperties", "maxProperties" -> size(OBJECT, value, validator);
      case "minLength", "maxLength", "pattern", "format", "contentEncoding" ->
          asking(STRING, validator);
      case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf" ->
          asking(NUMBER, validator);
      case "uniqueItems" -> value.booleanValue() ? asking(ARRAY, validator) : Rule.ANY;
      default -> asking(null, validator);
    };
  }

  private static Rule asking(@Nullable JsonNodeType kind, Validator validator) {
    return Rule.of(kind, (run, document, node) -> run.ask(validator, document, node));
  }

  private static Rule type(JsonNode type, Validator validator) {
    Set<JsonNodeType> kinds = new HashSet<>();
    boolean hasFractions = false;
    for (JsonNode name : type.isArray() ? type : List.of(type)) {
      JsonNodeType kind = name.isTextual() ? TYPES.get(name.textValue()) : null;
      if (kind == null) {
        return asking(null, validator);
      }
      kinds.add(kind);
      hasFractions |= name.textValue().equals("number");
    }
    // Drafts differ on whether 1.0 is an integer.
    List<Check> ofNumbers =
        hasFractions
            ? List.of()
            : List.of(
                (run, document, node) ->
                    document.isInteger(node) || run.ask(validator, document, node));
    return new Rule(kind -> !kinds.contains(kind) ? null : kind == NUMBER ? ofNumbers : List.of());
  }

  /** Such a constant tells alternatives apart, and the library would word each refusal. */
  private static Rule text(String constant, Validator validator) {
    Check check =
        (run, document, node) ->
            document.kind(node) == STRING
                ? constant.equals(document.text(node))
                : run.ask(validator, document, node);
    return new Rule(kind -> kind == STRING ? List.of(check) : null);
  }

  private static Rule size(JsonNodeType kind, JsonNode bound, KeywordValidator validator) {
    if (!bound.isInt()) {
      return asking(kind, validator);
    }
    return Rule.of(
        kind,
        validator.getKeyword().startsWith("min")
            ? new Size(bound.intValue(), Integer.MAX_VALUE)
            : new Size(0, bound.intValue()));
  }

  private Rule items(Schema schema, Validator validator) {
    Schema element =
        validator instanceof ItemsLegacyValidator legacy
            ? legacy.getSchema()
            : schema.hasKeyword("prefixItems") ? null : ((ItemsValidator) validator).getSchema();
    return element == null ? asking(ARRAY, validator) : Rule.of(ARRAY, new Items(lazily(element)));
  }

  private Rule members(Schema schema, Map<String, KeywordValidator> keywords) {
    JsonNode text = schema.getSchemaNode();
    Map<String, LazyRule> declared = new HashMap<>();
    if (keywords.get("properties") instanceof PropertiesValidator properties) {
      properties.getSchemas().forEach((name, part) -> declared.put(name, lazily(part)));
    }
    Set<String> tags = new HashSet<>(declared.keySet());
    tags.removeIf(
        name -> Stream.of("const", "enum").noneMatch(text.get("properties").get(name)::has));
    Set<String> required = new HashSet<>();
    if (keywords.containsKey("required") && text.get("required").isArray()) {
      text.get("required").forEach(name -> required.add(name.asText()));
    }
    List<Members.Patterned> patterned = new ArrayList<>();
    if (keywords.containsKey("patternProperties")) {
      for (Map.Entry<String, JsonNode> each : text.get("patternProperties").properties()) {
        SchemaLocation at = at(schema, "patternProperties").append(each.getKey());
        patterned.add(
            new Members.Patterned(
                BoundedRegex.of(each.getKey()), lazily(part(schema, at, each.getValue()))));
      }
    }
    boolean limitsOthers = keywords.containsKey("additionalProperties");
    if (declared.isEmpty() && required.isEmpty() && patterned.isEmpty() && !limitsOthers) {
      return Rule.ANY;
    }
    JsonNode others = text.path("additionalProperties");
    return Rule.of(
        OBJECT,
        new Members(
            declared,
            tags,
            required,
            patterned,
            limitsOthers && others.isObject()
                ? lazily(part(schema, at(schema, "additionalProperties"), others))
                : new LazyRule(
                    () -> !limitsOthers || others.booleanValue() ? Rule.ANY : Rule.NONE)));
  }

  private Rule one(Schema schema, String keyword, Set<Schema> open) {
    JsonNode text = schema.getSchemaNode().get(keyword);
    return text == null ? Rule.ANY : compile(part(schema, at(schema, keyword), text), open);
  }

  private List<Rule> each(Schema schema, String keyword, Set<Schema> open) {
    List<Rule> rules = new ArrayList<>();
    for (JsonNode text : schema.getSchemaNode().get(keyword)) {
      rules.add(compile(part(schema, at(schema, keyword).append(rules.size()), text), open));
    }
    return rules;
  }

  private static SchemaLocation at(Schema schema, String keyword) {
    return schema.getSchemaLocation().append(keyword);
  }

  /** Compiles a part again, as the keyword that holds it did, since most do not show theirs. */
  private static Schema part(Schema schema, SchemaLocation at, JsonNode text) {
    return schema.getSchemaContext().newSchema(at, text, schema);
  }
}
