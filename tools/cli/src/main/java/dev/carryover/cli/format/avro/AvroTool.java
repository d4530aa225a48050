package dev.carryover.cli.format.avro;

import dev.carryover.avro.merge.AvroSchemas;
import dev.carryover.avro.schema.AvroSchema;
import dev.carryover.cli.format.Breakage;
import dev.carryover.cli.format.FormatTool;
import dev.carryover.cli.format.JsonMapping;
import dev.carryover.cli.format.Listing;
import dev.carryover.cli.format.SchemaFile;
import dev.carryover.cli.format.SchemaFiles;
import dev.carryover.cli.format.ValueParts;
import dev.carryover.registry.SchemaText;
import dev.carryover.schema.TypeView.ScalarView;
import dev.carryover.spi.ParsedSchema;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Avro, from .avsc and .avdl files. */
public final class AvroTool implements FormatTool {
  static final String TYPE = "AVRO";

  @Override
  public String schemaType() {
    return TYPE;
  }

  @Override
  public String extension() {
    return "avsc";
  }

  @Override
  public boolean recognises(SchemaFile file) {
    return file.hasExtension("avsc")
        || file.hasExtension("avdl")
        || (file.isJson() && AvroFiles.isAvro(file.json()));
  }

  @Override
  public SchemaText load(SchemaFile file, SchemaFiles files) {
    return file.hasExtension("avdl")
        ? AvroFiles.fromIdl(file.path(), file.text(), files.type())
        : new AvroFiles(file).fromJson();
  }

  @Override
  public boolean isWrittenInJson() {
    return true;
  }

  @Override
  public SchemaText tableSchema(String table, Map<String, ScalarView> columns) {
    return new SchemaText(TYPE, AvroTables.schema(table, columns).toString());
  }

  @Override
  public String advice(Breakage breakage) {
    return switch (breakage.kind()) {
      case ADDED -> "give it a default or, if it was renamed, its old name as an alias";
      case REMOVED -> "keep it until all readers have a version that gives it a default";
      case RENAMED -> "keep the old name until all readers have the new one as an alias";
      case RETYPED, TYPE_RENAMED ->
          breakage.onlyOldReaders()
              ? "upgrade all readers first, or " + Breakage.NEW_FIELD
              : Breakage.NEW_FIELD
                  + " with a default; if only a type's name changed, give it the old one as an alias";
      case SYMBOLS_REMOVED -> "keep the symbols, or give the enum a default symbol";
      case SYMBOLS_ADDED -> "first give all readers a version whose enum has a default symbol";
      default -> "undo the change";
    };
  }

  @Override
  public ParsedSchema merge(List<ParsedSchema> writersNewestFirst, @Nullable ParsedSchema reader) {
    Schema merged = AvroSchemas.merge(writersNewestFirst.stream().map(AvroTool::schema).toList());
    if (reader != null) {
      merged = AvroSchemas.withReader(merged, schema(reader));
    }
    return writersNewestFirst
        .get(0)
        .format()
        .parse(new SchemaText(TYPE, merged.toString()), Map.of(), null);
  }

  @Override
  public List<String> encodings() {
    return List.of("avro");
  }

  @Override
  public JsonMapping mapping(ParsedSchema schema, String encoding) {
    return new AvroJson(schema(schema));
  }

  @Override
  public ValueParts parts() {
    return new AvroParts();
  }

  @Override
  public void list(Listing out, ParsedSchema writer, @Nullable ParsedSchema reader)
      throws IOException {
    AvroWalk.list(out, schema(writer), reader == null ? null : schema(reader));
  }

  private static Schema schema(ParsedSchema parsed) {
    return ((AvroSchema) parsed).schema;
  }
}
