package dev.carryover.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the files that a schema may import, without parsing it. One too many only costs a run, so
 * every quoted name of a schema file counts. The Gradle plugin has a twin, as they share no
 * library.
 */
final class Imports {
  private static final Pattern NAME =
      Pattern.compile("(?i)[\"']([^\"'\\n]+\\.(?:avsc|avdl|avpr|proto|thrift|json))(?=[\"'#])");

  private Imports() {}

  /** The schema's own file, and what it imports, directly or not. */
  static Set<File> of(File schema, Collection<File> importPaths) {
    Set<File> found = new TreeSet<>();
    try {
      follow(schema, importPaths, found);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return found;
  }

  private static void follow(File path, Collection<File> importPaths, Set<File> found)
      throws IOException {
    // Unlike a Path, a File takes any text, such as a URL on Windows.
    File file = new File(path.toURI().normalize());
    if (!file.isFile() || !found.add(file)) {
      return;
    }
    List<File> folders = new ArrayList<>(importPaths);
    for (File above = file.getParentFile(); above != null; above = above.getParentFile()) {
      folders.add(above);
    }
    // Without its zero bytes, a name in UTF-16 reads as UTF-8.
    String text = new String(Files.readAllBytes(file.toPath()), UTF_8).replace("\0", "");
    for (Matcher name = NAME.matcher(text); name.find(); ) {
      for (File folder : folders) {
        follow(new File(folder, name.group(1)), importPaths, found);
      }
    }
  }
}
