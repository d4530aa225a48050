package dev.carryover.cli;

import static dev.carryover.cli.console.Words.count;

import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Terminal;
import dev.carryover.enhancer.EnhancementException;
import dev.carryover.enhancer.Enhancer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(
    name = "enhance",
    description = {
      "Make generated Avro and Thrift classes keep their unknown fields.",
      "It rewrites class files in place: all of them or, if one fails, none."
    },
    footer = {"%nExample:", "  carryover enhance target/classes lib/schemas.jar"})
final class EnhanceCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "FOLDER_OR_JAR",
      description = "Compiled classes: the generated ones, and any that call Avro's deepCopy.")
  List<Path> paths = List.of();

  private final Terminal terminal;

  EnhanceCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    try {
      Enhancer.enhance(paths).forEach(result -> terminal.println(describe(result)));
      return ExitCode.OK;
    } catch (EnhancementException e) {
      List<String> reasons = e.reasons();
      reasons.stream().limit(reasons.size() - 1).forEach(r -> terminal.note("carryover: " + r));
      throw new Failure(reasons.get(reasons.size() - 1), e).advising("Nothing was changed.");
    }
  }

  private static String describe(Enhancer.Result result) {
    String found =
        result.records().isEmpty()
            ? "no generated records"
            : count(result.records().size(), "record type") + " enhanced";
    return Terminal.escape(
        "%s: %s, %s changed"
            .formatted(result.path(), found, count(result.changedFiles(), "class file")));
  }
}
