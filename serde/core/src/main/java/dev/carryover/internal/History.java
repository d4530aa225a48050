package dev.carryover.internal;

import dev.carryover.registry.Compatibility;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaRules.Source;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Contexts;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.Provenance;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The versions that came before a schema in the subject it was read from. A replay meets versions
 * in any order; registered in that order, an old one would be refused after a new one, or would
 * become the output subject's latest.
 */
final class History {
  private final Schemas schemas;
  private final RegistryLink registry;

  History(Schemas schemas) {
    this.schemas = schemas;
    this.registry = schemas.registry();
  }

  /**
   * What to register first, oldest first: nothing that would make the subject refuse the schema.
   */
  List<SchemaText> before(ParsedSchema schema, String output) {
    ParsedSchema precursor = schema.precursor();
    if (precursor != null) {
      return endingWith(precursor, schema, output);
    }
    SchemaVersion source = sourceOf(schema, output);
    if (source == null || source.version() == 1) {
      return List.of();
    }
    Compatibility level = levelOf(output);
    SchemaRules rules = schema.format().rules();
    List<SchemaText> chain = new ArrayList<>(List.of(schema.text()));
    registry.call(r -> r.versions(source.subject())).stream()
        .filter(number -> number < source.version())
        .sorted(Comparator.reverseOrder())
        .flatMap(number -> registry.call(r -> r.version(source.subject(), number)).stream())
        .filter(version -> isSameType(version, schema))
        .map(SchemaVersion::schema)
        .forEachOrdered(
            older -> {
              List<SchemaText> later = level.isTransitive() ? chain : chain.subList(0, 1);
              if (later.stream().allMatch(newer -> mayFollow(rules, level, newer, older))) {
                chain.add(0, older);
              }
            });
    return chain.subList(0, chain.size() - 1);
  }

  private List<SchemaText> endingWith(ParsedSchema precursor, ParsedSchema schema, String output) {
    Provenance provenance = precursor.provenance();
    if (provenance == null || !schemas.holds(provenance)) {
      return List.of();
    }
    List<SchemaText> chain = new ArrayList<>(before(precursor, output));
    chain.add(precursor.text());
    Compatibility level = levelOf(output);
    List<SchemaText> judged = level.isTransitive() ? chain : List.of(precursor.text());
    return judged.stream()
            .allMatch(older -> mayFollow(schema.format().rules(), level, schema.text(), older))
        ? chain
        : List.of();
  }

  private boolean mayFollow(
      SchemaRules rules, Compatibility level, SchemaText newer, SchemaText older) {
    Source next = new Source(newer.text(), schemas.referenced(newer));
    Source previous = new Source(older.text(), schemas.referenced(older));
    return (!level.isBackward() || rules.incompatibilities(next, previous).isEmpty())
        && (!level.isForward() || rules.incompatibilities(previous, next).isEmpty());
  }

  private Compatibility levelOf(String subject) {
    try {
      return registry
          .call(r -> r.compatibility(subject))
          .orElseGet(() -> registry.call(SchemaRegistry::compatibility));
    } catch (RegistryException e) {
      // A producer's credentials often allow no look at the levels. An outage shows in the next
      // call.
      return Compatibility.DEFAULT;
    }
  }

  /** A source subject may hold several event types, of which the output's wants only this one. */
  private boolean isSameType(SchemaVersion version, ParsedSchema schema) {
    return version.schema().type().equals(schema.text().type())
        && schemas.parse(version).declares(schema.typeName());
  }

  /** The schema as a version of the subject that it was read from, if that can be told. */
  @Nullable SchemaVersion sourceOf(ParsedSchema schema, String output) {
    Provenance provenance = schema.provenance();
    if (provenance == null || !schemas.holds(provenance)) {
      return null;
    }
    String likeliest = provenance.subject();
    Optional<SchemaVersion> source =
        Contexts.bare(likeliest).isEmpty() ? Optional.empty() : lookup(likeliest, schema);
    Integer id = provenance.id();
    if (source.isPresent() || id == null) {
      return source.orElse(null);
    }
    return registry.call(r -> r.forSubject(likeliest).subjects(id)).stream()
        .filter(subject -> !subject.equals(output))
        .flatMap(subject -> lookup(subject, schema).stream())
        .max(Comparator.comparingInt(SchemaVersion::version))
        .orElse(null);
  }

  private Optional<SchemaVersion> lookup(String subject, ParsedSchema schema) {
    return registry.call(r -> r.lookup(subject, schema.text()));
  }
}
