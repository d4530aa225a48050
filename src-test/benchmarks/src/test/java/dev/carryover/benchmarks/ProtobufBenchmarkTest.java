package dev.carryover.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A time means something only if everyone does the same work. */
class ProtobufBenchmarkTest {
  @ParameterizedTest
  @EnumSource
  void everyoneRepublishesTheSameBytes(Workload workload) {
    var benchmark = new ProtobufBenchmark();
    benchmark.workload = workload;
    benchmark.setUp();
    for (int i = 0; i < 200; i++) {
      byte[] payload = benchmark.payloads.get(i);
      byte[] expected = benchmark.renamed(benchmark.parse(benchmark.bodies.get(i))).toByteArray();
      for (byte[] out :
          List.of(
              benchmark.throughGenerated(payload),
              benchmark.throughWrapped(payload),
              benchmark.throughRecord(payload))) {
        assertThat(out)
            .startsWith(Arrays.copyOf(payload, 6))
            .endsWith(expected)
            .hasSize(6 + expected.length);
      }
    }
  }
}
