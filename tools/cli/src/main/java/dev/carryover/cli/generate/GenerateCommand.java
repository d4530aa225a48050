package dev.carryover.cli.generate;

import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.console.Words;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.generator.Sources;
import dev.carryover.generator.TypeGenerator;
import dev.carryover.generator.TypeGenerator.Language;
import dev.carryover.registry.SchemaVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.commons.io.FilenameUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "generate",
    description =
        "Write Java records or Kotlin data classes for a schema, each with a place for unknown fields.",
    footer = {
      "%nExample:",
      "  carryover generate order.avsc --package com.shop --out src/main/java"
    })
public final class GenerateCommand implements Callable<Integer> {
  @Parameters(paramLabel = "SCHEMA", description = "A file or SUBJECT:VERSION.")
  String schema = "";

  @Option(
      names = "--package",
      required = true,
      paramLabel = "NAME",
      description = "The package of the types.")
  String packageName = "";

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "The folder of sources, in which the package's folders are made.")
  Path out = Path.of("");

  @Option(names = "--kotlin", description = "Write Kotlin, not Java.")
  boolean kotlin;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "PATH",
      description = "Keep only these fields, such as id,items.sku. The others are carried.")
  List<String> only = new ArrayList<>();

  @Mixin Connection connection = new Connection();

  private final Terminal terminal;

  public GenerateCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    TypeGenerator generator;
    try {
      generator =
          new TypeGenerator(
              packageName, kotlin ? Language.KOTLIN : Language.JAVA, connection.type(), only);
    } catch (IllegalArgumentException e) {
      throw Failure.misuse(Failure.describe(e));
    }
    LoadedSchema loaded;
    try (Connection unused = connection) {
      loaded = connection.schema(schema);
    }
    Sources sources = generator.generate(loaded.parsed().view(), untitled(loaded));
    try {
      sources.writeTo(out);
    } catch (IOException e) {
      throw new Failure("Cannot write to %s: %s".formatted(out, Failure.describe(e)), e);
    }
    sources.notes().forEach(note -> terminal.note("Note: " + note));
    Path folder = out.resolve(packageName.replace('.', '/'));
    terminal.println(Terminal.escape(folder + ": " + Words.count(sources.files().size(), "type")));
    return ExitCode.OK;
  }

  /** Such as "order" for order.schema.json, and "orders" for the subject orders-value. */
  private static String untitled(LoadedSchema schema) {
    SchemaVersion version = schema.version();
    return version != null
        ? version.subject().replaceFirst("-value$", "")
        : FilenameUtils.getBaseName(schema.name()).replaceFirst("\\.schema$", "");
  }
}
