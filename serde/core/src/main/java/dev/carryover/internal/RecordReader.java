package dev.carryover.internal;

import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import dev.carryover.CarryoverConfig;
import dev.carryover.bind.Conversion;
import dev.carryover.bind.Conversions;
import dev.carryover.carry.Wrappers;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.limits.DeepStack;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Format;
import dev.carryover.spi.Formats;
import dev.carryover.spi.Mode;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import dev.carryover.support.OutOfStack;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** A configured deserializer: bytes, frame, schema, decoder, value. */
public final class RecordReader implements AutoCloseable {
  private record Use(@Nullable String topic, ParsedSchema writer) {}

  private record Metered(Decoder decoder, boolean keepsBytes, Counter records) {}

  private final Settings settings;
  private final Meters meters;
  private final Mode mode;
  private final ReadTypes types;
  private final @Nullable ParsedSchema readerSchema;
  private final @Nullable Conversion conversion;
  private final boolean readsHeaders;
  private final boolean readsLatest;
  private final Schemas schemas;
  private final BoundedCache<Object, Metered> decoders = new BoundedCache<>();
  private final UnreadTopics unread = new UnreadTopics();

  /** By id or GUID, the decoders that have read a record of the topic. */
  private final TopicCache<Object, Metered> proven = new TopicCache<>();

  private final BoundedCache<Use, String> subjects = new BoundedCache<>();

  public RecordReader(Settings settings) {
    this.settings = settings;
    this.mode = settings.mode();
    this.types = new ReadTypes(settings);
    this.readerSchema = settings.schema();
    Conversions.Custom custom = settings.conversion();
    this.conversion = custom == null ? null : custom.conversion();
    this.readsHeaders = settings.text(Config.ID_DESERIALIZER).endsWith("DualSchemaIdDeserializer");
    Class<?> type = settings.type();
    Format owner = type == null ? null : Formats.owning(type);
    boolean generic = type == null || (owner != null && owner.isGeneric(type));
    this.readsLatest =
        settings.is(CarryoverConfig.USE_LATEST_VERSION) && readerSchema == null && generic;
    this.meters = new Meters(settings);
    this.schemas = new Schemas(settings, meters);
  }

  /** Reads a payload, which is {@code owned} if its caller will never use it again. */
  public @Nullable Object read(
      @Nullable String topic, @Nullable Headers headers, byte[] payload, boolean owned) {
    byte[] header =
        headers == null || !readsHeaders ? null : Frame.header(headers, settings.isKey());
    boolean byHeader = header != null && !settings.isStore(topic);
    try {
      if (header != null && byHeader) {
        return readByHeader(topic, header, payload, owned);
      }
      if (Frame.startsWithId(payload)) {
        return read(topic, Frame.id(payload), null, payload, owned);
      }
      return read(topic, schemaName(topic, payload, ""), null, payload, owned);
    } catch (BadRecordException e) {
      boolean namesSchema = byHeader || Frame.namesSchema(payload);
      throw namesSchema && unread.noteFailure(topic)
          ? new UnreadTopics.RegistryInDoubtException(e)
          : e;
    }
  }

  private @Nullable Object readByHeader(
      @Nullable String topic, byte[] header, byte[] payload, boolean owned) {
    // Streams' topics may hold a prefix under the header of an input record. Ids are small, so a
    // body that merely starts with a zero seldom costs a request.
    if (Frame.startsWithId(payload) && payload[1] == 0 && settings.isNamedLikeInternal(topic)) {
      try {
        return read(topic, Frame.id(payload), null, payload, owned);
      } catch (BadRecordException notAPrefix) {
        // The header is this record's own.
      }
    }
    String where = " by its header " + Frame.headerName(settings.isKey());
    try {
      return read(topic, schemaName(topic, header, where), header, payload, owned);
    } catch (BadRecordException byHeader) {
      // Other serializers put an id before the body and leave the input record's header in place.
      if (Frame.startsWithId(payload)) {
        try {
          return read(topic, Frame.id(payload), null, payload, owned);
        } catch (BadRecordException byPrefix) {
          byHeader.addSuppressed(byPrefix);
        }
      }
      throw byHeader;
    }
  }

  private Object schemaName(@Nullable String topic, byte[] bytes, String where) {
    try {
      return Frame.schemaName(bytes);
    } catch (Fault fault) {
      throw fault.toBadRecord(settings.cannotRead(topic) + where, topic, null);
    }
  }

