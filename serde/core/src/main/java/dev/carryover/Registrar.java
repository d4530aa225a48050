package dev.carryover;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.spi.ParsedSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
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

  /** The text that is registered, or that the user is asked to register. */
  SchemaText textOf(ParsedSchema schema) {
    boolean plain = settings.is(Config.REMOVE_JAVA_PROPERTIES) && schema.provenance() == null;
    return plain ? schema.plainText() : schema.text();
  }

  Optional<SchemaVersion> find(String subject, ParsedSchema schema) {
    // A key's id is part of its bytes, so it must not depend on what one subject happens to hold.
    boolean mayVary = !settings.isKey() || !settings.is(Config.AUTO_REGISTER);
    SchemaText text = textOf(schema);
    Optional<SchemaVersion> found =
        withImports(schema, this::find).flatMap(whole -> lookup(subject, whole));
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

  /** Registers the schema after its imports, and returns its id. */
  int register(String subject, ParsedSchema schema) {
    return register(subject, withImports(schema, this::registerImport).orElseThrow());
  }

  /** The same with every subject derived from content, so that no level can refuse it. */
  SchemaVersion registerAlone(ParsedSchema schema) {
    SchemaText text =
        withImports(schema, (subject, file) -> Optional.of(registerAlone(file))).orElseThrow();
    String subject = stateSubject(text);
    return lookup(subject, text)
        .orElseGet(() -> new SchemaVersion(subject, 1, register(subject, text), text));
  }

  static String stateSubject(SchemaText text) {
    return "carryover-state-" + UUID.nameUUIDFromBytes(text.toString().getBytes(UTF_8));
  }

  int register(String subject, SchemaText text) {
    return registry.call(r -> r.register(subject, text));
  }

  /** Logs what a subject's level lets through, but may corrupt data. */
  void warn(String subject, int id) {
    try {
      registry
          .call(r -> r.schema(id).map(text -> r.warnings(subject, text)).orElse(List.of()))
          .forEach(warning -> LOG.warn("Schema id {} in subject {}: {}", id, subject, warning));
    } catch (RegistryException e) {
      LOG.debug("Cannot check schema id {} against the history of subject {}", id, subject, e);
    }
  }

  private Optional<SchemaVersion> registerImport(String subject, ParsedSchema file) {
    Optional<SchemaVersion> found = find(subject, file);
    if (found.isPresent()) {
      return found;
    }
    if (settings.is(Config.REFERENCE_LOOKUP_ONLY)) {
      throw new SchemaRefusedException(
          "subject \"%s\" lacks an imported file, and %s is true"
              .formatted(subject, Config.REFERENCE_LOOKUP_ONLY));
    }
    SchemaText text = withImports(file, this::registerImport).orElseThrow();
    register(subject, text);
    return Optional.of(
        lookup(subject, text)
            .orElseThrow(
                () ->
                    new RegistryException(
                        "subject \"%s\" lacks the schema that it just took".formatted(subject),
                        null)));
  }

  /** The text with a reference for each import; empty if {@code locate} finds none for one. */
  private Optional<SchemaText> withImports(
      ParsedSchema schema, BiFunction<String, ParsedSchema, Optional<SchemaVersion>> locate) {
    SchemaText text = textOf(schema);
    List<Reference> references = new ArrayList<>(text.references());
    for (Map.Entry<String, ParsedSchema> file : schema.imports().entrySet()) {
      Optional<SchemaVersion> version = locate.apply(subjectOf(file.getKey()), file.getValue());
      if (version.isEmpty()) {
        return Optional.empty();
      }
      references.add(
          new Reference(file.getKey(), version.get().subject(), version.get().version()));
    }
    return Optional.of(new SchemaText(text.type(), text.text(), references));
  }

  private String subjectOf(String path) {
    return settings.text(Config.REFERENCE_STRATEGY).endsWith(Config.QUALIFIED_REFERENCES)
        ? path.replaceFirst("\\.proto$", "").replace('/', '.')
        : path;
  }

  private Optional<SchemaVersion> lookup(String subject, SchemaText text) {
    return registry.call(r -> r.lookup(subject, text));
  }
}
