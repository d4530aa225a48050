package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.json.schema.JsonSchema;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Describes a Java type in JSON Schema, draft 7. */
final class JsonSchemaDeriver {
  private final JsonCodec root;
  private final boolean open;
  private final Map<BoundProperty, String> spellings;
  private final Map<JsonObjectCodec, String> names = new HashMap<>();
  private final ObjectNode definitions = JsonNodeFactory.instance.objectNode();

  private JsonSchemaDeriver(JsonCodec root, boolean open, Map<BoundProperty, String> spellings) {
    this.root = root;
    this.open = open;
    this.spellings = spellings;
  }

  static JsonSchema closed(JsonCodec shape) {
    String title = shape instanceof JsonObjectCodec object ? object.names.get(0) : null;
    return new JsonSchemaDeriver(shape, false, Map.of()).schema(title);
  }

  /**
   * A schema that admits properties and enum symbols that the type lacks.
   *
   * @param spellings the slots to declare under a writer's spelling
   */
  static JsonSchema open(
      JsonObjectCodec shape, @Nullable String title, Map<BoundProperty, String> spellings) {
    return new JsonSchemaDeriver(shape, true, spellings).schema(title);
  }

  private JsonSchema schema(@Nullable String title) {
    ObjectNode schema =
        JsonNodeFactory.instance
            .objectNode()
            .put("$schema", "http://json-schema.org/draft-07/schema#");
    if (title != null) {
      schema.put("title", title);
    }
    schema.setAll(root instanceof JsonObjectCodec object ? define(object) : root.describe(this));
    if (!definitions.isEmpty()) {
      schema.set("definitions", definitions);
    }
    return JsonSchema.of(schema.toString());
  }

  static ObjectNode typed(String type) {
    return JsonNodeFactory.instance.objectNode().put("type", type);
  }

  boolean isOpen() {
    return open;
  }

  ObjectNode describe(JsonCodec shape, boolean nullable) {
    ObjectNode schema = shape.describe(this);
    if (!nullable || schema.isEmpty()) {
      return schema;
    }
    if (schema.has("$ref") || schema.has("enum")) {
      ObjectNode union = schema.objectNode();
      union.putArray("anyOf").add(typed("null")).add(schema);
      return union;
    }
    return schema.set("type", schema.arrayNode().add("null").add(schema.get("type")));
  }

  ObjectNode reference(JsonObjectCodec shape) {
    if (shape == root) {
      return definitions.objectNode().put("$ref", "#");
    }
    String name = names.get(shape);
    if (name == null) {
      name = shape.simpleName();
      while (names.containsValue(name)) {
        name += "_";
      }
      names.put(shape, name);
      definitions.set(name, define(shape));
    }
    return definitions.objectNode().put("$ref", "#/definitions/" + name);
  }

  private ObjectNode define(JsonObjectCodec shape) {
    ObjectNode schema = typed("object");
    ObjectNode properties = schema.putObject("properties");
    ArrayNode required = schema.arrayNode();
    for (BoundProperty slot : shape.slots()) {
      ObjectNode property = describe(slot.shape(), slot.nullable());
      if (slot.declared() != null) {
        property.set("default", slot.declared());
      }
      properties.set(spellings.getOrDefault(slot, slot.name()), property);
      // Each record writes a property back under the name that it was read with.
      boolean hasOtherName = slot.names().size() > 1 || spellings.containsKey(slot);
      if (slot.absent() == null && !(open && hasOtherName)) {
        required.add(slot.name());
      }
    }
    if (!required.isEmpty()) {
      schema.set("required", required);
    }
    return schema.put("additionalProperties", open);
  }
}
