package dev.carryover.examples.sizes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.examples.Example.Report;
import dev.carryover.examples.Sandbox;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SizesTest {
  @Test
  void everyFormatHasItsKnownSize() {
    try (Sandbox sandbox = new Sandbox(Map.of())) {
      Report report = new Sizes().run(sandbox);

      assertThat(report.faults()).isEmpty();
      assertThat(report.text().lines().skip(3).map(row -> row.replaceAll(" +(\\d+) .*", " $1")))
          .containsExactly(
              "json 81",
              "msgpack 66",
              "thrift-binary 59",
              "thrift-compact 34",
              "protobuf 33",
              "avro 32");
    }
  }
}
