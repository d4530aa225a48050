package dev.carryover.benchmarks;

import dev.carryover.benchmarks.Headline.Operation;
import dev.carryover.benchmarks.Row.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Every row, in an order that times each close to its peer. */
final class Rows {
  private Rows() {}

  static List<Row> all(Options given) {
    List<Row> rows = new ArrayList<>(tasks());
    RandomPairs.of(given).rows().forEach(name -> rows.add(taskRow(name, Kind.BRIEF, 1, false)));
    rows.addAll(StartBenchmark.rows());
    rows.addAll(otherFormats(given));
    return rows;
  }

  /** The rows that {@link TaskBenchmark} times. */
  static List<Row> tasks() {
    List<Row> rows = new ArrayList<>();
    for (Workload workload : Workload.values()) {
      for (Operation operation : Operation.values()) {
        for (Contender contender : Contender.values()) {
          if (operation.appliesTo(workload, contender)) {
            Kind kind = operation == Operation.TWO_THREADS ? Kind.TWO_THREADS : Kind.PLAIN;
            rows.add(
                taskRow(
                    headline(operation, workload, contender),
                    kind,
                    1,
                    contender == Contender.GENERATED));
          }
        }
      }
    }
    for (Corner corner : Corner.values()) {
      if (corner.isAvailable()) {
        rows.add(taskRow(corner.apacheRow(), Kind.PLAIN, corner.warmUps() > 2 ? 2 : 1, false));
        rows.add(taskRow(corner.carryoverRow(), Kind.PLAIN, corner.warmUps(), true));
      }
    }
    return rows;
  }

  static String headline(Operation operation, Workload workload, Contender contender) {
    return Row.path("avro", operation, workload, contender);
  }

  static Task task(String row) {
    return task(row, Data.RECORDS);
  }

  static Task task(String row, int records) {
    String[] parts = row.toUpperCase(Locale.ROOT).replace('-', '_').split("/", -1);
    if (!parts[0].equals("AVRO")) {
      Rivals rivals =
          parts[0].equals("CORNER")
              ? Corner.valueOf(parts[1]).rivals.get()
              : SchemaPair.random(Long.parseLong(parts[1]), Integer.parseInt(parts[2])).contest();
      return row.endsWith("/apache") ? rivals.apache(records) : rivals.carryover(records);
    }
    return new Headline(Workload.valueOf(parts[2]), Contender.valueOf(parts[3]), records)
        .task(Operation.valueOf(parts[1]));
  }

  private static Row taskRow(String name, Kind kind, int warmUps, boolean enhanced) {
    return new Row(
        name,
        TaskBenchmark.class.getName() + ".step",
        Map.of("row", name),
        kind,
        warmUps,
        enhanced);
  }

  /** Each method of the JMH classes that have a workload, with each mix of its parameters. */
  private static List<Row> otherFormats(Options given) {
    List<Row> rows = new ArrayList<>();
    var silent = OutputFormatFactory.createFormatInstance(System.err, VerboseMode.SILENT);
    for (BenchmarkListEntry entry : BenchmarkList.defaultList().getAll(silent, List.of())) {
      Map<String, String[]> choices = new TreeMap<>(entry.getParams().orElse(Map.of()));
      boolean canRun = !entry.getUsername().contains(".Thrift") || ThriftCompiler.isInstalled();
      if (choices.containsKey("workload") && canRun) {
        String method = entry.getUsername().substring(Rows.class.getPackageName().length() + 1);
        List<Row> mixes = List.of(new Row(method, entry.getUsername(), Map.of(), Kind.PLAIN, 1));
        for (var choice : choices.entrySet()) {
          String parameter = choice.getKey();
          mixes =
              with(
                  mixes,
                  parameter,
                  given.getParameter(parameter).orElse(List.of(choice.getValue())));
        }
        rows.addAll(mixes);
      }
    }
    return rows;
  }

  private static List<Row> with(List<Row> rows, String parameter, Collection<String> values) {
    List<Row> mixes = new ArrayList<>();
    for (Row row : rows) {
      for (String value : values) {
        Map<String, String> parameters = new HashMap<>(row.parameters());
        parameters.put(parameter, value);
        String part = parameter.equals("workload") ? Row.path(value) : parameter + "=" + value;
        mixes.add(new Row(row.name() + "/" + part, row.benchmark(), parameters, row.kind(), 1));
      }
    }
    return mixes;
  }
}
