package dev.carryover.cli.registry;

import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Terminal;
import dev.carryover.registry.RegistryMode;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.internal.Inventory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "mode",
    description = "Print or set which changes a subject, or the whole registry, takes.",
    footer = {"%nExample:", "  carryover registry mode --set readonly --config app.properties"})
public final class ModeCommand implements Runnable {
  @Parameters(arity = "0..1", paramLabel = "SUBJECT")
  @Nullable String subject;

  @Option(names = "--set", paramLabel = "MODE", description = "readwrite, readonly or import.")
  @Nullable RegistryMode mode;

  @Option(names = "--unset", description = "Let the subject follow the registry again.")
  boolean unset;

  @Mixin Connection connection = new Connection();

  private final Terminal terminal;

  public ModeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    if (unset && (subject == null || mode != null)) {
      throw Failure.misuse("--unset needs a subject, and excludes --set");
    }
    try (Connection open = connection) {
      SchemaRegistry registry = open.registry();
      if (unset || mode != null) {
        registry.setMode(subject, mode);
      } else {
        Inventory.of(registry).requireExists();
      }
      terminal.println(
          registry
              .mode(subject)
              .map(RegistryMode::name)
              .orElseGet(() -> registry.mode(null).orElse(RegistryMode.READWRITE) + "\tinherited"));
    }
  }
}
