package dev.carryover.registry.internal.journal;

import dev.carryover.registry.Compatibility;
import dev.carryover.registry.CompatibilityPolicy;
import dev.carryover.registry.Finding;
import dev.carryover.registry.RegistryMode;
import dev.carryover.registry.SchemaMetadata;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaRules.Source;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Formats;
import dev.carryover.registry.internal.Metadata;
import dev.carryover.registry.internal.SchemaContent;
import dev.carryover.registry.internal.journal.Journal.Decision;
import dev.carryover.registry.limits.SchemaLimits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A schema offered to a subject: whether it is there already, and whether it may join. */
final class Candidate {
  private static final int LATEST = -1;

  private final Catalog catalog;
  private final String subject;
  private final SchemaRules rules;
  private final SchemaText schema;
  private final SchemaText asOffered;
  private final @Nullable SchemaMetadata metadata;
  private final Source source;
  private final boolean normalize;

  Candidate(Catalog catalog, String subject, SchemaText offered, boolean normalize) {
    this(catalog, subject, new SchemaContent(offered, null), normalize);
  }

  Candidate(Catalog catalog, String subject, SchemaContent content, boolean normalize) {
    SchemaText offered = content.schema();
    this.metadata = content.metadata();
    this.catalog = catalog;
    this.subject = subject;
    this.normalize = normalize;
    this.rules = Formats.rules(offered.type());
    List<Reference> references = offered.references().stream().map(this::pinned).toList();
    this.asOffered = new SchemaText(offered.type(), offered.text(), references);
    this.schema = Formats.canonical(asOffered, catalog.referenced(asOffered), normalize);
    this.source = source(schema);
  }

  Optional<SchemaVersion> existing(boolean includeDeleted) {
    List<SchemaVersion> versions =
        catalog.versions(subject, includeDeleted).stream()
            .filter(version -> Metadata.matches(metadata, catalog.metadata(version)))
            .toList();
    if (versions.isEmpty()) {
      return Optional.empty();
    }
    // An imported version has the text that another registry printed.
    return versions.stream()
        .filter(version -> version.schema().equals(schema) || version.schema().equals(asOffered))
        .findFirst()
        .or(() -> withSameStructure(versions));
  }

  private Optional<SchemaVersion> withSameStructure(List<SchemaVersion> versions) {
    String structure = rules.structure(source);
    return versions.stream()
        .filter(version -> version.schema().type().equals(schema.type()))
        .filter(
            version -> structure.equals(catalog.structure(version.id(), () -> structure(version))))
        .findFirst();
  }

  /** A journal may hold a schema beyond the limits. That is the twin of none within them. */
  private String structure(SchemaVersion stored) {
    try {
      return rules.structure(source(stored.schema()));
    } catch (SchemaLimits.Exceeded e) {
      return "";
    }
  }

  Decision<Integer> register() {
    Optional<SchemaVersion> existing = existing(false);
    if (existing.isPresent()) {
      return new Decision<>(existing.get().id(), null);
    }
    catalog.requireMode(subject, RegistryMode.READWRITE);
    for (Reference to : schema.references()) {
      if (catalog.version(to.subject(), to.version(), false).isEmpty()) {
        throw Catalog.dangling(to);
      }
    }
    List<String> problems = problemsWithHistory();
    if (!problems.isEmpty()) {
      throw new SchemaRefusedException(
          "Subject \"%s\" is %s and refuses the schema: %s"
              .formatted(subject, level(), String.join("; ", problems)));
    }
    int number = catalog.latest(subject, true).map(SchemaVersion::version).orElse(0) + 1;
    // As in Confluent's registry, a version that brings no metadata keeps that of the one before.
    SchemaMetadata kept =
        Metadata.forVersion(
            metadata != null
                ? metadata
                : catalog.latest(subject, false).map(catalog::metadata).orElse(null),
            number);
    SchemaText stored = importedSpelling(kept).orElse(schema);
    int id = catalog.schemas().idFor(new SchemaContent(stored, kept));
    List<Integer> replaced =
        catalog.versions(subject, true).stream()
            .filter(version -> version.id() == id)
            .map(SchemaVersion::version)
            .filter(old -> catalog.referrers(subject, old, true).findAny().isEmpty())
            .toList();
    return new Decision<>(
        id, new Change.Register(new SchemaVersion(subject, number, id, stored), kept, replaced));
  }

