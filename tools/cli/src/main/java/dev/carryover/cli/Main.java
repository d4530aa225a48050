package dev.carryover.cli;

import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point: lists the commands, and turns their failures into short messages. */
@Command(
    name = "carryover",
    description = "Kafka serdes that keep the fields a service does not know.",
    subcommands = {DemoCommand.class, DevCommand.class, RegistryCommand.class},
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT)
public final class Main {
  @Option(
      names = {"-v", "--verbose"},
      description = "Show Kafka's log, and stack traces.",
      scope = ScopeType.INHERIT)
  boolean verbose;

  private Main() {}

  public static void main(String[] args) {
    Main main = new Main();
    System.exit(
        new CommandLine(main)
            .setExpandAtFiles(false)
            .setExecutionStrategy(main::execute)
            .setParameterExceptionHandler((e, unused) -> misused(e))
            .setExecutionExceptionHandler((e, command, unused) -> main.failed(e, command.getErr()))
            .execute(args));
  }

  private int execute(CommandLine.ParseResult parsed) {
    if (verbose) {
      System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "info");
    }
    return new CommandLine.RunLast().execute(parsed);
  }

  private static int misused(ParameterException e) {
    CommandLine command = e.getCommandLine();
    PrintWriter err = command.getErr();
    err.println("carryover: " + e.getMessage());
    if (!UnmatchedArgumentException.printSuggestions(e, err)) {
      err.printf("Try '%s --help'.%n", command.getCommandSpec().qualifiedName());
    }
    return ExitCode.USAGE;
  }

  private int failed(Exception e, PrintWriter err) {
    if (verbose) {
      e.printStackTrace(err);
    }
    // After Ctrl-C, work fails only because what it used has been closed.
    if (!Resources.isShuttingDown()) {
      err.println("carryover: " + describe(e));
    }
    return ExitCode.SOFTWARE;
  }

  /** What failed and, since Kafka wraps the reason in layers, the innermost cause. */
  private static String describe(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String what = firstLine(failure);
    String why = firstLine(root);
    return root.getMessage() == null || what.contains(why) ? what : what + ": " + why;
  }

  private static String firstLine(Throwable e) {
    String message = e.getMessage();
    return (message == null ? "" : message).lines().findFirst().orElse(e.getClass().getName());
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"carryover " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
