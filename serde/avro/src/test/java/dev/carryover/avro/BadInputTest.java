package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.idOf;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.carryover.BadRecordException;
import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A bad record gets an error that says where, quotes nothing, and leaves the serde working. */
class BadInputTest {
  private static final Schema WRITER =
      schema(
          """
          record Order { string id; array<Line> lines; }
          record Line { int qty; boolean gift; Hue hue; string? note; map<bytes> tags; array<double> weights; long at; }
          enum Hue { RED, BLUE }
          """);
  private static final String SECRET = "0c 53 45 43 52 45 54 ";
  private static final String ORDER =
      "{id:'SECRET',lines:[{qty:300,gift:true,hue:'BLUE',note:'SECRET',tags:{SECRET:'SECRET'},weights:[1.5],at:99999999999}]}";

  enum Hue {
    RED,
    BLUE
  }

  record Line(
      int qty,
      boolean gift,
      Hue hue,
      @Nullable String note,
      Map<String, ByteBuffer> tags,
      List<Double> weights,
      long at,
      UnknownFields unknown) {}

  record Order(String id, List<Line> lines, UnknownFields unknown) {}

  @SchemaName("shop.Order")
  record IdOnly(String id, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();
  private final byte[] good = topics.message(WRITER, ORDER);
  private final List<Serde<?>> readers =
      List.of(
          topics.serde(Order.class),
          topics.wrapping(Order.class),
          topics.dropping(Order.class),
          topics.serde(GenericRecord.class));
  private final List<Serde<?>> skippers =
      List.of(
          topics.serde(IdOnly.class),
          topics.dropping(IdOnly.class),
          topics.generic(schema("record Order { string id; }")));

  @ParameterizedTest(name = "{2} in {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      02 02 00 00 00 00 00 80 | Order.lines[0].at | truncated
      02 ff ff ff ff 7f 00 00 00 00 00 00 00 | Order.lines[0].qty | does not fit an int
      02 02 07 00 00 00 00 00 00 | Order.lines[0].gift | neither 0 nor 1
      02 02 00 04 00 00 00 00 00 | Order.lines[0].hue | not below 2
      02 02 00 01 00 00 00 00 00 | Order.lines[0].hue | not below 2
      02 02 00 00 04 00 00 00 00 | Order.lines[0].note | not below 2
      02 02 00 00 02 01 00 00 00 00 | Order.lines[0].note | negative
      02 02 00 00 02 fe ff ff ff 07 00 | Order.lines[0].note | impossible
      02 02 00 00 02 fe ff ff ff ff ff ff ff ff 01 | Order.lines[0].note | impossible
      02 02 00 00 00 fe ff ff ff 07 00 | Order.lines[0].tags | impossible
      02 02 00 00 00 02 00 fe ff ff ff 07 | Order.lines[0].tags | impossible
      02 02 00 00 00 00 fe ff ff 7f 00 | Order.lines[0].weights | impossible
      02 02 00 00 00 00 80 80 80 80 80 80 80 80 20 00 00 | Order.lines[0].weights | impossible
      02 02 00 00 00 00 00 ff ff ff ff ff ff ff ff ff ff 01 00 | Order.lines[0].at | 64 bits
      fe ff ff ff 07 00 | Order.lines | impossible
      fd ff ff ff 07 02 00 | Order.lines | impossible
      ff ff ff ff ff ff ff ff ff 01 02 00 | Order.lines | count
      00 00 | Order | left over
      """)
  void corruptBodyIsLocatedWhetherReadOrSkipped(String hex, String path, String problem) {
    byte[] bad = topics.raw(WRITER, SECRET + hex);
    for (Serde<?> serde : Stream.concat(readers.stream(), skippers.stream()).toList()) {
      Object before = read(serde, good);
      long allocated = allocatedBytes();

      assertBadRecord(
              () -> read(serde, bad),
              "the value from topic \"in\"",
              "schema id " + idOf(good),
              path,
              problem)
          .hasMessageNotContaining("SECRET");

      assertThat(allocatedBytes() - allocated).isLessThan(32 << 20);
      assertThat(read(serde, good)).isEqualTo(before);
    }
  }

  @Test
  void everyTruncationIsABadRecord() {
    for (Serde<?> serde : Stream.concat(readers.stream(), skippers.stream()).toList()) {
      for (int length = 5; length < good.length; length++) {
        byte[] cut = Arrays.copyOf(good, length);
        assertBadRecord(() -> read(serde, cut), "Order.", "truncated")
            .hasMessageNotContaining("SECRET");
      }
    }
  }

  @Test
  void damagedByteIsRefusedOrForwardedAsItCame() {
    Serde<Order> orders = topics.serde(Order.class);
    for (int i = 5; i < good.length; i++) {
      for (int value : new int[] {0, 1, 2, 3, 0x7f, 0x80, 0xff}) {
        byte[] damaged = good.clone();
        damaged[i] = (byte) value;
        Order order;
        try {
          order = read(orders, damaged);
        } catch (BadRecordException e) {
          assertThat(e).hasMessageContaining("Order").hasMessageNotContaining("ECRE");
          continue;
        }
        assertThat(write(orders, order)).isEqualTo(damaged);
      }
    }
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource({
    "68656c6c6f, plain text",
    "000001, truncated",
    "'', tombstone",
    "7b2261223a317d, plain JSON",
    "c301c70345637248018f0261, single-object",
    "0300000102030405060708090a0b0c0d0e0f0261, AWS Glue",
    "4f626a0104, container file",
    "0261020202, without a schema registry"
  })
  void foreignBytesAreDescribed(String hex, String guess) {
    byte[] bytes = HexFormat.of().parseHex(hex);

    assertBadRecord(
            () -> read(topics.serde(Order.class), bytes),
            "the value from topic \"in\"",
            bytes.length + " bytes",
            guess)
        .hasMessageNotContaining("hello");
    assertBadRecord(
        () -> read(CarryoverSerde.forKeys(String.class, topics.config()), bytes),
        "the key from topic \"in\"");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 999, -1})
  void unknownIdIsABadRecord(int id) {
    assertBadRecord(
        () -> read(topics.serde(Order.class), Fixture.framed(id, new byte[1])),
        "topic \"in\"",
        "schema id " + id,
        "no such schema");
  }

  @Test
  void nestedCountsDoNotEachClaimTheWholeInput() {
    Serde<GenericRecord> serde = topics.serde(GenericRecord.class);
    Schema tree = schema("record Tree { array<Tree> kids; }");
    byte[] bad = topics.raw(tree, "80 89 7a".repeat(900) + "01".repeat(1_100_000));
    read(serde, topics.raw(tree, "00"));
    long allocated = allocatedBytes();

    assertBadRecord(() -> read(serde, bad), "Tree.kids[0]");

    assertThat(allocatedBytes() - allocated).isLessThan(64 << 20);
  }

  private static long allocatedBytes() {
    return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
  }
}
