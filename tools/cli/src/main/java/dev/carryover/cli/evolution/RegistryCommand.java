package dev.carryover.cli.evolution;

import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.registry.CopyCommand;
import dev.carryover.cli.registry.ModeCommand;
import dev.carryover.cli.registry.RepairCommand;
import dev.carryover.cli.schema.ClassOptions;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.cli.schema.SubjectVersion;
import dev.carryover.cli.serve.ServeCommand;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.CompatibilityPolicy;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Inventory;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "registry",
    description = "List, show, register, compare and delete schemas, or copy or serve a registry.",
    subcommands = {ModeCommand.class, CopyCommand.class, RepairCommand.class, ServeCommand.class},
    footer = {"%nExample:", "  carryover registry list --registry http://localhost:8081"})
public final class RegistryCommand {
  private final Terminal terminal;

  public RegistryCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Command(
      name = "list",
      description = "List the subjects, or the versions of one with their ids and formats.",
      footer = {
        "%nExample:",
        "  carryover registry list orders-value --registry http://localhost:8081"
      })
  void list(
      @Parameters(arity = "0..1", paramLabel = "SUBJECT") @Nullable String subject,
      @Option(names = "--deleted", description = "Include what is soft-deleted.") boolean deleted,
      @Mixin Connection connection) {
    try (connection) {
      SchemaRegistry registry = connection.registry();
      Inventory.of(registry).requireExists();
      if (subject == null) {
        List<String> live = registry.subjects();
        for (String name : deleted ? registry.subjects(true) : live) {
          terminal.println(Terminal.escape(name) + (live.contains(name) ? "" : "\tdeleted"));
        }
        return;
      }
      List<Integer> live = registry.versions(subject);
      List<Integer> all = deleted ? registry.versions(subject, true) : live;
      if (all.isEmpty()) {
        throw new SubjectVersion(subject, null).missing(all);
      }
      for (int number : all) {
        registry
            .version(subject, number, deleted)
            .ifPresent(
                version ->
                    terminal.println(line(version) + (live.contains(number) ? "" : "\tdeleted")));
      }
    }
  }

  private static String line(SchemaVersion version) {
    return "%s:%s\tid %s\t%s"
        .formatted(
            Terminal.escape(version.subject()),
            version.version(),
            version.id(),
            Terminal.escape(version.schema().type()));
  }

  @Command(
      name = "show",
      description = "Print a schema: a subject's latest, one of its versions, or one by id.",
      footer = {"%nExample:", "  carryover registry show orders-value:3 --config app.properties"})
  void show(
      @Parameters(arity = "0..1", paramLabel = "SUBJECT[:VERSION]") @Nullable String name,
      @Option(names = "--id", paramLabel = "N", description = "The id that records have.")
          @Nullable Integer id,
      @Mixin Connection connection)
      throws IOException {
    try (connection) {
      SchemaText schema;
      if (name != null && id == null) {
        SchemaVersion version =
            SubjectVersion.parse(name)
                .orElse(new SubjectVersion(name, null))
                .fetch(connection.registry());
        terminal.err().println(line(version));
        schema = version.schema();
      } else if (name == null && id != null) {
        schema =
            connection
                .registry()
                .schema(id)
                .orElseThrow(() -> new Failure("The registry has no schema with id " + id));
      } else {
        throw Failure.misuse("Give either a subject or --id");
      }
      for (SchemaText.Reference to : schema.references()) {
        terminal.note("It refers to %s:%s as %s".formatted(to.subject(), to.version(), to.name()));
      }
      SchemaPrinter.print(terminal, schema);
    }
  }

  @Command(
      name = "register",
      description = "Add a schema to a subject, after the files that it imports.",
      footer = {
        "%nExample:",
        "  carryover registry register orders-value order.avsc --config app.properties"
      })
  void register(
      @Parameters(paramLabel = "SUBJECT") String subject,
      @Parameters(paramLabel = "SCHEMA", description = "A file, a class or SUBJECT:VERSION.")
          String schema,
      @Mixin ClassOptions classes,
      @Mixin Connection connection) {
    try (connection) {
      LoadedSchema loaded = connection.schema(schema, classes, subject);
      SchemaRegistry registry = connection.registry();
      SchemaVersion version = loaded.register(registry, subject);
      terminal.println(line(version));
      Warnings.of(registry, subject, loaded)
          .forEach(warning -> terminal.note("Warning: " + warning.message()));
    } catch (SchemaRefusedException e) {
      throw e.reason() == SchemaRefusedException.Reason.INCOMPATIBLE
          ? new Failure(Failure.describe(e), e)
              .advising("'carryover check --subject' says how to fix it.")
          : e;
    }
  }

