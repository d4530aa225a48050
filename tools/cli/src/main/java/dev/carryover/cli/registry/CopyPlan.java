package dev.carryover.cli.registry;

import static java.util.Objects.requireNonNull;

import dev.carryover.cli.registry.Snapshot.Level;
import dev.carryover.registry.SchemaMetadata;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import dev.carryover.registry.internal.Formats;
import dev.carryover.registry.internal.Inventory.Entry;
import dev.carryover.registry.internal.References;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the target needs to hold all that the source does, or why it cannot. Making a plan changes
 * nothing, and after a copy a new plan is empty, which is how the copy is verified.
 */
final class CopyPlan {
  /** Each comes after those that it refers to. */
  final List<Entry> imports = new ArrayList<>();

  /** Each comes before those that it refers to. */
  final List<Snapshot.Key> softDeletes = new ArrayList<>();

  /** By subject, and under null the registry's. */
  final Map<@Nullable String, Level> levels = new LinkedHashMap<>();

  final List<String> refusals = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();

  /** The id that the target must count on from; 0 if it will do so anyway. */
  final int reserve;

  private final Snapshot source;
  private final Snapshot target;
  private final Map<Integer, Entry> targetById = new HashMap<>();

  CopyPlan(Snapshot source, Snapshot target, List<String> targetTypes, boolean allowSensitive) {
    this.source = source;
    this.target = target;
    target.versions().values().forEach(entry -> targetById.put(entry.version().id(), entry));
    for (String subject : source.inOtherContexts()) {
      refusals.add(
          subject + " is in another context. Copy that separately, from URL/contexts/.NAME");
    }
    List<Entry> ordered = dependenciesFirst();
    ordered.forEach(entry -> planVersion(entry, targetTypes));
    if (!allowSensitive) {
      imports.forEach(this::refuseSecrets);
    }
    planSoftDeletes(ordered);
    planLevels();
    int reached =
        Stream.concat(ordered.stream(), targetById.values().stream())
            .mapToInt(entry -> entry.version().id())
            .reduce(target.ids().highest(), Math::max);
    reserve = source.ids().highest() > reached ? source.ids().highest() : 0;
    warnOfDifferences();
  }

  boolean isEmpty() {
    return imports.isEmpty() && softDeletes.isEmpty() && levels.isEmpty() && reserve == 0;
  }

  /** In order of id, as far as references allow. */
  private List<Entry> dependenciesFirst() {
    List<Entry> ordered = new ArrayList<>();
    Set<Snapshot.Key> seen = new HashSet<>();
    source.versions().values().stream()
        .sorted(Comparator.comparingInt(entry -> entry.version().id()))
        .forEach(entry -> visit(entry, seen, ordered));
    return ordered;
  }

  private void visit(Entry entry, Set<Snapshot.Key> seen, List<Entry> ordered) {
    if (seen.add(Snapshot.Key.of(entry))) {
      references(entry)
          .flatMap(key -> Stream.ofNullable(source.versions().get(key)))
          .forEach(needed -> visit(needed, seen, ordered));
      ordered.add(entry);
    }
  }

  private void planVersion(Entry entry, List<String> targetTypes) {
    Snapshot.Key key = Snapshot.Key.of(entry);
    int id = entry.version().id();
    String type = entry.version().schema().type();
    Entry sameNumber = target.versions().get(key);
    Entry sameId = targetById.get(id);
    UUID retired = target.ids().retired().get(id);
    try {
      if (!entry.rules().isEmpty()) {
        refusals.add(rules(key.toString(), entry.rules()));
      } else if (!targetTypes.contains(type)) {
        refusals.add("%s is %s, which the target does not take".formatted(key, type));
      } else if (sameId != null && !isSameSchema(entry, sameId)) {
        refusals.add(
            "Id %d is %s in the source, and another schema, %s, in the target"
                .formatted(id, key, Snapshot.Key.of(sameId)));
      } else if (retired != null && !retired.equals(entry.content().guid())) {
        refusals.add(
            "Id %d is %s in the source, and was another schema in the target".formatted(id, key));
      } else if (sameNumber != null && sameNumber.version().id() != id) {
        refusals.add(
            "%s has id %d in the source, and id %d in the target"
                .formatted(key, id, sameNumber.version().id()));
      } else if (sameNumber == null || (sameNumber.deleted() && !entry.deleted())) {
        normalized(entry.version().schema()); // Only to refuse a text that does not parse.
        imports.add(entry);
      }
    } catch (SchemaRefusedException e) {
      refusals.add(key + ": " + e.getMessage());
    }
  }

