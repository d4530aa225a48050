package dev.carryover.benchmarks;

import dev.carryover.benchmarks.Row.Kind;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.CompilerProfiler;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The JMH settings of every row. Lengths and counts that are given on the command line win. */
record Timer(Options given, boolean quick) {
  private static final List<String> JVM =
      List.of(
          "-Xms1g",
          "-Xmx1g",
          "-XX:+UseG1GC",
          "-XX:+AlwaysPreTouch",
          "-Dsun.misc.unsafe.memory.access=allow",
          "-Doutside.data=" + DataCorners.OUTSIDE);

  private static final String AGENT = "-javaagent:tools/enhancer/target/carryover-agent.jar";

  /** The share of the timing for which the JIT compiler may be busy in a warm row. */
  private static final double COMPILING = 0.25;

  Figure time(Row row) throws RunnerException {
    Stream<String> jvm =
        Stream.concat(JVM.stream(), row.enhanced() ? Stream.of(AGENT) : Stream.empty());
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .parent(given)
            .timeUnit(TimeUnit.NANOSECONDS)
            .threads(row.kind() == Kind.TWO_THREADS ? 2 : 1)
            .jvmArgs(jvm.toArray(String[]::new))
            .verbosity(given.verbosity().orElse(VerboseMode.SILENT))
            .shouldFailOnError(true);
    options.include("^" + Pattern.quote(row.benchmark()) + "$");
    row.parameters().forEach(options::param);
    return row.kind() == Kind.COLD ? cold(options) : warm(options, row);
  }

  private Figure cold(ChainedOptionsBuilder options) throws RunnerException {
    options
        .mode(Mode.SingleShotTime)
        .warmupIterations(0)
        .measurementIterations(1)
        .forks(given.getForkCount().orElse(quick ? 1 : 3));
    return new Figure(median(new Runner(options.build()).runSingle()), Double.NaN, true);
  }

  private Figure warm(ChainedOptionsBuilder options, Row row) throws RunnerException {
    boolean brief = quick || row.kind() == Kind.BRIEF;
    int warmUps = brief ? 3 * Math.min(row.warmUps(), 2) : 5 * row.warmUps();
    int iterations = given.getMeasurementIterations().orElse(brief ? 3 : 5);
    TimeValue each =
        given.getMeasurementTime().orElse(TimeValue.milliseconds(quick ? 100 : brief ? 60 : 120));
    options
        .mode(Mode.AverageTime)
        .warmupIterations(given.getWarmupIterations().orElse(warmUps))
        .warmupTime(given.getWarmupTime().orElse(TimeValue.milliseconds(brief ? 380 : 450)))
        .measurementIterations(iterations)
        .measurementTime(each)
        .forks(given.getForkCount().orElse(1))
        .addProfiler(GCProfiler.class)
        .addProfiler(CompilerProfiler.class);
    RunResult result = new Runner(options.build()).runSingle();
    double timed =
        result.getPrimaryResult().getSampleCount() * each.convertTo(TimeUnit.MILLISECONDS);
    return new Figure(
        median(result),
        secondary(result, "gc.alloc.rate.norm"),
        secondary(result, "compiler.time.profiled") < COMPILING * timed);
  }

  private static double median(RunResult result) {
    return result.getPrimaryResult().getStatistics().getPercentile(50);
  }

  private static double secondary(RunResult result, String name) {
    Result<?> found = result.getSecondaryResults().get(name);
    return found == null ? Double.NaN : found.getScore();
  }
}
