package dev.carryover.enhancer;

import dev.carryover.enhancer.Transformer.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Enhances the generated Avro and Thrift classes in folders and jars, in place, so that each record
 * keeps its unknown fields. Enhancing twice changes nothing more.
 */
public final class Enhancer {
  /**
   * What was found in one folder or jar.
   *
   * @param records the names of the record classes that have a place now, in order
   * @param changedFiles how many class files were rewritten, counting builders and classes that
   *     call {@code deepCopy}
   */
  public record Result(Path path, List<String> records, int changedFiles) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record ClassFile(Input input, String path, byte[] bytes) {
    String folder() {
      return path.substring(0, path.lastIndexOf('/') + 1);
    }
  }

  private final Map<Input, List<ClassFile>> byInput = new LinkedHashMap<>();
  private final Map<String, List<ClassFile>> byFileName = new HashMap<>();
  private final List<EnhancementException> failures = new ArrayList<>();

  private Enhancer() {}

  /** For a build to call, with folders and jars as arguments. It throws, and never exits. */
  public static void main(String[] paths) throws EnhancementException, IOException {
    if (paths.length == 0) {
      throw new IllegalArgumentException("Name the folders or jars to enhance");
    }
    enhance(Arrays.stream(paths).map(Path::of).toList());
  }

  /**
   * Enhances all of these folders and jars or, if it throws, changes none of them.
   *
   * @throws EnhancementException naming every class or file that cannot be enhanced
   */
  public static List<Result> enhance(List<Path> foldersAndJars)
      throws EnhancementException, IOException {
    Enhancer run = new Enhancer();
    for (Path path : foldersAndJars) {
      run.read(path);
    }
    try (Replacements replacements = new Replacements()) {
      List<Result> results = new ArrayList<>();
      for (Map.Entry<Input, List<ClassFile>> each : run.byInput.entrySet()) {
        results.add(run.stage(each.getKey(), each.getValue(), replacements));
      }
      if (!run.failures.isEmpty()) {
        throw EnhancementException.ofAll(run.failures);
      }
      replacements.commit();
      return List.copyOf(results);
    }
  }

  private void read(Path path) throws IOException {
    try {
      Input input = Input.at(path);
      List<ClassFile> files = new ArrayList<>();
      input.readClasses().forEach((name, bytes) -> files.add(new ClassFile(input, name, bytes)));
      byInput.put(input, files);
      for (ClassFile file : files) {
        byFileName.computeIfAbsent(lastPart(file.path()), name -> new ArrayList<>()).add(file);
      }
    } catch (EnhancementException e) {
      failures.add(e);
    }
  }

  private Result stage(Input input, List<ClassFile> files, Replacements replacements)
      throws IOException {
    Set<String> records = new TreeSet<>();
    Map<String, byte[]> changed = new LinkedHashMap<>();
    for (ClassFile file : files) {
      try {
        String location = file.path() + " in " + input.path();
        Outcome outcome = Transformer.enhance(location, file.bytes(), name -> find(name, file));
        if (outcome.record() != null) {
          records.add(outcome.record());
        }
        if (outcome.bytes() != null) {
          changed.put(file.path(), outcome.bytes());
        }
      } catch (EnhancementException e) {
        failures.add(e);
      }
    }
    try {
      if (!changed.isEmpty()) {
        input.stage(changed, replacements);
      }
    } catch (EnhancementException e) {
      failures.add(e);
    }
    return new Result(input.path(), List.copyOf(records), changed.size());
  }

  /** Of several classes with one name, as in a multi-release jar, finds the nearest. */
  private byte @Nullable [] find(String name, ClassFile near) {
    return byFileName.getOrDefault(lastPart(name) + ".class", List.of()).stream()
        .sorted(
            Comparator.comparing((ClassFile file) -> !file.input().equals(near.input()))
                .thenComparing(file -> !file.folder().equals(near.folder())))
        .map(ClassFile::bytes)
        .filter(bytes -> Transformer.nameOf(bytes).equals(name))
        .findFirst()
        .orElse(null);
  }

  private static String lastPart(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
