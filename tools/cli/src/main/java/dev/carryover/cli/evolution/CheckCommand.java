package dev.carryover.cli.evolution;

import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.schema.ClassOptions;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.cli.schema.SubjectVersion;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.CompatibilityPolicy;
import dev.carryover.registry.Finding;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Contexts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = "Say what a schema change does, whom it breaks, and what to deploy first.",
    customSynopsis = {
      "carryover check [OPTIONS] OLD... NEW",
      "       carryover check [OPTIONS] --subject SUBJECT NEW"
    },
    exitCodeOnExecutionException = 2,
    footer = {
      "%nThe exit status is 0 if compatible, 1 if not, and 2 if it could not check.",
      "%nExamples:",
      "  carryover check --level full order-v1.avsc order-v2.avsc",
      "  carryover check --subject orders-value order.proto --config app.properties",
      "  carryover check order.avsc com.shop.Order --class-path target/classes"
    })
public final class CheckCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "SCHEMA",
      description = "A file, a class or SUBJECT:VERSION. The oldest comes first, the new one last.")
  List<String> schemas = List.of();

  @Option(
      names = "--subject",
      paramLabel = "SUBJECT",
      description = "Check against this subject's versions, at its level.")
  @Nullable String subject;

  @Option(
      names = "--history",
      paramLabel = "DIR",
      description = "Take the subject's versions from this folder, and not from a registry.")
  @Nullable Path history;

  @Option(names = "--record", description = "Add the new schema to the history, if it passes.")
  boolean record;

  @Option(
      names = "--level",
      paramLabel = "LEVEL",
      converter = Level.class,
      completionCandidates = Level.class,
      description = "${COMPLETION-CANDIDATES}. Default: the subject's, or backward.")
  @Nullable Compatibility level;

  @Option(
      names = "--policy",
      paramLabel = "POLICY",
      description = "For JSON Schema: strict or lenient. Default: the subject's, or strict.")
  @Nullable CompatibilityPolicy policy;

  @Option(names = "--allow-new-subject", description = "Pass if the subject does not exist yet.")
  boolean allowNewSubject;

  @Option(names = "--fail-on-warning", description = "Exit with 1 on a warning too.")
  boolean failOnWarning;

  @Option(names = "--json", description = "Print the result as JSON.")
  boolean json;

  @Mixin ClassOptions classes = new ClassOptions();

  @Mixin Connection connection = new Connection();

  private final Terminal terminal;

  public CheckCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (subject == null ? schemas.size() < 2 : schemas.size() > 1) {
      throw Failure.misuse(
          "Give the old schemas and then the new one, or --subject and the new one");
    }
    if (history == null ? record : subject == null) {
      throw Failure.misuse("--record needs --history, and --history needs --subject");
    }
    try (Connection unused = connection) {
      List<LoadedSchema> all =
          schemas.stream().map(each -> connection.schema(each, classes, subject)).toList();
      LoadedSchema next = all.get(all.size() - 1);
      if (subject == null) {
        return print(check(all.subList(0, all.size() - 1), next));
      }
      return history == null
          ? print(check(connection.registry(), subject, next))
          : check(new History(history, subject), next);
    }
  }

  /** Returns the exit status. */
  private int print(Report report) throws IOException {
    if (json) {
      SchemaPrinter.printJson(terminal, report.json().toString());
    } else {
      report.print(terminal);
    }
    return report.compatible() && !(failOnWarning && !report.warnings().isEmpty()) ? 0 : 1;
  }

  private int check(History recorded, LoadedSchema next) throws IOException {
    List<LoadedSchema> olds = recorded.versions();
    if (!olds.isEmpty() && History.areSame(olds.get(olds.size() - 1), next)) {
      String note =
          "%s is as recorded in %s.".formatted(next.name(), olds.get(olds.size() - 1).name());
      Compatibility applied = Objects.requireNonNullElse(level, Compatibility.DEFAULT);
      return print(new Report(applied, true, List.of(), List.of(), List.of(note)));
    }
    int status = print(check(olds, next));
    terminal.flush();
    if (status == 0 && record) {
      terminal.note("Recorded as " + recorded.add(next));
    } else if (status == 0) {
      // Otherwise the next change would be judged against a schema that is no longer in use.
      terminal.note(
          "But the history of \"%s\" does not end with %s.".formatted(subject, next.name()));
      terminal.note("Add it with --record, mvn carryover:record or gradle carryoverRecord.");
      return 1;
    }
    return status;
  }

  private Report check(List<LoadedSchema> olds, LoadedSchema next) {
    Compatibility applied = Objects.requireNonNullElse(level, Compatibility.DEFAULT);
    List<Comparison> comparisons =
        compare(olds, next, Objects.requireNonNullElse(policy, CompatibilityPolicy.STRICT));
    boolean compatible = passes(comparisons, applied);
    List<Finding> warnings = Warnings.of(olds, next);
    List<String> notes = new ArrayList<>();
    if (olds.size() > 1 && !applied.isTransitive() && applied != Compatibility.NONE) {
      notes.add(
          "Level %s judges only against %s. %s_TRANSITIVE would judge against all."
              .formatted(applied, olds.get(olds.size() - 1).name(), applied));
    }
    return new Report(applied, compatible, comparisons, warnings, notes);
  }

  private Report check(SchemaRegistry registry, String subject, LoadedSchema next) {
    List<Integer> live = registry.versions(subject);
    if (live.isEmpty() && !allowNewSubject) {
      // A misspelt subject must not pass every check.
      throw new SubjectVersion(subject, null)
          .missing(live)
          .advising("If this is its first schema, pass --allow-new-subject.");
    }
    Compatibility applied = level != null ? level : Level.of(registry, subject);
    List<LoadedSchema> olds =
        live.stream()
            .skip(applied.isTransitive() ? 0 : Math.max(0, live.size() - 1))
            .map(
                number ->
                    LoadedSchema.of(registry, new SubjectVersion(subject, number).fetch(registry)))
            .toList();
    List<Comparison> comparisons =
        compare(olds, next, policy != null ? policy : Level.policyOf(registry, subject));
    boolean compatible = passes(comparisons, applied);
    List<String> notes = new ArrayList<>();
    if (live.isEmpty()) {
      notes.add("Subject \"%s\" has no version yet.".formatted(subject));
    }
    // The registry has the last word, unless asked about other rules or imports that it lacks.
    Optional<SchemaText> text = next.linked(Contexts.of(subject), registry::lookup);
    if (level == null && policy == null && text.isPresent() && !live.isEmpty()) {
      Optional<SchemaVersion> same = registry.lookup(subject, text.get());
      List<String> objections =
          same.isPresent() ? List.of() : registry.incompatibilities(subject, text.get());
      if (same.isPresent()) {
        notes.add("The subject has it already, as version %d.".formatted(same.get().version()));
      } else if (compatible) {
        objections.forEach(objection -> notes.add("The registry objects: " + objection));
      } else if (objections.isEmpty()) {
        notes.add("The registry accepts it all the same.");
      }
      compatible = objections.isEmpty();
    }
    List<Finding> warnings = Warnings.of(registry, subject, next);
    return new Report(applied, compatible, comparisons, warnings, notes);
  }

  private static List<Comparison> compare(
      List<LoadedSchema> olds, LoadedSchema next, CompatibilityPolicy policy) {
    return olds.stream().map(old -> Comparison.of(old, next, policy)).toList();
  }

  private static boolean passes(List<Comparison> comparisons, Compatibility level) {
    return comparisons.stream()
        .skip(level.isTransitive() ? 0 : Math.max(0, comparisons.size() - 1))
        .noneMatch(each -> each.isRefusedAt(level));
  }
}
