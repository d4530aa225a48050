package dev.carryover.benchmarks;

import dev.carryover.benchmarks.Contender.Kafka;
import org.apache.avro.Schema;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One order of 10,000 items in the compact protocol, republished with one field changed. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class ThriftLargeBenchmark {
  @Param("ORDER")
  public Workload workload;

  private ThriftRecords records;
  private ThriftPeer peer;
  private Kafka serde;

  @Setup
  public void setUp() throws Exception {
    Schema schema = new Schema.Parser().parse(workload.writer().toString());
    schema.getField("items").schema().addProp(Data.LENGTH, 10_000);
    records = new ThriftRecords(schema, 1, true);
    peer = new ThriftPeer(records);
    serde = records.serde(workload.readerRecord);
  }

  @Benchmark
  public byte[] republishBare() throws Exception {
    return peer.encode(peer.renamed(peer.decode(records.bodies.get(0))));
  }

  @Benchmark
  public byte[] republishRecord() {
    return serde.encode(Contender.renamed(serde.decode(records.payloads.get(0))));
  }
}
