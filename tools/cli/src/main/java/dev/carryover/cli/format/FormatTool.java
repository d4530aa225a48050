package dev.carryover.cli.format;

import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.cli.schema.WriterSchemas;
import dev.carryover.registry.Finding;
import dev.carryover.registry.SchemaText;
import dev.carryover.schema.TypeView.ScalarView;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Mode;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the commands know about one type of schema. Each format has one, in a package of its
 * own, and {@link ServiceLoader} finds them. No other class of the command line names a format.
 */
public interface FormatTool {
  List<FormatTool> ALL =
      ServiceLoader.load(FormatTool.class).stream().map(ServiceLoader.Provider::get).toList();

  static Optional<FormatTool> find(String schemaType) {
    return ALL.stream().filter(tool -> tool.schemaType().equals(schemaType)).findFirst();
  }

  static FormatTool of(LoadedSchema schema) {
    return find(schema.type()).orElseThrow(schema::unknownType);
  }

  /** A decoder that drops nothing. In some formats the bytes may hold more than their schema. */
  static Decoder wholeDecoder(LoadedSchema writer) {
    Mode mode = of(writer).carriesUndeclaredFields() ? Mode.CARRY : Mode.DROP;
    return WriterSchemas.decoder(writer.parsed(), null, mode);
  }

  /** The registry's name for the format's schemas. */
  String schemaType();

  // Schema files.

  /** The usual one, without the dot. */
  String extension();

  boolean recognises(SchemaFile file);

  /** Reads a schema. The files that it refers to go through {@link SchemaFiles#withImports}. */
  SchemaText load(SchemaFile file, SchemaFiles files);

  /** Whether its schemas are written in JSON, and so are printed indented. */
  default boolean isWrittenInJson() {
    return false;
  }

  /**
   * The schema of a database table's rows, or null unless tables are sent in this format. Every
   * field is optional, so that adding or dropping a column breaks no reader.
   */
  default @Nullable SchemaText tableSchema(String table, Map<String, ScalarView> columns) {
    return null;
  }

  // Changes of schema.

  /** How to mend a change that breaks readers. */
  String advice(Breakage breakage);

  /** Why a change breaks the old or the new readers, to print below its path. */
  default String reason(Finding finding, boolean forOldReaders) {
    return finding.detail();
  }

  /** A schema with the fields of all of them, or null if the format never merges. */
  @Nullable ParsedSchema merge(
      List<ParsedSchema> writersNewestFirst, @Nullable ParsedSchema reader);

  // Records.

  /** The values of {@code carryover.format} that use these schemas, the usual one first. */
  List<String> encodings();

  /** The encoding of a body, by the first of the format's own bytes. */
  default String encodingOf(byte first) {
    return encodings().get(0);
  }

  JsonMapping mapping(ParsedSchema schema, String encoding);

  ValueParts parts();

  /** Adds a row for each part of the body, which begins at the listing's position. */
  void list(Listing out, ParsedSchema writer, @Nullable ParsedSchema reader) throws IOException;

  /** Whether a value has fields that its own schema lacks only if it is read to carry them. */
  default boolean carriesUndeclaredFields() {
    return false;
  }

  /** Whether decoding may put U+FFFD in place of bytes that are not UTF-8, and say nothing. */
  default boolean mayGarbleText() {
    return true;
  }

  // Reading as a service would. Generic values forgive more than a service's classes do.

  /** Throws a {@link Fault} if the schemas are for different types. */
  default void requireSameType(ParsedSchema writer, ParsedSchema reader) {}

  /** Throws a {@link Fault} for each value that was read though the reader's schema forbids it. */
  default Consumer<Object> validator(ParsedSchema reader, String encoding) {
    return value -> {};
  }

  default CarriedFields carriedFields(ParsedSchema writer, ParsedSchema reader) {
    return CarriedFields.inPlaces(writer, reader, Origin::names);
  }

  /** A validator for a format that checks required fields and other rules when it writes. */
  static Consumer<Object> validatorByWriting(ParsedSchema reader, String encoding) {
    Encoder encoder = reader.format().encoder(Encoder.Options.generic(Mode.DROP, encoding, true));
    return value -> encoder.write(value, null, reader, false).release();
  }

  /** A merge for a format that merges two schemas at a time. */
  static ParsedSchema fold(
      List<ParsedSchema> writers,
      @Nullable ParsedSchema reader,
      BinaryOperator<ParsedSchema> merge) {
    return Stream.concat(writers.stream(), Stream.ofNullable(reader)).reduce(merge).orElseThrow();
  }
}
