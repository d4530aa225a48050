package dev.carryover.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.benchmarks.Contender.Operations;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A time means something only if everyone does the same work. */
class ContenderTest {
  @ParameterizedTest
  @EnumSource
  void everyoneWritesTheSameData(Workload workload) {
    Apache apache = Apache.generic(workload.writer(), workload.writer());
    List<byte[]> bodies = Data.bodies(workload.writer());
    for (Contender contender : Contender.values()) {
      Operations operations = contender.on(workload);
      for (int i = 0; i < 200; i++) {
        byte[] encoded = operations.encode().apply(operations.values().get(i));
        byte[] republished = operations.republish().apply(operations.payloads().get(i));

        assertThat(apache.decode(body(contender, encoded))).isEqualTo(apache.decode(bodies.get(i)));
        assertThat(apache.decode(body(contender, republished)))
            .isEqualTo(Contender.renamed(apache.decode(bodies.get(i))));
      }
    }
  }

  private static byte[] body(Contender contender, byte[] payload) {
    return contender.isPeer() ? payload : Arrays.copyOfRange(payload, 5, payload.length);
  }
}
