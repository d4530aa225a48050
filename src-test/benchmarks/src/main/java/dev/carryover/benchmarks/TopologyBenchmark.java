package dev.carryover.benchmarks;

import dev.carryover.CarryoverSerde;
import dev.carryover.broker.LocalBroker;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;

/**
 * Times the republishing topology through a broker in this JVM, from its first record until the
 * broker has its last. Start-up is left out. Rounds alternate the serdes, so that a slow spell of
 * the machine falls on all of them, and the first rounds only warm up.
 */
public final class TopologyBenchmark {
  private static final Workload WORKLOAD = Workload.ORDER;
  private static final String INPUT = "orders";

  /** On two cores, the JIT compiler is busy with Kafka's own code for this long. */
  private static final int WARM_UP_ROUNDS = 2;

  /** The stream thread's CPU time leaves out the broker, and most of a busy machine's noise. */
  private record Run(double rate, double cpuNanosEach) {}

  private enum Candidate {
    CEILING("Raw byte arrays (the ceiling)"),
    APACHE("Apache Avro, generic, lossless"),
    GENERIC(Contender.GENERIC.label),
    GENERATED(Contender.GENERATED.label),
    RECORD(Contender.RECORD.label);

    final String label;

    Candidate(String label) {
      this.label = label;
    }
  }

  private final LocalBroker broker;
  private final int records;
  private final Map<String, Object> config = new HashMap<>();
  private final int schemaId;
  private final List<byte[]> payloads;

  /**
   * Kept between rounds: a new serde would generate new code, which would have to warm up again.
   */
  private final Map<Candidate, Serde<Object>> serdes = new EnumMap<>(Candidate.class);

  private TopologyBenchmark(LocalBroker broker, int records, Map<String, String> settings) {
    this.broker = broker;
    this.records = records;
    config.putAll(settings);
    config.put("bootstrap.servers", broker.bootstrapServers());
    config.put("schema.registry.url", "mock://" + UUID.randomUUID());
    try (SchemaRegistry registry = SchemaRegistry.open(config)) {
      schemaId =
          registry.register(INPUT + "-value", new SchemaText("AVRO", WORKLOAD.writer().toString()));
    }
    payloads = Data.bodies(WORKLOAD.writer()).stream().map(b -> Data.framed(schemaId, b)).toList();
  }

  /** Arguments: {@code [RECORDS [ROUNDS [STREAMS_KEY=VALUE...]]]}. */
  public static void main(String[] args) throws ExecutionException, InterruptedException {
    int records = args.length > 0 ? Integer.parseInt(args[0]) : 300_000;
    int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 5;
    Map<String, String> settings = new HashMap<>();
    Arrays.stream(args)
        .skip(2)
        .map(setting -> setting.split("=", 2))
        .forEach(pair -> settings.put(pair[0], pair[1]));
    try (LocalBroker broker = LocalBroker.start()) {
      System.out.print(new TopologyBenchmark(broker, records, settings).table(rounds));
    }
  }

  private String table(int rounds) throws ExecutionException, InterruptedException {
    fillInput();
    Map<Candidate, List<Run>> runs = new EnumMap<>(Candidate.class);
    List<Candidate> order = new ArrayList<>(List.of(Candidate.values()));
    for (int round = 1 - WARM_UP_ROUNDS; round <= rounds; round++) {
      System.err.println(round < 1 ? "Warming up" : "Round " + round + " of " + rounds);
      for (Candidate candidate : order) {
        Run run = run(candidate);
        if (round >= 1) {
          runs.computeIfAbsent(candidate, unused -> new ArrayList<>()).add(run);
        }
      }
      Collections.rotate(order, 1);
    }
    double ceiling = median(Objects.requireNonNull(runs.get(Candidate.CEILING)), Run::rate);
    var table =
        new StringBuilder(
            """

            | Serde | Records/s | Range | Share of the ceiling | Stream thread's CPU, ns a record |
            |---|--:|--:|--:|--:|
            """);
    runs.forEach(
        (candidate, all) -> {
          var range = all.stream().mapToDouble(Run::rate).summaryStatistics();
          table.append(
              String.format(
                  Locale.ROOT,
                  "| %s | %,.0f | %,.0f to %,.0f | %.0f%% | %,.0f |\n",
                  candidate.label,
                  median(all, Run::rate),
                  range.getMin(),
                  range.getMax(),
                  100 * median(all, Run::rate) / ceiling,
                  median(all, Run::cpuNanosEach)));
        });
    return table.toString();
  }

