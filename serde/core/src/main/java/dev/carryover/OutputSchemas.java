package dev.carryover;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.spi.Memo;
import dev.carryover.spi.ParsedSchema;
import java.util.Optional;
import java.util.UUID;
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
   */
  record Verdict(String subject, int id, @Nullable String refusal) {}

  private record Use(@Nullable String topic, ParsedSchema schema) {}

  private final Settings settings;
  private final Schemas schemas;
  private final RegistryLink registry;
  private final SubjectNameStrategy strategy;
  private final Memo<Use, Verdict> verdicts = new Memo<>();

  OutputSchemas(Settings settings, Schemas schemas, SubjectNameStrategy strategy) {
    this.settings = settings;
    this.schemas = schemas;
    this.registry = schemas.registry();
    this.strategy = strategy;
  }

  Verdict verdict(@Nullable String topic, ParsedSchema natural) {
    Verdict known = verdicts.find(new Use(topic, natural));
    return known != null ? known : askAgain(topic, natural);
  }

  Verdict askAgain(@Nullable String topic, ParsedSchema natural) {
    Verdict verdict =
        topic == null || settings.isState(topic)
            ? forState(natural)
            : offer(strategy.subjectName(topic, settings.isKey(), natural.typeName()), natural);
    return verdicts.put(new Use(topic, natural), verdict);
  }

  /** The text that is registered, or that the user is asked to register. */
  SchemaText textOf(ParsedSchema schema) {
    boolean plain = settings.is(Config.REMOVE_JAVA_PROPERTIES) && schema.provenance() == null;
    return plain ? schema.plainText() : schema.text();
  }

  /** State must always be writable, so a new schema gets a subject of its own. */
  private Verdict forState(ParsedSchema schema) {
    SchemaText text = textOf(schema);
    String subject = "carryover-state-" + UUID.nameUUIDFromBytes(text.toString().getBytes(UTF_8));
    Integer known = schemas.knownId(schema);
    if (known != null) {
      return new Verdict(subject, known, null);
    }
    // A schema that was found by its GUID has its id under the subject that it was read from.
    Optional<Integer> id =
        Optional.ofNullable(new History(schemas).sourceOf(schema, subject))
            .map(SchemaVersion::id)
            .or(() -> idIn(subject, text));
    try {
      return new Verdict(subject, id.orElseGet(() -> register(subject, text)), null);
    } catch (RegistryException e) {
      throw new RegistryException(
          "%s. State needs this schema under subject \"%s\":%n%s"
              .formatted(e.getMessage(), subject, text.text()),
          e);
    }
  }

  private Verdict offer(String subject, ParsedSchema schema) {
    SchemaText text = textOf(schema);
    Optional<Integer> id = idIn(subject, text);
    // A key's id is part of its bytes, so it must not depend on what one subject happens to hold.
    boolean mayVary = !settings.isKey() || !settings.is(Config.AUTO_REGISTER);
    if (id.isEmpty() && mayVary && !schema.plainText().equals(text)) {
      id = idIn(subject, schema.plainText());
    }
    if (id.isPresent()) {
      return new Verdict(subject, id.get(), null);
    }
    if (!settings.is(Config.AUTO_REGISTER)) {
      return new Verdict(
          subject, -1, "it is not registered, and " + Config.AUTO_REGISTER + " is false");
    }
    String misread = schema.misreadBy(() -> schemas.fetchLatest(subject));
    if (misread != null) {
      return new Verdict(subject, -1, "its readers would misread it, because " + misread);
    }
    try {
      registerEarlierVersions(subject, schema);
      return new Verdict(subject, register(subject, text), null);
    } catch (SchemaRefusedException e) {
      return new Verdict(subject, -1, e.getMessage());
    }
  }

  private int register(String subject, SchemaText text) {
    return registry.call(r -> r.register(subject, text));
  }

  private Optional<Integer> idIn(String subject, SchemaText text) {
    return registry.call(r -> r.lookup(subject, text)).map(SchemaVersion::id);
  }

  private void registerEarlierVersions(String subject, ParsedSchema schema) {
    for (SchemaText earlier : new History(schemas).before(schema, subject)) {
      try {
        register(subject, earlier);
      } catch (SchemaRefusedException e) {
        LOG.debug("Subject {} refuses an earlier version of the schema", subject, e);
      }
    }
  }
}
