package dev.carryover.enhancer;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The class files under a folder. Links are followed, as a class loader follows them. */
record Folder(Path path) implements Input {
  @Override
  public Map<String, byte[]> readClasses() throws IOException {
    Map<String, byte[]> classes = new TreeMap<>();
    Files.walkFileTree(
        path,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            String name = path.relativize(file).toString().replace(File.separatorChar, '/');
            if (attributes.isRegularFile() && name.endsWith(".class")) {
              classes.put(name, Files.readAllBytes(file));
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
            if (e instanceof FileSystemLoopException) {
              return FileVisitResult.CONTINUE; // A link to a folder that is being read.
            }
            throw e;
          }
        });
    return classes;
  }

  @Override
  public void stage(Map<String, byte[]> changed, Replacements replacements)
      throws EnhancementException, IOException {
    for (Map.Entry<String, byte[]> file : changed.entrySet()) {
      Files.write(replacements.draftOf(path.resolve(file.getKey())), file.getValue());
    }
  }
}
