package dev.carryover.cli.evolution;

import dev.carryover.cli.cluster.ClusterOptions;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.schema.ClassOptions;
import dev.carryover.cli.schema.LoadedSchema;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "schema",
    description = "Print the schema that a class would register.",
    footer = {"%nExample:", "  carryover schema com.shop.Order --class-path target/classes"})
public final class SchemaCommand implements Callable<Integer> {
  @Parameters(paramLabel = "CLASS", description = "A record, a plain class or a generated class.")
  String name = "";

  @Mixin ClassOptions classes = new ClassOptions();

  @Mixin ClusterOptions application = new ClusterOptions();

  private final Terminal terminal;

  public SchemaCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    LoadedSchema schema = classes.load(name, null, application.config());
    schema.text().references().forEach(to -> terminal.note("It imports " + to.name()));
    SchemaPrinter.print(terminal, schema.text());
    return ExitCode.OK;
  }
}
