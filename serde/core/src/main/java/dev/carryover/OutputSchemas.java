package dev.carryover;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.spi.Memo;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.Provenance;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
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
    int id = known != null ? known : idIn(subject, text).orElseGet(() -> register(subject, text));
    return new Verdict(subject, id, null);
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

  private Optional<SchemaVersion> lookup(String subject, SchemaText text) {
    return registry.call(r -> r.lookup(subject, text));
  }

  private Optional<Integer> idIn(String subject, SchemaText text) {
    return lookup(subject, text).map(SchemaVersion::id);
  }

  /**
   * A replay meets versions in any order. Registered in that order, an old one would be refused
   * after a new one, or would become the subject's latest.
   */
  private void registerEarlierVersions(String subject, ParsedSchema schema) {
    SchemaVersion source = sourceOf(schema, subject);
    if (source == null) {
      return;
    }
    List<Integer> earlier =
        registry.call(r -> r.versions(source.subject())).stream()
            .filter(v -> v < source.version())
            .toList();
    for (int number : earlier) {
      try {
        registry
            .call(r -> r.version(source.subject(), number))
            .filter(version -> isSameType(version, schema))
            .ifPresent(version -> register(subject, version.schema()));
      } catch (SchemaRefusedException e) {
        LOG.debug("Subject {} refuses version {} of {}", subject, number, source.subject(), e);
      }
    }
  }

  /** A source subject may hold several event types, of which the output's wants only this one. */
  private boolean isSameType(SchemaVersion version, ParsedSchema schema) {
    ParsedSchema other =
        version.schema().type().equals(schema.text().type())
            ? schemas.find(version.id(), version.subject())
            : null;
    return other != null && Objects.equals(other.typeName(), schema.typeName());
  }

  private @Nullable SchemaVersion sourceOf(ParsedSchema schema, String output) {
    Provenance provenance = schema.provenance();
    if (provenance == null || !schemas.holds(provenance)) {
      return null;
    }
    String likeliest = provenance.subject();
    Optional<SchemaVersion> source =
        likeliest == null ? Optional.empty() : lookup(likeliest, schema.text());
    Integer id = provenance.id();
    if (source.isPresent() || id == null) {
      return source.orElse(null);
    }
    return registry.call(r -> r.subjects(id)).stream()
        .filter(subject -> !subject.equals(output))
        .flatMap(subject -> lookup(subject, schema.text()).stream())
        .max(Comparator.comparingInt(SchemaVersion::version))
        .orElse(null);
  }
}
