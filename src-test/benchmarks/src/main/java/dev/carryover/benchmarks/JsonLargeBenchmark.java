package dev.carryover.benchmarks;

import org.apache.avro.Schema;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** {@link JsonBenchmark} on orders of 5,000 items, which take over half a megabyte each. */
@State(Scope.Thread)
@OperationsPerInvocation(JsonLargeBenchmark.RECORDS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class JsonLargeBenchmark {
  static final int RECORDS = 4;

  @Param("ORDER")
  public Workload workload;

  final JsonBenchmark rows = new JsonBenchmark();
  private final JsonBenchmark.Beans beans = new JsonBenchmark.Beans();

  @Setup
  public void setUp() {
    Schema large = new Schema.Parser().parse(workload.writer().toString());
    large.getField("items").schema().addProp(Data.LENGTH, 5000);
    rows.workload = workload;
    rows.setUp(Data.bodies(large, RECORDS));
    beans.setUp(rows);
  }

  @Benchmark
  public void republishBareFastjson(Blackhole sink) {
    rows.republishBareFastjson(sink);
  }

  @Benchmark
  public void republishRecord(Blackhole sink) {
    rows.republishRecord(sink);
  }

  @Benchmark
  public void encodeBareFastjson(Blackhole sink) {
    rows.encodeBareFastjson(beans, sink);
  }

  @Benchmark
  public void encodeRecord(Blackhole sink) {
    rows.encodeRecord(sink);
  }

  @Benchmark
  public void decodeBareFastjson(Blackhole sink) {
    rows.decodeBareFastjson(sink);
  }

  @Benchmark
  public void decodeRecord(Blackhole sink) {
    rows.decodeRecord(sink);
  }
}
