package dev.carryover.json.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.schema.FieldView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keywords that apply to one property, as the attributes of its {@link FieldView}. */
final class JsonAttributes {
  private static final Set<String> SHOWN_ELSEWHERE =
      Set.of("type", "properties", "required", "$ref", "allOf", "$defs", "definitions");

  private final ResolvedRefs references;
  private final Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<String, @Nullable String> attributes = new LinkedHashMap<>();

  private JsonAttributes(ResolvedRefs references) {
    this.references = references;
  }

  static Map<String, @Nullable String> of(
      ResolvedRefs references, List<JsonNode> schemas, boolean required) {
    var all = new JsonAttributes(references);
    all.attributes.put(FieldView.TYPE, all.describe(schemas, ""));
    all.attributes.put("required", required ? "true" : null);
    return all.attributes;
  }

  /** The schemas, and those that their $ref and allOf add, less any that were seen before. */
  static List<JsonNode> parts(ResolvedRefs references, List<JsonNode> schemas, Set<JsonNode> seen) {
    List<JsonNode> parts = new ArrayList<>();
    for (JsonNode schema : schemas) {
      if (schema.isBoolean() || seen.add(schema)) {
        parts.add(schema);
        Stream<JsonNode> added =
            Stream.concat(
                Stream.ofNullable(references.target(schema)), schema.path("allOf").valueStream());
        parts.addAll(parts(references, added.toList(), seen));
      }
    }
    return parts;
  }

  /** What its {@code type} keyword lists. */
  static List<String> typeNames(JsonNode schema) {
    JsonNode type = schema.path("type");
    return type.isTextual()
        ? List.of(type.textValue())
        : type.valueStream().map(JsonNode::asText).toList();
  }

  /** Adds the keywords of a value that matches all the schemas, and spells its type. */
  private String describe(List<JsonNode> schemas, String prefix) {
    Set<String> types = new LinkedHashSet<>();
    for (JsonNode part : parts(references, schemas, seen)) {
      types.addAll(typeNames(part));
      if (part.isBoolean() && !part.booleanValue()) {
        types.add("nothing");
      }
      for (Map.Entry<String, JsonNode> keyword : part.properties()) {
        String key = keyword.getKey();
        JsonNode value = keyword.getValue();
        if (SchemaKeywords.UNIONS.contains(key)) {
          for (int i = 0; i < value.size(); i++) {
            types.add(describe(List.of(value.path(i)), "%s%s[%d].".formatted(prefix, key, i)));
          }
          attributes.put(prefix + "alternatives", key);
        } else if (key.equals("items") && value.isObject()) {
          types.remove("array");
          types.add("array<" + describe(List.of(value), prefix + "items.") + ">");
        } else if (key.equals("additionalProperties") && value.isObject()) {
          types.add("map<" + describe(List.of(value), prefix + "values.") + ">");
        } else if (!SHOWN_ELSEWHERE.contains(key)) {
          attributes.put(prefix + key, value.toString());
        }
      }
    }
    return types.isEmpty() ? "any" : String.join(" | ", types);
  }
}
