package dev.carryover.cli.format;

import dev.carryover.cli.console.Failure;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one schema from its file, and what it imports from files near it. Nothing is fetched. */
public final class SchemaFiles {
  private final List<Path> importPath;
  private final @Nullable String type;
  private final Map<String, Path> imported = new HashMap<>();
  private final Map<String, SchemaText> referenced = new LinkedHashMap<>();

  public SchemaFiles(List<Path> importPath) {
    this(importPath, null);
  }

  public SchemaFiles(List<Path> importPath, @Nullable String type) {
    this.importPath = importPath;
    this.type = type;
  }

  /** The type that the user chose, for a file that has several where a schema can be only one. */
  public @Nullable String type() {
    return type;
  }

  public LoadedSchema load(Path path) {
    SchemaFile file = SchemaFile.read(path, importPath);
    try {
      var schema =
          new LoadedSchema(path.toString(), toolFor(file).load(file, this), referenced, null);
      // Some formats' rules are stricter than their parsing.
      var unused = schema.format().rules().canonical(schema.source(), false);
      return schema;
    } catch (Failure e) {
      throw e;
    } catch (RuntimeException e) {
      throw new Failure("%s is not a valid schema: %s".formatted(path, Failure.describe(e)), e);
    }
  }

  private static FormatTool toolFor(SchemaFile file) {
    return FormatTool.ALL.stream()
        .filter(tool -> tool.recognises(file))
        .findFirst()
        .orElseThrow(
            () ->
                new Failure("Cannot tell the format of " + file.path())
                    .advising("Name it .avsc, .avdl, .proto, .thrift or, for JSON Schema, .json."));
  }

  /**
   * The file's text with a reference for each import, which the tool loads in turn.
   *
   * @param locate gives nothing for an import that needs no file, such as one that is built in
   */
  public SchemaText withImports(
      FormatTool tool,
      SchemaFile file,
      Stream<String> names,
      Function<String, Optional<Path>> locate) {
    List<Reference> references = new ArrayList<>();
    for (String name : names.distinct().toList()) {
      Optional<Path> found = locate.apply(name);
      if (found.isPresent()) {
        add(tool, name, found.get());
        references.add(new Reference(name, name, -1));
      }
    }
    return new SchemaText(tool.schemaType(), file.text(), references);
  }

  private void add(FormatTool tool, String name, Path path) {
    Path earlier = imported.putIfAbsent(name, path);
    if (earlier == null) {
      referenced.put(name, tool.load(SchemaFile.read(path, importPath), this));
    } else if (!earlier.equals(path)) {
      throw new Failure("\"%s\" means both %s and %s".formatted(name, earlier, path))
          .advising("A registry knows an import by its name alone, so rename one.");
    }
  }
}
