package dev.carryover.enhancing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.ToolProvider;

/** Makes folders and jars of classes. */
final class Classes {
  private static final Path COMPILED = Path.of("target/test-classes");

  private Classes() {}

  /** Copies this module's class files whose paths begin in one of these ways. */
  static Path copy(Path folder, String... prefixes) throws IOException {
    for (Path file : files(COMPILED)) {
      String name = nameIn(COMPILED, file);
      if (Stream.of(prefixes).anyMatch(name::startsWith)) {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.copy(file, folder.resolve(name));
      }
    }
    return folder;
  }

  /** The start of the paths of a class and those nested in it. */
  static String named(Class<?> type) {
    return type.getName().replace('.', '/');
  }

  /** Compiles the Java files in a folder, beside them. */
  static Path compile(Path folder, int release) throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of("--release", "" + release, "-proc:none", "-d", folder.toString()));
    files(folder).stream()
        .map(Path::toString)
        .filter(name -> name.endsWith(".java"))
        .forEach(arguments::add);
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, arguments.toArray(String[]::new));
    assertThat(status).as(errors.toString(StandardCharsets.UTF_8)).isZero();
    return folder;
  }

  static Path jar(Path folder, Path jar) throws IOException {
    try (OutputStream file = Files.newOutputStream(jar);
        ZipOutputStream out = new ZipOutputStream(file)) {
      for (Path entry : files(folder)) {
        out.putNextEntry(new ZipEntry(nameIn(folder, entry)));
        Files.copy(entry, out);
      }
    }
    return jar;
  }

  /** Every file's content, by its path. */
  static Map<String, String> snapshot(Path folder) throws IOException {
    Map<String, String> contents = new TreeMap<>();
    for (Path file : files(folder)) {
      contents.put(nameIn(folder, file), HexFormat.of().formatHex(Files.readAllBytes(file)));
    }
    return contents;
  }

  static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private static String nameIn(Path folder, Path file) {
    return folder.relativize(file).toString().replace('\\', '/');
  }
}
