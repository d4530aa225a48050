package dev.carryover.server;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.internal.Formats;
import dev.carryover.registry.internal.Inventory.Entry;
import dev.carryover.registry.internal.Json;
import dev.carryover.registry.internal.Metadata;

/** Schemas and versions as answers show them. */
record Shapes(SchemaRegistry store) {
  ObjectNode version(Call call, Entry entry) {
    ObjectNode json = Json.of(entry.version()).put("schema", text(call, entry.version().schema()));
    Metadata.write(json, entry.metadata());
    if (entry.guid() != null) {
      json.put("guid", entry.guid().toString());
    }
    if (entry.timestamp() != null) {
      json.put("ts", entry.timestamp());
    }
    return json.put("deleted", entry.deleted());
  }

  ObjectNode schema(Call call, SchemaText schema) {
    return Json.of(schema).put("schema", text(call, schema));
  }

  /** Confluent's JavaScript and Python clients read Protobuf with {@code format=serialized}. */
  String text(Call call, SchemaText schema) {
    String format = call.parameter("format");
    if (format.isEmpty() || !Formats.types().contains(schema.type())) {
      return schema.text();
    }
    SchemaRules rules = Formats.rules(schema.type());
    var source = new SchemaRules.Source(schema.text(), store.referenced(schema));
    // An Avro schema's structure is the schema itself, with its references spelled out.
    boolean resolve =
        schema.type().equals("AVRO")
            && format.equalsIgnoreCase("resolved")
            && !schema.references().isEmpty();
    return resolve ? rules.structure(source) : rules.formatted(source, format);
  }
}
