package dev.carryover.cli.records;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.BadRecordException;
import dev.carryover.CarryoverSerializer;
import dev.carryover.SubjectNameStrategy;
import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.format.FormatTool;
import dev.carryover.cli.format.JsonMapping;
import dev.carryover.cli.format.JsonText;
import dev.carryover.cli.schema.Framing;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Contexts;
import dev.carryover.schema.FieldView;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.Fault;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** One type of one schema in one format, and the serializer that is pinned to it. */
final class Encoding implements AutoCloseable {
  /** Whose keys or values are written. */
  record Target(Connection connection, String topic, boolean isKey) {
    String subject(@Nullable String typeName) {
      return SubjectNameStrategy.of(connection.config(), isKey).subjectName(topic, isKey, typeName);
    }
  }

  /** What the serializer says of a record, in the form of {@link Fault#describe}. */
  static final class Refused extends Fault {
    private static final long serialVersionUID = 1;

    private Refused(BadRecordException cause) {
      super(
          String.valueOf(cause.getMessage())
              .replaceFirst("^[^\"]*\"[^\"]*\"(, schema id \\d+)?", ""),
          cause);
    }

    @Override
    public String describe() {
      return String.valueOf(getMessage());
    }
  }

  private final Target target;
  private final LoadedSchema schema;
  private final Supplier<List<LoadedSchema>> history;
  private final ParsedSchema parsed;
  private final String format;
  private final JsonMapping mapping;
  private final @Nullable String type;
  private final boolean allowsUndeclared;

  private @Nullable CarryoverSerializer<Object> serializer;
  private int id;

  /** The history is registered first, since a subject refuses an old version after a new one. */
  Encoding(
      Target target,
      LoadedSchema schema,
      Supplier<List<LoadedSchema>> history,
      @Nullable String type,
      String format,
      boolean allowsUndeclared) {
    this.target = target;
    this.schema = schema;
    this.history = history;
    this.parsed = schema.parsed();
    this.format = format;
    this.mapping = FormatTool.of(schema).mapping(parsed, format);
    this.type = mapping.choose(type);
    this.allowsUndeclared = allowsUndeclared;
  }

  List<FieldView> fields() {
    return mapping.record(parsed, type).fields();
  }

  Object read(JsonNode json) {
    Object value = mapping.fromJson(json, type);
    if (!allowsUndeclared) {
      mapping.requireDeclared(json);
    }
    return value;
  }

  /** Whether the value, read from this JSON, would be printed as it. */
  boolean prints(Object value, JsonNode json) {
    return JsonText.reparsed(mapping.toJson(value)).equals(json);
  }

  /** Writes the value that was read from this JSON. */
  byte[] write(Object value, JsonNode json, Headers headers) {
    if (serializer == null) {
      id = register();
      serializer = pinned();
    }
    if (mapping.hasUndeclaredFields(json)) {
      return framed(requireNonNull(mapping.verbatim(value)), headers);
    }
    try {
      return requireNonNull(serializer.serialize(target.topic(), headers, value));
    } catch (BadRecordException e) {
      byte[] body = mapping.verbatim(value);
      if (body == null) {
        throw new Refused(e);
      }
      return framed(body, headers);
    }
  }

  private byte[] framed(byte[] body, Headers headers) {
    headers.remove(Framing.headerName(target.isKey()));
    return new Framing(id, false).before(body, 0);
  }

  private int register() {
    SchemaRegistry registry = target.connection().registry();
    String subject = target.subject(typeName());
    Optional<SchemaVersion> known = schema.lookup(registry, subject);
    if (known.isPresent() && isReadable(subject, known.get())) {
      return known.get().id();
    }
    if (!target.connection().registers()) {
      throw new Fault(
          "subject \"%s\" lacks %s, and auto.register.schemas is false"
              .formatted(subject, schema.name()));
    }
    for (LoadedSchema earlier : history.get()) {
      try {
        var unused = earlier.register(registry, subject);
      } catch (SchemaRefusedException onlyMattersIfUsed) {
        // A line that needs it will say so.
      }
    }
    try {
      return schema.register(registry, subject).id();
    } catch (SchemaRefusedException e) {
      throw new Fault(
          "subject \"%s\" refuses %s: %s".formatted(subject, schema.name(), Failure.describe(e)),
          e);
    }
  }

  /** A lookup may answer from another context, where the topic's readers would not look. */
  private boolean isReadable(String subject, SchemaVersion version) {
    SchemaRegistry readers = target.connection().registry(target.topic(), target.isKey());
    return !Contexts.strayed(subject, version.subject())
        || readers.schema(version.id()).equals(Optional.of(version.schema()));
  }

  private @Nullable String typeName() {
    return type == null ? parsed.typeName() : mapping.fullName(type);
  }

  private CarryoverSerializer<Object> pinned() {
    Map<String, Object> config = target.connection().config();
    config.put("use.schema.id", id);
    config.put("auto.register.schemas", false);
    config.put("id.compatibility.strict", false);
    config.put("carryover.unplaced.fields", "fail");
    config.put("carryover.format", format);
    // No topic has this prefix, so none is taken for Streams' state, where pinning is ignored.
    config.put("application.id", "carryover produce");
    String own = mapping.serializerSchema();
    if (own != null) {
      config.put(target.isKey() ? "carryover.key.schema" : "carryover.value.schema", own);
    }
    var pinned = new CarryoverSerializer<Object>();
    pinned.configure(config, target.isKey());
    return pinned;
  }

  @Override
  public void close() {
    if (serializer != null) {
      serializer.close();
    }
  }
}
