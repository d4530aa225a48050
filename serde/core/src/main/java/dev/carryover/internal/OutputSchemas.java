package dev.carryover.internal;

import dev.carryover.CarryoverConfig;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Contexts;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.BoundedCache;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds or registers the id under which a natural schema may be written to a topic. */
final class OutputSchemas {
  private static final Logger LOG = LoggerFactory.getLogger(OutputSchemas.class);

  /**
   * The registry's answer.
   *
   * @param refusal why the subject does not have the schema, or null if it has, under {@code id}
   * @param respelled the schema of that id, if a body needs another frame under it
   * @param instead a schema to try in place of one that was refused
   */
  record Verdict(
      String subject,
      int id,
      @Nullable String refusal,
      @Nullable ParsedSchema respelled,
      @Nullable ParsedSchema instead) {
    Verdict(String subject, int id, @Nullable String refusal) {
      this(subject, id, refusal, null, null);
    }
  }

  private record Use(@Nullable String topic, ParsedSchema schema) {}

  private record Versions(
      String subject, @Nullable ParsedSchema latest, List<ParsedSchema> schemas) {}

  private final Settings settings;
  private final Schemas schemas;
  private final Registrar registrar;
  private final BoundedCache<Use, Verdict> verdicts = new BoundedCache<>();
  private final BoundedCache<Use, Versions> versions = new BoundedCache<>();

  OutputSchemas(Settings settings, Schemas schemas) {
    this.settings = settings;
    this.schemas = schemas;
    this.registrar = new Registrar(settings, schemas);
  }

  Verdict verdict(@Nullable String topic, ParsedSchema natural) {
    Verdict known = verdicts.find(new Use(topic, natural));
    return known != null ? known : askAgain(topic, natural);
  }

  Verdict askAgain(@Nullable String topic, ParsedSchema natural) {
    Verdict verdict =
        topic == null || settings.isState(topic) ? forState(topic, natural) : offer(topic, natural);
    if (verdict.refusal() == null) {
      int id = verdict.id();
      verdict =
          new Verdict(
              verdict.subject(), id, null, natural.respelledAs(() -> stored(id, topic)), null);
    }
    return verdicts.put(new Use(topic, natural), verdict);
  }

  private ParsedSchema stored(int id, @Nullable String topic) {
    ParsedSchema stored = schemas.find(id, topic);
    if (stored == null) {
      throw new RegistryException(
          "the registry lacks schema id " + id + ", which it just gave", null);
    }
    return stored;
  }

  SchemaText textOf(ParsedSchema schema) {
    return registrar.textToOffer(schema);
  }

  /**
   * The schemas of the value's subject that have its type, newest first and as fresh as the latest.
   */
  List<ParsedSchema> versions(String topic, ParsedSchema natural) {
    Versions known = versions.find(new Use(topic, natural));
    String subject =
        known != null ? known.subject() : schemas.subjects().of(topic, natural.typeName());
    ParsedSchema latest = schemas.latest(subject);
    if (known != null && Objects.equals(known.latest(), latest)) {
      return known.schemas();
    }
    List<ParsedSchema> all =
        schemas.versions(subject, natural.format()).stream()
            .map(schemas::parse)
            .filter(schema -> schema.declares(natural.typeName()))
            .toList();
    return versions.put(new Use(topic, natural), new Versions(subject, latest, all)).schemas();
  }

  /** State must always be writable, so a new schema gets a subject of its own. */
  private Verdict forState(@Nullable String topic, ParsedSchema schema) {
    SchemaText text = registrar.textOf(schema);
    String context = Contexts.of(schemas.subjects().forIds(topic));
    String subject = context + Registrar.stateSubject(text);
    Integer known = schemas.knownId(schema, topic);
    if (known != null) {
      return new Verdict(subject, known, null);
    }
    // A schema that was found by its GUID has its id under the subject that it was read from.
    SchemaVersion source = new History(schemas).sourceOf(schema, subject);
    if (source != null && schemas.resolvesIn(topic, source)) {
      return new Verdict(subject, source.id(), null);
    }
    SchemaVersion own;
    try {
      own = registrar.registerAlone(context, schema);
    } catch (RegistryException e) {
      throw new RegistryException(
          "%s. State needs this schema under subject \"%s\":%n%s"
              .formatted(e.getMessage(), subject, text.text()),
          e);
    }
    return new Verdict(subject, readableId(topic, own), null);
  }

