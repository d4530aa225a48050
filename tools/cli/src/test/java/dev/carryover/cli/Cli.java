package dev.carryover.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.carryover.cli.console.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A way to run the command. An argument is anything whose {@code toString} is meant, as a path. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Cli(List<Object> options, byte[] stdin, String terminals, Map<String, String> environment) {
  /** With empty input and no terminal. {@link Cluster#cli} has a broker and a registry too. */
  static final Cli OFFLINE = new Cli(List.of(), new byte[0], "", Map.of());

  record Result(int status, String out, String err) {
    /** Asserts success, and returns stdout. */
    String ok() {
      assertThat(status).as("the status; stderr has: %s", err).isZero();
      return out;
    }

    /** Asserts the status and a message of a line or two, which it returns. */
    String failed(int expected) {
      assertThat(status).as("the status; stderr has: %s", err).isEqualTo(expected);
      assertThat(err).startsWith("carryover: ");
      assertThat(err.lines()).hasSizeBetween(1, 2);
      return err;
    }
  }

  /** A path in the folder of real-world data. Skips the test if there is none. */
  static Path outside(String path) {
    String folder = System.getProperty("outside.data", "");
    assumeFalse(folder.isEmpty(), "needs -Doutside.data");
    return Path.of(folder, path);
  }

  /** With these after the arguments of every run. */
  Cli with(Object... more) {
    var all = Stream.concat(options.stream(), Stream.of(more)).toList();
    return new Cli(all, stdin, terminals, environment);
  }

  Cli reading(String input) {
    return reading(input.getBytes(UTF_8));
  }

  Cli reading(byte[] input) {
    return new Cli(options, input, terminals, environment);
  }

  /** In this JVM, as if all three streams were a terminal. */
  Cli onTerminal(Map<String, String> variables) {
    return new Cli(options, stdin, "012", variables);
  }

  /** In a JVM of its own with a heap of this size, and with stdout thrown away. */
  Result runInHeap(String size, Object... args) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx" + size, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(words(args));
    Process process =
        new ProcessBuilder(command).redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
    try {
      var err = drain(process.getErrorStream());
      return new Result(process.waitFor(), "", err.join());
    } finally {
      process.destroyForcibly();
    }
  }

  /** In this JVM, which is quick. */
  Result run(Object... args) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var terminal = new Terminal(new ByteArrayInputStream(stdin), out, err, terminals, environment);
    int status = Main.run(terminal, words(args).toArray(String[]::new));
    return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** The real jar, so only for an IT. */
  Result runJar(Object... args) throws IOException, InterruptedException {
    Process process = startJar(args);
    try {
      var out = drain(process.getInputStream());
      var err = drain(process.getErrorStream());
      try (var in = process.getOutputStream()) {
        in.write(stdin);
      }
      return new Result(process.waitFor(), out.join(), err.join());
    } finally {
      process.destroyForcibly();
    }
  }

  /**
   * The real jar in a 256 MB heap, with pipes for all three streams, for the caller to end. {@code
   * toHandle().destroy()} acts as Ctrl-C does, with status 143, and leaves the pipes open.
   */
  Process startJar(Object... args) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(
        List.of("-Dsun.misc.unsafe.memory.access=allow", "-jar", "target/carryover.jar"));
    command.addAll(words(args));
    var builder = new ProcessBuilder(command);
    // A JVM announces inherited options on stderr.
    builder.environment().keySet().removeIf(name -> name.matches(".*JAVA.*_OPT.*S"));
    builder.environment().putAll(environment);
    return builder.start();
  }

  /** All that the stream gives, read on a thread of its own. */
  static CompletableFuture<String> drain(InputStream stream) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return new String(stream.readAllBytes(), UTF_8);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        task -> new Thread(task).start());
  }

  private List<String> words(Object... args) {
    return Stream.concat(Stream.of(args), options.stream()).map(String::valueOf).toList();
  }
}
