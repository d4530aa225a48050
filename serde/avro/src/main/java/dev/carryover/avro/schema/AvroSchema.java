package dev.carryover.avro.schema;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.registry.SchemaText;
import dev.carryover.schema.SchemaView;
import dev.carryover.spi.Format;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.Provenance;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.jspecify.annotations.Nullable;

/** An Avro schema with the text under which a registry has it, or would. */
public final class AvroSchema implements ParsedSchema {
  public final Schema schema;
  private final Format format;
  private final SchemaText text;
  private final @Nullable Provenance provenance;

  /** For a schema derived from a Java type: why readers of another schema would misread it. */
  private final @Nullable Function<Schema, @Nullable String> misreading;

  private final @Nullable AvroSchema mergedFrom;

  public AvroSchema(
      Format format, Schema schema, SchemaText text, @Nullable Provenance provenance) {
    this(format, schema, text, provenance, null, null);
  }

  public AvroSchema(
      Format format,
      Schema schema,
      SchemaText text,
      @Nullable Provenance provenance,
      @Nullable Function<Schema, @Nullable String> misreading,
      @Nullable AvroSchema mergedFrom) {
    this.misreading = misreading;
    this.mergedFrom = mergedFrom;
    this.format = format;
    this.schema = schema;
    this.text = text;
    this.provenance = provenance;
  }

  @Override
  public Format format() {
    return format;
  }

  @Override
  public SchemaView view() {
    return AvroSchemaView.of(schema);
  }

  @Override
  public SchemaText text() {
    return text;
  }

  @Override
  public SchemaText plainText() {
    if (provenance != null || !text.text().contains(GenericData.STRING_PROP)) {
      return text;
    }
    try {
      JsonNode json = new ObjectMapper().readTree(text.text());
      json.findParents(GenericData.STRING_PROP).forEach(AvroSchema::removeHints);
      return new SchemaText(
          text.type(), AvroSchemaParser.parse(json.toString(), Map.of()).toString());
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void removeHints(JsonNode type) {
    ((ObjectNode) type).remove(GenericData.STRING_PROP);
    type.findParents(GenericData.STRING_PROP).forEach(AvroSchema::removeHints);
  }

  @Override
  public @Nullable String typeName() {
    return typeName(schema);
  }

  public static @Nullable String typeName(Schema schema) {
    return schema.getType() == Schema.Type.RECORD ? schema.getFullName() : null;
  }

  @Override
  public @Nullable String misreadBy(Supplier<@Nullable ParsedSchema> latest) {
    return misreading != null && latest.get() instanceof AvroSchema inUse
        ? misreading.apply(inUse.schema)
        : null;
  }

  @Override
  public @Nullable ParsedSchema mergedFrom() {
    return mergedFrom;
  }

  @Override
  public @Nullable String renameUndoneIn(List<ParsedSchema> versions) {
    return RenameCheck.doubledIn(
        schema, versions.stream().map(each -> ((AvroSchema) each).schema).toList());
  }

  @Override
  public @Nullable Provenance provenance() {
    return provenance;
  }
}
