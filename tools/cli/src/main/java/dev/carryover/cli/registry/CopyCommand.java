package dev.carryover.cli.registry;

import static dev.carryover.cli.cluster.ClusterOptions.BOOTSTRAP_SERVERS;

import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.console.Words;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.RegistryMode;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.internal.Inventory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** It says "the source" and "the target", since a URL may hold a password. */
@Command(
    name = "copy",
    description = "Copy one registry into another, keeping every id. Run it again to catch up.",
    footer = {
      "%nExample:",
      "  carryover registry copy https://old:8081 kafka: --from-config old.properties \\",
      "      --bootstrap-servers broker:9092"
    })
public final class CopyCommand implements Runnable {
  @Parameters(index = "0", paramLabel = "FROM", description = "http(s)://HOST:PORT or kafka:TOPIC.")
  String from = "";

  @Parameters(index = "1", paramLabel = "TO", description = "The same.")
  String to = "";

  @Option(
      names = "--from-config",
      paramLabel = "FILE",
      description = "Client properties, such as credentials, for FROM alone.")
  @Nullable Path fromConfig;

  @Option(names = "--to-config", paramLabel = "FILE", description = "The same for TO alone.")
  @Nullable Path toConfig;

  @Option(
      names = "--bootstrap-servers",
      paramLabel = "HOST:PORT",
      description = "The cluster of a kafka: registry whose properties name none.")
  @Nullable String bootstrapServers;

  @Option(
      names = "--exclude",
      paramLabel = "REGEX",
      description = "Leave out the subjects whose whole name matches. May be repeated.")
  List<Pattern> excluded = new ArrayList<>();

  @Option(
      names = "--allow-sensitive",
      description =
          "Copy metadata that is marked sensitive, which the target may store unencrypted.")
  boolean allowSensitive;

  @Option(names = "--dry-run", description = "List the changes, and make none.")
  boolean dryRun;

  private final Terminal terminal;

  public CopyCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    try (Connection source = connect(from, fromConfig, "--from-config");
        Connection target = connect(to, toConfig, "--to-config")) {
      Inventory.of(source.registry()).requireExists();
      Predicate<String> wanted =
          subject -> excluded.stream().noneMatch(pattern -> pattern.matcher(subject).matches());
      copy(read(source.registry(), wanted, "Reading the source"), target.registry());
    }
  }

  private void copy(Snapshot source, SchemaRegistry target) {
    CopyPlan plan = acceptedPlan(source, target);
    List<String> warnings = plan.warnings;
    if (!plan.isEmpty()) {
      var writer = new CopyWriter(terminal, target, plan);
      if (dryRun) {
        list(plan);
      } else {
        // Until the mode changed, another writer could take an id or a version.
        plan = writer.enterImportMode() ? replan(source, target, writer) : plan;
        warnings = write(source, target, writer, plan).warnings;
      }
    }
    warnings.forEach(warning -> terminal.note("Warning: " + warning));
    terminal.note(
        "%s %s, %s and %s."
            .formatted(
                dryRun ? "Would copy" : "Copied",
                Words.count(plan.imports.size(), "version"),
                Words.count(plan.softDeletes.size(), "soft delete"),
                Words.count(plan.levels.size(), "level")));
    if (!dryRun) {
      terminal.note(
          "Verified: the target has the source's %s."
              .formatted(Words.count(source.versions().size(), "version")));
      if (!plan.isEmpty() && target.mode(null).equals(Optional.of(RegistryMode.IMPORT))) {
        terminal.note(
            "The target stays in the mode IMPORT until 'carryover registry mode --set readwrite'.");
      }
    }
  }

  private CopyPlan replan(Snapshot source, SchemaRegistry target, CopyWriter writer) {
    try {
      return acceptedPlan(source, target);
    } catch (Failure refused) {
      writer.restoreModes();
      throw refused;
    }
  }

  /** Returns the empty plan that proves it done. A copy that fails leaves the target closed. */
  private CopyPlan write(Snapshot source, SchemaRegistry target, CopyWriter writer, CopyPlan plan) {
    String advice = "The target stays in the mode IMPORT. Run the copy again to go on.";
    try {
      writer.write(plan);
      CopyPlan rest = plan(source, target, "Verifying");
      if (!rest.isEmpty() || !rest.refusals.isEmpty()) {
        rest.refusals.forEach(terminal::note);
        list(rest);
        throw new Failure("The target took the copy, but still differs from the source")
            .advising(advice);
      }
      writer.restoreModes();
      return rest;
    } catch (RegistryException e) {
      throw new Failure(Failure.describe(e), e).advising(advice);
    }
  }

  private CopyPlan acceptedPlan(Snapshot source, SchemaRegistry target) {
    CopyPlan plan = plan(source, target, "Reading the target");
    if (!plan.refusals.isEmpty()) {
      plan.refusals.forEach(terminal::note);
      throw new Failure("Nothing was copied, for " + Words.count(plan.refusals.size(), "reason"))
          .advising(
              "Copy into an empty registry, or --exclude subjects whose topics will stay with the"
                  + " source.");
    }
    return plan;
  }

  private CopyPlan plan(Snapshot source, SchemaRegistry target, String activity) {
    return new CopyPlan(
        source,
        read(target, subject -> true, activity),
        Inventory.of(target).types(),
        allowSensitive);
  }

  private Snapshot read(SchemaRegistry registry, Predicate<String> wanted, String activity) {
    return Snapshot.of(registry, wanted, new Meter(terminal, activity, "subject"));
  }

  private void list(CopyPlan plan) {
    plan.imports.forEach(
        entry -> print("add", Snapshot.Key.of(entry), "id " + entry.version().id()));
    plan.softDeletes.forEach(key -> print("delete", key, "soft"));
    plan.levels.forEach(
        (subject, level) -> print("level", subject == null ? "(registry)" : subject, level));
    if (plan.reserve > 0) {
      print("reserve", "(registry)", "ids up to " + plan.reserve);
    }
    terminal.flush();
  }

  private void print(String change, Object where, Object detail) {
    terminal.println(change + "\t" + Terminal.escape(where.toString()) + "\t" + detail);
  }

  private Connection connect(String url, @Nullable Path file, String fileOption) {
    List<String> options = new ArrayList<>(List.of("--registry=" + url));
    if (file != null) {
      options.add("--config=" + file);
    }
    if (url.startsWith("kafka:") && !connection(options).config().containsKey(BOOTSTRAP_SERVERS)) {
      if (bootstrapServers == null) {
        throw Failure.misuse(
            "A kafka: registry needs --bootstrap-servers, or bootstrap.servers in " + fileOption);
      }
      options.add("--bootstrap-servers=" + bootstrapServers);
    }
    return connection(options);
  }

  private static Connection connection(List<String> options) {
    return CommandLine.populateCommand(new Connection(), options.toArray(String[]::new));
  }
}
