package dev.carryover.cli.records;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.Message;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.cli.schema.WriterSchemas;
import dev.carryover.protobuf.ProtobufSchemas;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Format;
import dev.carryover.spi.Mode;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.RecordView;
import dev.carryover.support.Fault;
import dev.carryover.thrift.ThriftStruct;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads as a service with this schema would. Generic values are more forgiving than a service's
 * classes, so it also refuses another format, another type, and a value that the schema forbids.
 */
public final class ReaderSchema {
  /** The fields that one record has and the reader lacks, as dotted paths. */
  record Carrying(Set<String> fields) {}

  /** Reads one payload, with as many decoders as it likes. */
  private interface Steps {
    @Nullable Object read(Function<Decoder, @Nullable Object> payload, byte first);
  }

  public final LoadedSchema schema;
  public final ParsedSchema parsed;
  private final Map<String, Encoder> encoders = new ConcurrentHashMap<>();

  public ReaderSchema(LoadedSchema schema) {
    this.schema = schema;
    this.parsed = schema.parsed();
  }

  /** Gives values with only the reader's fields. */
  Decoder dropping(LoadedSchema writer) {
    Decoder decoder = WriterSchemas.decoder(readable(writer), parsed, Mode.DROP);
    return decoder((payload, first) -> checked(payload.apply(decoder), first));
  }

  /** Gives a {@link Carrying} for each payload. */
  public Decoder carrying(LoadedSchema writer) {
    ParsedSchema written = readable(writer);
    if (schema.type().equals("JSON")) {
      // A tree knows all that it holds, so what the reader lacks is what dropping takes away.
      Decoder whole = WriterSchemas.decoder(written, null, Mode.DROP);
      Decoder dropping = dropping(writer);
      return decoder(
          (payload, first) -> {
            Set<String> fields = new LinkedHashSet<>();
            JsonNode known = (JsonNode) requireNonNull(payload.apply(dropping));
            TreeJson.pruned(
                (JsonNode) requireNonNull(payload.apply(whole)), known, "", fields::add);
            return new Carrying(fields);
          });
    }
    var options = Decoder.Options.generic(Mode.WRAP, parsed, true);
    Decoder wrapping = written.format().decoder(written, options);
    return decoder(
        (payload, first) -> {
          Origin origin = (Origin) requireNonNull(payload.apply(wrapping));
          Set<String> fields =
              new LinkedHashSet<>(
                  origin.value() instanceof Message
                      ? ProtobufSchemas.unknownPaths(origin)
                      : origin.names());
          carriedIn(checked(origin.value(), first), "", fields);
          return new Carrying(fields);
        });
  }

  /** Each record holds its own unknown fields. */
  private void carriedIn(@Nullable Object value, String prefix, Set<String> fields) {
    Format format = parsed.format();
    RecordView record = value != null && format.owns(value.getClass()) ? format.view(value) : null;
    if (record != null) {
      requireNonNull(record.place()).names().forEach(name -> fields.add(prefix + name));
      for (int i = 0; i < record.knownCount(); i++) {
        carriedIn(record.get(i), prefix + record.fields().get(i).name() + ".", fields);
      }
    } else if (value instanceof Map<?, ?> map) {
      carriedIn(List.of(map.keySet(), map.values()), prefix, fields);
    } else if (value instanceof Collection<?> elements) {
      elements.forEach(element -> carriedIn(element, prefix, fields));
    }
  }

  private ParsedSchema readable(LoadedSchema writer) {
    if (!writer.type().equals(schema.type())) {
      throw new Fault(
          "its schema is of type %s, and the reader's %s".formatted(writer.type(), schema.type()));
    }
    ParsedSchema written = writer.parsed();
    String title = written.typeName();
    if (schema.type().equals("JSON") && title != null && !parsed.declares(title)) {
      throw new Fault(
          "its schema's title is \"%s\", and the reader's \"%s\""
              .formatted(title, parsed.typeName()));
    }
    return written;
  }

  private @Nullable Object checked(@Nullable Object value, byte first) {
    if (value instanceof Message message) {
      var type = message.getDescriptorForType();
      if (!type.getFile().equals(ProtobufSchemas.descriptor(parsed))) {
        throw new Fault(
            "the record is a %s, which the reader's schema lacks".formatted(type.getFullName()));
      }
    } else if (value instanceof JsonNode || value instanceof ThriftStruct) {
      // These formats check required fields and other rules when they write.
      encoders
          .computeIfAbsent(JsonMapping.format(schema.type(), first), this::encoder)
          .write(value, null, parsed, false)
          .release();
    }
    return value;
  }

  private Encoder encoder(String format) {
    return parsed.format().encoder(Encoder.Options.generic(Mode.DROP, format, true));
  }

  private static Decoder decoder(Steps steps) {
    return new Decoder() {
      @Override
      public @Nullable Object read(byte[] bytes, int start) {
        return steps.read(each -> each.read(bytes, start), start < bytes.length ? bytes[start] : 0);
      }

      @Override
      public @Nullable Object read(byte[] header, int end, byte[] body) {
        return steps.read(each -> each.read(header, end, body), body.length > 0 ? body[0] : 0);
      }

      @Override
      public int unknownFields() {
        throw new UnsupportedOperationException("only a deserializer's metrics ask");
      }

      @Override
      public int droppedFields() {
        return unknownFields();
      }
    };
  }
}
