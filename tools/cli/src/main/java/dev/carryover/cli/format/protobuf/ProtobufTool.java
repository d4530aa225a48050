package dev.carryover.cli.format.protobuf;

import com.google.protobuf.Message;
import dev.carryover.cli.format.Breakage;
import dev.carryover.cli.format.CarriedFields;
import dev.carryover.cli.format.FormatTool;
import dev.carryover.cli.format.JsonMapping;
import dev.carryover.cli.format.Listing;
import dev.carryover.cli.format.SchemaFile;
import dev.carryover.cli.format.SchemaFiles;
import dev.carryover.cli.format.ValueParts;
import dev.carryover.protobuf.ProtobufSchemas;
import dev.carryover.registry.Finding;
import dev.carryover.registry.Finding.Code;
import dev.carryover.registry.SchemaText;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.Fault;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Protobuf, from .proto files. */
public final class ProtobufTool implements FormatTool {
  private static final Set<Code> ABOUT_ONEOFS =
      Set.of(
          Code.ONEOF_FIELD_REMOVED,
          Code.MULTIPLE_FIELDS_MOVED_TO_ONEOF,
          Code.FIELD_MOVED_TO_EXISTING_ONEOF);

  @Override
  public String schemaType() {
    return "PROTOBUF";
  }

  @Override
  public String extension() {
    return "proto";
  }

  @Override
  public boolean recognises(SchemaFile file) {
    return file.hasExtension("proto");
  }

  @Override
  public SchemaText load(SchemaFile file, SchemaFiles files) {
    return files.withImports(this, file, file.imports(), name -> locate(file, name));
  }

  private static Optional<Path> locate(SchemaFile from, String name) {
    if (name.startsWith("google/protobuf/")) {
      return Optional.empty();
    }
    // An import is relative to a source root, which is most often above the file.
    List<Path> folders = new ArrayList<>(from.folders());
    for (Path up = folders.get(0).getParent(); up != null; up = up.getParent()) {
      folders.add(up);
    }
    Optional<Path> found = SchemaFile.find(folders, name);
    boolean isBuiltIn = name.matches("(google/type|confluent)/.*");
    if (found.isEmpty() && !isBuiltIn) {
      throw from.lacksImport(name);
    }
    return found;
  }

  @Override
  public String advice(Breakage breakage) {
    return Collections.disjoint(breakage.codes(), ABOUT_ONEOFS)
        ? breakage.adviceForNumberedFields("package")
        : "leave the existing fields where they were, and give a oneof only new ones";
  }

  /** These findings tell what became of something on the way from the writer to the reader. */
  @Override
  public String reason(Finding finding, boolean forOldReaders) {
    return finding.path().isEmpty()
        ? finding.message()
        : "%sit %s (%s)"
            .formatted(forOldReaders ? "going back, " : "", finding.detail(), finding.code());
  }

  @Override
  public ParsedSchema merge(List<ParsedSchema> writersNewestFirst, @Nullable ParsedSchema reader) {
    return FormatTool.fold(writersNewestFirst, reader, ProtobufSchemas::merge);
  }

  @Override
  public List<String> encodings() {
    return List.of("protobuf");
  }

  @Override
  public JsonMapping mapping(ParsedSchema schema, String encoding) {
    return new ProtobufJson(schema);
  }

  @Override
  public ValueParts parts() {
    return new ProtobufParts();
  }

  @Override
  public void list(Listing out, ParsedSchema writer, @Nullable ParsedSchema reader)
      throws IOException {
    ProtobufWalk.list(
        out,
        ProtobufSchemas.descriptor(writer),
        reader == null ? null : ProtobufSchemas.descriptor(reader));
  }

  @Override
  public boolean carriesUndeclaredFields() {
    return true;
  }

  @Override
  public Consumer<Object> validator(ParsedSchema reader, String encoding) {
    return value -> {
      var type = ((Message) value).getDescriptorForType();
      if (!type.getFile().equals(ProtobufSchemas.descriptor(reader))) {
        throw new Fault(
            "the record is a %s, which the reader's schema lacks".formatted(type.getFullName()));
      }
    };
  }

  @Override
  public CarriedFields carriedFields(ParsedSchema writer, ParsedSchema reader) {
    return CarriedFields.inPlaces(writer, reader, ProtobufSchemas::unknownPaths);
  }
}
