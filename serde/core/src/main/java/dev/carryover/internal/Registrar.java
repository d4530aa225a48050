package dev.carryover.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.CarryoverConfig;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Contexts;
import dev.carryover.spi.ParsedSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds and registers a schema in a subject, along with the files that it imports. */
final class Registrar {
  private static final Logger LOG = LoggerFactory.getLogger(Registrar.class);

  private final Settings settings;
  private final Schemas schemas;
  private final RegistryLink registry;

  Registrar(Settings settings, Schemas schemas) {
    this.settings = settings;
    this.schemas = schemas;
    this.registry = schemas.registry();
  }

  /**
   * The text that is registered under a topic's subject, or that the user is asked to register.
   * Values take Confluent's spelling, so that its serializer finds them after a rollback. Keys
   * cannot: another spelling is another id, and so another partition.
   */
  SchemaText textToOffer(ParsedSchema schema) {
    return schema.isReprinted() && !settings.isKey() ? schema.confluentText() : textOf(schema);
  }

  /** The schema's own text, which keys and state are registered with. */
  SchemaText textOf(ParsedSchema schema) {
    boolean plain = settings.is(Config.REMOVE_JAVA_PROPERTIES) && schema.provenance() == null;
    return plain ? schema.plainText() : schema.text();
  }

  /**
   * The subject's version with this schema. Without auto-registration it may lie in another
   * context, as it may for Confluent's serializer.
   */
  Optional<SchemaVersion> find(String subject, ParsedSchema schema) {
    // A key's id is part of its bytes, so it must not depend on what one subject happens to hold.
    boolean mayVary = !settings.isKey() || !settings.is(CarryoverConfig.AUTO_REGISTER_SCHEMAS);
    SchemaText text = textOf(schema);
    Function<SchemaText, Optional<SchemaVersion>> lookup =
        linked ->
            withImports(subject, schema, linked, this::find).flatMap(all -> lookup(subject, all));
    Relinker links = relinker(subject, schema.referenced());
    Optional<SchemaVersion> found =
        links.holds(text)
            ? Stream.of(textToOffer(schema), text)
                .distinct()
                .flatMap(spelling -> lookup.apply(spelling).stream())
                .findFirst()
            : Optional.empty();
    if (found.isEmpty() && !text.references().isEmpty()) {
      found = links.toCopies(text, this::lookup).flatMap(lookup);
    }
    if (found.isEmpty() && mayVary && !schema.plainText().equals(text)) {
      found = lookup(subject, schema.plainText());
    }
    if (found.isEmpty() && mayVary && schema.isReprinted()) {
      found =
          schemas.versions(subject, schema.format()).stream()
              .filter(version -> schema.isReprintOf(schemas.parse(version)))
              .findFirst();
    }
    return found;
  }

  /** The subject's version that Confluent's serializer would write this schema under. */
  Optional<SchemaVersion> findAsConfluent(String subject, ParsedSchema schema) {
    return withImports(subject, schema, schema.confluentText(), this::findAsConfluent)
        .flatMap(text -> lookupInContext(subject, text));
  }

  /** Registers the schema after its imports, and returns its id. */
  int register(String subject, ParsedSchema schema) {
    return register(subject, linkedFor(subject, schema));
  }

  /** Registers a schema that the registry has under another subject. */
  void registerAgain(String subject, SchemaText text) {
    register(subject, relinked(subject, text, schemas.referenced(text), this::registerReferenced));
  }

  /** Registers with every subject derived from content, so that no level can refuse it. */
  SchemaVersion registerAlone(String context, ParsedSchema schema) {
    SchemaText linked =
        relinked(
            context,
            textOf(schema),
            schema.referenced(),
            (subject, text) -> Optional.of(registerAlone(context, text)));
    return registerAlone(
        context,
        withImports(
                context,
                schema,
                linked,
                (subject, file) -> Optional.of(registerAlone(context, file)))
            .orElseThrow());
  }

  private SchemaVersion registerAlone(String context, SchemaText text) {
    String subject = context + stateSubject(text);
    return lookupInContext(subject, text)
        .orElseGet(() -> new SchemaVersion(subject, 1, register(subject, text), text));
  }

