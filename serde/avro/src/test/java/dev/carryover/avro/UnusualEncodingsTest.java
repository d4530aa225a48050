package dev.carryover.avro;

import static dev.carryover.avro.Fixture.body;
import static dev.carryover.avro.Fixture.children;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Valid input that an encoder would spell differently must still come back byte for byte. */
class UnusualEncodingsTest {
  private final Fixture topics = new Fixture();

  record Box(int n, UnknownFields unknown) {}

  static Stream<Arguments> spellings() {
    String capitals =
        HexFormat.of().formatHex("ABCDEFAB-0000-0000-0000-00000000000F".getBytes(UTF_8));
    return Stream.of(
        arguments("overlong int", "int", "82 80 00"),
        arguments("overlong long", "long", "82 80 80 80 80 80 80 80 80 00"),
        arguments("overlong length", "string", "82 00 61"),
        arguments("overlong branch", "union { null, int }", "82 00 02"),
        arguments("overlong symbol", "Hue", "82 00"),
        arguments("overlong end of list", "array<int>", "02 02 80 00"),
        arguments("two blocks", "array<int>", "02 02 04 04 06 00"),
        arguments("sized block", "array<string>", "03 08 02 61 02 62 00"),
        arguments("sized block of doubles", "array<double>", "01 10 00 00 00 00 00 00 f0 3f 00"),
        arguments("blocks of records", "array<Point>", "01 02 02 02 04 00"),
        arguments("map in two blocks", "map<int>", "02 02 62 02 01 06 02 61 04 00"),
        arguments("unsorted map", "map<int>", "06 02 7a 02 02 61 04 02 6d 06 00"),
        arguments("duplicate key", "map<int>", "04 02 61 02 02 61 04 00"),
        arguments("duplicate key of records", "map<Point>", "04 02 61 02 02 61 04 00"),
        arguments("invalid UTF-8", "string", "06 61 ff c3"),
        arguments("encoded surrogate", "string", "06 ed a0 80"),
        arguments("invalid UTF-8 in a key", "map<int>", "02 02 ff 02 00"),
        arguments("signalling float NaN", "float", "01 00 80 7f"),
        arguments("double NaN with a payload", "double", "01 02 03 00 00 00 f8 ff"),
        arguments("negative zero", "double", "00 00 00 00 00 00 00 80"),
        arguments("capital UUID", "uuid", "48" + capitals),
        arguments("padded decimal", "decimal(9,2)", "06 00 00 01"),
        arguments("padded negative decimal", "decimal(9,2)", "06 ff ff fe"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("spellings")
  void knownFieldComesBackIdenticalAndCanBeChangedAround(String name, String type, String hex) {
    Schema writer = box(type);
    byte[] in = topics.raw(writer, hex + "02");
    List<Serde<GenericRecord>> serdes =
        List.of(topics.serde(GenericRecord.class), topics.generic(writer));

    for (Serde<GenericRecord> serde : serdes) {
      GenericRecord box = read(serde, in);
      assertThat(write(serde, box)).isEqualTo(in);
      box.put("n", 2);
      GenericRecord again = read(serde, write(serde, box));
      assertThat(again.get("n")).isEqualTo(2);
      assertThat(again.get("v")).hasToString(read(serde, in).get("v").toString());
    }
    assertThat(
            republish(
                topics.wrapping(GenericRecord.class), in, c -> c.edit(box -> box.put("n", 1))))
        .isEqualTo(in);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("spellings")
  void unknownFieldIsCopiedAsItCame(String name, String type, String hex) {
    Schema writer = box(type);

    byte[] out =
        republish(
            topics.serde(Box.class),
            topics.raw(writer, hex + "02"),
            box -> new Box(2, box.unknown()));

    assertThat(out).isEqualTo(topics.raw(writer, hex + "04"));
  }

  @Test
  void javaRecordComesBackIdentical() {
    @SchemaName("shop.Box")
    record Mixed(
        String text,
        List<Integer> list,
        Map<String, Integer> map,
        double real,
        BigDecimal price,
        UnknownFields unknown) {}
    Schema writer =
        schema(
            "record Box { string text; array<int> list; map<int> map; float real; decimal(9,2) price; }");
    byte[] in =
        topics.raw(
            writer,
            "04 61 ff  02 02 01 02 04 00  04 02 61 02 02 61 04 00  01 00 80 7f  06 00 00 01");
    Serde<Mixed> serde = topics.serde(Mixed.class);

    Mixed box = read(serde, in);

    assertThat(box)
        .isEqualTo(
            new Mixed(
                "a\ufffd",
                List.of(1, 2),
                Map.of("a", 2),
                Double.NaN,
                new BigDecimal("0.01"),
                UnknownFields.none()));
    assertThat(
            write(
                serde,
                new Mixed(
                    box.text(),
                    List.of(1, 2),
                    Map.of("a", 2),
                    box.real(),
                    box.price(),
                    box.unknown())))
        .isEqualTo(in);
  }

  @Test
  void textThatIsNotUtf8IsNotRewrittenByAChangeElsewhere() {
    @SchemaName("shop.Box")
    record TextBox(String v, int n, UnknownFields unknown) {}

    byte[] out =
        republish(
            topics.serde(TextBox.class),
            topics.raw(box("string"), "04 61 ff 02"),
            box -> new TextBox(box.v(), 2, box.unknown()));

    assertThat(body(out)).isEqualTo("04 61 ff 04");
  }

  @Test
  void equalMapInAnotherOrderIsUntouched() {
    @SchemaName("shop.Box")
    record MapBox(Map<String, Integer> v, UnknownFields unknown) {}
    byte[] in = topics.message(box("map<int>"), "{v:{z:1,a:2,m:3},n:1}");

    assertThat(
            republish(
                topics.serde(MapBox.class),
                in,
                box -> new MapBox(new HashMap<>(box.v()), box.unknown())))
        .isEqualTo(in);
  }

  @Test
  void changeOfSignOfZeroIsAChange() {
    @SchemaName("shop.Box")
    record DoubleBox(double v, UnknownFields unknown) {}
    byte[] in = topics.raw(box("double"), "00 00 00 00 00 00 00 00 82 00");

    assertThat(
            body(
                republish(
                    topics.serde(DoubleBox.class), in, box -> new DoubleBox(-0.0, box.unknown()))))
        .isEqualTo("00 00 00 00 00 00 00 80 82 00");
  }

  @Test
  void untouchedValueKeepsItsBranchWhereTwoReadAlike() {
    @SchemaName("shop.Box")
    record LongBox(long v, int n, UnknownFields unknown) {}
    Serde<LongBox> serde = topics.serde(LongBox.class);

    for (String hex : List.of("00 02 02", "02 02 02")) {
      assertThat(body(republish(serde, topics.raw(box("union { int, long }"), hex))))
          .isEqualTo(hex);
    }
  }

  @Test
  void numberThatPromotionRoundsIsNotRewrittenByAChangeElsewhere() {
    @SchemaName("shop.Box")
    record FloatBox(float v, int n, UnknownFields unknown) {}
    Schema writer = box("long");

    byte[] out =
        republish(
            topics.serde(FloatBox.class),
            topics.message(writer, "{v:16777217,n:1}"),
            box -> new FloatBox(box.v(), 2, box.unknown()));

    topics.assertHolds(out, "{v:16777217,n:2}");
  }

  @Test
  void recordUnderARepeatedKeyKeepsTheFieldsOfTheLastOne() {
    record Point(int x, UnknownFields unknown) {}
    record Points(Map<String, Point> v, int n, UnknownFields unknown) {}
    Schema writer = schema("record Points { map<Point> v; int n; } record Point { int x; int y; }");
    byte[] in = topics.raw(writer, "04 02 61 02 02 02 61 02 04 00 02");

    topics.assertHolds(
        republish(
            topics.serde(Points.class),
            in,
            p -> new Points(Map.of("b", p.v().get("a")), 2, p.unknown())),
        "{v:{b:{x:1,y:2}},n:2}");
  }

  @Test
  void sizedBlockIsWrittenCorrectlyAfterAnElementGrows() {
    Serde<GenericRecord> serde =
        topics.generic(schema("record Box { array<Point> v; } record Point { int x; }"));
    GenericRecord box =
        read(
            serde,
            topics.raw(
                schema("record Box { array<Point> v; } record Point { int x; int y; }"),
                "03 08 02 04 06 08 00"));

    children(box, "v").get(0).put("x", 1000);

    topics.assertHolds(write(serde, box), "{v:[{x:1000,y:2},{x:3,y:4}]}");
  }

  private static Schema box(String type) {
    return schema(
        "record Box { " + type + " v; int n; } record Point { int x; } enum Hue { RED, BLUE }");
  }
}
