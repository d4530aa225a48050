package dev.carryover.cli.evolution;

import static java.nio.file.StandardOpenOption.CREATE_NEW;

import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.schema.LoadedSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "merge",
    description = "Print the superset schema to register when auto-registration is off.",
    footer = {
      "%nExample:",
      "  carryover merge order-v1.avsc order-v2.avsc --reader mine.avsc > all.avsc"
    })
public final class MergeCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "WRITER",
      description = "A file or SUBJECT:VERSION that records arrive in, oldest first.")
  List<String> writers = List.of();

  @Option(
      names = "--reader",
      paramLabel = "SCHEMA",
      description = "The application's own schema, whose fields it adds.")
  @Nullable String reader;

  @Option(
      names = "--imports-to",
      paramLabel = "DIR",
      description = "Write the files that the result imports here. Needed if one of them grew.")
  @Nullable Path importsTo;

  @Mixin Connection connection = new Connection();

  private final Terminal terminal;

  public MergeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    Superset superset;
    try (Connection unused = connection) {
      List<LoadedSchema> written = writers.stream().map(connection::schema).toList();
      superset = Superset.of(written, reader == null ? null : connection.schema(reader));
      Warnings.of(written, superset.schema())
          .forEach(each -> terminal.note("Warning: " + each.message()));
    }
    if (importsTo != null) {
      writeImports(superset.schema(), importsTo.toAbsolutePath().normalize());
    } else if (!superset.grownImports().isEmpty()) {
      throw new Failure("The superset also changes what it imports: " + superset.grownImports())
          .advising("Name a folder for those files with --imports-to.");
    }
    SchemaPrinter.print(terminal, superset.schema().text());
    return ExitCode.OK;
  }

  private static void writeImports(LoadedSchema schema, Path folder) throws IOException {
    Map<Path, String> files = new LinkedHashMap<>();
    schema
        .referenced()
        .forEach((name, file) -> files.put(folder.resolve(name).normalize(), file.text()));
    for (Path file : files.keySet()) {
      if (!file.startsWith(folder)) {
        throw new Failure("The import %s would lie outside %s".formatted(file, folder));
      }
      if (Files.exists(file)) {
        throw new Failure(file + " exists already")
            .advising("Name a new folder with --imports-to.");
      }
    }
    for (Map.Entry<Path, String> file : files.entrySet()) {
      Files.createDirectories(file.getKey().resolveSibling(""));
      Files.writeString(file.getKey(), file.getValue(), CREATE_NEW);
    }
  }
}
