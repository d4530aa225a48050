package dev.carryover.benchmarks;

import static dev.carryover.benchmarks.JsonBenchmark.JACKSON;
import static dev.carryover.benchmarks.JsonBenchmark.PACK;
import static dev.carryover.benchmarks.JsonBenchmark.through;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson2.JSON;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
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
    assertSame(benchmark, 100);
  }

  @Test
  void everyoneRepublishesTheSameLargeValue() throws IOException {
    var large = new JsonLargeBenchmark();
    large.workload = Workload.ORDER;
    large.setUp();
    assertThat(large.rows.json.get(0)).hasSizeGreaterThan(500_000);
    assertSame(large.rows, 1);
  }

  private static void assertSame(JsonBenchmark benchmark, int records) throws IOException {
    var packed = new JsonBenchmark.Packed();
    packed.setUp(benchmark);
    for (int i = 0; i < records; i++) {
      byte[] in = benchmark.json.get(i);
      assertThat(benchmark.whole.decode(in)).isEqualTo(benchmark.values.get(i));
      assertThat(JACKSON.readTree(JSON.toJSONBytes(benchmark.boundByFastjson(in))))
          .isEqualTo(tree(JACKSON, in));

      JsonNode expected = benchmark.renamed(tree(JACKSON, in));
      assertThat(JACKSON.readTree(benchmark.throughFastjson(in))).isEqualTo(expected);
      for (byte[] out :
          List.of(
              through(benchmark.narrow, in),
              through(benchmark.validated, in),
              benchmark.throughOurTree(in))) {
        assertThat(out).startsWith(Arrays.copyOf(in, 5)).endsWith(benchmark.throughJackson(in));
        assertThat(tree(JACKSON, out)).isEqualTo(expected);
      }

      in = packed.payloads.get(i);
      assertThat(tree(PACK, through(benchmark.narrow, in)))
          .isEqualTo(PACK.readTree(benchmark.throughPackedTree(in)));
    }
  }

  private static JsonNode tree(ObjectMapper mapper, byte[] payload) throws IOException {
    return mapper.readTree(Arrays.copyOfRange(payload, 5, payload.length));
  }
}
