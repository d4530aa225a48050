package dev.carryover.cli.evolution;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.format.FormatTool;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.io.StringWriter;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Prints schemas and JSON so that a terminal is safe from them, and a file of them still parses.
 */
public final class SchemaPrinter {
  private SchemaPrinter() {}

  static void print(Terminal terminal, SchemaText schema) throws IOException {
    if (FormatTool.find(schema.type()).filter(FormatTool::isWrittenInJson).isPresent()) {
      printJson(terminal, schema.text());
    } else {
      printLines(terminal, schema.text());
    }
  }

  public static void printJson(Terminal terminal, String json) throws IOException {
    printLines(terminal, indented(json));
  }

  /** Every number stays as it was spelt. */
  static String indented(String json) throws IOException {
    var text = new StringWriter();
    var factory = new JsonFactory().enable(JsonParser.Feature.ALLOW_COMMENTS);
    try (JsonParser in = factory.createParser(json);
        JsonGenerator out = factory.createGenerator(text)) {
      out.setPrettyPrinter(
          new DefaultPrettyPrinter(
              Separators.createDefaultInstance()
                  .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                  .withArrayEmptySeparator("")));
      while (in.nextToken() != null) {
        if (in.currentToken().isNumeric()) {
          out.writeNumber(in.getText());
        } else {
          out.copyCurrentEvent(in);
        }
      }
    }
    return text.toString();
  }

  private static void printLines(Terminal terminal, String text) {
    text.lines()
        .map(
            line ->
                Stream.of(line.split("\t", -1))
                    .map(Terminal::escape)
                    .collect(Collectors.joining("\t")))
        .forEach(terminal::println);
  }
}
