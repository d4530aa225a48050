package dev.carryover.benchmarks;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.options.Options;

/** Schema pairs that nobody has tuned to. Each side of each pair is timed in a JVM of its own. */
record RandomPairs(long seed) {
  private static final int COUNT = 50;

  private record Timed(int index, Figure apache, Figure carryover) {
    double speedUp() {
      return apache.nanos() / carryover.nanos();
    }
  }

  /** With the seed that {@code -p seed=N} gives, or else 1. */
  static RandomPairs of(Options given) {
    return new RandomPairs(
        Long.parseUnsignedLong(given.getParameter("seed").orElse(List.of("1")).iterator().next()));
  }

  Stream<String> rows() {
    return IntStream.range(0, COUNT)
        .boxed()
        .flatMap(index -> Stream.of(row(index, "apache"), row(index, "carryover")));
  }

  private String row(int index, String side) {
    return Row.path("pair", seed, String.format(Locale.ROOT, "%02d", index), side);
  }

  String markdown(Map<String, Figure> figures) {
    List<Timed> timed = new ArrayList<>();
    for (int i = 0; i < COUNT; i++) {
      Figure apache = figures.get(row(i, "apache"));
      Figure carryover = figures.get(row(i, "carryover"));
      if (apache != null && carryover != null) {
        timed.add(new Timed(i, apache, carryover));
      }
    }
    if (timed.isEmpty()) {
      return "";
    }
    timed.sort(Comparator.comparingDouble(Timed::speedUp));
    Table table =
        new Table(
            "%d random schema pairs of seed %d, republished: nanoseconds for each record."
                .formatted(timed.size(), seed),
            List.of("Pair", "Writer's shape"),
            List.of("Apache Avro", "Carryover", "Times as fast"));
    double logs = timed.stream().mapToDouble(each -> Math.log(each.speedUp())).sum();
    table.add(
        List.of("Geometric mean", ""),
        List.of("", "", Figure.times(Math.exp(logs / timed.size()))));
    add(table, "Worst", timed.get(0));
    add(table, "Median", timed.get(timed.size() / 2));
    add(table, "Best", timed.get(timed.size() - 1));
    return table.markdown();
  }

  private void add(Table table, String label, Timed pair) {
    table.add(
        List.of(label + " (" + pair.index + ")", SchemaPair.random(seed, pair.index).describe()),
        List.of(pair.apache.time(), pair.carryover.time(), Figure.times(pair.speedUp())));
  }
}
