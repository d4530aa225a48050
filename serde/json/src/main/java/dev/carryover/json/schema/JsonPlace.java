package dev.carryover.json.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.spi.ParsedSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a schema says of one place in a value, through its references and parts. For tools. */
public final class JsonPlace {
  private final SchemaOutline outline;

  private JsonPlace(SchemaOutline outline) {
    this.outline = outline;
  }

  /** The top of a schema that the JSON format parsed. */
  public static JsonPlace of(ParsedSchema schema) {
    return new JsonPlace(((JsonSchema) schema).outline());
  }

  public JsonPlace property(String name) {
    return new JsonPlace(outline.property(name));
  }

  public JsonPlace item(int index) {
    return new JsonPlace(outline.item(index));
  }

  /** The properties that are declared and not required, sorted. */
  public List<String> optional() {
    return outline.declared().stream().filter(outline::isOptional).sorted().toList();
  }

  public @Nullable JsonNode byDefault() {
    return outline.fallback();
  }
}
