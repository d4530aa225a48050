package dev.carryover.benchmarks;

import static dev.carryover.benchmarks.ThriftRecords.body;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.benchmarks.Contender.Kafka;
import dev.carryover.thrift.ThriftStruct;
import java.util.List;
import org.apache.thrift.TException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ThriftBenchmarkTest {
  private static final int RECORDS = 300;

  @ParameterizedTest
  @EnumSource(Workload.class)
  void republishingWritesWhatLibthriftDoes(Workload workload) throws TException {
    String firstField = workload.writer().getFields().get(0).name();
    for (boolean compact : List.of(true, false)) {
      var records = new ThriftRecords(workload.writer(), RECORDS, compact);
      Kafka narrow = records.serde(workload.readerRecord);
      Kafka generic = records.serde(ThriftStruct.class);
      for (int i = 0; i < RECORDS; i++) {
        byte[] in = records.payloads.get(i);
        byte[] out = narrow.encode(Contender.renamed(narrow.decode(in)));

        assertThat(body(out)).isEqualTo(records.libthrift.republish(records.bodies.get(i)));
        ThriftStruct struct = (ThriftStruct) generic.decode(in);
        assertThat(generic.encode(struct.with(firstField, Contender.NEW_NAME))).isEqualTo(out);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Workload.class)
  void soDoesEncodingAFreshRecord(Workload workload) throws TException {
    var records = new ThriftRecords(workload.writer(), RECORDS, true);
    Kafka serde = records.serdeOfFresh(workload.writerRecord);

    assertThat(records.fresh(workload.writerRecord))
        .map(value -> body(serde.encode(value)))
        .containsExactlyElementsOf(records.bodies);
  }
}
