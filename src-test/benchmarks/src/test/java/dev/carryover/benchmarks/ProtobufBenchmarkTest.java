package dev.carryover.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.benchmarks.ProtobufBenchmark.Input;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A time means something only if everyone does the same work. */
class ProtobufBenchmarkTest {
  private static final int FRAME = 6;

  @ParameterizedTest
  @EnumSource
  void everyoneRepublishesTheSameBytes(Workload workload) {
    var with = new ProtobufBenchmark.Each();
    with.workload = workload;
    with.setUp();
    for (int i = 0; i < 200; i++) {
      byte[] payload = with.payloads.get(i);
      byte[] expected = with.classes.writer().republish(with.bodies.get(i));
      assertFrames(with.throughRecord(payload), payload, expected);
      assertFrames(
          Input.through(with.generated, with.classes.writer(), payload), payload, expected);
      byte[] older = with.classes.older().republish(with.bodies.get(i));
      assertThat(bodyOf(Input.through(with.older, with.classes.older(), payload))).isEqualTo(older);
      assertFrames(with.throughWrapped(payload), payload, older);
    }
  }

  @ParameterizedTest
  @EnumSource
  void bothSidesEncodeAndDecodeTheSameFields(Workload workload) {
    var with = new ProtobufBenchmark.Narrow();
    with.workload = workload;
    with.setUp();
    var bare = new ProtobufBenchmark.FreshMessages();
    bare.setUp(with);
    bare.renew(with);
    var ours = new ProtobufBenchmark.FreshRecords();
    ours.setUp(with);
    ours.renew();
    for (int i = 0; i < 200; i++) {
      assertThat(with.classes.older().parse(bodyOf(ours.serde.encode(ours.records.get(i)))))
          .isEqualTo(bare.messages.get(i));
      assertThat(with.readRecord.applyAsLong(with.narrow.decode(with.payloads.get(i))))
          .isEqualTo(with.readMessage.applyAsLong(with.discarding.parse(with.bodies.get(i))));
    }
  }

  @Test
  void soWithDynamicAndLargeMessages() {
    var dynamic = new ProtobufBenchmark.Dynamic();
    dynamic.workload = Workload.ORDER;
    dynamic.setUp();
    byte[] payload = dynamic.payloads.get(0);
    assertFrames(
        Input.through(dynamic.serde, dynamic.bare, payload),
        payload,
        dynamic.bare.republish(dynamic.bodies.get(0)));

    var large = new ProtobufBenchmark.Large();
    large.workload = Workload.ORDER;
    large.setUp();
    var benchmark = new ProtobufBenchmark();
    assertThat(large.bodies.get(0)).hasSizeBetween(500_000, 700_000);
    assertFrames(benchmark.largeRecord(large), large.payloads.get(0), benchmark.largeBare(large));
  }

  private static void assertFrames(byte[] out, byte[] in, byte[] body) {
    assertThat(out).startsWith(Arrays.copyOf(in, FRAME));
    assertThat(bodyOf(out)).isEqualTo(body);
  }

  private static byte[] bodyOf(byte[] payload) {
    return Arrays.copyOfRange(payload, FRAME, payload.length);
  }
}
