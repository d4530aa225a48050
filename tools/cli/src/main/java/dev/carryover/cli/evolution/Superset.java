package dev.carryover.cli.evolution;

import dev.carryover.cli.console.Failure;
import dev.carryover.cli.evolution.Comparison.Change;
import dev.carryover.cli.format.FormatTool;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.registry.CompatibilityPolicy;
import dev.carryover.registry.SchemaText;
import dev.carryover.schema.Edit;
import dev.carryover.schema.Edit.Kind;
import dev.carryover.spi.ParsedSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A schema that holds all that some writers and a reader have. The formats merge, but leave out
 * what clashes so that only a value that has it fails. With no value to go by, this refuses.
 */
record Superset(LoadedSchema schema, Set<String> grownImports) {
  private static final String NAME = "the superset";

  static Superset of(List<LoadedSchema> writers, @Nullable LoadedSchema reader) {
    // The newest writer gives the order, docs and defaults.
    List<LoadedSchema> all = new ArrayList<>(writers);
    Collections.reverse(all);
    Optional.ofNullable(reader).ifPresent(all::add);
    LoadedSchema base = all.get(0);
    for (LoadedSchema other : all) {
      if (!other.type().equals(base.type())) {
        throw new Failure(
            "%s is %s and %s is %s, and formats do not merge"
                .formatted(other.name(), other.type(), base.name(), base.type()));
      }
    }
    List<ParsedSchema> newestFirst =
        all.subList(0, writers.size()).stream().map(LoadedSchema::parsed).toList();
    ParsedSchema merged =
        FormatTool.of(base).merge(newestFirst, reader == null ? null : reader.parsed());
    Superset superset = merged == null ? widest(all, writers, reader) : withImports(merged, base);
    Optional<String> clash = clashes(superset.schema, writers, reader).findFirst();
    if (clash.isPresent()) {
      throw new Failure("No schema holds them all, " + clash.get())
          .advising("'carryover check' on two of them shows how they differ.");
    }
    return superset;
  }

  private static Superset withImports(ParsedSchema merged, LoadedSchema base) {
    Map<String, SchemaText> imports = new LinkedHashMap<>(base.referenced());
    Set<String> grown = new TreeSet<>();
    addGrown(merged, imports, grown);
    boolean importsAny = !merged.text().references().isEmpty() || !grown.isEmpty();
    return new Superset(
        new LoadedSchema(NAME, merged.text(), importsAny ? imports : Map.of(), null), grown);
  }

  private static void addGrown(
      ParsedSchema schema, Map<String, SchemaText> imports, Set<String> grown) {
    schema
        .imports()
        .forEach(
            (path, file) -> {
              imports.put(path, file.text());
              grown.add(path);
              addGrown(file, imports, grown);
            });
  }

  /** In a format that never merges, one of the schemas must hold the others as it stands. */
  private static Superset widest(
      List<LoadedSchema> all, List<LoadedSchema> writers, @Nullable LoadedSchema reader) {
    return all.stream()
        .filter(candidate -> clashes(candidate, writers, reader).findAny().isEmpty())
        .map(candidate -> new Superset(candidate, Set.of()))
        .findFirst()
        .orElseThrow(
            () ->
                new Failure(
                        "%s Schemas are never merged, and none of these holds all the others"
                            .formatted(all.get(0).type()))
                    .advising(
                        "Register each writer's schema, or write one with all their properties."));
  }

  private static Stream<String> clashes(
      LoadedSchema superset, List<LoadedSchema> writers, @Nullable LoadedSchema reader) {
    return Stream.concat(
        writers.stream().flatMap(writer -> clashes(superset, writer, true)),
        Stream.ofNullable(reader).flatMap(own -> clashes(superset, own, false)));
  }

  private static Stream<String> clashes(
      LoadedSchema superset, LoadedSchema part, boolean isWriter) {
    return Comparison.of(part, superset, CompatibilityPolicy.LENIENT).changes().stream()
        .filter(change -> isLost(change, isWriter))
        .map(
            change ->
                "at %s, against %s: %s"
                    .formatted(
                        Report.shown(change),
                        part.name(),
                        change.newReaders().stream().findFirst().orElse(change.description())));
  }

  /** What a reader lacks it carries, so it need not be able to supply it. */
  private static boolean isLost(Change change, boolean isWriter) {
    return change.edits().stream()
            .map(Edit::kind)
            .anyMatch(Set.of(Kind.REMOVED, Kind.RENUMBERED, Kind.SYMBOLS_REMOVED)::contains)
        || (!change.newReaders().isEmpty() && (isWriter || change.kind() != Kind.ADDED));
  }
}
