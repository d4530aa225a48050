package dev.carryover.thrift.idl;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.carryover.registry.SchemaText;
import dev.carryover.schema.SchemaView;
import dev.carryover.spi.Format;
import dev.carryover.spi.Formats;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.Provenance;
import dev.carryover.support.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One struct of an IDL file. A file that a registry gives stands for its first. */
public final class ThriftSchema implements ParsedSchema {
  public static final Format FORMAT = requireNonNull(Formats.forSchemaType(ThriftRules.TYPE));

  private record Source(
      SchemaText text,
      Map<String, SchemaText> referenced,
      @Nullable Provenance provenance,
      boolean builtInUuidWins) {}

  /** So that equal schemas share their structs, and all that is cached by those. */
  private static final Cache<Source, ThriftSchema> BY_SOURCE =
      Caffeine.newBuilder().weakValues().executor(Runnable::run).build();

  public final String namespace;
  public final List<IdlStruct> structs;
  public final int index;

  /** Whether the file, or one that it includes, has its own type named uuid. */
  public final boolean hasOwnUuid;

  private final SchemaText text;
  private final Map<String, SchemaText> included;
  private final @Nullable Provenance provenance;
  private final List<ThriftSchema> file;

  private ThriftSchema(
      String namespace,
      List<IdlStruct> structs,
      SchemaText text,
      Map<String, SchemaText> included,
      @Nullable Provenance provenance,
      boolean hasOwnUuid,
      List<ThriftSchema> file) {
    this.hasOwnUuid = hasOwnUuid;
    this.namespace = namespace;
    this.structs = structs;
    this.index = file.size();
    this.text = text;
    this.included = included;
    this.provenance = provenance;
    this.file = file;
  }

  public static ThriftSchema parse(
      SchemaText text, Map<String, SchemaText> referenced, @Nullable Provenance provenance) {
    return BY_SOURCE.get(new Source(text, referenced, provenance, false), ThriftSchema::parse);
  }

  /** For a caller that goes on to change the structs. */
  public static ThriftSchema parseUnshared(SchemaText text, Map<String, SchemaText> referenced) {
    return parse(new Source(text, referenced, null, false));
  }

  /** The same text, with every {@code uuid} in it taken for Thrift's built-in type. */
  public ThriftSchema withBuiltInUuid() {
    return hasOwnUuid
        ? BY_SOURCE.get(new Source(text, included, provenance, true), ThriftSchema::parse).at(index)
        : this;
  }

  private static ThriftSchema parse(Source source) {
    IdlParser idl = IdlParser.parse(source.text.text(), source.referenced, source.builtInUuidWins);
    if (idl.structs.isEmpty()) {
      throw new IllegalArgumentException("it declares no struct");
    }
    return of(
        idl.namespace,
        idl.structs,
        source.text,
        source.referenced,
        source.provenance,
        idl.hasOwnUuid);
  }

  public static ThriftSchema printed(String namespace, List<IdlStruct> structs) {
    return of(
        namespace,
        structs,
        new SchemaText(ThriftRules.TYPE, IdlPrinter.print(namespace, structs)),
        Map.of(),
        null,
        false);
  }

  private static ThriftSchema of(
      String namespace,
      List<IdlStruct> structs,
      SchemaText text,
      Map<String, SchemaText> included,
      @Nullable Provenance provenance,
      boolean hasOwnUuid) {
    List<ThriftSchema> file = new ArrayList<>();
    while (file.size() < structs.size()) {
      file.add(new ThriftSchema(namespace, structs, text, included, provenance, hasOwnUuid, file));
    }
    return file.get(0);
  }

  public IdlStruct struct() {
    return structs.get(index);
  }

  /** The schema of the same file's struct at this position. */
  public ThriftSchema at(int position) {
    return file.get(position);
  }

  /** The schema of a struct that this file declares, or that one of its includes does. */
  public ThriftSchema of(IdlStruct struct) {
    int position = struct == struct() ? index : structs.indexOf(struct);
    return position >= 0 ? at(position) : struct.alone(namespace);
  }

  public @Nullable ThriftSchema named(String name) {
    for (ThriftSchema schema : file) {
      if (schema.struct().name.equals(name)) {
        return schema;
      }
    }
    return null;
  }

  @Override
  public Format format() {
    return FORMAT;
  }

  @Override
  public SchemaView view() {
    return ThriftSchemaView.of(IdlParser.parse(text.text(), included));
  }

  @Override
  public SchemaText text() {
    return text;
  }

  @Override
  public String typeName() {
    return fullName(struct());
  }

  public String fullName(IdlStruct struct) {
    return namespace.isEmpty() ? struct.name : namespace + "." + struct.name;
  }

  @Override
  public boolean declares(@Nullable String typeName) {
    return typeName != null && named(Names.simple(typeName)) != null;
  }

  @Override
  public @Nullable Provenance provenance() {
    return provenance;
  }
}
