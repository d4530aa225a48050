package dev.carryover.json.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.registry.SchemaRules;
import org.jspecify.annotations.Nullable;

/** A JSON Schema with its references resolved. For tools: it changes without notice. */
public final class JsonSchemaTree {
  private final ResolvedRefs references;

  public JsonSchemaTree(SchemaRules.Source schema) {
    references = new ResolvedRefs(schema.text(), schema.referenced());
  }

  public JsonNode root() {
    return references.root;
  }

  /** What the {@code $ref} of one of this tree's nodes names, if it has one. */
  public @Nullable JsonNode target(JsonNode schema) {
    return references.target(schema);
  }
}
