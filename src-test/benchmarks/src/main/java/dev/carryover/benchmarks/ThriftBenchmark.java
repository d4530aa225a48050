package dev.carryover.benchmarks;

import dev.carryover.benchmarks.Contender.Kafka;
import dev.carryover.thrift.ThriftStruct;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.Blackhole;

/**
 * The workloads in Thrift, beside its generated code. A republish changes one field, and goes
 * through a narrow record. The rows named binary republish in that protocol, and the rest are
 * compact.
 */
@State(Scope.Thread)
@OperationsPerInvocation(Data.RECORDS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class ThriftBenchmark {
  @Param public Workload workload;

  private ThriftRecords records;
  private ThriftPeer peer;
  private Kafka serde;
  private List<Object> fresh;
  private String firstField;

  /** Only what the row needs, so that the JIT compiler learns nothing from the others. */
  @Setup
  public void setUp(BenchmarkParams params) throws Exception {
    String row = params.getBenchmark().replaceFirst(".*\\.", "");
    records = new ThriftRecords(workload.writer(), Data.RECORDS, !row.startsWith("binary"));
    peer = new ThriftPeer(records);
    firstField = workload.writer().getFields().get(0).name();
    fresh = new ArrayList<>();
    switch (row) {
      case "republishRecord", "binaryRecord" -> serde = records.serde(workload.readerRecord);
      case "republishGeneric" -> serde = records.serde(ThriftStruct.class);
      case "decodeRecord" -> serde = records.serde(workload.writerRecord);
      case "encodeRecord" -> {
        serde = records.serdeOfFresh(workload.writerRecord);
        fresh = records.fresh(workload.writerRecord);
      }
      default -> {
        serde = records.serde(peer.type);
        for (byte[] body : row.startsWith("encode") ? records.bodies : List.<byte[]>of()) {
          fresh.add(peer.decode(body));
        }
        peer.check(serde, records);
      }
    }
  }

  @Benchmark
  public void republishBare(Blackhole sink) throws Exception {
    for (byte[] body : records.bodies) {
      sink.consume(peer.encode(peer.renamed(peer.decode(body))));
    }
  }

  @Benchmark
  public void republishRecord(Blackhole sink) {
    for (byte[] payload : records.payloads) {
      sink.consume(serde.encode(Contender.renamed(serde.decode(payload))));
    }
  }

  @Benchmark
  public void republishGenerated(Blackhole sink) {
    for (byte[] payload : records.payloads) {
      sink.consume(serde.encode(peer.renamed(serde.decode(payload))));
    }
  }

  @Benchmark
  public void republishGeneric(Blackhole sink) {
    for (byte[] payload : records.payloads) {
      ThriftStruct value = (ThriftStruct) serde.decode(payload);
      sink.consume(serde.encode(value.with(firstField, Contender.NEW_NAME)));
    }
  }

  @Benchmark
  public void binaryBare(Blackhole sink) throws Exception {
    republishBare(sink);
  }

  @Benchmark
  public void binaryRecord(Blackhole sink) {
    republishRecord(sink);
  }

  @Benchmark
  public void encodeBare(Blackhole sink) throws Exception {
    for (Object value : fresh) {
      sink.consume(peer.encode(value));
    }
  }

  @Benchmark
  public void encodeRecord(Blackhole sink) {
    for (Object value : fresh) {
      sink.consume(serde.encode(value));
    }
  }

  @Benchmark
  public void encodeGenerated(Blackhole sink) {
    encodeRecord(sink);
  }

  @Benchmark
  public void decodeBare(Blackhole sink) throws Exception {
    for (byte[] body : records.bodies) {
      Object value = peer.decode(body);
      sink.consume(value);
      sink.consume(peer.sumOfLists(value));
    }
  }

  @Benchmark
  public void decodeRecord(Blackhole sink) {
    for (byte[] payload : records.payloads) {
      Object value = serde.decode(payload);
      sink.consume(value);
      sink.consume(ThriftRecords.sumOfLists(value));
    }
  }

  @Benchmark
  public void decodeGenerated(Blackhole sink) {
    for (byte[] payload : records.payloads) {
      Object value = serde.decode(payload);
      sink.consume(value);
      sink.consume(peer.sumOfLists(value));
    }
  }
}
