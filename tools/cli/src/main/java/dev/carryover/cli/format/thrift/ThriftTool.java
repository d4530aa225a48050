package dev.carryover.cli.format.thrift;

import dev.carryover.cli.format.Breakage;
import dev.carryover.cli.format.FormatTool;
import dev.carryover.cli.format.JsonMapping;
import dev.carryover.cli.format.Listing;
import dev.carryover.cli.format.SchemaFile;
import dev.carryover.cli.format.SchemaFiles;
import dev.carryover.cli.format.ValueParts;
import dev.carryover.registry.SchemaText;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.thrift.ThriftType;
import dev.carryover.thrift.idl.IdlMerger;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Thrift, from .thrift files, in the compact or the binary protocol. */
public final class ThriftTool implements FormatTool {
  @Override
  public String schemaType() {
    return "THRIFT";
  }

  @Override
  public String extension() {
    return "thrift";
  }

  @Override
  public boolean recognises(SchemaFile file) {
    return file.hasExtension("thrift");
  }

  @Override
  public SchemaText load(SchemaFile file, SchemaFiles files) {
    return files.withImports(this, file, file.imports(), name -> Optional.of(locate(file, name)));
  }

  private static Path locate(SchemaFile from, String name) {
    return SchemaFile.find(from.folders(), name).orElseThrow(() -> from.lacksImport(name));
  }

  @Override
  public String advice(Breakage breakage) {
    return breakage.adviceForNumberedFields("namespace");
  }

  @Override
  public ParsedSchema merge(List<ParsedSchema> writersNewestFirst, @Nullable ParsedSchema reader) {
    return FormatTool.fold(writersNewestFirst, reader, IdlMerger::mergeFiles);
  }

  @Override
  public List<String> encodings() {
    return List.of("thrift-compact", "thrift-binary");
  }

  @Override
  public String encodingOf(byte first) {
    return encodings().get(first == ThriftWalk.BINARY ? 1 : 0);
  }

  @Override
  public JsonMapping mapping(ParsedSchema schema, String encoding) {
    return new ThriftJson(schema);
  }

  @Override
  public ValueParts parts() {
    return new ThriftParts();
  }

  @Override
  public void list(Listing out, ParsedSchema writer, @Nullable ParsedSchema reader)
      throws IOException {
    try {
      ThriftWalk.list(
          out, ThriftType.structs(writer), reader == null ? List.of() : ThriftType.structs(reader));
    } catch (TException e) {
      throw new IOException(e);
    }
  }

  @Override
  public boolean carriesUndeclaredFields() {
    return true;
  }

  @Override
  public Consumer<Object> validator(ParsedSchema reader, String encoding) {
    return FormatTool.validatorByWriting(reader, encoding);
  }
}
