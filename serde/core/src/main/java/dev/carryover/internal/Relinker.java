package dev.carryover.internal;

import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Contexts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Keeps a schema's meaning when it goes to another context or registry, where "version 1 of
 * address" may be another schema or none. It is used for one schema.
 */
final class Relinker {
  private final RegistryLink registry;
  private final String context;
  private final Map<String, SchemaText> referenced;
  private final Set<String> checked = new HashSet<>();
  private final Map<String, Optional<SchemaVersion>> copies = new HashMap<>();

  /**
   * @param context where the schema is going
   * @param referenced what its references stood for where it was read
   */
  Relinker(RegistryLink registry, String context, Map<String, SchemaText> referenced) {
    this.registry = registry;
    this.context = context;
    this.referenced = referenced;
  }

  /** Whether the references stand for the same schemas in the new place. */
  boolean holds(SchemaText text) {
    return text.references().stream().allMatch(to -> holds(to, context));
  }

  private boolean holds(Reference reference, String from) {
    SchemaText meant = referenced.get(reference.name());
    if (meant == null || !checked.add(reference.name())) {
      return true;
    }
    String subject = Contexts.within(from, reference.subject());
    return registry
        .call(r -> r.version(subject, reference.version(), true))
        .filter(there -> !Contexts.strayed(subject, there.subject()))
        .map(SchemaVersion::schema)
        .filter(there -> there.text().equals(meant.text()))
        .filter(there -> there.references().stream().allMatch(to -> holds(to, "")))
        .isPresent();
  }

  /**
   * The schema with references to copies in the new place, under the same subject names. Empty if
   * {@code locate}, which finds or registers a copy, has none for one.
   */
  Optional<SchemaText> toCopies(
      SchemaText text, BiFunction<String, SchemaText, Optional<SchemaVersion>> locate) {
    List<Reference> references = new ArrayList<>();
    for (Reference reference : text.references()) {
      SchemaText meant = referenced.get(reference.name());
      String subject = context + Contexts.bare(reference.subject());
      if (meant == null) {
        references.add(reference);
        continue;
      }
      if (!copies.containsKey(reference.name())) {
        // Two references with one name would otherwise lead in a circle.
        copies.put(reference.name(), Optional.empty());
        copies.put(
            reference.name(),
            toCopies(meant, locate).flatMap(whole -> locate.apply(subject, whole)));
      }
      Optional<SchemaVersion> copy = copies.getOrDefault(reference.name(), Optional.empty());
      if (copy.isEmpty()) {
        return Optional.empty();
      }
      references.add(new Reference(reference.name(), copy.get().subject(), copy.get().version()));
    }
    return Optional.of(text.withReferences(references));
  }
}
