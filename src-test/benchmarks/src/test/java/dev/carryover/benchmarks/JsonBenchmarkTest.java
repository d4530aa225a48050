package dev.carryover.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A time means something only if everyone does the same work. */
class JsonBenchmarkTest {
  @ParameterizedTest
  @EnumSource
  void everyoneRepublishesTheSameValue(Workload workload) throws IOException {
    var benchmark = new JsonBenchmark();
    benchmark.workload = workload;
    benchmark.setUp();
    for (int i = 0; i < 100; i++) {
      assertSame(benchmark, JsonBenchmark.JSON, benchmark.json.get(i));
      assertSame(benchmark, JsonBenchmark.PACK, benchmark.packed.get(i));
      byte[] payload = benchmark.json.get(i);
      assertThat(benchmark.throughOurTree(payload))
          .endsWith(benchmark.throughValidatedTree(payload));
      assertThat(payload).endsWith(JsonBenchmark.JSON.writeValueAsBytes(benchmark.bound(payload)));
      assertThat(payload).endsWith(JsonBenchmark.JSON.writeValueAsBytes(benchmark.values.get(i)));
    }
  }

  private static void assertSame(JsonBenchmark benchmark, ObjectMapper mapper, byte[] payload)
      throws IOException {
    JsonNode expected = mapper.readTree(benchmark.throughTree(mapper, payload));
    for (Contender.Kafka serde : List.of(benchmark.narrow, benchmark.validated)) {
      byte[] out = JsonBenchmark.through(serde, payload);
      assertThat(out).startsWith(Arrays.copyOf(payload, 5));
      assertThat(mapper.readTree(Arrays.copyOfRange(out, 5, out.length))).isEqualTo(expected);
    }
  }
}
