package dev.carryover.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;

/** Times the chosen rows, then prints their tables. The {@code run} script has the usage. */
public final class Main {
  private static final Path RESULTS = Path.of("src-test/benchmarks/target/results");

  /** The quick mode keeps one of the four workloads, and ten of the random pairs. */
  private static final Pattern NOT_QUICK =
      Pattern.compile("/(person|wide|telemetry)(/|$)|^pair/.*/[1-9]./");

  private Main() {}

  public static void main(String[] args) throws CommandLineOptionException, IOException {
    List<String> rest = new ArrayList<>(List.of(args));
    boolean quick = rest.remove("--quick");
    boolean list = rest.remove("--list");
    List<String> patterns = new CommandLineOptions(rest.toArray(String[]::new)).getIncludes();
    rest.removeAll(patterns);
    Timer timer = new Timer(new CommandLineOptions(rest.toArray(String[]::new)), quick);

    Predicate<String> chosen =
        quick && patterns.isEmpty()
            ? NOT_QUICK.asPredicate().negate()
            : Pattern.compile(String.join("|", patterns), Pattern.CASE_INSENSITIVE).asPredicate();
    List<Row> rows =
        Rows.all(timer.given()).stream().filter(row -> chosen.test(row.name())).toList();
    if (rows.isEmpty()) {
      System.err.println("No row matches " + patterns + "; --list prints their names");
      System.exit(2);
    } else if (list) {
      rows.forEach(row -> System.out.println(row.name()));
    } else {
      Map<String, Figure> figures = time(rows, timer);
      report(figures, RandomPairs.of(timer.given()));
      System.exit(figures.size() == rows.size() ? 0 : 1);
    }
  }

  /** A row that fails is left out, so that it does not cost the others their run. */
  private static Map<String, Figure> time(List<Row> rows, Timer timer) {
    Map<String, Figure> figures = new LinkedHashMap<>();
    long start = System.nanoTime();
    for (Row row : rows) {
      System.err.printf(
          "%4d s %3d/%d  %-48s",
          (System.nanoTime() - start) / 1_000_000_000,
          rows.indexOf(row) + 1,
          rows.size(),
          row.name());
      try {
        Figure figure = timer.time(row);
        figures.put(row.name(), figure);
        System.err.printf("%14s ns %12s B%n", figure.time(), Figure.number(figure.bytes()));
      } catch (RunnerException e) {
        System.err.println("failed");
        e.printStackTrace();
      }
    }
    return figures;
  }

  private static void report(Map<String, Figure> figures, RandomPairs pairs) throws IOException {
    HeadlineTables headline = new HeadlineTables(figures);
    String tables =
        "%s %s, %s, %d cores.\n"
                .formatted(
                    System.getProperty("java.vm.name"),
                    System.getProperty("java.version"),
                    System.getProperty("os.arch"),
                    Runtime.getRuntime().availableProcessors())
            + headline.markdown()
            + pairs.markdown(figures)
            + new CornerTables(figures).markdown()
            + StartBenchmark.markdown(figures)
            + PeerTable.markdown(figures);
    if (tables.contains("†")) {
      tables += "\n† The JIT compiler was still busy while this row was timed.\n";
    }
    System.out.print(tables);
    Files.writeString(Files.createDirectories(RESULTS).resolve("tables.md"), tables);
    Files.writeString(RESULTS.resolve("avro.svg"), Chart.svg(headline));
  }
}
