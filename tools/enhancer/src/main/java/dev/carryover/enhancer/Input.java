package dev.carryover.enhancer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A folder or a jar of classes. A class file goes by its path in there, with forward slashes. */
interface Input {
  static Input at(Path path) throws EnhancementException {
    if (!Files.exists(path)) {
      throw new EnhancementException(path.toString(), "there is no such folder or jar");
    }
    return Files.isDirectory(path) ? new Folder(path) : new Jar(path);
  }

  Path path();

  Map<String, byte[]> readClasses() throws EnhancementException, IOException;

  /** Prepares to replace these class files. */
  void stage(Map<String, byte[]> changed, Replacements replacements)
      throws EnhancementException, IOException;
}