  private void fillInput() {
    broker.createTopics(INPUT);
    var bytes = new ByteArraySerializer();
    Map<String, Object> bulk =
        Map.of("bootstrap.servers", broker.bootstrapServers(), "batch.size", 1 << 18);
    try (var producer = new KafkaProducer<>(bulk, bytes, bytes)) {
      for (int i = 0; i < records; i++) {
        var unused = producer.send(new ProducerRecord<>(INPUT, payloads.get(i % payloads.size())));
      }
    }
  }

  private Run run(Candidate candidate) throws ExecutionException, InterruptedException {
    String output = "republished-" + UUID.randomUUID();
    broker.createTopics(output);
    Map<String, Object> application = new HashMap<>(config);
    application.put("application.id", output);
    Progress progress = new Progress(records);
    UnaryOperator<Object> change =
        candidate == Candidate.CEILING ? UnaryOperator.identity() : Contender::renamed;
    long nanos;
    Serde<Object> serde = serdes.computeIfAbsent(candidate, this::serde);
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
      StreamsBuilder builder = new StreamsBuilder();
      builder.stream(INPUT, Consumed.with(Serdes.ByteArray(), serde))
          .mapValues(value -> change.apply(progress.count(value)))
          .to(output, Produced.with(Serdes.ByteArray(), serde));
      try (var streams = new KafkaStreams(builder.build(), new StreamsConfig(application))) {
        streams.setUncaughtExceptionHandler(
            e -> {
              progress.done.completeExceptionally(e);
              return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
            });
        streams.start();
        long start = progress.done.get();
        awaitOutput(admin, output, streams);
        nanos = System.nanoTime() - start;
      }
      checkOutput(candidate, output);
      admin.deleteTopics(List.of(output)).all().get();
    }
    return new Run(records * 1e9 / nanos, (double) progress.cpuNanos / records);
  }

  /** The producer may still hold many records when the topology has seen its last. */
  private void awaitOutput(Admin admin, String output, KafkaStreams streams)
      throws ExecutionException, InterruptedException {
    var partition = new TopicPartition(output, 0);
    var end = Map.of(partition, OffsetSpec.latest());
    while (admin.listOffsets(end).partitionResult(partition).get().offset() < records) {
      if (!streams.state().isRunningOrRebalancing()) {
        throw new IllegalStateException("The topology stopped before the broker had its output");
      }
      Thread.sleep(2);
    }
  }

  @SuppressWarnings("unchecked") // It is given only the values that it read.
  private Serde<Object> serde(Candidate candidate) {
    Map<String, Object> older = new HashMap<>(config);
    older.put("carryover.value.schema", WORKLOAD.reader().toString());
    return (Serde<Object>)
        switch (candidate) {
          case CEILING -> Serdes.ByteArray();
          case APACHE -> new LosslessApacheSerde(schemaId, WORKLOAD.writer());
          case GENERIC -> CarryoverSerde.of(GenericRecord.class, older);
          case GENERATED -> CarryoverSerde.of(WORKLOAD.readerClass, config);
          case RECORD -> CarryoverSerde.of(WORKLOAD.readerRecord, config);
        };
  }

  /** A rate means something only if the output has the change and all the rest. */
  private void checkOutput(Candidate candidate, String output) {
    var bytes = new ByteArrayDeserializer();
    var partition = new TopicPartition(output, 0);
    var oracle = new LosslessApacheSerde(schemaId, WORKLOAD.writer()).deserializer();
    Map<String, Object> fromStart =
        Map.of("bootstrap.servers", broker.bootstrapServers(), "auto.offset.reset", "earliest");
    try (var consumer = new KafkaConsumer<>(fromStart, bytes, bytes)) {
      consumer.assign(List.of(partition));
      int matching = 0;
      var sample = consumer.poll(Duration.ofSeconds(30));
      for (ConsumerRecord<byte[], byte[]> record : sample) {
        Object input = oracle.deserialize(INPUT, payloads.get(matching));
        Object expected = candidate == Candidate.CEILING ? input : Contender.renamed(input);
        matching += expected.equals(oracle.deserialize(output, record.value())) ? 1 : 0;
      }
      if (sample.isEmpty() || matching < sample.count()) {
        throw new IllegalStateException(candidate.label + " wrote the wrong output");
      }
    }
  }

  private static double median(List<Run> runs, ToDoubleFunction<Run> figure) {
    double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  /** Counts records on the stream thread. After the last, it gives the time of the first. */
  private static final class Progress {
    final CompletableFuture<Long> done = new CompletableFuture<>();
    private final int total;
    private int seen;
    private long start;
    private long cpuNanos;

    Progress(int total) {
      this.total = total;
    }

    Object count(Object value) {
      if (seen == 0) {
        start = System.nanoTime();
        cpuNanos = -ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      }
      if (++seen == total) {
        cpuNanos += ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        done.complete(start);
      }
      return value;
    }
  }
}
