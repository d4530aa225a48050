package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.carryover.BadRecordException;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Random;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;

/** A packed list is decoded late, which the application must not be able to tell. */
class PackedNumbersTest extends Fixture {
  private final int id =
      proto3(
          "in-value",
          "message Series { repeated int64 a = 1; repeated sint32 b = 2; repeated float c = 3; }");
  private final Serde<Series> serde = carrying(Series.class);

  record Series(
      @Tag(1) List<Long> a,
      @Tag(2) List<Integer> b,
      @Tag(3) List<Float> c,
      UnknownFields unknown) {}

  @Test
  void runsReadOrFailAtOnceAsInProtobufJava() throws InvalidProtocolBufferException {
    Descriptor type = byRegistry(framed(id, "")).getDescriptorForType();
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      ByteArrayOutputStream run = new ByteArrayOutputStream();
      boolean bad = false;
      for (int numbers = random.nextInt(8); numbers > 0; numbers--) {
        int size = 1 + random.nextInt(random.nextInt(4) == 0 ? 11 : 9);
        for (int i = 1; i < size; i++) {
          run.write(0x80 | random.nextInt(128));
        }
        int last = size < 10 ? random.nextInt(128) : 1 + random.nextInt(2);
        run.write(last);
        bad |= size > 10 || (size == 10 && last > 1);
      }
      if (random.nextInt(10) == 0) {
        run.write(0x80);
        bad = true;
      }
      ByteArrayOutputStream body = new ByteArrayOutputStream();
      for (int times = 1 + random.nextInt(2); times > 0; times--) {
        body.writeBytes(new byte[] {0x0a, (byte) run.size()});
        body.writeBytes(run.toByteArray());
      }
      body.writeBytes(hex(random.nextBoolean() ? "08 07" : "10 01"));
      byte[] in = framed(id, body.toByteArray());

      if (bad) {
        assertThatThrownBy(() -> read(serde, in)).isInstanceOf(BadRecordException.class);
      } else {
        assertThat(read(serde, in).a())
            .isEqualTo(
                DynamicMessage.parseFrom(type, body.toByteArray())
                    .getField(type.findFieldByNumber(1)));
      }
    }
  }

  @Test
  void partOfAFixedNumberFailsTheRead() {
    assertThatThrownBy(() -> read(serde, framed(id, "1a 06 0000803f 0000")))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("Series.c[1]");
  }

  @Test
  void iteratorsBehaveAsAnArrayListsDo() {
    Series series = read(serde, framed(id, "0a 04 01 02 03 04"));
    series.a().removeIf(number -> number % 2 == 0);

    assertThat(shown(write(serde, series))).isEqualTo("a: 1 a: 3");
    assertThatThrownBy(() -> series.a().iterator().remove())
        .isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> series.a().forEach(series.a()::add))
        .isInstanceOf(ConcurrentModificationException.class);
  }

  @Test
  void callerMayReuseItsArray() {
    for (Serde<Series> each : List.of(serde, dropping(Series.class))) {
      byte[] in = framed(id, "0a 02 01 02 12 02 01 02 1a 04 0000803f");
      Series series = read(each, in);
      Arrays.fill(in, (byte) 9);

      assertThat(series.a()).containsExactly(1L, 2L);
      assertThat(series.b()).containsExactly(-1, 1);
      assertThat(series.c()).containsExactly(1f);
    }
  }

  @Test
  void listOfAnotherMessageAndOneChangedInPlaceAreWritten() {
    Series one = read(serde, framed(id, "0a 02 01 02 12 02 01 02"));
    Series other = read(serde, framed(id, "0a 02 03 04"));
    one.b().set(0, 3);

    assertThat(shown(write(serde, new Series(other.a(), one.b(), one.c(), one.unknown()))))
        .isEqualTo("a: 3 a: 4 b: 3 b: 1");
  }
}
