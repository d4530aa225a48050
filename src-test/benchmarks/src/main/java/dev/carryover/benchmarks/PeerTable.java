package dev.carryover.benchmarks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The other formats: a table for each JMH class. A method's first word is its operation, and it
 * stands beside the fastest of that operation's methods whose next word is Bare.
 */
record PeerTable(Map<String, Figure> figures) {
  static String markdown(Map<String, Figure> figures) {
    PeerTable all = new PeerTable(figures);
    Map<String, Table> tables = new LinkedHashMap<>();
    for (String method : all.methods()) {
      int dot = method.indexOf('.');
      tables
          .computeIfAbsent(method.substring(0, dot).replace("Benchmark", ""), PeerTable::table)
          .add(List.of("`" + method.substring(dot + 1) + "`"), all.cells(method));
    }
    return tables.values().stream().map(Table::markdown).collect(Collectors.joining());
  }

  /** The rows' names, less their workloads. */
  private List<String> methods() {
    return figures.keySet().stream()
        .filter(row -> row.contains("Benchmark."))
        .map(row -> row.replaceFirst("/[^/]*$", ""))
        .distinct()
        .toList();
  }

  private static Table table(String format) {
    List<String> columns = new ArrayList<>(Workload.names());
    columns.add("Geometric mean");
    return new Table(
        format + ": nanoseconds for each record, and how many times as fast as the best peer.",
        List.of("Method"),
        columns);
  }

  private List<String> cells(String method) {
    List<String> cells = new ArrayList<>();
    List<Double> ratios = new ArrayList<>();
    for (String workload : Workload.names()) {
      Figure own = figures.get(method + "/" + workload);
      if (own == null) {
        cells.add("");
        continue;
      }
      Optional<Double> ratio = fastestPeer(method, workload).map(peer -> peer / own.nanos());
      ratio.ifPresent(ratios::add);
      cells.add(own.time() + ratio.map(r -> " (" + Figure.times(r) + ")").orElse(""));
    }
    cells.add(
        ratios.size() == cells.size()
            ? "**" + Figure.times(HeadlineTables.geometricMean(ratios)) + "**"
            : "");
    return cells;
  }

  private Optional<Double> fastestPeer(String method, String workload) {
    String peers = method.replaceFirst("(\\.[a-z0-9]+).*", "$1Bare");
    return figures.entrySet().stream()
        .filter(row -> !method.startsWith(peers) && row.getKey().startsWith(peers))
        .filter(row -> row.getKey().endsWith("/" + workload))
        .map(row -> row.getValue().nanos())
        .min(Double::compare);
  }
}
