package dev.carryover.enhancer;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Replaces several files, all or none. Each is drafted beside its original and then renamed. */
final class Replacements implements AutoCloseable {
  private record Replacement(Path draft, Path backup) {}

  private final Map<Path, Replacement> byFile = new LinkedHashMap<>();
  private final List<Path> temporary = new ArrayList<>();

  /** Where to write a file's new content. It has the file's owner and permissions. */
  Path draftOf(Path given) throws EnhancementException, IOException {
    Path file = given.toRealPath(); // So that a link stays a link.
    if (!Files.isWritable(file) || !Files.isWritable(file.getParent())) {
      throw new EnhancementException(given.toString(), "it or its folder is read-only");
    }
    Replacement replacement = byFile.get(file);
    if (replacement == null) {
      replacement = new Replacement(copyOf(file), copyOf(file));
      byFile.put(file, replacement);
    }
    return replacement.draft();
  }

  private Path copyOf(Path file) throws IOException {
    Path copy = file.resolveSibling(".carryover-" + UUID.randomUUID() + ".tmp");
    temporary.add(copy);
    return Files.copy(file, copy, COPY_ATTRIBUTES);
  }

  void commit() throws IOException {
    Map<Path, Replacement> done = new LinkedHashMap<>();
    try {
      for (Map.Entry<Path, Replacement> each : byFile.entrySet()) {
        Files.move(each.getValue().draft(), each.getKey(), ATOMIC_MOVE);
        done.put(each.getKey(), each.getValue());
      }
    } catch (IOException e) {
      // Should this fail too, the backups that remain are the only originals.
      done.values().forEach(replacement -> temporary.remove(replacement.backup()));
      for (Map.Entry<Path, Replacement> each : done.entrySet()) {
        Files.move(each.getValue().backup(), each.getKey(), ATOMIC_MOVE);
      }
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    for (Path file : temporary) {
      Files.deleteIfExists(file);
    }
  }
}
