package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.body;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Alias;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;

/** Reading and writing Java records, which need no code generation. */
class JavaRecordsTest {
  record Circle(int radius, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();

  @Test
  void componentsPairByNameThroughTheCanonicalConstructor() {
    record Order(String id, int qty, Instant at) {}
    byte[] in =
        topics.message(
            schema("record Order { timestamp_ms at; string id; int qty; }"), "{at:5,id:'a',qty:1}");
    Serde<Carried<Order>> serde = topics.wrapping(Order.class);

    assertThat(read(serde, in).value()).isEqualTo(new Order("a", 1, Instant.ofEpochMilli(5)));
    assertThat(republish(serde, in)).isEqualTo(in);
  }

  @Test
  void aliasesMatchOldNamesOfTypesAndFields() {
    @Alias({"Basket", "shop.Cart"})
    record Order(@Alias({"ref", "key"}) String id) {}

    for (String name : List.of("Basket", "Cart")) {
      assertThat(
              read(
                  topics.dropping(Order.class),
                  topics.message(schema("record " + name + " { string key; }"), "{key:'a'}")))
          .isEqualTo(new Order("a"));
    }
  }

  @Test
  void ownNameWinsOverAnAliasAndTheOtherFieldIsCarried() {
    record Order(@Alias("ref") String id, UnknownFields unknown) {}
    byte[] in =
        topics.message(schema("record Order { string ref; string id; }"), "{ref:'r',id:'a'}");

    topics.assertHolds(
        republish(topics.serde(Order.class), in, o -> new Order(o.id() + "b", o.unknown())),
        "{ref:'r',id:'ab'}");
  }

  @Test
  void componentReadsANullThatTheWriterAllows() {
    record R(String text, int n, UnknownFields unknown) {}
    Schema writer = schema("record R { string? text; int? n; }");
    Serde<R> serde = topics.serde(R.class);
    R value = read(serde, topics.message(writer, "{text:null,n:1}"));

    assertThat(value.text()).isNull();
    assertThat(write(serde, new R(null, 2, value.unknown())))
        .isEqualTo(topics.message(writer, "{text:null,n:2}"));
    assertBadRecord(() -> read(serde, topics.message(writer, "{text:'a',n:null}")), "R.n", "null");
  }

  @Test
  void narrowNumberIsReadExactlyOrRefused() {
    record R(short n) {}

    assertBadRecord(
        () ->
            read(
                topics.dropping(R.class),
                topics.message(schema("record R { int n; }"), "{n:32768}")),
        "R.n",
        "does not fit");
  }

  @Test
  void unknownFieldsMayStandAnywhere() {
    record R(UnknownFields unknown, int n) {}

    topics.assertHolds(write(topics.serde(R.class), new R(UnknownFields.none(), 1)), "{n:1}");
  }

  @Test
  @SuppressWarnings("UnusedMethod") // The serde calls it.
  void constructorThatRejectsAValueMakesABadRecordWithoutQuotingIt() {
    record R(String name) {
      R {
        if (name.length() > 3) {
          throw new IllegalArgumentException("too long: " + name);
        }
      }
    }

    assertBadRecord(
            () ->
                read(
                    topics.dropping(R.class),
                    topics.message(schema("record R { string name; }"), "{name:'SECRET'}")),
            "topic \"in\"",
            "IllegalArgumentException")
        .hasMessageNotContaining("SECRET")
        .hasCauseInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void constructorThatCopiesAndNormalisesLosesNothing() {
    record R(String name, List<Circle> circles, UnknownFields unknown) {
      R {
        name = name.strip();
        circles = List.copyOf(circles);
      }
    }
    Schema writer =
        schema(
            "record R { string name; array<Circle> circles; } record Circle { int radius; string tag; }");

    topics.assertHolds(
        republish(
            topics.serde(R.class),
            topics.message(writer, "{name:' a ',circles:[{radius:1,tag:'t'}]}"),
            r -> new R("b", r.circles(), r.unknown())),
        "{name:'b',circles:[{radius:1,tag:'t'}]}");
  }

  @Test
  @SuppressWarnings("ArrayRecordComponent") // Applications have them all the same.
  void listsMapsAndBytesChangedInPlaceAreNoticed() {
    record R(
        List<Double> reals,
        List<Long> longs,
        Map<String, Integer> map,
        byte[] bytes,
        UnknownFields unknown) {}
    Schema writer =
        schema(
            "record R { array<double> reals; array<long> longs; map<int> map; bytes `bytes`; int extra; }");
    Serde<R> serde = topics.serde(R.class);
    R value =
        read(
            serde,
            topics.message(writer, "{reals:[2,1],longs:[1,2,3],map:{a:1},bytes:'x',extra:7}"));

    Collections.sort(value.reals());
    value.longs().removeIf(n -> n == 2);
    value.longs().addAll(0, List.of(8L, 9L));
    value.map().put("b", 2);
    value.bytes()[0] = 'y';

    assertThat(write(serde, value))
        .isEqualTo(
            topics.message(
                writer, "{reals:[1,2],longs:[8,9,1,3],map:{a:1,b:2},bytes:'y',extra:7}"));
  }

  @Test
  void largeTextOfEveryWidthIsWrittenAsApacheAvroWritesIt() {
    record R(String text, UnknownFields unknown) {}
    Schema writer = schema("record R { string text; int extra; }");
    Serde<R> serde = topics.serde(R.class);
    UnknownFields unknown = read(serde, topics.message(writer, "{text:'',extra:7}")).unknown();

    for (String letter : List.of("a", "é", "€", "😀")) {
      for (int count : new int[] {15, 16, 21, 22, 32, 63, 64, 2731, 8192, 300_000}) {
        R value = new R(letter.repeat(count), unknown);
        byte[] expected = topics.message(writer, "{text:'" + value.text() + "',extra:7}");
        assertThat(write(serde, value)).isEqualTo(expected);
        assertThat(read(serde, expected)).isEqualTo(value);
      }
    }
  }

  @Test
  @SuppressWarnings("UnusedMethod") // The serde calls it.
  void accessorMayUseASerdeWhileItsRecordIsWritten() {
    record Outer(String url, String inner) {
      @Override
      public String inner() {
        return body(
            CarryoverSerde.of(String.class, Map.of("schema.registry.url", url))
                .serializer()
                .serialize("inner", inner));
      }
    }
    String url = topics.config().get("schema.registry.url").toString();

    topics.assertHolds(
        write(topics.dropping(Outer.class), new Outer(url, "a")),
        "{url:'" + url + "',inner:'02 61'}");
  }

  @Test
  void valueThatAvroCannotHoldIsNamedByPath() {
    record R(Map<String, List<String>> names) {}
    Serde<R> serde = topics.dropping(R.class);

    assertBadRecord(
            () -> write(serde, new R(Map.of("SECRET", Arrays.asList("a", null)))),
            "topic \"out\"",
            "R.names",
            "[1]",
            "null")
        .hasMessageNotContaining("SECRET");
    assertBadRecord(
        () -> write(serde, new R(Map.of("k", List.of("\ud800")))), "R.names", "surrogate");
  }
}
