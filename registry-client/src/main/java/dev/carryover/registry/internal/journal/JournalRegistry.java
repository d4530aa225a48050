package dev.carryover.registry.internal.journal;

import dev.carryover.registry.Compatibility;
import dev.carryover.registry.CompatibilityPolicy;
import dev.carryover.registry.RegistryMode;
import dev.carryover.registry.SchemaMetadata;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Inventory;
import dev.carryover.registry.internal.SchemaContent;
import dev.carryover.registry.internal.Subjects;
import dev.carryover.registry.internal.journal.SchemaIndex.Entry;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A registry over any {@link Journal}. A known id is answered at once; all else is read afresh. */
public final class JournalRegistry implements SchemaRegistry, Inventory.Owner {
  private final Journal journal;
  private final boolean normalize;

  public JournalRegistry(Journal journal, boolean normalize) {
    this.journal = journal;
    this.normalize = normalize;
  }

  @Override
  public int register(String subject, SchemaText schema) {
    return register(subject, new SchemaContent(schema, null));
  }

  @Override
  public int register(String subject, SchemaText schema, SchemaMetadata metadata) {
    return register(subject, new SchemaContent(schema, metadata));
  }

  private int register(String subject, SchemaContent content) {
    Subjects.requireValid(subject);
    return journal.write(catalog -> new Candidate(catalog, subject, content, normalize).register());
  }

  @Override
  public void importVersion(SchemaVersion version, @Nullable SchemaMetadata metadata) {
    Subjects.requireValid(version.subject());
    journal.change(catalog -> new Import(catalog, version, metadata).change());
  }

  @Override
  public Optional<SchemaVersion> lookup(String subject, SchemaText schema, boolean includeDeleted) {
    return journal.read(
        catalog ->
            catalog.versions(subject, includeDeleted).isEmpty()
                ? Optional.empty()
                : new Candidate(catalog, subject, schema, normalize).existing(includeDeleted));
  }

  @Override
  public Optional<SchemaText> schema(int id) {
    return entry(id).map(entry -> entry.content().schema());
  }

  @Override
  public Optional<SchemaText> schema(UUID guid) {
    return journal
        .known()
        .find(guid)
        .or(() -> journal.current().find(guid))
        .map(entry -> entry.content().schema());
  }

  @Override
  public Optional<UUID> guid(int id) {
    return entry(id).map(Entry::guid);
  }

  @Override
  public Optional<SchemaMetadata> metadata(int id) {
    return entry(id).map(entry -> entry.content().metadata());
  }

  private Optional<Entry> entry(int id) {
    return journal.known().find(id).or(() -> journal.current().find(id));
  }

  @Override
  public Optional<SchemaVersion> version(String subject, int version, boolean includeDeleted) {
    return journal.read(catalog -> catalog.version(subject, version, includeDeleted));
  }

  @Override
  public Optional<SchemaVersion> latest(String subject) {
    return journal.read(catalog -> catalog.latest(subject, false));
  }

  @Override
  public List<Integer> versions(String subject, boolean includeDeleted) {
    return journal.read(catalog -> catalog.versions(subject, includeDeleted)).stream()
        .map(SchemaVersion::version)
        .sorted()
        .toList();
  }

  @Override
  public List<String> subjects(boolean includeDeleted) {
    return journal.read(
        catalog -> catalog.all(includeDeleted).map(SchemaVersion::subject).distinct().toList());
  }

  @Override
  public List<SchemaVersion> usages(int id) {
    return journal.read(catalog -> catalog.all(false).filter(used -> used.id() == id).toList());
  }

  @Override
  public List<Integer> referencedBy(String subject, int version) {
    return journal.read(
        catalog ->
            catalog
                .referrers(subject, version, false)
                .map(SchemaVersion::id)
                .distinct()
                .sorted()
                .toList());
  }

  @Override
  public List<String> incompatibilities(String subject, SchemaText schema) {
    return journal.read(catalog -> new Candidate(catalog, subject, schema, normalize).problems());
  }

  @Override
  public List<String> incompatibilities(String subject, int version, SchemaText schema) {
    return journal.read(
        catalog ->
            catalog
                .version(subject, version, false)
                .map(old -> new Candidate(catalog, subject, schema, normalize).problemsWith(old))
                .orElse(List.of()));
  }

  @Override
  public Compatibility compatibility() {
    return journal.read(Catalog::globalLevel);
  }

  @Override
  public Optional<Compatibility> compatibility(String subject) {
    return journal.read(catalog -> catalog.level(subject));
  }

  @Override
  public void setCompatibility(Compatibility level) {
    configure(null, new Change.SetLevel(null, level));
  }

  @Override
  public void setCompatibility(String subject, @Nullable Compatibility level) {
    configure(subject, new Change.SetLevel(Subjects.requireValid(subject), level));
  }

  @Override
  public Optional<CompatibilityPolicy> policy(@Nullable String subject) {
    return journal.read(catalog -> catalog.policy(subject));
  }

  @Override
  public void setPolicy(@Nullable String subject, CompatibilityPolicy policy) {
    configure(
        subject,
        new Change.SetPolicy(subject == null ? null : Subjects.requireValid(subject), policy));
  }

  private void configure(@Nullable String subject, Change change) {
    journal.change(
        catalog -> {
          catalog.requireWritable(subject);
          return Optional.of(change);
        });
  }

  @Override
  public Optional<RegistryMode> mode(@Nullable String subject) {
    return journal.read(catalog -> catalog.mode(subject));
  }

  @Override
  public void setMode(@Nullable String subject, @Nullable RegistryMode mode) {
    Change change =
        new Change.SetMode(subject == null ? null : Subjects.requireValid(subject), mode);
    var wanted =
        Optional.ofNullable(subject == null && mode == null ? RegistryMode.READWRITE : mode);
    // Older releases cannot read a mode from a topic, so none is written without need.
    journal.change(
        catalog -> catalog.mode(subject).equals(wanted) ? Optional.empty() : Optional.of(change));
  }

  @Override
  public Inventory inventory() {
    return new JournalInventory(this, journal);
  }

  @Override
  public List<Integer> deleteSubject(String subject, boolean permanent) {
    return journal.write(catalog -> new Deletion(catalog, subject, permanent).ofSubject());
  }

  @Override
  public boolean deleteVersion(String subject, int version, boolean permanent) {
    return !journal
        .write(catalog -> new Deletion(catalog, subject, permanent).ofVersion(version))
        .isEmpty();
  }

  @Override
  public void close() {
    journal.close();
  }
}
