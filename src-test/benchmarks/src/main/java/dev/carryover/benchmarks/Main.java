package dev.carryover.benchmarks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Runs JMH with the given options, then prints the table that the docs hold. */
public final class Main {
  private static final List<String> OPERATIONS =
      List.of("encode", "decode", "evolved", "republish");

  private record Row(String operation, Workload workload, Contender contender) {}

  private final Map<Row, Double> medians = new HashMap<>();

  private Main() {}

  public static void main(String[] args) throws RunnerException, CommandLineOptionException {
    Main table = new Main();
    List<PeerTable> others =
        List.of(
            new PeerTable(ProtobufBenchmark.class),
            new PeerTable(JsonBenchmark.class),
            new PeerTable(ThriftBenchmark.class));
    for (RunResult result :
        new Runner(
                new OptionsBuilder()
                    .parent(new CommandLineOptions(args))
                    .shouldFailOnError(true)
                    .build())
            .run()) {
      others.forEach(other -> other.add(result));
      var params = result.getParams();
      if (params.getBenchmark().startsWith(AvroBenchmark.class.getName())) {
        table.medians.put(
            new Row(
                result.getPrimaryResult().getLabel(),
                Workload.valueOf(params.getParam("workload")),
                Contender.valueOf(params.getParam("contender"))),
            result.getPrimaryResult().getStatistics().getPercentile(50));
      }
    }
    if (!table.medians.isEmpty()) {
      table.print();
    }
    others.forEach(PeerTable::print);
  }

  private void print() {
    System.out.printf(
        "%n| Operation | Who | person | order | wide | telemetry | Geometric mean |%n|---|---|--:|--:|--:|--:|--:|%n");
    for (String operation : OPERATIONS) {
      for (Contender contender : Contender.values()) {
        print(operation, contender);
      }
    }
  }

  private void print(String operation, Contender contender) {
    List<String> cells = new ArrayList<>();
    List<Double> ratios = new ArrayList<>();
    for (Workload workload : Workload.values()) {
      Double time = medians.get(new Row(operation, workload, contender));
      double peer = contender.isPeer() ? Double.NaN : peerTime(operation, workload, contender);
      String cell = time == null ? "" : String.format(Locale.ROOT, "%,.0f", time);
      if (time != null && Double.isFinite(peer)) {
        ratios.add(peer / time);
        cell += String.format(Locale.ROOT, " (%.1fx)", peer / time);
      }
      cells.add(cell);
    }
    double mean = Math.exp(ratios.stream().mapToDouble(Math::log).average().orElse(0));
    if (cells.stream().anyMatch(cell -> !cell.isEmpty())) {
      System.out.printf(
          "| %s | %s | %s | %s |%n",
          operation,
          contender.label,
          String.join(" | ", cells),
          ratios.size() == cells.size() ? String.format(Locale.ROOT, "**%.1fx**", mean) : "");
    }
  }

  /** Apache Avro on the same kind of value or, as it has no Java records, on its faster kind. */
  private double peerTime(String operation, Workload workload, Contender contender) {
    double generic =
        medians.getOrDefault(
            new Row(operation, workload, Contender.APACHE_GENERIC), Double.POSITIVE_INFINITY);
    double generated =
        medians.getOrDefault(
            new Row(operation, workload, Contender.APACHE_GENERATED), Double.POSITIVE_INFINITY);
    return contender == Contender.GENERIC
        ? generic
        : contender == Contender.GENERATED ? generated : Math.min(generic, generated);
  }
}
