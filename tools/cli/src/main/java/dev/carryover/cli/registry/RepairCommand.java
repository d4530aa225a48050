package dev.carryover.cli.registry;

import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.console.Words;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.internal.kafka.TopicRepair;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "repair",
    description = "Skip the stray records that stop every client of a kafka: registry.",
    footer = {"%nExample:", "  carryover registry repair --config app.properties"})
public final class RepairCommand implements Callable<Integer> {
  private static final String KAFKA = "kafka:";
  private static final int SHOWN_CHARACTERS = 300;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask.")
  boolean yes;

  @Mixin Connection connection = new Connection();

  private final Terminal terminal;

  public RepairCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    String url = String.valueOf(connection.config().get(SchemaRegistry.URL_CONFIG)).strip();
    if (!url.startsWith(KAFKA)) {
      throw Failure.misuse("Name a kafka: registry with --registry, or in --config");
    }
    int skipped = 0;
    try (var repair = new TopicRepair(url.substring(KAFKA.length()), connection.kafkaConfig())) {
      for (var stray = repair.next(); stray.isPresent(); stray = repair.next()) {
        String value = stray.get().value();
        terminal.note(
            "Offset %d stops every client: %s"
                .formatted(
                    stray.get().offset(),
                    value.substring(0, Math.min(value.length(), SHOWN_CHARACTERS))));
        if (!yes && !terminal.confirm("Skip it?")) {
          throw new Failure("The record was not skipped").advising("Answer y, or pass --yes.");
        }
        stray.get().skip().run();
        skipped++;
      }
    }
    terminal.note(
        "Skipped %s. The topic reads to its end.".formatted(Words.count(skipped, "record")));
    return ExitCode.OK;
  }
}
