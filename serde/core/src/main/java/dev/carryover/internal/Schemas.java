package dev.carryover.internal;

import dev.carryover.CarryoverConfig;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Contexts;
import dev.carryover.spi.Format;
import dev.carryover.spi.Formats;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.Provenance;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A registry's schemas, fetched and parsed once. An id is always taken together with a topic, since
 * two topics may lie in two contexts, each of which counts its own ids.
 */
final class Schemas implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Schemas.class);
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(30);

  private static final long ABSENT_NANOS = TimeUnit.SECONDS.toNanos(5);

  private static final int NO_ID = -1;

  /** The schema is null if the subject has no version. */
  private record Latest(@Nullable ParsedSchema schema, long expiresAt) {}

  private final Settings settings;
  private final RegistryLink registry;
  private final Subjects subjects;
  private final List<?> address;
  private final long latestNanos;

  /** By an id or a GUID, and the text that it turned out to name. */
  private final BoundedCache<List<?>, ParsedSchema> parsed = new BoundedCache<>();

  private final TopicCache<Object, ParsedSchema> byName = new TopicCache<>();
  private final TopicCache<ParsedSchema, Integer> ids = new TopicCache<>();
  private final TopicCache<Integer, UUID> guids = new TopicCache<>();
  private final BoundedCache<String, Latest> latest = new BoundedCache<>();

  Schemas(Settings settings, Meters meters) {
    this.settings = settings;
    this.registry = new RegistryLink(settings.given(), meters);
    this.subjects = new Subjects(settings, this::associatedSubjects);
    this.address = settings.registry();
    int seconds = settings.number(CarryoverConfig.LATEST_CACHE_TTL_SEC);
    this.latestNanos = seconds < 0 ? Long.MAX_VALUE / 2 : TimeUnit.SECONDS.toNanos(seconds);
  }

  RegistryLink registry() {
    return registry;
  }

  Subjects subjects() {
    return subjects;
  }

  private List<String> associatedSubjects(@Nullable String clusterId, String topic) {
    return registry.call(r -> r.associatedSubjects(clusterId, topic, settings.isKey()));
  }

  /** The schema that this id or GUID names in the topic, or null if the registry has none. */
  @Nullable ParsedSchema find(Object name, @Nullable String topic) {
    ParsedSchema known = byName.find(topic, name);
    if (known != null) {
      return known;
    }
    return textIn(topic, name)
        .map(text -> byName.put(topic, name, parse(name, text, subjects.forIds(topic))))
        .orElse(null);
  }

  /** The same where the subject is known, as {@link Provenance#subject} gave it. */
  @Nullable ParsedSchema findFor(String subject, Object name) {
    return textFor(subject, name).map(text -> parse(name, text, subject)).orElse(null);
  }

  private Optional<SchemaText> textIn(@Nullable String topic, Object name) {
    String subject = subjects.forIds(topic);
    Optional<SchemaText> text = textFor(subject, name);
    // Our state has ids of the topic's own context. What Confluent's serdes left has those of
    // whichever context holds the topic's subject.
    if (topic != null
        && settings.isInternal(topic)
        && text.isPresent()
        && textFor(Contexts.of(subject), name).filter(own -> !own.equals(text.get())).isPresent()) {
      throw new RegistryException(
          "the id names one schema in the default context, and another in a context that has the subject \"%s\". End %s with /contexts/.NAME, or with /contexts/. for the default one"
              .formatted(subject, CarryoverConfig.REGISTRY_URL),
          null);
    }
    return text;
  }

  private Optional<SchemaText> textFor(String subject, Object name) {
    return registry.call(
        r ->
            name instanceof UUID guid
                ? r.forSubject(subject).schema(guid)
                : r.forSubject(subject).schema((int) name));
  }

  /** Whether the topic's readers will take the version's id for its schema. */
  boolean resolvesIn(@Nullable String topic, SchemaVersion version) {
    return version.subject().equals(subjects.forIds(topic))
        || textIn(topic, version.id()).equals(textFor(version.subject(), version.id()));
  }

  /** The GUID of the schema that this id names in the topic. */
  UUID guid(int id, @Nullable String topic) {
    UUID known = guids.find(topic, id);
    if (known != null) {
      return known;
    }
    String subject = subjects.forIds(topic);
    return registry
        .call(r -> r.forSubject(subject).guid(id))
        .map(guid -> guids.put(topic, id, guid))
        .orElseThrow(
            () ->
                new RegistryException(
                    "the registry gives no GUID for schema id %d, which the record-header form needs"
                        .formatted(id),
                    null));
  }

  /** The subject's latest schema, which may be as old as the configuration allows. */
  @Nullable ParsedSchema latest(String subject) {
    Latest known = latest.find(subject);
    if (known == null) {
      return fetchLatest(subject);
    }
    if (System.nanoTime() - known.expiresAt() < 0) {
      return known.schema();
    }
    if (known.schema() == null) {
      return fetchLatest(subject);
    }
    // Other threads go on with the known schema while this one asks, and all do in an outage.
    latest.put(subject, new Latest(known.schema(), System.nanoTime() + RETRY_NANOS));
    try {
      return fetchLatest(subject);
    } catch (RegistryException e) {
      LOG.warn("Still using the last known schema of subject {}: {}", subject, e.getMessage());
      latest.put(subject, new Latest(known.schema(), System.nanoTime() + RETRY_NANOS));
      return known.schema();
    }
  }

  @Nullable ParsedSchema fetchLatest(String subject) {
    SchemaVersion version = registry.call(r -> r.latest(subject)).orElse(null);
    if (version == null) {
      latest.put(subject, new Latest(null, System.nanoTime() + ABSENT_NANOS));
      return null;
    }
    ParsedSchema schema = parse(version);
    latest.put(subject, new Latest(schema, System.nanoTime() + latestNanos));
    return schema;
  }

  /** The subject's versions in one format, newest first. */
  List<SchemaVersion> versions(String subject, Format format) {
    return registry.call(r -> r.versions(subject)).stream()
        .sorted(Comparator.reverseOrder())
        .flatMap(number -> registry.call(r -> r.version(subject, number)).stream())
        .filter(version -> version.schema().type().equals(format.schemaType()))
        .toList();
  }

  ParsedSchema parse(SchemaVersion version) {
    return parse(version.id(), version.schema(), version.subject());
  }

  /** The id under which the schema was read, if that names the same schema in this topic. */
  @Nullable Integer knownId(ParsedSchema schema, @Nullable String topic) {
    Integer known = ids.find(topic, schema);
    Provenance provenance = schema.provenance();
    if (known == null && provenance != null && holds(provenance)) {
      Integer id = provenance.id();
      boolean same =
          id != null
              && (provenance.subject().equals(subjects.forIds(topic))
                  || textIn(topic, id).equals(Optional.of(schema.text())));
      known = ids.put(topic, schema, id != null && same ? id : NO_ID);
    }
    return known == null || known == NO_ID ? null : known;
  }

  Map<String, SchemaText> referenced(SchemaText text) {
    return text.references().isEmpty() ? Map.of() : registry.call(r -> r.referenced(text));
  }

  boolean holds(Provenance provenance) {
    return provenance.registry().equals(address);
  }

  private ParsedSchema parse(Object name, SchemaText text, String subject) {
    return parsed.get(
        List.of(name, text),
        unused -> {
          String which = Frame.describe(name).replace("schema ", "");
          Format format = Formats.forSchemaType(text.type());
          if (format == null) {
            // Not a bad record: it reads once the format's jar is added.
            registry.reject(text);
            throw new ConfigException(
                "The schema with %s is of type %s, and no such format is on the class path. Add Carryover's library for it, such as carryover-avro for AVRO"
                    .formatted(which, text.type()));
          }
          Integer id = name instanceof Integer number ? number : null;
          UUID guid = name instanceof UUID given ? given : null;
          try {
            Map<String, SchemaText> referenced = referenced(text);
            return format.parse(
                text, referenced, new Provenance(address, id, guid, subject, referenced));
          } catch (Fault fault) {
            // Not a bad record either: the registry's answer may be damaged, and the record good.
            registry.reject(text);
            throw new RegistryException(
                "The registry's schema with %s cannot be used%s".formatted(which, fault.describe()),
                fault.getCause());
          }
        });
  }

  @Override
  public void close() {
    registry.close();
  }
}
