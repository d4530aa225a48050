package dev.carryover.json;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;

/** Describes a Java type in JSON Schema, draft 7. */
final class Derivation {
  private final Shape root;
  private final boolean open;
  private final Map<ObjectShape, String> names = new HashMap<>();
  private final ObjectNode definitions = JsonNodeFactory.instance.objectNode();

  private Derivation(Shape root, boolean open) {
    this.root = root;
    this.open = open;
  }

  /** An open schema admits properties and enum symbols that the type lacks. */
  static JsonSchema of(Shape shape, boolean open) {
    Derivation derivation = new Derivation(shape, open);
    ObjectNode schema =
        JsonNodeFactory.instance
            .objectNode()
            .put("$schema", "http://json-schema.org/draft-07/schema#");
    if (shape instanceof ObjectShape object) {
      schema.put("title", object.names.get(0)).setAll(derivation.define(object));
    } else {
      schema.setAll(shape.describe(derivation));
    }
    if (!derivation.definitions.isEmpty()) {
      schema.set("definitions", derivation.definitions);
    }
    return JsonSchema.of(schema.toString());
  }

  static ObjectNode typed(String type) {
    return JsonNodeFactory.instance.objectNode().put("type", type);
  }

  boolean isOpen() {
    return open;
  }

  ObjectNode describe(Shape shape, boolean nullable) {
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

  ObjectNode reference(ObjectShape shape) {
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

  private ObjectNode define(ObjectShape shape) {
    ObjectNode schema = typed("object");
    ObjectNode properties = schema.putObject("properties");
    ArrayNode required = schema.arrayNode();
    for (Slot slot : shape.slots()) {
      ObjectNode property = describe(slot.shape(), slot.nullable());
      if (slot.declared() != null) {
        property.set("default", slot.declared());
      }
      properties.set(slot.name(), property);
      // A property that was read under an alias is written back under it.
      if (slot.absent() == null && !(open && slot.names().size() > 1)) {
        required.add(slot.name());
      }
    }
    if (!required.isEmpty()) {
      schema.set("required", required);
    }
    return schema.put("additionalProperties", open);
  }
}
