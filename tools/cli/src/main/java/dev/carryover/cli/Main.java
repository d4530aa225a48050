package dev.carryover.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.cli.archive.ArchiveCommand;
import dev.carryover.cli.archive.RestoreCommand;
import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Resources;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.evolution.CheckCommand;
import dev.carryover.cli.evolution.MergeCommand;
import dev.carryover.cli.evolution.RegistryCommand;
import dev.carryover.cli.evolution.SchemaCommand;
import dev.carryover.cli.explain.ExplainCommand;
import dev.carryover.cli.generate.AsyncApiCommand;
import dev.carryover.cli.generate.GenerateCommand;
import dev.carryover.cli.records.ConsumeCommand;
import dev.carryover.cli.records.ProduceCommand;
import dev.carryover.cli.records.ScanCommand;
import dev.carryover.cli.replay.ReplayCommand;
import dev.carryover.cli.serve.DemoCommand;
import dev.carryover.cli.serve.DevCommand;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point: lists the commands, and turns their failures into short messages. */
@Command(
    name = "carryover",
    description = "Kafka serdes that keep the fields a service does not know.",
    subcommands = {
      CheckCommand.class,
      MergeCommand.class,
      SchemaCommand.class,
      GenerateCommand.class,
      EnhanceCommand.class,
      RegistryCommand.class,
      AsyncApiCommand.class,
      ProduceCommand.class,
      ConsumeCommand.class,
      ScanCommand.class,
      ExplainCommand.class,
      ArchiveCommand.class,
      RestoreCommand.class,
      ReplayCommand.class,
      DemoCommand.class,
      DevCommand.class,
      CompletionCommand.class,
    },
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT)
public final class Main {
  /** As for a process that SIGPIPE ends. */
  private static final int CLOSED_PIPE = 141;

  @Option(
      names = {"-v", "--verbose"},
      description = "Show Kafka's log, and stack traces.",
      scope = ScopeType.INHERIT)
  boolean verbose;

  private final Terminal terminal;
  private final Map<String, String> login;

  /** The login has the keys with which a build tool's credentials reach the registry. */
  Main(Terminal terminal, Map<String, String> login) {
    this.terminal = terminal;
    this.login = login;
  }

  public static void main(String[] args) {
    System.exit(run(Terminal.ofProcess(), args));
  }

  /** Runs a command line, and returns its exit status. */
  static int run(Terminal terminal, String... args) {
    Main main = new Main(terminal, Map.of());
    return main.run(main.commandLine(main, List.of()), args);
  }

  /** The root's own commands and these. */
  CommandLine commandLine(Object root, List<Class<?>> more) {
    var line = new CommandLine(root, new Commands());
    more.forEach(line::addSubcommand);
    return line;
  }

  int run(CommandLine line, String... args) {
    try {
      return line.setExpandAtFiles(false)
          .setCaseInsensitiveEnumValuesAllowed(true)
          .setOut(new PrintWriter(terminal.out(), false, UTF_8))
          .setErr(terminal.err())
          .setColorScheme(Help.defaultColorScheme(terminal.ansi()))
          .setExecutionStrategy(this::execute)
          .setParameterExceptionHandler(this::misused)
          .execute(args);
    } finally {
      terminal.finished();
    }
  }

  private int execute(ParseResult parsed) {
    if (verbose) {
      System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "info");
      System.setProperty(
          "org.slf4j.simpleLogger.log.dev.carryover.registry.internal.http.RestClient", "info");
    }
    List<CommandLine> commands = parsed.asCommandLineList();
    CommandSpec last = commands.get(commands.size() - 1).getCommandSpec();
    for (CommandSpec mixin : last.mixins().values()) {
      if (mixin.userObject() instanceof Connection connection) {
        connection.logIn(login);
      }
    }
    int failure = last.exitCodeOnExecutionException();
    int status = CLOSED_PIPE;
    try {
      try {
        status = new CommandLine.RunLast().execute(parsed);
      } catch (CommandLine.ExecutionException e) {
        status = failed(Objects.requireNonNullElse(e.getCause(), e), failure);
      } catch (OutOfMemoryError | StackOverflowError | LinkageError e) {
        status = failed(e, failure);
      }
      if (status != CLOSED_PIPE) {
        terminal.flush();
      }
    } catch (Terminal.ClosedPipe e) {
      // The command had come to its end, so its status stands.
    } catch (UncheckedIOException e) {
      status = status == failure ? failure : failed(e, failure);
    }
    return status;
  }

  private int misused(ParameterException e, String[] args) {
    // picocli quotes arguments, and a database's URL may hold a password.
    String message = String.valueOf(e.getMessage());
    List<String> urls =
        Arrays.stream(args)
            .filter(arg -> arg.contains("jdbc:"))
            .map(arg -> arg.substring(arg.indexOf("jdbc:")))
            .sorted(Comparator.comparing(String::length).reversed())
            .toList();
    for (String url : urls) {
      message = message.replace(url, "jdbc:***");
    }
    terminal.note("carryover: " + message);
    if (!UnmatchedArgumentException.printSuggestions(e, terminal.err())) {
      terminal.note(
          "Try '%s --help'.".formatted(e.getCommandLine().getCommandSpec().qualifiedName()));
    }
    return ExitCode.USAGE;
  }

  private int failed(Throwable e, int status) {
    for (Throwable cause = e; cause != null; cause = cause.getCause()) {
      if (cause instanceof Terminal.ClosedPipe) {
        return CLOSED_PIPE;
      }
    }
    try {
      terminal.flush();
    } catch (Terminal.ClosedPipe | UncheckedIOException second) {
      // It was only so that the message comes after the data.
    }
    if (verbose) {
      var trace = new StringWriter();
      e.printStackTrace(new PrintWriter(trace));
      trace.toString().replace("\t", "    ").lines().forEach(terminal::note);
    }
    // After Ctrl-C, work fails only because what it used has been closed.
    if (!Resources.isShuttingDown() || e instanceof Failure) {
      terminal.note("carryover: " + Failure.describe(e));
    }
    if (e instanceof Failure known && known.advice != null) {
      terminal.note(known.advice);
    }
    return e instanceof Failure known && known.isMisuse ? ExitCode.USAGE : status;
  }

  /** Gives the terminal to each command whose constructor asks for it. */
  private final class Commands implements CommandLine.IFactory {
    @Override
    public <K> K create(Class<K> type) throws Exception {
      try {
        return type.getDeclaredConstructor(Terminal.class).newInstance(terminal);
      } catch (NoSuchMethodException e) {
        return CommandLine.defaultFactory().create(type);
      }
    }
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"carryover " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
