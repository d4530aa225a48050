package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.DynamicMessage;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;

/** A message is written into the thread's buffer, whose end may fall within any kind of field. */
class BufferEdgesTest extends Fixture {
  @Test
  void messagesOfEverySizeAroundTheFirstBuffersAreWhole()
      throws InterruptedException, ExecutionException {
    int id =
        proto3(
            "in-value",
            "message A { bytes pad = 1; string s = 2; int64 n = 3; double d = 4; A a = 5; string u = 6; }");
    DynamicMessage rest =
        byRegistry(
            framed(
                id, "12 03 616263 18 ffffffff7f 21 0102030405060708 2a 02 18 01 32 04 c3a9c3a9"));
    Serde<DynamicMessage> serde = carrying(DynamicMessage.class);
    for (int size = 975; size < 1025; size++) {
      DynamicMessage message =
          rest.toBuilder()
              .setField(
                  rest.getDescriptorForType().findFieldByNumber(1),
                  ByteString.copyFrom(new byte[size]))
              .build();
      FutureTask<List<byte[]>> twice =
          new FutureTask<>(() -> List.of(write(serde, message), write(serde, message)));
      new Thread(twice).start();

      assertThat(twice.get())
          .allSatisfy(out -> assertThat(body(out)).isEqualTo(message.toByteArray()));
    }
  }
}
