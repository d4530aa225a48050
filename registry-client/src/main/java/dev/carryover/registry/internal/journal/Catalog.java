package dev.carryover.registry.internal.journal;

import dev.carryover.registry.Compatibility;
import dev.carryover.registry.CompatibilityPolicy;
import dev.carryover.registry.SchemaVersion;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The state that a run of changes leads to. Its journal guards it, except for {@link #schemas}. */
public final class Catalog {
  private record Stored(SchemaVersion version, boolean deleted) {}

  private final SchemaIndex schemas = new SchemaIndex();
  private final Map<String, NavigableMap<Integer, Stored>> subjects = new TreeMap<>();
  private final Map<String, Compatibility> levels = new HashMap<>();
  private final Map<@Nullable String, CompatibilityPolicy> policies = new HashMap<>();
  private final Map<Integer, String> structures = new HashMap<>();
  private Compatibility globalLevel = Compatibility.DEFAULT;

  public SchemaIndex schemas() {
    return schemas;
  }

  public void apply(Change change) {
    if (change instanceof Change.Register register) {
      add(register.version());
      register.replaces().forEach(number -> remove(register.version().subject(), number));
    } else if (change instanceof Change.Delete delete) {
      for (int number : delete.versions()) {
        if (delete.permanent()) {
          remove(delete.subject(), number);
        } else {
          hide(delete.subject(), number);
        }
      }
    } else if (change instanceof Change.SetPolicy set) {
      policies.put(set.subject(), set.policy());
    } else if (change instanceof Change.SetLevel set) {
      if (set.level() == null) {
        policies.remove(set.subject());
      }
      if (set.subject() == null) {
        globalLevel = set.level() == null ? Compatibility.DEFAULT : set.level();
      } else {
        levels.compute(set.subject(), (subject, old) -> set.level());
      }
    }
  }

  Optional<CompatibilityPolicy> policy(@Nullable String subject) {
    return Optional.ofNullable(policies.get(subject));
  }

  private void add(SchemaVersion version) {
    schemas.addVersion(version.id(), version.schema());
    subjects
        .computeIfAbsent(version.subject(), unused -> new TreeMap<>())
        .put(version.version(), new Stored(version, false));
  }

  private void hide(String subject, int number) {
    version(subject, number, false)
        .ifPresent(version -> history(subject).put(number, new Stored(version, true)));
  }

  private void remove(String subject, int number) {
    Stored removed = history(subject).remove(number);
    if (removed == null) {
      return;
    }
    schemas.removeVersion(removed.version.id());
    structures.remove(removed.version.id());
    if (history(subject).isEmpty()) {
      subjects.remove(subject);
      levels.remove(subject);
      policies.remove(subject);
    }
  }

  private NavigableMap<Integer, Stored> history(String subject) {
    return subjects.getOrDefault(subject, Collections.emptyNavigableMap());
  }

  Optional<SchemaVersion> version(String subject, int number, boolean includeDeleted) {
    return Optional.ofNullable(history(subject).get(number))
        .filter(stored -> includeDeleted || !stored.deleted)
        .map(Stored::version);
  }

  /** Newest first. */
  List<SchemaVersion> versions(String subject, boolean includeDeleted) {
    return history(subject).descendingMap().values().stream()
        .filter(stored -> includeDeleted || !stored.deleted)
        .map(Stored::version)
        .toList();
  }

  Optional<SchemaVersion> latest(String subject, boolean includeDeleted) {
    return versions(subject, includeDeleted).stream().findFirst();
  }

  /** The versions of every subject, in order of subject. */
  Stream<SchemaVersion> all(boolean includeDeleted) {
    return subjects.keySet().stream().flatMap(name -> versions(name, includeDeleted).stream());
  }

  Stream<SchemaVersion> referrers(String subject, int number, boolean includeDeleted) {
    return all(includeDeleted)
        .filter(
            version ->
                version.schema().references().stream()
                    .anyMatch(to -> to.subject().equals(subject) && to.version() == number));
  }

  Compatibility globalLevel() {
    return globalLevel;
  }

  Optional<Compatibility> level(String subject) {
    return Optional.ofNullable(levels.get(subject));
  }

  /** Remembers a schema's structure, so that a lookup need not parse a subject's whole history. */
  String structure(int id, Supplier<String> compute) {
    return structures.computeIfAbsent(id, unused -> compute.get());
  }
}