  static String stateSubject(SchemaText text) {
    return "carryover-state-" + UUID.nameUUIDFromBytes(text.toString().getBytes(UTF_8));
  }

  private int register(String subject, SchemaText text) {
    return registry.call(r -> r.register(subject, text));
  }

  /** Logs what a subject's level lets through, but may corrupt data. */
  void warn(String subject, int id) {
    try {
      registry
          .call(
              r ->
                  r.forSubject(subject)
                      .schema(id)
                      .map(text -> r.warnings(subject, text))
                      .orElse(List.of()))
          .forEach(warning -> LOG.warn("Schema id {} in subject {}: {}", id, subject, warning));
    } catch (RegistryException e) {
      LOG.debug("Cannot check schema id {} against the history of subject {}", id, subject, e);
    }
  }

  private Optional<SchemaVersion> registerImport(String subject, ParsedSchema file) {
    return find(subject, file).or(() -> add(subject, () -> linkedFor(subject, file)));
  }

  private Optional<SchemaVersion> registerReferenced(String subject, SchemaText text) {
    return lookup(subject, text).or(() -> add(subject, () -> text));
  }

  private Optional<SchemaVersion> add(String subject, Supplier<SchemaText> imported) {
    if (settings.is(Config.REFERENCE_LOOKUP_ONLY)) {
      throw new SchemaRefusedException(
          "subject \"%s\" lacks an imported file, and %s is true"
              .formatted(subject, Config.REFERENCE_LOOKUP_ONLY));
    }
    SchemaText text = imported.get();
    register(subject, text);
    return Optional.of(
        lookup(subject, text)
            .orElseThrow(
                () ->
                    new RegistryException(
                        "subject \"%s\" lacks the schema that it just took".formatted(subject),
                        null)));
  }

  /** The text to register under the subject. All that it refers to is registered first. */
  private SchemaText linkedFor(String subject, ParsedSchema schema) {
    SchemaText text =
        relinked(subject, textToOffer(schema), schema.referenced(), this::registerReferenced);
    return withImports(subject, schema, text, this::registerImport).orElseThrow();
  }

  private SchemaText relinked(
      String subject,
      SchemaText text,
      Map<String, SchemaText> referenced,
      BiFunction<String, SchemaText, Optional<SchemaVersion>> copy) {
    Relinker links = relinker(subject, referenced);
    return links.holds(text)
        ? text
        : links
            .toCopies(text, copy)
            .orElseThrow(
                () -> new SchemaRefusedException("two of the schema's references have one name"));
  }

  private Relinker relinker(String subject, Map<String, SchemaText> referenced) {
    return new Relinker(registry, Contexts.of(subject), referenced);
  }

  /** The text with a reference for each import; empty if {@code locate} finds none for one. */
  private Optional<SchemaText> withImports(
      String subject,
      ParsedSchema schema,
      SchemaText text,
      BiFunction<String, ParsedSchema, Optional<SchemaVersion>> locate) {
    List<Reference> references = new ArrayList<>(text.references());
    for (Map.Entry<String, ParsedSchema> file : schema.imports().entrySet()) {
      Optional<SchemaVersion> version =
          locate.apply(Contexts.of(subject) + subjectOf(file.getKey()), file.getValue());
      if (version.isEmpty()) {
        return Optional.empty();
      }
      references.add(
          new Reference(file.getKey(), version.get().subject(), version.get().version()));
    }
    return Optional.of(text.withReferences(references));
  }

  private String subjectOf(String path) {
    return settings.text(Config.REFERENCE_STRATEGY).endsWith(Config.QUALIFIED_REFERENCES)
        ? path.replaceFirst("\\.proto$", "").replace('/', '.')
        : path;
  }

  private Optional<SchemaVersion> lookup(String subject, SchemaText text) {
    return settings.is(CarryoverConfig.AUTO_REGISTER_SCHEMAS)
        ? lookupInContext(subject, text)
        : registry.call(r -> r.lookup(subject, text));
  }

  private Optional<SchemaVersion> lookupInContext(String subject, SchemaText text) {
    return registry
        .call(r -> r.lookup(subject, text))
        .filter(version -> !Contexts.strayed(subject, version.subject()));
  }
}
