package dev.carryover.generator;

import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView.NamedView;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import javax.lang.model.SourceVersion;
import org.jspecify.annotations.Nullable;

/**
 * Writes a file of source code for each type of a schema.
 *
 * @param packageName the package of all the types
 * @param type the one type to start from, or null for all that the schema declares
 * @param only the paths of the fields to keep, such as {@code items.sku}, or none to keep all
 */
public record TypeGenerator(
    String packageName, Language language, @Nullable String type, List<String> only) {

  public enum Language {
    JAVA,
    KOTLIN
  }

  /** Throws an {@link IllegalArgumentException} if the package is not a valid one. */
  public TypeGenerator {
    if (!SourceVersion.isName(packageName) || !packageName.matches("[\\w.]+")) {
      throw new IllegalArgumentException(
          "\"%s\" is not the name of a package".formatted(packageName));
    }
    only = List.copyOf(only);
  }

  /**
   * The source code, which is the same for the same input.
   *
   * @param untitled what to name the top-level type after if the schema gives it no name
   * @throws IllegalArgumentException if the schema lacks the type or one of the paths
   */
  public Sources generate(SchemaView schema, String untitled) {
    Roots roots = Roots.of(schema, type, !only.isEmpty());
    var planner = new Planner(schema, packageName, roots, new Selection(schema, roots, only));
    List<SourceType> types = planner.plan(Objects.requireNonNullElse(type, untitled));
    Path folder = Path.of("", packageName.split("\\.", -1));
    Map<Path, String> files = new TreeMap<>();
    for (SourceType each : types) {
      if (language == Language.JAVA) {
        files.put(folder.resolve(each.name + ".java"), JavaSource.of(each));
      } else {
        files.put(folder.resolve(each.name + ".kt"), KotlinSource.of(each));
      }
    }
    String name = schema.root() instanceof NamedView top ? top.declaration().fullName() : "";
    return new Sources(name.isEmpty() ? untitled : name, files, planner.notes());
  }
}