  private @Nullable Object read(
      @Nullable String topic,
      Object name,
      byte @Nullable [] header,
      byte[] payload,
      boolean owned) {
    try {
      Metered known = readsLatest ? null : proven.find(topic, name);
      Metered metered = known != null ? known : decoder(topic, name);
      Decoder decoder = metered.decoder();
      int size = Frame.sizeOf(name);
      boolean isBorrowed = metered.keepsBytes() && !owned;
      Object value;
      try {
        value = decode(decoder, header, size, payload, isBorrowed);
      } catch (OutOfStack deep) {
        value =
            DeepStack.retry(() -> decode(decoder, header, size, payload, isBorrowed), () -> deep);
      }
      if (known == null) {
        noteRead(topic, name, metered);
      }
      metered.records().increment();
      return mode == Mode.WRAP ? wrap((Origin) Objects.requireNonNull(value)) : converted(value);
    } catch (Fault fault) {
      throw fault.toBadRecord(
          settings.cannotRead(topic) + ", " + Frame.describe(name),
          topic,
          name instanceof Integer id ? id : null);
    } catch (RegistryException e) {
      throw new RegistryException(
          settings.cannotRead(topic) + ", " + Frame.describe(name) + ": " + e.getMessage(), e);
    }
  }

  private static @Nullable Object decode(
      Decoder decoder, byte @Nullable [] header, int size, byte[] payload, boolean isBorrowed) {
    if (header != null) {
      return decoder.read(header, size, isBorrowed ? payload.clone() : payload);
    }
    return isBorrowed ? decoder.readBorrowed(payload, size) : decoder.read(payload, size);
  }

  private void noteRead(@Nullable String topic, Object name, Metered metered) {
    unread.noteRead(topic);
    if (!readsLatest) {
      proven.put(topic, name, metered);
    }
  }

  private Carried<?> wrap(Origin origin) {
    return Wrappers.lend(converted(origin.value()), origin);
  }

  private @Nullable Object converted(@Nullable Object value) {
    return conversion == null ? value : conversion.read(value);
  }

  private Metered decoder(@Nullable String topic, Object name) {
    ParsedSchema writer = schemas.find(name, topic);
    if (writer == null) {
      throw new Fault(
          "the registry has no such schema. Check that schema.registry.url names the producer's registry");
    }
    if (!readsLatest) {
      return decoders.get(writer, unused -> decoder(name, writer, readerSchema));
    }
    ParsedSchema latest =
        topic == null || settings.isState(topic)
            ? null
            : schemas.latest(
                subjects.get(
                    new Use(topic, writer),
                    use -> schemas.subjects().of(topic, writer.typeName())));
    ParsedSchema reader = latest == null ? writer : latest;
    return decoders.get(List.of(writer, reader), unused -> decoder(name, writer, reader));
  }

  private Metered decoder(Object name, ParsedSchema writer, @Nullable ParsedSchema reader) {
    Class<?> type = settings.type();
    Format owner = type == null ? null : Formats.owning(type);
    if (owner != null && !owner.equals(writer.format())) {
      throw new Fault(
          "the record is %s, and your class is for %s. Use a class of the record's format, or a Java record"
              .formatted(writer.format().name(), owner.name()));
    }
    // The configured or latest schema may be of the format that the topic is moving from or to.
    ParsedSchema usable = reader != null && reader.format().equals(writer.format()) ? reader : null;
    Decoder.Options options =
        new Decoder.Options(
            mode,
            type,
            settings.types(),
            typeName -> types.candidates(typeName, writer.format()),
            settings.is(CarryoverConfig.SPECIFIC_AVRO_READER)
                ? typeName -> types.generated(typeName, writer.format())
                : null,
            usable,
            settings.is(CarryoverConfig.AVRO_USE_LOGICAL_TYPE_CONVERTERS),
            settings.is(Config.DERIVE_TYPE) ? types::derived : null,
            types::drops,
            settings.is(CarryoverConfig.JSON_FAIL_INVALID_SCHEMA));
    Decoder decoder;
    try {
      decoder = writer.format().decoder(writer, options);
    } catch (StackOverflowError e) {
      throw Fault.schemaTooDeep();
    }
    String label = type == null ? "any" : settings.types().configuredClass().getName();
    return new Metered(
        decoder,
        mode.keepsUnknown() && decoder.keepsBytes(),
        meters.recordsRead(name, label, mode.keepsUnknown(), decoder));
  }

  public void setClusterId(String id) {
    schemas.subjects().setClusterId(id);
  }

  @Override
  public void close() {
    schemas.close();
    meters.close();
  }
}
