package dev.carryover.cli.evolution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.format.FormatTool;
import dev.carryover.cli.format.SchemaFile;
import dev.carryover.cli.format.SchemaFiles;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One subject's schemas in a folder that is checked in: {@code orders-value/1.avsc}, {@code 2.avsc}
 * and so on. What a version imports is kept beside it, as it then was, in {@code 2.imports.json}.
 */
final class History {
  private static final Pattern VERSION = Pattern.compile("(\\d{1,9})\\.[A-Za-z]+");

  private record Imports(
      String type, List<SchemaText.Reference> references, Map<String, SchemaText> files) {}

  private final Path folder;
  private final TreeMap<Integer, Path> files = new TreeMap<>();

  History(Path root, String subject) throws IOException {
    // A subject may have any characters, and must name a folder right under the root.
    String name =
        URLEncoder.encode(subject, UTF_8).replace("*", "%2A").replaceAll("^\\.|\\.$", "%2E");
    this.folder = root.resolve(name);
    if (Files.exists(folder)) {
      try (Stream<Path> all = Files.list(folder)) {
        all.sorted().forEach(this::note);
      }
    }
  }

  private void note(Path file) {
    Matcher name = VERSION.matcher(file.getFileName().toString());
    Path twin = name.matches() ? files.put(Integer.valueOf(name.group(1)), file) : null;
    if (twin != null) {
      throw new Failure("%s and %s are the same version".formatted(twin, file));
    }
  }

  /** Oldest first. */
  List<LoadedSchema> versions() throws IOException {
    List<LoadedSchema> versions = new ArrayList<>();
    for (Map.Entry<Integer, Path> version : files.entrySet()) {
      Path file = version.getValue();
      Path beside = importsOf(version.getKey());
      if (Files.exists(beside)) {
        Imports imports =
            new ObjectMapper()
                .treeToValue(SchemaFile.read(beside, List.of()).json(), Imports.class);
        var text =
            new SchemaText(
                imports.type(), SchemaFile.read(file, List.of()).text(), imports.references());
        versions.add(new LoadedSchema(file.toString(), text, imports.files(), null));
      } else {
        versions.add(new SchemaFiles(List.of()).load(file));
      }
    }
    return versions;
  }

  /** Returns the new version's file. */
  Path add(LoadedSchema schema) throws IOException {
    int version = files.isEmpty() ? 1 : files.lastKey() + 1;
    Files.createDirectories(folder);
    SchemaText text = schema.text();
    if (!text.references().isEmpty()) {
      var imports = new Imports(text.type(), text.references(), new TreeMap<>(schema.referenced()));
      new ObjectMapper()
          .writerWithDefaultPrettyPrinter()
          .writeValue(importsOf(version).toFile(), imports);
    }
    FormatTool tool = FormatTool.of(schema);
    return Files.writeString(
        folder.resolve(version + "." + tool.extension()),
        tool.isWrittenInJson() ? SchemaPrinter.indented(text.text()) + "\n" : text.text(),
        CREATE_NEW);
  }

  private Path importsOf(int version) {
    return folder.resolve(version + ".imports.json");
  }

  /** Whether a registry would take them for one schema, and likewise each file that they import. */
  static boolean areSame(LoadedSchema one, LoadedSchema other) {
    return one.type().equals(other.type()) && contents(one).equals(contents(other));
  }

  private static Map<String, String> contents(LoadedSchema schema) {
    SchemaRules rules = schema.format().rules();
    Map<String, String> contents = new TreeMap<>();
    contents.put("", rules.canonical(schema.source(), false));
    schema
        .referenced()
        .forEach(
            (name, file) ->
                contents.put(
                    name,
                    rules.canonical(
                        new SchemaRules.Source(file.text(), schema.referenced()), false)));
    return contents;
  }
}
