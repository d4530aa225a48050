package dev.carryover.enhancing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.carryover.enhancer.Enhancer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints the figures of docs/performance.md. Each run is a new JVM, and its start counts. */
public final class Timings {
  private static final String AGENT = "../../tools/enhancer/target/carryover-agent.jar";

  /** Without the enhancer's own classes, which would hide the agent's. */
  private static final String CLASS_PATH =
      Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
          .filter(entry -> !entry.contains("enhancer"))
          .collect(Collectors.joining(File.pathSeparator));

  private Timings() {}

  public static void main(String[] args) throws Exception {
    Path work = Files.createTempDirectory(Path.of("target"), "timings");
    List<Long> first = new ArrayList<>();
    List<Long> again = new ArrayList<>();
    for (int run = 0; run < 3; run++) {
      String folder = thousandOrders(work.resolve("orders" + run)).toString();
      first.add(millis("-cp", AGENT, Enhancer.class.getName(), folder));
      again.add(millis("-cp", AGENT, Enhancer.class.getName(), folder));
    }
    print("Enhancing 1,000 records and their builders", first);
    print("The same again, which changes nothing", again);

    String service = Republisher.class.getName();
    Path enhanced =
        Classes.copy(work.resolve("enhanced"), "shop/", "post/", Classes.named(Republisher.class));
    Enhancer.enhance(List.of(enhanced));
    List<Long> without = new ArrayList<>();
    List<Long> with = new ArrayList<>();
    for (int run = 0; run < 15; run++) {
      without.add(millis("-cp", enhanced + File.pathSeparator + CLASS_PATH, service, "avro"));
      with.add(millis("-javaagent:" + AGENT, "-cp", CLASS_PATH, service, "avro"));
    }
    print("A service's first record, with enhanced classes", without);
    print("The same with the agent", with);
  }

  /** Copies of a generated record of 15 fields, under names of the same length. */
  private static Path thousandOrders(Path folder) throws IOException {
    Files.createDirectories(folder.resolve("shop"));
    for (String suffix : List.of(".class", "$Builder.class")) {
      String order =
          Files.readString(Path.of("target/test-classes/shop/Order" + suffix), ISO_8859_1);
      for (int i = 0; i < 1000; i++) {
        String name = "shop/O%04d".formatted(i);
        Files.writeString(
            folder.resolve(name + suffix), order.replace("shop/Order", name), ISO_8859_1);
      }
    }
    return folder;
  }

  private static long millis(String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    long start = System.nanoTime();
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), ISO_8859_1);
    if (process.waitFor() != 0) {
      throw new IllegalStateException(output);
    }
    return (System.nanoTime() - start) / 1_000_000;
  }

  private static void print(String what, List<Long> millis) {
    List<Long> sorted = millis.stream().sorted().toList();
    System.out.printf("%s: median %d ms of %s%n", what, sorted.get(sorted.size() / 2), sorted);
  }
}
