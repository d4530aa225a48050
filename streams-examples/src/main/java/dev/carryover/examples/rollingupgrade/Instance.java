package dev.carryover.examples.rollingupgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;

/** A release of the {@link Pipeline} in a JVM of its own, so that it can really be killed. */
final class Instance {
  private final Process process;
  private volatile boolean killed;

  Instance(Pipeline release, String from, String to, Map<String, ?> config) {
    Properties properties = new Properties();
    config.forEach((key, value) -> properties.put(key, value.toString()));
    try {
      process =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  // It lives for seconds, too few for the optimising compiler to pay off.
                  "-XX:TieredStopAtLevel=1",
                  "-XX:+UseSerialGC",
                  "-Xmx256m",
                  "-cp",
                  System.getProperty("java.class.path"),
                  Instance.class.getName(),
                  release.name(),
                  from,
                  to)
              .redirectError(Redirect.DISCARD)
              .start();
      // The settings may hold passwords, which a command line would show to every user.
      var text = new StringWriter();
      properties.store(text, null);
      var input = new DataOutputStream(process.getOutputStream());
      input.writeUTF(text.toString());
      input.flush();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot start a JVM for the " + release + " release", e);
    }
  }

  /** Returns once the instance is killed, and throws if it ends by itself. */
  void watch() throws IOException, InterruptedException {
    String complaint = new String(process.getInputStream().readAllBytes(), UTF_8);
    int status = process.waitFor();
    if (!killed) {
      throw new KafkaException("An instance ended with status " + status + ": " + complaint);
    }
  }

  /** Gives it no chance to commit, or to leave its group. */
  void kill() {
    killed = true;
    process.toHandle().destroyForcibly();
    process.onExit().join();
  }

  public static void main(String[] args) throws IOException {
    Thread.setDefaultUncaughtExceptionHandler((thread, e) -> die(e));
    Properties properties = new Properties();
    properties.load(new StringReader(new DataInputStream(System.in).readUTF()));
    Map<String, Object> config = new HashMap<>();
    properties.forEach((key, value) -> config.put(key.toString(), value));

    var topology = Pipeline.valueOf(args[0]).topology(args[1], args[2], config);
    var streams = new KafkaStreams(topology, properties);
    streams.setUncaughtExceptionHandler(
        e -> {
          die(e);
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    streams.start();

    // The pipe closes when the parent ends, however it ends, so no instance is left behind.
    System.in.readAllBytes();
    Runtime.getRuntime().halt(0);
  }

  private static void die(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    System.out.println(root);
    Runtime.getRuntime().halt(1);
  }
}
