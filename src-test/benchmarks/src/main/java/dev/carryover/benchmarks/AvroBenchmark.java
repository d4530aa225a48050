package dev.carryover.benchmarks;

import dev.carryover.benchmarks.Contender.Operations;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** One pass over a workload's records for each invocation, and one JVM for each row. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Data.RECORDS)
@Warmup(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
    value = 1,
    jvmArgs = {"-Xms1g", "-Xmx1g", "-XX:+UseG1GC", "-XX:+AlwaysPreTouch"})
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class AvroBenchmark {
  @Param public Workload workload;
  @Param public Contender contender;

  private Operations operations;

  @Setup
  public void setUp() {
    operations = contender.on(workload);
  }

  @Benchmark
  public void encode(Blackhole sink) {
    for (Object value : operations.values()) {
      sink.consume(operations.encode().apply(value));
    }
  }

  @Benchmark
  public void decode(Blackhole sink) {
    for (byte[] payload : operations.payloads()) {
      sink.consume(operations.decode().apply(payload));
    }
  }

  @Benchmark
  public void evolved(Blackhole sink) {
    for (byte[] payload : operations.payloads()) {
      sink.consume(operations.evolved().apply(payload));
    }
  }

  @Benchmark
  public void republish(Blackhole sink) {
    for (byte[] payload : operations.payloads()) {
      sink.consume(operations.republish().apply(payload));
    }
  }
}
