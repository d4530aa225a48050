package dev.carryover.benchmarks;

import dev.carryover.CarryoverSerde;
import dev.carryover.benchmarks.Contender.Kafka;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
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

/** The records of {@link AvroBenchmark} in Thrift, republished with one field changed. */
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
public class ThriftBenchmark {
  @Param public Workload workload;

  @Param("true")
  public boolean compact;

  final List<byte[]> bodies = new ArrayList<>();
  final List<byte[]> payloads = new ArrayList<>();
  Libthrift libthrift;
  private Kafka narrow;

  @Setup
  public void setUp() throws TException {
    libthrift =
        new Libthrift(compact ? new TCompactProtocol.Factory() : new TBinaryProtocol.Factory());
    Map<String, Object> config = Map.of("schema.registry.url", "mock://" + UUID.randomUUID());
    int id =
        SchemaRegistry.open(config)
            .register("in-value", new SchemaText("THRIFT", Libthrift.idl(workload.writer())));
    Apache avro = Apache.generic(workload.writer(), workload.writer());
    for (byte[] avroBody : Data.bodies(workload.writer())) {
      byte[] body = libthrift.encode(Libthrift.tree(avro.decode(avroBody), workload.writer()));
      bodies.add(body);
      ByteBuffer framed = ByteBuffer.allocate(2 + body.length);
      framed.put((byte) (compact ? 0x11 : 0x10)).put((byte) 0).put(body);
      payloads.add(Data.framed(id, framed.array()));
    }
    narrow = new Kafka(CarryoverSerde.of(workload.readerRecord, config));
  }

  byte[] throughRecord(byte[] payload) {
    return narrow.encode(Contender.renamed(narrow.decode(payload)));
  }

  @Benchmark
  public void republishBare(Blackhole sink) throws TException {
    for (byte[] body : bodies) {
      sink.consume(libthrift.republish(body));
    }
  }

  @Benchmark
  public void republishRecord(Blackhole sink) {
    for (byte[] payload : payloads) {
      sink.consume(throughRecord(payload));
    }
  }
}
