package dev.carryover.cli.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.carryover.BadRecordException;
import dev.carryover.CarryoverSerializer;
import dev.carryover.SubjectNameStrategy;
import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.schema.Framing;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.cli.schema.WriterSchemas;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Contexts;
import dev.carryover.spi.Body;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Mode;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.Fault;
import java.util.Arrays;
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

  /** Drops what a JSON Schema does not declare. Null if that is allowed, or is another format. */
  private final @Nullable Decoder pruning;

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
    this.mapping = JsonMapping.of(schema, parsed, format);
    this.type = mapping.choose(type);
    boolean prunes = schema.type().equals("JSON") && !allowsUndeclared;
    this.pruning = prunes ? WriterSchemas.decoder(parsed, parsed, Mode.DROP) : null;
  }

  Object read(JsonNode json) {
    Object value = mapping.fromJson(json, type);
    if (pruning != null) {
      Object declared = pruning.read(JsonText.toString(json).getBytes(UTF_8), 0);
      TreeJson.pruned(
          json,
          (JsonNode) requireNonNull(declared),
          "",
          path -> {
            throw new Fault(
                    "the schema has no such property. If it is meant, give --allow-undeclared")
                .in(path);
          });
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
    boolean isProtobuf = mapping instanceof ProtobufJson;
    if (isProtobuf && json.findValue(ProtobufJson.WIRE) != null) {
      return undeclared(value, headers);
    }
    try {
      return requireNonNull(serializer.serialize(target.topic(), headers, value));
    } catch (BadRecordException e) {
      if (isProtobuf) {
        return undeclared(value, headers);
      }
      throw new Refused(e);
    }
  }

  /**
   * Protobuf lets a record hold fields and enum numbers that its schema lacks. A pinned serializer
   * refuses or strips them, so such a message is framed here.
   */
  private byte[] undeclared(Object message, Headers headers) {
    var options = Encoder.Options.generic(Mode.CARRY, format, true);
    Body body = parsed.format().encoder(options).write(message, null);
    byte[] indexes = Arrays.copyOf(body.finish(Body.START), body.framed());
    // The encoder would let an enum's known value replace an unknown one beside it.
    byte[] bytes =
        ByteString.copyFrom(indexes).concat(((Message) message).toByteString()).toByteArray();
    headers.remove(Framing.headerName(target.isKey()));
    return new Framing(id, false).before(bytes, 0);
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
    String first = parsed.typeName();
    if (type == null || first == null) {
      return first;
    }
    // Thrift's types go by their simple names, and share the file's namespace.
    return schema.type().equals("THRIFT")
        ? first.substring(0, first.lastIndexOf('.') + 1) + type
        : type;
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
    if (mapping instanceof AvroJson avro) {
      // A value that is no record brings no schema of its own.
      config.put(
          target.isKey() ? "carryover.key.schema" : "carryover.value.schema",
          avro.schema().toString());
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
