package dev.carryover.cli.schema;

import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Mode;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** The schemas that raw records name, fetched once. */
public final class WriterSchemas {
  public record Writer(LoadedSchema schema, Decoder decoder) {}

  /**
   * What a payload turned out to be.
   *
   * @param writer null if the registry lacks the schema
   * @param fault why the payload does not read, or null if it reads as {@code value}
   */
  public record Match(
      Framing framing, @Nullable Writer writer, @Nullable Object value, @Nullable Fault fault) {}

  private final SchemaRegistry registry;
  private final Function<LoadedSchema, Decoder> decoders;
  private final BoundedCache<Object, Optional<Writer>> known = new BoundedCache<>();

  /** With decoders that convert nothing. */
  public WriterSchemas(SchemaRegistry registry) {
    this(registry, schema -> decoder(schema.parsed(), null, Mode.DROP));
  }

  public WriterSchemas(SchemaRegistry registry, Function<LoadedSchema, Decoder> decoders) {
    this.registry = registry;
    this.decoders = decoders;
  }

  /** A decoder into the format's generic values, with numbers and bytes for logical types. */
  public static Decoder decoder(ParsedSchema writer, @Nullable ParsedSchema reader, Mode mode) {
    var options = Decoder.Options.generic(mode, reader, false);
    return writer.format().decoder(writer, options);
  }

  /** The schema with this id or GUID. */
  public @Nullable Writer find(Object name) {
    return known.get(name, this::fetch).orElse(null);
  }

  private Optional<Writer> fetch(Object name) {
    if (name instanceof Integer id && id < 0) {
      return Optional.empty();
    }
    Optional<SchemaText> found =
        name instanceof UUID guid ? registry.schema(guid) : registry.schema((Integer) name);
    return found
        .map(text -> new LoadedSchema("schema " + name, text, registry.referenced(text), null))
        .map(schema -> new Writer(schema, decoderOf(schema)));
  }

  private Decoder decoderOf(LoadedSchema schema) {
    try {
      return decoders.apply(schema);
    } catch (Fault invalid) {
      return new Refusing(String.valueOf(invalid.getMessage()));
    }
  }

  /** The first framing under which the payload reads, else its likeliest; null if it has none. */
  public @Nullable Match match(byte[] payload, Headers headers, boolean isKey) {
    Match best = null;
    for (Framing framing : Framing.candidates(payload, headers, isKey)) {
      Writer writer = find(framing.name());
      Fault fault;
      try {
        if (writer != null) {
          Object value = framing.read(writer.decoder(), payload, headers, isKey);
          return new Match(framing, writer, value, null);
        }
        fault = new Fault("the registry has no such schema; the writer may use another registry");
      } catch (Fault unreadable) {
        fault = unreadable;
      }
      if (best == null || (best.writer() == null && writer != null)) {
        best = new Match(framing, writer, null, fault);
      }
    }
    return best;
  }

  private record Refusing(String problem) implements Decoder {
    @Override
    public Object read(byte[] bytes, int start) {
      throw new Fault(problem);
    }

    @Override
    public int unknownFields() {
      return 0;
    }

    @Override
    public int droppedFields() {
      return 0;
    }
  }
}
