package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.schema.SchemaOutline;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Describes a Java type in JSON Schema, draft 7. */
final class JsonSchemaDeriver {
  private final JsonCodec root;
  private final boolean open;
  private final Map<BoundProperty, String> spellings;

  // The members that an earlier version lets be missing or null.
  private final Set<BoundProperty> optional = new HashSet<>();
  private final Set<BoundProperty> nullable = new HashSet<>();

  private final Map<JsonObjectCodec, String> names = new HashMap<>();
  private final ObjectNode definitions = JsonNodeFactory.instance.objectNode();

  private JsonSchemaDeriver(JsonCodec root, boolean open, Map<BoundProperty, String> spellings) {
    this.root = root;
    this.open = open;
    this.spellings = spellings;
  }

  static JsonSchema closed(JsonCodec codec) {
    String title = codec instanceof JsonObjectCodec object ? object.type.name() : null;
    return JsonSchema.of(new JsonSchemaDeriver(codec, false, Map.of()).text(title));
  }

  /**
   * A schema that admits properties and enum symbols that the type lacks.
   *
   * @param spellings the members to declare under a writer's spelling
   */
  static JsonSchema open(
      JsonObjectCodec codec,
      JsonSchema outgrown,
      Map<BoundProperty, String> spellings,
      @Nullable String title) {
    return outgrown.followedBy(new JsonSchemaDeriver(codec, true, spellings).text(title));
  }

  /** The open schema, with the spellings of a subject's latest and no stricter than that. */
  static JsonSchema openAfter(JsonObjectCodec codec, JsonSchema latest) {
    JsonSchemaDeriver deriver = new JsonSchemaDeriver(codec, true, new HashMap<>());
    deriver.follow(codec, latest.outline(), new HashSet<>());
    return JsonSchema.of(deriver.text(codec.type.name()));
  }

  private void follow(JsonCodec codec, SchemaOutline outline, Set<List<?>> seen) {
    if (codec instanceof JsonListCodec list) {
      follow(list.element(), outline.item(outline.positions()), seen);
    } else if (codec instanceof JsonMapCodec map) {
      follow(map.element(), outline.values(), seen);
    } else if (codec instanceof JsonObjectCodec object && seen.add(List.of(object, outline))) {
      Set<String> required = outline.alwaysRequired();
      for (PropertyName name : object.tableFor(outline).names) {
        // A member that it lacks stays required, so that adding one stays a breaking change.
        if (outline.declares(name.text)) {
          SchemaOutline own = outline.property(name.text);
          if (name.isRespelled) {
            spellings.put(name.property, name.text);
          }
          if (!required.contains(name.text)) {
            optional.add(name.property);
          }
          if (own.allowsNull()) {
            nullable.add(name.property);
          }
          follow(name.property.codec(), own, seen);
        }
      }
    }
  }

  private String text(@Nullable String title) {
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
    return schema.toString();
  }

  static ObjectNode typed(String type) {
    return JsonNodeFactory.instance.objectNode().put("type", type);
  }

  boolean isOpen() {
    return open;
  }

  ObjectNode describe(JsonCodec codec, boolean nullable) {
    ObjectNode schema = codec.describe(this);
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

  ObjectNode reference(JsonObjectCodec codec) {
    if (codec == root) {
      return definitions.objectNode().put("$ref", "#");
    }
    String name = names.get(codec);
    if (name == null) {
      name = codec.simpleName();
      while (names.containsValue(name)) {
        name += "_";
      }
      names.put(codec, name);
      definitions.set(name, define(codec));
    }
    return definitions.objectNode().put("$ref", "#/definitions/" + name);
  }

  private ObjectNode define(JsonObjectCodec codec) {
    ObjectNode schema = typed("object");
    ObjectNode properties = schema.putObject("properties");
    ArrayNode required = schema.arrayNode();
    for (BoundProperty property : codec.properties()) {
      ObjectNode described =
          describe(property.codec(), property.nullable() || nullable.contains(property));
      if (property.declared() != null) {
        described.set("default", property.declared());
      }
      properties.set(spellings.getOrDefault(property, property.name()), described);
      // Each record writes a property back under the name that it was read with.
      boolean hasOtherName = property.names().size() > 1 || spellings.containsKey(property);
      if (property.absent() == null && !(open && hasOtherName) && !optional.contains(property)) {
        required.add(property.name());
      }
    }
    if (!required.isEmpty()) {
      schema.set("required", required);
    }
    BoundProperty inlined = codec.inlined();
    if (inlined != null && !open) {
      return schema.setAll(inlined.codec().describe(this));
    }
    return schema.put("additionalProperties", open);
  }
}
