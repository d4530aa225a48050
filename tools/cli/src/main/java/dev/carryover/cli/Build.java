package dev.carryover.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.carryover.cli.console.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** Runs command lines for the Maven and Gradle plugins. */
public final class Build {
  /**
   * How the commands went.
   *
   * @param output all that they printed, on either stream
   */
  public record Result(boolean passed, String output) {}

  private record Request(
      List<List<String>> commands, @Nullable String username, @Nullable String password) {}

  /** Stands in for {@link Main}, some of whose commands need jars that the plugins leave out. */
  @Command(name = "carryover")
  private static final class Root {}

  private Build() {}

  /** For Gradle, which sends the arguments of {@link #run} on stdin, as a JSON object. */
  public static void main(String[] args) throws IOException {
    Request request = new ObjectMapper().readValue(System.in, Request.class);
    Result result = run(request.commands(), request.username(), request.password());
    System.out.writeBytes(result.output().getBytes(UTF_8));
    System.out.flush();
    System.exit(result.passed() ? 0 : 1);
  }

  /**
   * Runs every command, so that one build shows all that is wrong. The credentials are for the
   * registry, and a password without a username is a bearer token.
   */
  public static Result run(
      List<List<String>> commands, @Nullable String username, @Nullable String password) {
    var output = new ByteArrayOutputStream();
    boolean passed = true;
    for (List<String> command : commands) {
      var terminal = new Terminal(InputStream.nullInputStream(), output, output, "", Map.of());
      var main = new Main(terminal, login(username, password));
      var line = main.commandLine(new Root(), named(command.get(0)));
      passed &= main.run(line, command.toArray(String[]::new)) == 0;
    }
    return new Result(passed, output.toString(UTF_8).stripTrailing());
  }

  private static List<Class<?>> named(String name) {
    return Stream.of(Main.class.getAnnotation(Command.class).subcommands())
        .filter(type -> type.getAnnotation(Command.class).name().equals(name))
        .toList();
  }

  private static Map<String, String> login(@Nullable String username, @Nullable String password) {
    if (username != null && !username.isEmpty()) {
      return Map.of(
          "basic.auth.credentials.source",
          "USER_INFO",
          "basic.auth.user.info",
          username + ":" + (password == null ? "" : password));
    }
    return password == null || password.isEmpty()
        ? Map.of()
        : Map.of("bearer.auth.credentials.source", "STATIC_TOKEN", "bearer.auth.token", password);
  }
}
