package dev.carryover.integration.faults;

import dev.carryover.integration.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs a test class's {@code main} in a process of its own, which the test can kill. */
final class ChildJvm {
  private ChildJvm() {}

  static Program start(Path folder, Class<?> main, String... args) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx384m"));
    // A killed process leaves its temporary files behind, such as RocksDB's library.
    command.add("-Djava.io.tmpdir=" + folder);
    command.add(main.getName());
    command.addAll(List.of(args));
    return new Program(folder, Map.of("CLASSPATH", System.getProperty("java.class.path")), command);
  }

  /** The child calls this, so that it does not outlive the test, however that ends. */
  static void endWithParent() {
    var unused =
        ProcessHandle.current()
            .parent()
            .orElseThrow()
            .onExit()
            .thenRun(() -> Runtime.getRuntime().halt(1));
  }
}
