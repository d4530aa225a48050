package dev.carryover.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Remembers the sizes and times of a goal's files, so that the next build can skip the goal. */
final class Stamp {
  private record Watched(Path root, Predicate<Path> filter) {}

  private final Path file;
  private final String settings;
  private final List<Watched> watched = new ArrayList<>();

  Stamp(Path file, String settings) {
    this.file = file;
    this.settings = settings;
  }

  /** Adds a file, or all the files under a folder. It need not exist. */
  void watch(File fileOrFolder) {
    watch(fileOrFolder, any -> true);
  }

  void watch(File fileOrFolder, Predicate<Path> filter) {
    watched.add(new Watched(fileOrFolder.toPath(), filter));
  }

  boolean isCurrent() throws IOException {
    return Files.exists(file) && Files.readString(file).equals(fingerprint());
  }

  void save() throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, fingerprint());
  }

  private String fingerprint() throws IOException {
    var state = new StringBuilder(settings);
    for (Watched each : watched) {
      if (Files.exists(each.root())) {
        try (Stream<Path> files = Files.walk(each.root(), FileVisitOption.FOLLOW_LINKS)) {
          for (Path path :
              files.filter(Files::isRegularFile).filter(each.filter()).sorted().toList()) {
            state.append(List.of(path, Files.size(path), Files.getLastModifiedTime(path)));
          }
        }
      }
    }
    return UUID.nameUUIDFromBytes(state.toString().getBytes(UTF_8)).toString();
  }
}