  @Command(
      name = "compare",
      description = "List the changes between two schemas, and whom they break.",
      footer = {
        "%nExample:",
        "  carryover registry compare orders-value:1 orders-value:latest --config app.properties"
      })
  void compare(
      @Parameters(paramLabel = "OLD", description = "SUBJECT:VERSION or a file.") String before,
      @Parameters(paramLabel = "NEW", description = "The same.") String after,
      @Option(names = "--json", description = "Print the changes as JSON.") boolean json,
      @Mixin Connection connection)
      throws IOException {
    try (connection) {
      LoadedSchema old = connection.schema(before);
      CompatibilityPolicy policy =
          old.version() == null
              ? CompatibilityPolicy.STRICT
              : Level.policyOf(connection.registry(), old.version().subject());
      Comparison comparison = Comparison.of(old, connection.schema(after), policy);
      if (json) {
        SchemaPrinter.printJson(terminal, Report.json(comparison, Compatibility.NONE).toString());
      } else {
        Report.print(terminal, comparison, Compatibility.NONE);
      }
    }
  }

  @Command(
      name = "delete",
      description = "Delete a subject or one of its versions, after asking.",
      footer = {"%nExample:", "  carryover registry delete orders-value:2 --config app.properties"})
  void delete(
      @Parameters(paramLabel = "SUBJECT[:VERSION]") String name,
      @Option(
              names = "--permanent",
              description = "For good. Records with its id may become unreadable.")
          boolean permanent,
      @Option(
              names = {"-y", "--yes"},
              description = "Do not ask.")
          boolean yes,
      @Mixin Connection connection)
      throws IOException {
    try (connection) {
      SchemaRegistry registry = connection.registry();
      SubjectVersion one = SubjectVersion.parse(name).orElse(null);
      String subject = one == null ? name : one.subject();
      List<Integer> live = registry.versions(subject);
      List<Integer> all = permanent ? registry.versions(subject, true) : live;
      // "latest" is settled before the question, so that the answer is about what goes.
      List<Integer> doomed =
          one == null
              ? all
              : List.of(one.number() == null ? one.fetch(registry).version() : one.number());
      if (doomed.isEmpty() || !all.containsAll(doomed)) {
        throw (one == null ? new SubjectVersion(subject, null) : one).missing(all);
      }
      String what =
          one == null
              ? "subject \"%s\" with its versions %s".formatted(subject, doomed)
              : "version %s of subject \"%s\"".formatted(doomed.get(0), subject);
      String effect =
          permanent
              ? " for good? Records written with it may become unreadable."
              : "? Records written with it stay readable.";
      if (!yes && !terminal.confirm("Delete " + what + effect)) {
        throw new Failure("Nothing was deleted").advising("Answer y, or pass --yes.");
      }
      // A registry deletes for good only what is soft-deleted.
      if (live.stream().anyMatch(doomed::contains)) {
        delete(registry, subject, one == null ? null : doomed.get(0), false);
      }
      if (permanent) {
        delete(registry, subject, one == null ? null : doomed.get(0), true);
      }
      terminal.note("Deleted " + what + (permanent ? " for good." : "."));
    }
  }

  private static void delete(
      SchemaRegistry registry, String subject, @Nullable Integer version, boolean permanent) {
    if (version == null) {
      registry.deleteSubject(subject, permanent);
    } else {
      registry.deleteVersion(subject, version, permanent);
    }
  }

  @Command(
      name = "level",
      description = "Print or set the compatibility level of a subject, or of the whole registry.",
      footer = {
        "%nExample:",
        "  carryover registry level orders-value --set full --config app.properties"
      })
  void level(
      @Parameters(arity = "0..1", paramLabel = "SUBJECT") @Nullable String subject,
      @Option(
              names = "--set",
              paramLabel = "LEVEL",
              converter = Level.class,
              completionCandidates = Level.class,
              description = "${COMPLETION-CANDIDATES}.")
          @Nullable Compatibility level,
      @Option(names = "--unset", description = "Let the subject follow the registry again.")
          boolean unset,
      @Option(
              names = "--policy",
              paramLabel = "POLICY",
              description = "Set how JSON Schemas are judged: strict or lenient.")
          @Nullable CompatibilityPolicy policy,
      @Mixin Connection connection) {
    if (unset && (subject == null || level != null)) {
      throw Failure.misuse("--unset needs a subject, and excludes --set");
    }
    try (connection) {
      SchemaRegistry registry = connection.registry();
      if (subject != null && (unset || level != null)) {
        registry.setCompatibility(subject, level);
      } else if (level != null) {
        registry.setCompatibility(level);
      }
      if (policy != null) {
        registry.setPolicy(subject, policy);
      }
      Inventory.of(registry).requireExists();
      if (subject != null && registry.versions(subject).isEmpty()) {
        terminal.note("Subject \"%s\" has no version yet.".formatted(subject));
      }
      boolean inherited = subject != null && registry.compatibility(subject).isEmpty();
      terminal.println(
          (subject == null ? registry.compatibility() : Level.of(registry, subject))
              + (Level.policyOf(registry, subject) == CompatibilityPolicy.LENIENT
                  ? "\tlenient"
                  : "")
              + (inherited ? "\tinherited" : ""));
    }
  }
}
