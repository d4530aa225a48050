package dev.carryover.json.schema;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the keywords of one schema that have several forms, without following references. */
public final class SchemaKeywords {
  public static final List<String> UNIONS = List.of("anyOf", "oneOf");

  /** The keywords whose value is a schema or a list of them. */
  public static final Set<String> WITH_SCHEMAS =
      words(
          "allOf anyOf oneOf not if then else items prefixItems additionalItems unevaluatedItems"
              + " contains additionalProperties unevaluatedProperties propertyNames contentSchema");

  /** The keywords whose members are schemas under names of the author's choice. */
  public static final Set<String> WITH_NAMED_SCHEMAS =
      words("properties patternProperties dependentSchemas dependencies");

  private static final Set<String> OTHER_ASSERTIONS =
      words(
          "type enum const multipleOf minimum maximum exclusiveMinimum exclusiveMaximum minLength"
              + " maxLength pattern format contentEncoding contentMediaType minItems maxItems uniqueItems"
              + " minContains maxContains minProperties maxProperties required dependentRequired $ref"
              + " $dynamicRef $dynamicAnchor $recursiveRef $recursiveAnchor");

  public static final Set<String> TYPES =
      Set.of("null", "boolean", "integer", "number", "string", "array", "object");

  private SchemaKeywords() {}

  private static Set<String> words(String text) {
    return Set.of(text.split(" ", -1));
  }

  /** The schema's keywords that bear on which values it accepts. All others are annotations. */
  public static List<String> assertions(JsonNode schema) {
    return schema
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(
            keyword ->
                OTHER_ASSERTIONS.contains(keyword)
                    || WITH_SCHEMAS.contains(keyword)
                    || WITH_NAMED_SCHEMAS.contains(keyword))
        .toList();
  }

  /** The schemas that one applies to its value or to the value's parts, but for references. */
  static Stream<JsonNode> applied(JsonNode schema) {
    return schema
        .propertyStream()
        .flatMap(
            keyword ->
                WITH_NAMED_SCHEMAS.contains(keyword.getKey())
                        || (WITH_SCHEMAS.contains(keyword.getKey()) && keyword.getValue().isArray())
                    ? keyword.getValue().valueStream()
                    : Stream.of(keyword.getValue())
                        .filter(unused -> WITH_SCHEMAS.contains(keyword.getKey())))
        .filter(JsonNode::isObject);
  }

  /** The types that a schema allows, where "number" is the numbers that are no integers. */
  public static Set<String> types(JsonNode schema) {
    JsonNode type = schema.path("type");
    Set<String> types = new HashSet<>(type.isMissingNode() ? TYPES : Set.of());
    (type.isArray() ? type.valueStream() : Stream.of(type).filter(JsonNode::isTextual))
        .forEach(name -> types.add(name.asText()));
    if (types.contains("number")) {
      types.add("integer");
    }
    List<JsonNode> values = enumerated(schema);
    if (values != null) {
      types.retainAll(
          values.stream()
              .map(
                  value ->
                      value.canConvertToExactIntegral()
                          ? "integer"
                          : value.getNodeType().name().toLowerCase(Locale.ROOT))
              .collect(Collectors.toSet()));
    }
    return types;
  }

  /** The only values that a schema allows, or null if it lists none. */
  public static @Nullable List<JsonNode> enumerated(JsonNode schema) {
    if (schema.has("const")) {
      return List.of(schema.get("const"));
    }
    return schema.has("enum") ? schema.get("enum").valueStream().toList() : null;
  }

  /** The schemas of the first elements of an array, in any draft. */
  public static JsonNode tuple(JsonNode schema) {
    return schema.path("items").isArray() ? schema.get("items") : schema.path("prefixItems");
  }

  /** What the schema itself says of an element, other than as unevaluated. */
  public static JsonNode item(JsonNode schema, int index) {
    return index < tuple(schema).size()
        ? tuple(schema).path(index)
        : schema.path(schema.path("items").isArray() ? "additionalItems" : "items");
  }

  /** The schema of the properties that no name or pattern covers. */
  public static JsonNode others(JsonNode schema) {
    return schema.has("additionalProperties")
        ? schema.get("additionalProperties")
        : schema.path("unevaluatedProperties");
  }
}
