package dev.carryover.benchmarks;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.results.RunResult;

/** The medians of {@link ProtobufBenchmark}, each with its speed relative to protobuf-java's. */
final class ProtobufTable {
  private final Map<String, Map<Workload, Double>> medians = new TreeMap<>();

  void add(RunResult result) {
    if (result.getParams().getBenchmark().startsWith(ProtobufBenchmark.class.getName())) {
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
          "%n| Protobuf | person | order | wide | telemetry |%n|---|--:|--:|--:|--:|%n");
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
