package dev.carryover.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process that a test runs, and what it prints. Closing kills it if it still runs. */
public final class Program implements AutoCloseable {
  static final Path PROJECT = Path.of("../..").toAbsolutePath().normalize();
  static final Path JAR = PROJECT.resolve("tools/cli/target/carryover.jar");

  public record Result(int status, String out, String err) {}

  private final Path out;
  private final Path err;
  private final Process process;

  public Program(Path folder, Map<String, String> environment, List<String> command)
      throws IOException {
    out = Files.createTempFile(folder, "out", ".txt");
    err = Files.createTempFile(folder, "err", ".txt");
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    // A JVM announces inherited options on stderr, which tests expect to be empty.
    builder.environment().keySet().removeIf(name -> name.matches(".*JAVA.*_OPT.*S|CARRYOVER_.*"));
    builder.environment().putAll(environment);
    process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
  }

  /** The real jar, as the launcher runs it, with its temporary files in {@code folder/tmp}. */
  static Program carryover(Path folder, Map<String, String> environment, String... args)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-Dsun.misc.unsafe.memory.access=allow");
    command.add("-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp")));
    command.addAll(List.of("-jar", JAR.toString()));
    command.addAll(List.of(args));
    return new Program(folder, environment, command);
  }

  public static Program carryover(Path folder, String... args) throws IOException {
    return carryover(folder, Map.of(), args);
  }

  /** Waits until the output matches, and returns the pattern's first group. */
  public String await(String regex) throws IOException, InterruptedException {
    while (true) {
      boolean alive = process.isAlive();
      Matcher matcher = Pattern.compile(regex).matcher(Files.readString(out));
      if (matcher.find()) {
        return matcher.group(1);
      }
      assertThat(alive).as("still running; stderr has: %s", Files.readString(err)).isTrue();
      Thread.sleep(50);
    }
  }

  /** Its standard output so far. */
  public String printed() throws IOException {
    return Files.readString(out);
  }

  public Result finish() throws IOException, InterruptedException {
    try {
      return new Result(process.waitFor(), Files.readString(out), Files.readString(err));
    } finally {
      close();
    }
  }

  /** Asks it to stop, which a JVM handles as it does Ctrl-C. */
  Result stop() throws IOException, InterruptedException {
    process.destroy();
    return finish();
  }

  /** Gives it no chance to clean up. */
  public Result kill() throws IOException, InterruptedException {
    close();
    return finish();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
