package dev.carryover.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;

/**
 * Times whole runs of the command line and of Kafka's console tools, start-up included, against
 * {@code carryover dev}. The console tools move the same lines as text, and convert nothing. It
 * runs from the repository's root, after {@code run-command-line} has built and fetched the jars.
 */
public final class CommandLineBenchmark {
  private static final String JAR = "tools/cli/target/carryover.jar";
  private static final String KAFKA_TOOLS = "src-test/benchmarks/target/kafka-tools.jar";
  private static final String SCHEMAS = "src-test/benchmarks/src/main/avro/";

  private final Table table =
      new Table(
          "The command line, with -Xmx256m", List.of("Command"), List.of("Seconds", "Records/s"));
  private final int records;
  private final Pattern chosen;
  private final Path folder;
  private final Path lines;
  private final Path output;
  private final Path config;

  private CommandLineBenchmark(int records, Pattern chosen, Path folder) {
    this.records = records;
    this.chosen = chosen;
    this.folder = folder;
    this.lines = folder.resolve("orders.jsonl");
    this.output = folder.resolve("output");
    this.config = folder.resolve("dev.properties");
  }

  /**
   * Arguments: {@code [RECORDS [PATTERN]]}. The pattern chooses rows; each needs those it reads.
   */
  public static void main(String[] args) throws IOException, InterruptedException {
    int records = args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000;
    Pattern chosen = Pattern.compile(args.length > 1 ? args[1] : "");
    Path folder = Files.createTempDirectory("carryover-benchmark-");
    Process dev =
        java(
                "-Xmx512m",
                "-jar",
                JAR,
                "dev",
                "--data",
                folder.resolve("data"),
                "--broker-port=0",
                "--registry-port=0")
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(folder)));
    var benchmark = new CommandLineBenchmark(records, chosen, folder);
    benchmark.writeLines();
    List<String> settings =
        dev.inputReader().lines().filter(line -> !line.startsWith("#")).limit(2).toList();
    Files.write(benchmark.config, settings);
    benchmark.timeAll(settings.get(0).replace("bootstrap.servers=", "--bootstrap-server="));
    System.out.print(benchmark.table.markdown());
  }

  private static void cleanUp(Path folder) {
    for (ProcessHandle child : ProcessHandle.current().children().toList()) {
      child.destroyForcibly();
      child.onExit().join();
    }
    try {
      Utils.delete(folder.toFile());
    } catch (IOException e) {
      System.err.println("Cannot delete " + folder + ": " + e);
    }
  }

  /** Apache Avro prints a record as plain JSON. */
  private void writeLines() throws IOException {
    var reader = new GenericDatumReader<Object>(Workload.ORDER.writer());
    List<String> distinct = new ArrayList<>();
    for (byte[] body : Data.bodies(Workload.ORDER.writer())) {
      distinct.add(reader.read(null, DecoderFactory.get().binaryDecoder(body, null)) + "\n");
    }
    try (Writer out = Files.newBufferedWriter(lines)) {
      for (int i = 0; i < records; i++) {
        out.write(distinct.get(i % distinct.size()));
      }
    }
    System.err.printf("%d lines of %d bytes on average%n", records, Files.size(lines) / records);
  }

  private void timeAll(String broker) throws IOException, InterruptedException {
    String writer = SCHEMAS + "order.writer.avsc";
    Path archive = folder.resolve("orders.avro");
    // Untimed, so that the broker's own warm-up falls on no row.
    Path few = folder.resolve("few.jsonl");
    try (Stream<String> all = Files.lines(lines)) {
      Files.write(few, all.limit(100_000).toList());
    }
    run(console("ConsoleProducer", broker, "--topic=warm-up").redirectInput(few.toFile()));

    time(
        "Kafka's console producer",
        console("ConsoleProducer", broker, "--topic=text").redirectInput(lines.toFile()));
    time("`produce`", carryover("produce", "orders", lines, "--schema", writer));
    String all = "--max-messages=" + records;
    if (time(
        "Kafka's console consumer",
        console(
            "consumer.ConsoleConsumer",
            broker,
            "--topic=text",
            "--partition=0",
            "--offset=earliest",
            all))) {
      requireAllLines();
    }
    if (time("`consume`", carryover("consume", "orders"))) {
      requireAllLines();
    }
    time("`scan`", carryover("scan", "orders"));
    time("`scan --reader`", carryover("scan", "orders", "--reader", SCHEMAS + "order.reader.avsc"));
    time("`archive`", carryover("archive", "orders", archive));
    time("`restore`", carryover("restore", archive, "restored"));
    if (time("`consume --csv`", carryover("consume", "orders", "--csv"))) {
      Path csv = Files.move(output, folder.resolve("orders.csv"));
      time("`produce --csv`", carryover("produce", "from-csv", csv, "--schema", writer));
    }
    if (chosen.matcher("`replay`").find()) {
      writeDeadLetters(broker.substring(broker.indexOf('=') + 1));
      time("`replay`", carryover("replay", "dead-letters", "--yes"));
    }
  }

  /** One for each order, with Streams' headers but for the message and the stack trace. */
  private void writeDeadLetters(String servers) {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", servers, "batch.size", 1 << 18, "max.poll.records", 5_000);
    var from = List.of(new TopicPartition("orders", 0));
    var text = new StringSerializer();
    try (var in =
            new KafkaConsumer<>(
                settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        var out =
            new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      in.assign(from);
      in.seekToBeginning(from);
      while (in.position(from.get(0)) < records) {
        for (var order : in.poll(Duration.ofSeconds(1))) {
          var letter = new ProducerRecord<>("dead-letters", order.key(), order.value());
          Map.of(
                  "topic",
                  "orders",
                  "partition",
                  "0",
                  "offset",
                  "" + order.offset(),
                  "exception",
                  "dev.carryover.BadRecordException")
              .forEach(
                  (name, value) ->
                      letter.headers().add("__streams.errors." + name, text.serialize("", value)));
          var unused = out.send(letter);
        }
      }
    }
  }

  private void requireAllLines() throws IOException {
    try (Stream<String> printed = Files.lines(output)) {
      long count = printed.count();
      if (count != records) {
        throw new IllegalStateException(count + " lines came out, not " + records);
      }
    }
    Files.delete(output);
  }

  /** False if the row was not chosen. */
  private boolean time(String label, ProcessBuilder command)
      throws IOException, InterruptedException {
    if (!chosen.matcher(label).find()) {
      return false;
    }
    long start = System.nanoTime();
    run(command);
    double seconds = (System.nanoTime() - start) / 1e9;
    System.err.printf(Locale.ROOT, "%s: %.1f s%n", label, seconds);
    table.add(
        List.of(label),
        List.of(
            String.format(Locale.ROOT, "%.1f", seconds),
            String.format(Locale.ROOT, "%,d", Math.round(records / seconds / 1000) * 1000)));
    return true;
  }

  private void run(ProcessBuilder command) throws IOException, InterruptedException {
    int status = command.redirectOutput(output.toFile()).start().waitFor();
    if (status != 0) {
      throw new IllegalStateException(command.command() + " ended with status " + status);
    }
  }

  private ProcessBuilder carryover(Object... args) {
    return with(
        java("-Xmx256m", "-jar", JAR),
        Stream.concat(Stream.of(args), Stream.of("--config", config)));
  }

  /** Our jar holds the broker, and with it all that these tools need. */
  private static ProcessBuilder console(String tool, Object... args) {
    String path = KAFKA_TOOLS + File.pathSeparator + JAR;
    return with(java("-Xmx256m", "-cp", path, "org.apache.kafka.tools." + tool), Stream.of(args));
  }

  private static ProcessBuilder java(Object... args) {
    String java =
        Path.of(requireNonNull(System.getProperty("java.home")), "bin", "java").toString();
    var builder = new ProcessBuilder(java, "-Dsun.misc.unsafe.memory.access=allow");
    return with(builder.redirectError(Redirect.INHERIT), Stream.of(args));
  }

  private static ProcessBuilder with(ProcessBuilder builder, Stream<Object> args) {
    args.map(String::valueOf).forEach(builder.command()::add);
    return builder;
  }
}