  /**
   * The text under which an import brought this schema. Storing our own beside it would give the
   * schema a second id, and equal keys in an old and a new topic would lie in different partitions.
   */
  private Optional<SchemaText> importedSpelling(@Nullable SchemaMetadata kept) {
    return catalog
        .schemas()
        .live()
        .filter(content -> Objects.equals(content.metadata(), kept))
        .map(SchemaContent::schema)
        .filter(other -> other.references().equals(asOffered.references()))
        .filter(other -> equalButForSpace(other.text(), asOffered.text()))
        .filter(other -> other.type().equals(schema.type()) && !other.equals(schema))
        // White space counts inside a string.
        .filter(
            other -> Formats.canonical(other, catalog.referenced(other), normalize).equals(schema))
        .min(Comparator.comparing(SchemaText::text));
  }

  /** Cheap enough to ask of every schema, which parsing is not. */
  private static boolean equalButForSpace(String one, String other) {
    for (int i = 0, j = 0; ; i++, j++) {
      i = afterSpace(one, i);
      j = afterSpace(other, j);
      if (i == one.length() || j == other.length()) {
        return i == one.length() && j == other.length();
      }
      if (one.charAt(i) != other.charAt(j)) {
        return false;
      }
    }
  }

  private static int afterSpace(String text, int from) {
    int at = from;
    while (at < text.length() && text.charAt(at) <= ' ') {
      at++;
    }
    return at;
  }

  List<String> problems() {
    return existing(false).isPresent() ? List.of() : problemsWithHistory();
  }

  private List<String> problemsWithHistory() {
    return catalog.versions(subject, false).stream()
        .limit(level().isTransitive() ? Long.MAX_VALUE : 1)
        .flatMap(version -> problemsWith(version).stream())
        .toList();
  }

  List<String> problemsWith(SchemaVersion old) {
    Compatibility level = level();
    if (level == Compatibility.NONE) {
      return List.of();
    }
    if (!old.schema().type().equals(schema.type())) {
      return List.of(
          "it is %s, and version %d is %s"
              .formatted(schema.type(), old.version(), old.schema().type()));
    }
    try {
      return compareWith(old, level);
    } catch (SchemaLimits.Exceeded e) {
      return List.of(
          "it cannot be compared with version %d, where %s"
              .formatted(old.version(), e.getMessage()));
    }
  }

  private List<String> compareWith(SchemaVersion old, Compatibility level) {
    Source oldSource = source(old.schema());
    List<String> problems = new ArrayList<>();
    if (level.isBackward()) {
      for (Finding cause : incompatibilities(source, oldSource)) {
        problems.add(
            "it cannot read data of version %d: %s".formatted(old.version(), cause.message()));
      }
    }
    if (level.isForward()) {
      for (Finding cause : incompatibilities(oldSource, source)) {
        problems.add(
            "version %d cannot read its data: %s".formatted(old.version(), cause.message()));
      }
    }
    return List.copyOf(problems);
  }

  private List<Finding> incompatibilities(Source reader, Source writer) {
    CompatibilityPolicy policy =
        catalog.policy(subject).or(() -> catalog.policy(null)).orElse(CompatibilityPolicy.STRICT);
    return policy == CompatibilityPolicy.LENIENT
        ? rules.lenientIncompatibilities(reader, writer)
        : rules.incompatibilities(reader, writer);
  }

  private Compatibility level() {
    return catalog.level(subject).orElse(catalog.globalLevel());
  }

  private Reference pinned(Reference to) {
    if (to.version() != LATEST) {
      return to;
    }
    SchemaVersion latest =
        catalog.latest(to.subject(), false).orElseThrow(() -> Catalog.dangling(to));
    return new Reference(to.name(), to.subject(), latest.version());
  }

  private Source source(SchemaText text) {
    return new Source(text.text(), catalog.referenced(text));
  }
}
