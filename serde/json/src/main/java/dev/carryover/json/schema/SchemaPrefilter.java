package dev.carryover.json.schema;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Rules out the schemas that a value plainly does not match: by its type, its required properties,
 * or a constant such as tells the alternatives of a union apart.
 */
final class SchemaPrefilter {
  private final ResolvedRefs references;
  private final JsonNode value;
  private final Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  private SchemaPrefilter(ResolvedRefs references, JsonNode value) {
    this.references = references;
    this.value = value;
  }

  static boolean mayMatch(ResolvedRefs references, JsonNode schema, JsonNode value) {
    return new SchemaPrefilter(references, value).mayMatch(schema);
  }

  private boolean mayMatch(JsonNode schema) {
    if (!schema.isObject() || !seen.add(schema)) {
      return schema.asBoolean(true);
    }
    JsonNode target = references.target(schema);
    return hasType(schema)
        && isListed(schema)
        && (!value.isObject() || hasMembers(schema))
        && (target == null || mayMatch(target))
        && schema.path("allOf").valueStream().allMatch(this::mayMatch)
        && SchemaKeywords.UNIONS.stream()
            .filter(schema::has)
            .allMatch(union -> schema.get(union).valueStream().anyMatch(this::mayMatch));
  }

  private boolean hasType(JsonNode schema) {
    Set<String> types = SchemaKeywords.types(schema);
    return types.contains(
            value.isBinary() ? "string" : value.getNodeType().name().toLowerCase(Locale.ROOT))
        || (value.isNumber() && types.contains("integer"));
  }

  private boolean isListed(JsonNode schema) {
    List<JsonNode> listed = SchemaKeywords.enumerated(schema);
    return listed == null
        || value.isContainerNode()
        || value.isBinary()
        || listed.stream()
            .anyMatch(
                one ->
                    one.isNumber() ? one.doubleValue() == value.doubleValue() : one.equals(value));
  }

  private boolean hasMembers(JsonNode schema) {
    for (Map.Entry<String, JsonNode> property : schema.path("properties").properties()) {
      JsonNode part = value.path(property.getKey());
      if (part.isValueNode() && !mayMatch(references, property.getValue(), part)) {
        return false;
      }
    }
    return schema.path("required").valueStream().allMatch(name -> value.has(name.asText()));
  }
}