  /** Confluent's registry encrypts these values before it stores them, and Carryover's do not. */
  private void refuseSecrets(Entry entry) {
    SchemaMetadata metadata = entry.metadata();
    List<String> secrets =
        metadata == null
            ? List.of()
            : metadata.sensitive().stream().filter(metadata.properties()::containsKey).toList();
    if (!secrets.isEmpty()) {
      refusals.add(
          "%s has the sensitive properties %s, which the target may store unencrypted. --allow-sensitive copies them"
              .formatted(Snapshot.Key.of(entry), secrets));
    }
  }

  /** A registry may print a schema in its own way when it takes it. */
  private boolean isSameSchema(Entry one, Entry other) {
    SchemaText a = one.version().schema();
    SchemaText b = other.version().schema();
    return a.type().equals(b.type())
        && Set.copyOf(a.references()).equals(Set.copyOf(b.references()))
        && Objects.equals(one.metadata(), other.metadata())
        && (a.text().equals(b.text()) || normalized(a).equals(normalized(b)));
  }

  private SchemaText normalized(SchemaText schema) {
    return Formats.canonical(schema, References.resolve(schema, to -> find(to).version()), true);
  }

  private Entry find(Reference to) {
    Entry entry = source.versions().get(Snapshot.Key.of(to));
    if (entry == null) {
      throw new SchemaRefusedException(
          SchemaRefusedException.Reason.INVALID,
          "it refers to %s, which is excluded or missing".formatted(Snapshot.Key.of(to)));
    }
    return entry;
  }

  /** A registry deletes no version that a live one refers to. */
  private void planSoftDeletes(List<Entry> ordered) {
    Set<Snapshot.Key> needed = new HashSet<>();
    onlyInTarget()
        .filter(entry -> !entry.deleted())
        .flatMap(CopyPlan::references)
        .forEach(needed::add);
    for (int i = ordered.size() - 1; i >= 0; i--) {
      Entry entry = ordered.get(i);
      Snapshot.Key key = Snapshot.Key.of(entry);
      Entry there = target.versions().get(key);
      if (!entry.deleted()) {
        references(entry).forEach(needed::add);
      } else if (there == null || !there.deleted()) {
        if (needed.contains(key)) {
          references(entry).forEach(needed::add);
          warnings.add(key + " stays live in the target, because a live version refers to it");
        } else {
          softDeletes.add(key);
        }
      }
    }
  }

  private void planLevels() {
    Set<String> losingVersions =
        new HashSet<>(softDeletes.stream().map(Snapshot.Key::subject).toList());
    source
        .settings()
        .forEach(
            (subject, settings) -> {
              // Confluent's registry drops a subject's level along with its last live version.
              boolean mayBeLost =
                  losingVersions.contains(subject) && !settings.level().equals(Level.UNSET);
              if (mayBeLost || !settings.level().equals(target.level(subject))) {
                levels.put(subject, settings.level());
              }
              String owner = subject == null ? "The registry" : "Subject " + subject;
              if (!settings.extras().rules().isEmpty()) {
                refusals.add(rules(owner, settings.extras().rules()));
              }
              if (!settings.extras().settings().isEmpty()) {
                warnings.add(
                    "%s has settings that are not copied: %s"
                        .formatted(owner, String.join(", ", settings.extras().settings())));
              }
            });
  }

  private void warnOfDifferences() {
    List<Snapshot.Key> extra =
        onlyInTarget()
            .filter(entry -> !entry.deleted())
            .map(Snapshot.Key::of)
            .filter(key -> source.settings().containsKey(key.subject()))
            .toList();
    if (!extra.isEmpty()) {
      warnings.add("The target keeps versions that the source lacks: " + extra);
    }
    List<Integer> otherGuid =
        source.versions().values().stream()
            .filter(entry -> entry.guid() != null && targetById.containsKey(entry.version().id()))
            .filter(
                entry ->
                    !Objects.equals(
                        entry.guid(), requireNonNull(targetById.get(entry.version().id())).guid()))
            .map(entry -> entry.version().id())
            .distinct()
            .sorted()
            .toList();
    if (!otherGuid.isEmpty()) {
      warnings.add(
          "Records that name their schema in a header cannot be read from the target, which has"
              + " other GUIDs or none, for the ids "
              + otherGuid);
    }
  }

  private Stream<Entry> onlyInTarget() {
    return target.versions().values().stream()
        .filter(entry -> !source.versions().containsKey(Snapshot.Key.of(entry)));
  }

  private static Stream<Snapshot.Key> references(Entry entry) {
    return entry.version().schema().references().stream().map(Snapshot.Key::of);
  }

  private static String rules(String owner, List<String> rules) {
    return "%s has rules, which Carryover neither runs nor copies: %s"
        .formatted(owner, String.join(", ", rules));
  }
}
