package dev.carryover.cli.evolution;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.cli.evolution.Outline.Use;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.json.schema.JsonSchemaTree;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes the {@link Outline} of a JSON Schema. What $ref and allOf add counts as a schema's own. */
final class JsonOutline {
  private static final Set<String> SHOWN_ELSEWHERE =
      Set.of("type", "properties", "required", "$ref", "allOf", "$defs", "definitions");

  private final JsonSchemaTree tree;
  private final IdentityHashMap<JsonNode, Outline> objects = new IdentityHashMap<>();

  private JsonOutline(JsonSchemaTree tree) {
    this.tree = tree;
  }

  static Outline of(LoadedSchema schema) {
    var tree = new JsonSchemaTree(schema.source());
    Outline.Field root = new JsonOutline(tree).field("#", List.of(tree.root()), false);
    return Outline.single(root.name(), root.traits(), root.uses());
  }

  private Outline.Field field(String name, List<JsonNode> schemas, boolean required) {
    var field = new Outline.Field(name, null, Set.of(), new LinkedHashMap<>(), new ArrayList<>());
    field.traits().put(Outline.TYPE, describe(schemas, "", "", field, identitySet()));
    field.traits().put("required", required ? "true" : null);
    return field;
  }

  /** Adds the keywords and objects of a value that matches all the schemas, and names its type. */
  private String describe(
      List<JsonNode> schemas, String step, String prefix, Outline.Field field, Set<JsonNode> seen) {
    List<JsonNode> parts = new ArrayList<>();
    schemas.forEach(schema -> addParts(schema, parts, seen));
    Set<String> types = new LinkedHashSet<>();
    for (JsonNode part : parts) {
      JsonNode type = part.path("type");
      (type.isTextual() ? List.of(type) : type).forEach(name -> types.add(name.asText()));
      if (part.isBoolean() && !part.booleanValue()) {
        types.add("nothing");
      }
      for (Map.Entry<String, JsonNode> keyword : part.properties()) {
        String key = keyword.getKey();
        JsonNode value = keyword.getValue();
        if (key.equals("anyOf") || key.equals("oneOf")) {
          for (int i = 0; i < value.size(); i++) {
            String inner = "%s%s[%d].".formatted(prefix, key, i);
            types.add(describe(List.of(value.path(i)), step, inner, field, seen));
          }
          field.traits().put(prefix + "alternatives", key);
        } else if (key.equals("items") && value.isObject()) {
          types.remove("array");
          types.add(
              "array<"
                  + describe(List.of(value), step + "[]", prefix + "items.", field, seen)
                  + ">");
        } else if (key.equals("additionalProperties") && value.isObject()) {
          types.add(
              "map<"
                  + describe(List.of(value), step + "{}", prefix + "values.", field, seen)
                  + ">");
        } else if (!SHOWN_ELSEWHERE.contains(key)) {
          field.traits().put(prefix + key, value.toString());
        }
      }
    }
    if (types.contains("object") || parts.stream().anyMatch(JsonOutline::hasMembers)) {
      field.uses().add(new Use(step, object(parts)));
    }
    return types.isEmpty() ? "any" : String.join(" | ", types);
  }

  private void addParts(JsonNode schema, List<JsonNode> parts, Set<JsonNode> seen) {
    if (schema.isBoolean() || seen.add(schema)) {
      parts.add(schema);
      JsonNode target = tree.target(schema);
      if (target != null) {
        addParts(target, parts, seen);
      }
      schema.path("allOf").forEach(part -> addParts(part, parts, seen));
    }
  }

  private Outline object(List<JsonNode> parts) {
    // All references to one definition share its outline, which also ends a recursion.
    JsonNode key =
        parts.stream()
            .filter(part -> hasMembers(part) || part.has("allOf"))
            .findFirst()
            .orElse(parts.get(0));
    Outline known = objects.get(key);
    if (known != null) {
      return known;
    }
    Outline outline = new Outline(key.path("title").asText());
    objects.put(key, outline);
    Map<String, List<JsonNode>> properties = new LinkedHashMap<>();
    Set<String> required = new LinkedHashSet<>();
    for (JsonNode part : parts) {
      part.path("properties")
          .forEachEntry(
              (name, schema) ->
                  properties.computeIfAbsent(name, unused -> new ArrayList<>()).add(schema));
      part.path("required").forEach(name -> required.add(name.asText()));
    }
    required.forEach(name -> properties.putIfAbsent(name, List.of()));
    properties.forEach(
        (name, schemas) -> outline.fields.add(field(name, schemas, required.contains(name))));
    return outline;
  }

  private static boolean hasMembers(JsonNode schema) {
    return schema.has("properties") || schema.has("required");
  }

  private static Set<JsonNode> identitySet() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }
}
