package dev.carryover.testkit;

import static java.util.Objects.requireNonNull;

import dev.carryover.CarryoverConfig;
import dev.carryover.CarryoverSerde;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import dev.carryover.spi.Format;
import dev.carryover.spi.Formats;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.Provenance;
import dev.carryover.spi.TestSupport.Additions;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** Reads any message of a mock registry as a generic value, and writes those of a future schema. */
final class Messages implements AutoCloseable {
  private final Map<String, Object> config;
  private final SchemaRegistry registry;
  private final Serde<Object> generic;
  private final Map<Integer, Serde<Object>> pinned = new HashMap<>();
  private final Map<SchemaText, GenericValue> blanks = new HashMap<>();

  Messages(Map<String, ?> given) {
    config = new HashMap<>(given);
    config.keySet().retainAll(Set.of(CarryoverConfig.REGISTRY_URL, CarryoverConfig.FORMAT));
    registry = SchemaRegistry.open(config);
    generic = CarryoverSerde.of(Object.class, config);
  }

  GenericValue read(byte[] message) {
    return read(new ProducerRecord<>("future-records", message));
  }

  GenericValue read(ProducerRecord<byte[], byte[]> record) {
    Object value =
        generic.deserializer().deserialize(record.topic(), record.headers(), record.value());
    GenericValue blank =
        blanks.computeIfAbsent(
            schemaOf(record),
            text -> {
              ParsedSchema schema = parse(text);
              return new GenericValue(schema, schema.view(), null);
            });
    return new GenericValue(blank.schema(), blank.view(), value);
  }

  /** The frame is a byte that tells its form, and then an id or a GUID. */
  private SchemaText schemaOf(ProducerRecord<byte[], byte[]> record) {
    Header header = record.headers().lastHeader("__value_schema_id");
    ByteBuffer frame = ByteBuffer.wrap(header == null ? record.value() : header.value());
    return (frame.get() == 0
            ? registry.schema(frame.getInt())
            : registry.schema(new UUID(frame.getLong(), frame.getLong())))
        .orElseThrow();
  }

  private ParsedSchema parse(SchemaText text) {
    Format format = requireNonNull(Formats.forSchemaType(text.type()));
    Map<String, SchemaText> referenced = registry.referenced(text);
    return format.parse(text, referenced, new Provenance(List.of(), null, null, "", referenced));
  }

  byte[] write(@Nullable Object value, int schemaId) {
    return pinned
        .computeIfAbsent(schemaId, this::pinnedTo)
        .serializer()
        .serialize("future-records", value);
  }

  private Serde<Object> pinnedTo(int schemaId) {
    Map<String, Object> pinning = new HashMap<>(config);
    pinning.put(CarryoverConfig.USE_SCHEMA_ID, schemaId);
    pinning.put(CarryoverConfig.ID_COMPATIBILITY_STRICT, false);
    return CarryoverSerde.of(Object.class, pinning);
  }

  /** Registers the schema with the additions, and returns its id. */
  int registerGrown(ParsedSchema schema, Additions additions) {
    return registry.register(newSubject(), grown(schema, additions, new HashMap<>()));
  }

  private SchemaText grown(ParsedSchema schema, Additions additions, Map<String, Reference> done) {
    SchemaText grown = schema.format().testSupport().grown(schema, additions);
    List<Reference> references = new ArrayList<>();
    for (Reference old : grown.references()) {
      if (!done.containsKey(old.name())) {
        SchemaText text = registry.version(old.subject(), old.version()).orElseThrow().schema();
        String subject = newSubject();
        registry.register(subject, grown(parse(text), additions, done));
        done.put(old.name(), new Reference(old.name(), subject, 1));
      }
      references.add(done.get(old.name()));
    }
    return grown.withReferences(references);
  }

  /** The application's subjects should neither refuse a made-up schema nor notice it. */
  private static String newSubject() {
    return "carryover-future-" + UUID.randomUUID();
  }

  @Override
  public void close() {
    pinned.values().forEach(Serde::close);
    generic.close();
    registry.close();
  }
}
