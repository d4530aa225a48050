package dev.carryover.cli.format.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.cli.format.Breakage;
import dev.carryover.cli.format.CarriedFields;
import dev.carryover.cli.format.FormatTool;
import dev.carryover.cli.format.JsonMapping;
import dev.carryover.cli.format.Listing;
import dev.carryover.cli.format.SchemaFile;
import dev.carryover.cli.format.SchemaFiles;
import dev.carryover.cli.format.ValueParts;
import dev.carryover.cli.schema.WriterSchemas;
import dev.carryover.json.schema.JsonPlace;
import dev.carryover.registry.Finding.Code;
import dev.carryover.registry.SchemaText;
import dev.carryover.schema.Edit;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Mode;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.Fault;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** JSON Schema, from .json files, with bodies in JSON or MessagePack. */
public final class JsonTool implements FormatTool {
  private static final String MESSAGE_PACK = "msgpack";

  @Override
  public String schemaType() {
    return "JSON";
  }

  @Override
  public String extension() {
    return "json";
  }

  @Override
  public boolean recognises(SchemaFile file) {
    return file.isJson();
  }

  @Override
  public SchemaText load(SchemaFile file, SchemaFiles files) {
    return files.withImports(
        this, file, JsonFiles.refs(file), name -> JsonFiles.locate(file, name));
  }

  @Override
  public boolean isWrittenInJson() {
    return true;
  }

  @Override
  public String advice(Breakage breakage) {
    if (breakage.codes().contains(Code.REQUIRED_FIELD_ADDED)) {
      return breakage.onlyOldReaders()
          ? "keep it required until all readers have a version in which it is optional"
          : "leave it out of \"required\", or give it a default";
    }
    if (breakage.codes().contains(Code.CONTENT_MODEL_CHANGED)) {
      return "use the lenient policy, under which optional properties may come and go";
    }
    if (breakage.kind() == Edit.Kind.RETYPED) {
      return Breakage.NEW_FIELD;
    }
    return breakage.onlyOldReaders()
        ? "upgrade all readers first, or allow no more than before"
        : "allow all that the old schema allowed";
  }

  /** A record goes out under its writer's schema as it stands, so nothing is merged. */
  @Override
  public @Nullable ParsedSchema merge(
      List<ParsedSchema> writersNewestFirst, @Nullable ParsedSchema reader) {
    return null;
  }

  @Override
  public List<String> encodings() {
    return List.of("json", MESSAGE_PACK);
  }

  @Override
  public String encodingOf(byte first) {
    return encodings().get(first < 0 ? 1 : 0);
  }

  @Override
  public JsonMapping mapping(ParsedSchema schema, String encoding) {
    return new TreeJson(
        encoding.equals(MESSAGE_PACK), WriterSchemas.decoder(schema, schema, Mode.DROP));
  }

  @Override
  public ValueParts parts() {
    return new TreeParts();
  }

  @Override
  public void list(Listing out, ParsedSchema writer, @Nullable ParsedSchema reader)
      throws IOException {
    JsonWalk.list(
        out,
        encodingOf(out.bytes[out.position()]).equals(MESSAGE_PACK),
        reader == null ? null : known(out, writer, reader));
  }

  private static JsonWalk.@Nullable Known known(
      Listing out, ParsedSchema writer, ParsedSchema reader) {
    try {
      Decoder dropping = WriterSchemas.decoder(writer, reader, Mode.DROP);
      JsonNode kept = (JsonNode) dropping.read(out.bytes, out.position());
      return kept == null ? null : new JsonWalk.Known(kept, JsonPlace.of(reader));
    } catch (Fault broken) {
      return null;
    }
  }

  @Override
  public boolean mayGarbleText() {
    return false;
  }

  @Override
  public void requireSameType(ParsedSchema writer, ParsedSchema reader) {
    String title = writer.typeName();
    if (title != null && !reader.declares(title)) {
      throw new Fault(
          "its schema's title is \"%s\", and the reader's \"%s\""
              .formatted(title, reader.typeName()));
    }
  }

  @Override
  public Consumer<Object> validator(ParsedSchema reader, String encoding) {
    return FormatTool.validatorByWriting(reader, encoding);
  }

  /** A tree knows all that it holds, so what the reader lacks is what dropping takes away. */
  @Override
  public CarriedFields carriedFields(ParsedSchema writer, ParsedSchema reader) {
    Decoder whole = WriterSchemas.decoder(writer, null, Mode.DROP);
    Decoder dropping = WriterSchemas.decoder(writer, reader, Mode.DROP);
    return (payload, validator) -> {
      JsonNode known = (JsonNode) requireNonNull(payload.apply(dropping));
      validator.accept(known);
      Set<String> fields = new LinkedHashSet<>();
      TreeJson.pruned((JsonNode) requireNonNull(payload.apply(whole)), known, "", fields::add);
      return fields;
    };
  }
}
