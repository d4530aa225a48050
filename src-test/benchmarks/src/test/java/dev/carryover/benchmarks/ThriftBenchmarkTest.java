package dev.carryover.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ThriftBenchmarkTest {
  @ParameterizedTest
  @EnumSource(Workload.class)
  void allContendersWriteTheSameBody(Workload workload) throws TException {
    for (boolean compact : List.of(true, false)) {
      var benchmark = new ThriftBenchmark.Records(workload, compact);
      for (int i = 0; i < Data.RECORDS; i++) {
        byte[] out = benchmark.throughRecord(benchmark.payloads.get(i));
        assertThat(Arrays.copyOfRange(out, 7, out.length))
            .isEqualTo(benchmark.libthrift.republish(benchmark.bodies.get(i)));
        assertThat(benchmark.throughGeneric(benchmark.payloads.get(i))).isEqualTo(out);
      }
    }
  }

  @Test
  void soDoTheyWithAGeneratedClass() throws TException {
    var benchmark = new ThriftClassBenchmark();
    benchmark.workload = Workload.ORDER;
    benchmark.setUp();
    for (int i = 0; i < 200; i++) {
      byte[] out = benchmark.throughEnhanced(benchmark.payloads.get(i));
      // Generated code reorders a set, so the bytes differ.
      assertThat(benchmark.parse(Arrays.copyOfRange(out, 7, out.length)))
          .isEqualTo(benchmark.parse(benchmark.throughBare(benchmark.bodies.get(i))));
    }
  }
}
