package dev.carryover.integration;

import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** A client of a {@code kafka:} registry in a JVM of its own. */
final class RegistryProcess {
  static final int SCHEMAS = 200;

  private RegistryProcess() {}

  /** Prints a line when ready, waits for its input to close, then prints "n id" for each schema. */
  static Process racing(String bootstrapServers, String topic, int seed) throws IOException {
    return start("-XX:TieredStopAtLevel=1", bootstrapServers, topic, "race", seed);
  }

  /** Prints the schema with this id, and then how many milliseconds that took. */
  static Process fetching(String bootstrapServers, String topic, int id) throws IOException {
    return start("-XX:+TieredCompilation", bootstrapServers, topic, "fetch", id);
  }

  static SchemaText schema(int n) {
    return AvroTexts.order(AvroTexts.optional("f" + n));
  }

  static String subject(int n) {
    return "subject-" + n % 20;
  }

  private static Process start(String jit, String bootstrap, String topic, String job, int number)
      throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    var builder =
        new ProcessBuilder(
            java,
            jit,
            "-Xmx256m",
            RegistryProcess.class.getName(),
            bootstrap,
            topic,
            job,
            "" + number);
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    return builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
  }

  public static void main(String[] args) throws IOException {
    long start = System.nanoTime();
    int number = Integer.parseInt(args[3]);
    try (SchemaRegistry registry =
        SchemaRegistry.open(
            Map.of("bootstrap.servers", args[0], "schema.registry.url", "kafka:" + args[1]))) {
      if (args[2].equals("race")) {
        race(registry, new Random(number));
      } else {
        System.out.println(registry.schema(number).orElseThrow().text());
        System.out.println((System.nanoTime() - start) / 1_000_000);
      }
    }
  }

  private static void race(SchemaRegistry registry, Random random) throws IOException {
    List<Integer> order = new ArrayList<>(IntStream.range(0, SCHEMAS).boxed().toList());
    Collections.shuffle(order, random);
    registry.subjects();
    System.out.println("ready");
    System.in.readAllBytes();
    for (int n : order) {
      int id;
      try {
        id = registry.register(subject(n), schema(n));
      } catch (RegistryException brokerRestarting) {
        id = registry.register(subject(n), schema(n));
      }
      System.out.print(n + " " + id + "\n"); // One write, so that a kill leaves no half line.
    }
  }
}
