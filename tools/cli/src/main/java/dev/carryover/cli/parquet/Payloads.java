package dev.carryover.cli.parquet;

import static java.util.Objects.requireNonNull;

import dev.carryover.cli.format.FormatTool;
import dev.carryover.cli.format.ValueParts;
import dev.carryover.cli.schema.Framing;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.cli.schema.WriterSchemas;
import dev.carryover.cli.schema.WriterSchemas.Match;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView;
import dev.carryover.spi.Body;
import dev.carryover.support.Fault;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.header.Headers;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/**
 * A topic's keys, or its values, in three columns: {@code value_bytes} for those that no schema
 * reads, and for the others {@code value} and the name of their schema in {@code value_schema}.
 */
public final class Payloads {
  /** A schema, and a writer for each of its types that the topic has. */
  private static final class Version {
    final ValueParts parts;
    final SchemaView view;
    final Set<TypeView> used = new LinkedHashSet<>();
    final IdentityHashMap<TypeView, ColumnMapper.Writer> writers = new IdentityHashMap<>();

    /** Null unless the schema has columns. */
    byte @Nullable [] name;

    Version(LoadedSchema schema) {
      parts = FormatTool.of(schema).parts();
      view = schema.parsed().view();
    }
  }

  public final WriterSchemas writers;

  private final boolean isKey;
  private final Column typed;
  private final String schemaColumn;
  private final String bytesColumn;
  private final Map<Framing, Version> versions = new HashMap<>();
  private boolean hasSchemas;
  private long untyped;

  public Payloads(SchemaRegistry registry, boolean isKey) {
    this.writers = new WriterSchemas(registry, FormatTool::wholeDecoder);
    this.isKey = isKey;
    this.typed = new Column(isKey ? "key" : "value");
    this.schemaColumn = typed.name + "_schema";
    this.bytesColumn = typed.name + "_bytes";
  }

  /** Only the records tell which of a file's types the topic has. */
  void notice(@Nullable Match match) {
    if (match != null && match.writer() != null && match.fault() == null) {
      LoadedSchema schema = match.writer().schema();
      Version version = versions.computeIfAbsent(match.framing(), unused -> new Version(schema));
      if (match.value() != null && (version.used.isEmpty() || version.view.root() == null)) {
        version.used.add(version.parts.typeOf(match.value(), version.view));
      }
    }
  }

  /** Gives a schema that was noticed its columns. Call it for the newest first. */
  public void addColumns(Framing framing, @Nullable String subject, @Nullable Integer number) {
    Version version = versions.get(framing);
    if (version == null) {
      return;
    }
    String name = subject == null ? framing.name().toString() : subject + ":" + number;
    version.name = Body.utf8(name);
    hasSchemas = true;
    // Where a name is only a title, it may change from one version to the next.
    typed.isChoice = !version.view.isStructural();
    try {
      for (TypeView type : version.used) {
        version.writers.put(type, new ColumnMapper(version.parts).map(type, typed));
      }
    } catch (Fault fault) {
      throw ParquetArchive.refusal("schema " + name, fault.in(typed.name));
    }
  }

  List<Type> types() {
    Type bytes = Primitive.BYTES.type(bytesColumn, Repetition.OPTIONAL);
    Type schema = Primitive.STRING.type(schemaColumn, Repetition.OPTIONAL);
    return hasSchemas ? List.of(typed.type(Repetition.OPTIONAL), schema, bytes) : List.of(bytes);
  }

  /** Fills the columns, which begin at this position, and gives the position after them. */
  int write(byte @Nullable [] payload, Headers headers, int position, RowWriter out) {
    int end = position + (hasSchemas ? 3 : 1);
    if (payload == null) {
      return end;
    }
    Match match = hasSchemas ? writers.match(payload, headers, isKey) : null;
    Version version = match == null || match.fault() != null ? null : versions.get(match.framing());
    if (match == null || version == null || version.name == null) {
      out.field(bytesColumn, end - 1, ParquetArchive.BYTES, payload);
      untyped++;
      return end;
    }
    Object value = match.value();
    if (value != null && !version.parts.isNull(value)) {
      var writer = requireNonNull(version.writers.get(version.parts.typeOf(value, version.view)));
      out.decodedFrom(payload);
      try {
        out.field(typed.name, position, writer, value);
      } catch (Fault fault) {
        throw fault.in(typed.name);
      }
    }
    out.field(schemaColumn, position + 1, ParquetArchive.BYTES, version.name);
    return end;
  }

  /** The file is begun, or begun again. */
  void start() {
    untyped = 0;
  }

  /** How many the file holds only as bytes. */
  public long untyped() {
    return untyped;
  }
}
