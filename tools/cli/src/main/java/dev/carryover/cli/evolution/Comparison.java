package dev.carryover.cli.evolution;

import dev.carryover.cli.format.Breakage;
import dev.carryover.cli.format.FormatTool;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.CompatibilityPolicy;
import dev.carryover.registry.Finding;
import dev.carryover.registry.Finding.Code;
import dev.carryover.registry.SchemaRules;
import dev.carryover.schema.Edit;
import dev.carryover.schema.Edit.Kind;
import dev.carryover.schema.SchemaDiff;
import dev.carryover.schema.SchemaDiff.Entry;
import dev.carryover.schema.SchemaDiff.Place;
import dev.carryover.schema.SchemaView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The changes from one schema to another, each with what the format's rules say against it. */
record Comparison(LoadedSchema before, LoadedSchema after, List<Change> changes) {
  /** All about one path. The first two sets say why it breaks those readers, if it does. */
  record Change(
      String path,
      List<Edit> edits,
      Set<String> newReaders,
      Set<String> oldReaders,
      Set<Code> codes) {
    Change(String path) {
      this(path, new ArrayList<>(), new LinkedHashSet<>(), new LinkedHashSet<>(), new HashSet<>());
    }

    Kind kind() {
      return edits.stream().map(Edit::kind).min(Comparator.naturalOrder()).orElse(Kind.OTHER);
    }

    String description() {
      return edits.isEmpty()
          ? "changed"
          : String.join("; ", edits.stream().map(Edit::text).toList());
    }

    boolean breaks() {
      return !newReaders.isEmpty() || !oldReaders.isEmpty();
    }

    boolean isRefusedAt(Compatibility level) {
      return (level.isBackward() && !newReaders.isEmpty())
          || (level.isForward() && !oldReaders.isEmpty());
    }
  }

  static Comparison of(LoadedSchema before, LoadedSchema after, CompatibilityPolicy policy) {
    if (!before.type().equals(after.type())) {
      var edit = new Edit(Kind.OTHER, "format: %s -> %s".formatted(before.type(), after.type()));
      Set<String> why = Set.of("one format cannot read another");
      return new Comparison(
          before, after, List.of(new Change("", List.of(edit), why, why, Set.of())));
    }
    SchemaView view = after.parsed().view();
    List<Entry> entries = new ArrayList<>(SchemaDiff.of(before.parsed().view(), view));
    boolean isFile = view.root() == null;
    var newReaders = blame(entries, findings(after, before, policy), isFile, false);
    var oldReaders = blame(entries, findings(before, after, policy), isFile, true);
    FormatTool tool = FormatTool.of(after);
    Map<String, Change> byPath = new LinkedHashMap<>();
    for (Entry entry : entries) {
      Change change = byPath.computeIfAbsent(entry.after().path(), Change::new);
      change.edits().addAll(entry.edits());
      for (Finding finding : newReaders.getOrDefault(entry.edits(), List.of())) {
        change.newReaders().add(tool.reason(finding, false));
        change.codes().add(finding.code());
      }
      for (Finding finding : oldReaders.getOrDefault(entry.edits(), List.of())) {
        change.oldReaders().add(tool.reason(finding, true));
        change.codes().add(finding.code());
      }
    }
    return new Comparison(before, after, List.copyOf(byPath.values()));
  }

  private static List<Finding> findings(
      LoadedSchema reader, LoadedSchema writer, CompatibilityPolicy policy) {
    SchemaRules rules = reader.format().rules();
    return policy == CompatibilityPolicy.LENIENT
        ? rules.lenientIncompatibilities(reader.source(), writer.source())
        : rules.incompatibilities(reader.source(), writer.source());
  }

  /**
   * Finds the edits that each finding is about. One about none gets an entry, so none is lost.
   *
   * @param isFile whether the schemas are files of several types, whose findings name Type.field
   */
  @SuppressWarnings("IdentityHashMapUsage") // Entries of one type share their list of edits.
  private static Map<List<Edit>, List<Finding>> blame(
      List<Entry> entries, List<Finding> findings, boolean isFile, boolean forOldReaders) {
    Function<Place, String> name = isFile ? Place::declaration : Place::path;
    Function<Entry, Place> readers = forOldReaders ? Entry::before : Entry::after;
    Function<Entry, Place> writers = forOldReaders ? Entry::after : Entry::before;
    Map<List<Edit>, List<Finding>> blamed = new IdentityHashMap<>();
    for (Finding finding : findings) {
      Entry entry =
          places(finding, isFile).stream()
              .flatMap(
                  place ->
                      Stream.concat(
                          at(place, entries, readers.andThen(name)),
                          at(place, entries, writers.andThen(name))))
              .filter(each -> each.edits().stream().anyMatch(edit -> edit.kind() != Kind.COSMETIC))
              .findFirst()
              .orElse(null);
      if (entry == null) {
        var place = new Place(finding.path(), finding.path());
        entry = new Entry(place, place, new ArrayList<>());
        entries.add(entry);
      }
      blamed.computeIfAbsent(entry.edits(), unused -> new ArrayList<>()).add(finding);
    }
    return blamed;
  }

  private static Stream<Entry> at(String place, List<Entry> entries, Function<Entry, String> name) {
    return entries.stream().filter(entry -> name.apply(entry).equals(place));
  }

  /**
   * Where a finding's change may be listed, best first. A change is listed at its field, and in a
   * recursive type only at the top, though the rules may have met it further down.
   */
  private static List<String> places(Finding finding, boolean isFile) {
    List<String> places =
        new ArrayList<>(List.of(finding.path().replaceFirst("(\\[]|\\{})+$", "")));
    for (String rest = places.get(0); !isFile && rest.contains("."); ) {
      rest = rest.substring(rest.indexOf('.') + 1);
      places.add(rest);
    }
    return places;
  }

  /** How to mend one of its changes that breaks readers. */
  String advice(Change change) {
    return before.type().equals(after.type())
        ? FormatTool.of(after)
            .advice(new Breakage(change.kind(), change.codes(), change.newReaders().isEmpty()))
        : "write the new format to a new topic";
  }

  boolean breaksNewReaders() {
    return changes.stream().anyMatch(change -> !change.newReaders().isEmpty());
  }

  boolean breaksOldReaders() {
    return changes.stream().anyMatch(change -> !change.oldReaders().isEmpty());
  }

  boolean isRefusedAt(Compatibility level) {
    return changes.stream().anyMatch(change -> change.isRefusedAt(level));
  }
}
