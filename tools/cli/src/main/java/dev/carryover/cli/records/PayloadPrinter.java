package dev.carryover.cli.records;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.carryover.cli.format.FormatTool;
import dev.carryover.cli.format.JsonMapping;
import dev.carryover.cli.format.Plain;
import dev.carryover.cli.schema.Framing;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.cli.schema.SchemaNames;
import dev.carryover.cli.schema.WriterSchemas;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.schema.FieldView;
import dev.carryover.schema.TypeView;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Turns a topic's keys, or its values, into plain JSON. Safe to share between threads. */
final class PayloadPrinter {
  /** The type is null if the format's files have only one, and the format if it is the usual. */
  record Printed(
      JsonNode json,
      Framing framing,
      LoadedSchema writer,
      @Nullable String type,
      @Nullable String format) {}

  private final SchemaRegistry registry;
  private final String subject;
  private final boolean isKey;
  private final @Nullable ReaderSchema reader;
  private final WriterSchemas writers;
  private final BoundedCache<List<Object>, JsonMapping> mappings = new BoundedCache<>();
  private final BoundedCache<List<Object>, TypeView.StructView> records = new BoundedCache<>();
  private final BoundedCache<Object, Optional<SchemaVersion>> versions = new BoundedCache<>();

  PayloadPrinter(
      SchemaRegistry registry, String topic, boolean isKey, @Nullable ReaderSchema reader) {
    this.registry = registry;
    this.subject = SchemaNames.subject(topic, isKey);
    this.isKey = isKey;
    this.reader = reader;
    this.writers =
        new WriterSchemas(registry, reader == null ? FormatTool::wholeDecoder : reader::dropping);
  }

  /** Null if the payload names no schema. Throws a {@link Fault} if it cannot be printed whole. */
  @Nullable Printed print(byte[] payload, Headers headers) {
    WriterSchemas.Match match = writers.match(payload, headers, isKey);
    if (match == null) {
      return null;
    } else if (match.fault() != null) {
      throw match.fault();
    } else if (match.value() == null || match.value() instanceof NullNode) {
      throw new Fault("its body is null, which would pass for a tombstone");
    }
    Framing framing = match.framing();
    LoadedSchema writer = requireNonNull(match.writer()).schema();
    FormatTool tool = FormatTool.of(writer);
    String format = tool.encodingOf(first(framing, payload, headers));
    JsonMapping mapping =
        mappings.get(
            List.of(framing.name(), format),
            unused -> tool.mapping(reader == null ? writer.parsed() : reader.parsed, format));
    JsonNode json = mapping.toJson(match.value());
    if (tool.mayGarbleText()) {
      requireUtf8(json, payload);
    }
    boolean usual = format.equals(tool.encodings().get(0));
    return new Printed(json, framing, writer, mapping.typeOf(match.value()), usual ? null : format);
  }

  /** The record type that the value was printed as. Throws a {@link Fault} if it is no record. */
  TypeView.StructView recordOf(Printed printed) {
    return records.get(
        List.of(printed.framing().name(), String.valueOf(printed.type())),
        unused -> recordIn(reader == null ? printed.writer() : reader.schema, printed.type()));
  }

  /** The fields that this value's type has in any version of the subject, the newest's first. */
  List<FieldView> fieldsLike(Printed printed) {
    List<FieldView> fields = new ArrayList<>();
    try {
      for (var version :
          reader == null ? PayloadWriter.versions(registry, subject) : List.<LoadedSchema>of()) {
        try {
          fields.addAll(0, recordIn(version, printed.type()).fields());
        } catch (Fault ofAnotherType) {
          // A record of that version is refused if it comes.
        }
      }
    } catch (RegistryException e) {
      // A consumer's credentials may allow nothing but fetching by id.
    }
    fields.addAll(recordOf(printed).fields());
    return fields;
  }

  private static TypeView.StructView recordIn(LoadedSchema schema, @Nullable String type) {
    FormatTool tool = FormatTool.of(schema);
    ParsedSchema parsed = schema.parsed();
    JsonMapping mapping = tool.mapping(parsed, tool.encodings().get(0));
    return mapping.record(parsed, mapping.choose(type));
  }

  /** The subject and version of the writer's schema, if the registry tells. */
  Optional<SchemaVersion> version(Printed printed) {
    return versions.get(
        printed.framing().name(),
        unused ->
            SchemaNames.version(registry, printed.framing(), printed.writer().text(), subject));
  }

  /** The first of the format's own bytes. */
  private byte first(Framing framing, byte[] payload, Headers headers) {
    byte[] header = framing.inHeader() ? Framing.header(headers, isKey) : null;
    if (header != null && header.length > framing.size()) {
      return header[framing.size()];
    }
    return framing.start() < payload.length ? payload[framing.start()] : 0;
  }

  /** Refuses a U+FFFD that the decoder put there. */
  private static void requireUtf8(JsonNode json, byte[] payload) {
    if (json.isTextual()) {
      Plain.requireUtf8(json.textValue(), payload);
    } else if (json.isArray()) {
      json.forEach(element -> requireUtf8(element, payload));
    } else if (json.isObject()) {
      Plain.members(
          json,
          (name, member) -> {
            Plain.requireUtf8(name, payload);
            requireUtf8(member, payload);
          });
    }
  }
}