  private int readableId(@Nullable String topic, SchemaVersion version) {
    if (!schemas.resolvesIn(topic, version)) {
      throw new RegistryException(
          "subject \"%s\" has the schema under id %d, which the topic's readers would look up in another context. End %s with /contexts/.NAME"
              .formatted(version.subject(), version.id(), CarryoverConfig.REGISTRY_URL),
          null);
    }
    return version.id();
  }

  private Verdict offer(String topic, ParsedSchema schema) {
    String subject = schemas.subjects().of(topic, schema.typeName());
    Optional<SchemaVersion> found = registrar.find(subject, schema);
    if (found.isPresent()) {
      SchemaVersion version = found.get();
      boolean strayed = Contexts.strayed(subject, version.subject());
      return new Verdict(subject, strayed ? readableId(topic, version) : version.id(), null);
    }
    if (!settings.is(CarryoverConfig.AUTO_REGISTER_SCHEMAS)) {
      return new Verdict(
          subject,
          -1,
          "it is not registered, and " + CarryoverConfig.AUTO_REGISTER_SCHEMAS + " is false");
    }
    if (settings.isKey()) {
      refuseToMoveKeys(subject, schema);
    }
    String misread = schema.misreadBy(() -> schemas.fetchLatest(subject));
    if (misread != null) {
      return new Verdict(subject, -1, "its readers would misread it, because " + misread);
    }
    ParsedSchema writer = schema.mergedFrom();
    String undone = writer == null ? null : schema.renameUndoneIn(versionsBeside(writer, subject));
    if (undone != null) {
      return new Verdict(subject, -1, undone, null, writer);
    }
    try {
      registerEarlierVersions(subject, schema);
      int id = registrar.register(subject, schema);
      if (schema.isReprinted()) {
        registrar.warn(subject, id);
      }
      return new Verdict(subject, id, null);
    } catch (SchemaRefusedException e) {
      return new Verdict(subject, -1, e.getMessage());
    }
  }

  /** The versions of the output subject, and of the one that a writer's schema was read from. */
  private List<ParsedSchema> versionsBeside(ParsedSchema writer, String output) {
    SchemaVersion source = new History(schemas).sourceOf(writer, output);
    return Stream.concat(Stream.of(output), Stream.ofNullable(source).map(SchemaVersion::subject))
        .distinct()
        .flatMap(subject -> schemas.versions(subject, writer.format()).stream())
        .map(schemas::parse)
        .toList();
  }

  /** A second spelling would get a second id, and equal keys would part without a sign. */
  private void refuseToMoveKeys(String subject, ParsedSchema schema) {
    Optional<SchemaVersion> theirs =
        schema.isReprinted()
            ? registrar.findAsConfluent(subject, schema)
            : schemas
                .registry()
                .call(r -> r.latest(subject))
                .filter(latest -> !Contexts.strayed(subject, latest.subject()))
                .filter(latest -> latest.schema().type().equals(schema.text().type()))
                .filter(latest -> schema.isTwinOf(schemas.parse(latest)));
    if (theirs.isPresent()) {
      throw new ConfigException(
          "Subject \"%s\" has this key's schema in another spelling, such as Confluent's, and a new id would move keys to other partitions. Give the key serde use.schema.id=%d, or set %s=false"
              .formatted(subject, theirs.get().id(), CarryoverConfig.AUTO_REGISTER_SCHEMAS));
    }
  }

  private void registerEarlierVersions(String subject, ParsedSchema schema) {
    for (SchemaText earlier : new History(schemas).before(schema, subject)) {
      try {
        registrar.registerAgain(subject, earlier);
      } catch (SchemaRefusedException e) {
        LOG.debug("Subject {} refuses an earlier version of the schema", subject, e);
      }
    }
  }
}
