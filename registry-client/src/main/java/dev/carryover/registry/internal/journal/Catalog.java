package dev.carryover.registry.internal.journal;

import dev.carryover.registry.Compatibility;
import dev.carryover.registry.CompatibilityPolicy;
import dev.carryover.registry.RegistryMode;
import dev.carryover.registry.SchemaMetadata;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRefusedException.Reason;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Inventory.Entry;
import dev.carryover.registry.internal.References;
import dev.carryover.registry.internal.SchemaContent;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The state that a run of changes leads to. Its journal guards it, except for {@link #schemas}. */
public final class Catalog {
  private final SchemaIndex schemas = new SchemaIndex();
  private final Map<String, NavigableMap<Integer, Entry>> subjects = new TreeMap<>();
  private final Map<String, Compatibility> levels = new HashMap<>();
  private final Map<@Nullable String, CompatibilityPolicy> policies = new HashMap<>();
  private final Map<@Nullable String, RegistryMode> modes = new HashMap<>();
  private final Map<Integer, String> structures = new HashMap<>();
  private Compatibility globalLevel = Compatibility.DEFAULT;

  public SchemaIndex schemas() {
    return schemas;
  }

  public void apply(Change change, long timestamp) {
    if (change instanceof Change.Register register) {
      add(register, timestamp);
      register.replaces().forEach(number -> remove(register.version().subject(), number));
    } else if (change instanceof Change.Delete delete) {
      for (int number : delete.versions()) {
        if (delete.permanent()) {
          remove(delete.subject(), number);
        } else {
          hide(delete.subject(), number);
        }
      }
    } else if (change instanceof Change.Reserve reserve) {
      schemas.reserve(reserve.id());
    } else if (change instanceof Change.SetMode set) {
      modes.compute(set.subject(), (subject, old) -> set.mode());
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

  private void add(Change.Register register, long timestamp) {
    SchemaVersion version = register.version();
    var content = new SchemaContent(version.schema(), register.metadata());
    UUID guid = schemas.addVersion(version.id(), content);
    Entry old =
        subjects
            .computeIfAbsent(version.subject(), unused -> new TreeMap<>())
            .put(
                version.version(),
                new Entry(version, register.metadata(), guid, false, timestamp, List.of()));
    if (old != null && old.version().id() == version.id()) {
      schemas.removeVersion(version.id()); // An import has brought a soft-deleted version back.
    }
  }

  private void hide(String subject, int number) {
    Entry e = history(subject).get(number);
    if (e != null) {
      history(subject)
          .put(
              number,
              new Entry(e.version(), e.metadata(), e.guid(), true, e.timestamp(), e.rules()));
    }
  }

  private void remove(String subject, int number) {
    Entry removed = history(subject).remove(number);
    if (removed == null) {
      return;
    }
    schemas.removeVersion(removed.version().id());
    structures.remove(removed.version().id());
    if (history(subject).isEmpty()) {
      subjects.remove(subject);
      levels.remove(subject);
      policies.remove(subject);
      modes.remove(subject);
    }
  }

  private NavigableMap<Integer, Entry> history(String subject) {
    return subjects.getOrDefault(subject, Collections.emptyNavigableMap());
  }

  Optional<SchemaVersion> version(String subject, int number, boolean includeDeleted) {
    return Optional.ofNullable(history(subject).get(number))
        .filter(entry -> includeDeleted || isLive(entry))
        .map(Entry::version);
  }

  /** Newest first. */
  List<SchemaVersion> versions(String subject, boolean includeDeleted) {
    return history(subject).descendingMap().values().stream()
        .filter(entry -> includeDeleted || isLive(entry))
        .map(Entry::version)
        .toList();
  }

  /** A version with an ambiguous id counts as soft-deleted, so that no writer uses that id. */
  private boolean isLive(Entry entry) {
    return !entry.deleted() && hasClearId(entry);
  }

  private boolean hasClearId(Entry entry) {
    return !schemas.isAmbiguous(entry.version().id());
  }

  Optional<Entry> entry(String subject, int number) {
    return Optional.ofNullable(history(subject).get(number)).filter(this::hasClearId);
  }

  /** Oldest first. */
  Stream<Entry> entries(String subject) {
    return history(subject).values().stream().filter(this::hasClearId);
  }

  Stream<Entry> entries() {
    return subjects.keySet().stream().flatMap(this::entries);
  }

  @Nullable SchemaMetadata metadata(SchemaVersion version) {
    return entry(version.subject(), version.version()).map(Entry::metadata).orElse(null);
  }

  /** Everything that the schema refers to, soft-deleted or not. */
  Map<String, SchemaText> referenced(SchemaText schema) {
    return References.resolve(
        schema, to -> version(to.subject(), to.version(), true).orElseThrow(() -> dangling(to)));
  }

  static SchemaRefusedException dangling(SchemaText.Reference to) {
    return new SchemaRefusedException(Reason.INVALID, References.missing(to));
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

  /** The subject's own mode or, for null, the registry's, which always has one. */
  Optional<RegistryMode> mode(@Nullable String subject) {
    return subject == null
        ? Optional.of(modeInForce(null))
        : Optional.ofNullable(modes.get(subject));
  }

  private RegistryMode modeInForce(@Nullable String subject) {
    return modes.getOrDefault(subject, modes.getOrDefault(null, RegistryMode.READWRITE));
  }

  void requireMode(@Nullable String subject, RegistryMode needed) {
    if (modeInForce(subject) != needed) {
      throw new SchemaRefusedException(
          Reason.NOT_PERMITTED,
          "%s is in the mode %s, and this change needs %s"
              .formatted(
                  subject == null ? "The registry" : "Subject \"" + subject + "\"",
                  modeInForce(subject),
                  needed));
    }
  }

  /** For deletes and settings, which an import needs too. */
  void requireWritable(@Nullable String subject) {
    if (modeInForce(subject) != RegistryMode.IMPORT) {
      requireMode(subject, RegistryMode.READWRITE);
    }
  }

  /** Remembers a schema's structure, so that a lookup need not parse a subject's whole history. */
  String structure(int id, Supplier<String> compute) {
    return structures.computeIfAbsent(id, unused -> compute.get());
  }
}
