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
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds or registers the id under which a natural schema may be written to a topic. */
final class Verdicts {
  private static final Logger LOG = LoggerFactory.getLogger(Verdicts.class);

  /** The registry's answer. */
  sealed interface Verdict {}

  /**
   * The subject has the schema.
   *
   * @param respelled the schema of that id, if a body needs another frame under it
   * @param written counts the records that go out under it
   */
  record Taken(int id, @Nullable ParsedSchema respelled, Counter written) implements Verdict {}

  /**
   * The subject neither has nor takes the schema.
   *
   * @param instead a schema to try in its place
   */
  record Refused(String subject, String reason, @Nullable ParsedSchema instead)
      implements Verdict {}

  private final Settings settings;
  private final Schemas schemas;
  private final Registrar registrar;
  private final Meters meters;
  private final TopicCache<ParsedSchema, Verdict> verdicts = new TopicCache<>();
  private final BoundedCache<Integer, Taken> byId = new BoundedCache<>();

  Verdicts(Settings settings, Schemas schemas, Meters meters) {
    this.meters = meters;
    this.settings = settings;
    this.schemas = schemas;
    this.registrar = new Registrar(settings, schemas);
  }

  Verdict on(@Nullable String topic, ParsedSchema natural) {
    Verdict known = verdicts.find(topic, natural);
    return known != null ? known : askAgain(topic, natural);
  }

  Verdict askAgain(@Nullable String topic, ParsedSchema natural) {
    Verdict verdict =
        topic == null || settings.isState(topic)
            ? taken(forState(topic, natural))
            : offer(topic, natural);
    if (verdict instanceof Taken taken) {
      ParsedSchema respelled = natural.respelledAs(() -> stored(taken.id, topic));
      verdict = new Taken(taken.id, respelled, taken.written);
    }
    return verdicts.put(topic, natural, verdict);
  }

  /** For a schema that is known to have this id. */
  Taken taken(int id) {
    Taken known = byId.find(id);
    return known != null ? known : byId.put(id, new Taken(id, null, meters.recordsWritten(id)));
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

  /** State must always be writable, so a new schema gets a subject of its own. */
  private int forState(@Nullable String topic, ParsedSchema schema) {
    SchemaText text = registrar.textOf(schema);
    String context = Contexts.of(schemas.subjects().forIds(topic));
    String subject = context + Registrar.stateSubject(text);
    Integer known = schemas.knownId(schema, topic);
    if (known != null) {
      return known;
    }
    // A schema that was found by its GUID has its id under the subject that it was read from.
    SchemaVersion source = new History(schemas).sourceOf(schema, subject);
    if (source != null && schemas.resolvesIn(topic, source)) {
      return source.id();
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
    return readableId(topic, own);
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
      return taken(strayed ? readableId(topic, version) : version.id());
    }
    if (!settings.is(CarryoverConfig.AUTO_REGISTER_SCHEMAS)) {
      return new Refused(
          subject,
          "it is not registered, and " + CarryoverConfig.AUTO_REGISTER_SCHEMAS + " is false",
          null);
    }
    if (settings.isKey()) {
      refuseToMoveKeys(subject, schema);
    }
    String misread = schema.misreadBy(() -> schemas.fetchLatest(subject));
    if (misread != null) {
      return new Refused(subject, "its readers would misread it, because " + misread, null);
    }
    ParsedSchema writer = schema.mergedFrom();
    String undone = writer == null ? null : schema.renameUndoneIn(versionsBeside(writer, subject));
    if (undone != null) {
      return new Refused(subject, undone, writer);
    }
    try {
      registerEarlierVersions(subject, schema);
      int id = registrar.register(subject, schema);
      if (schema.isReprinted()) {
        registrar.warn(subject, id);
      }
      return taken(id);
    } catch (SchemaRefusedException e) {
      return new Refused(subject, String.valueOf(e.getMessage()), null);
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
