package dev.carryover.benchmarks;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.results.RunResult;

/** The medians of one benchmark, each with its speed relative to the method ending in Bare. */
final class PeerTable {
  private final Class<?> benchmark;
  private final Map<String, Map<Workload, Double>> medians = new TreeMap<>();

  PeerTable(Class<?> benchmark) {
    this.benchmark = benchmark;
  }

  void add(RunResult result) {
    if (result.getParams().getBenchmark().startsWith(benchmark.getName())) {
      medians
          .computeIfAbsent(
              result.getPrimaryResult().getLabel(), unused -> new EnumMap<>(Workload.class))
          .put(
              Workload.valueOf(result.getParams().getParam("workload")),
              result.getPrimaryResult().getStatistics().getPercentile(50));
    }
  }

  void print() {
    if (!medians.isEmpty()) {
      System.out.printf(
          "%n| %s | person | order | wide | telemetry |%n|---|--:|--:|--:|--:|%n",
          benchmark.getSimpleName().replace("Benchmark", ""));
      medians.forEach(
          (name, times) ->
              System.out.printf(
                  "| `%s` | %s |%n",
                  name,
                  Arrays.stream(Workload.values())
                      .map(workload -> cell(name, workload, times.get(workload)))
                      .collect(joining(" | "))));
    }
  }

  private String cell(String name, Workload workload, @Nullable Double time) {
    if (time == null) {
      return "";
    }
    String peer = name.replaceFirst("[A-Z].*", "Bare");
    Double bare = peer.equals(name) ? null : medians.getOrDefault(peer, Map.of()).get(workload);
    return String.format(Locale.ROOT, "%,.0f", time)
        + (bare == null ? "" : String.format(Locale.ROOT, " (%.2fx)", bare / time));
  }
}
