package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.body;
import static dev.carryover.avro.Fixture.child;
import static dev.carryover.avro.Fixture.children;
import static dev.carryover.avro.Fixture.idOf;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.republish;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.carryover.Carried;
import dev.carryover.registry.Compatibility;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Schema resolution as the Avro specification gives it, checked against Apache Avro's reader. */
class ResolutionTest {
  private final Fixture topics = new Fixture();

  @ParameterizedTest(name = "{0} as {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      null | null | null
      boolean | boolean | true
      int | int | -2147483648
      long | long | -9223372036854775808
      int | long | 2147483647
      int | float | 7
      int | double | -7
      long | float | 1024
      long | double | 1099511627776
      float | double | 0.1
      string | bytes | 'é€😀'
      bytes | string | 'abc'
      array<int> | array<double> | [1,2]
      map<array<float>> | map<array<double>> | {a:[1.5],b:[]}
      array<null> | array<null> | [null,null]
      int | union { null, long } | 1
      int | union { double, int } | 1
      int | union { string, float, long } | 1
      string | union { bytes, string } | 'a'
      union { null, int } | long | 1
      union { int, string } | union { string, null, long } | 1
      union { int, string } | union { string, null, long } | 'a'
      union { null, boolean } | union { int, null } | null
      union { array<int>, map<int> } | union { map<long>, array<long> } | {a:1}
      """)
  void fieldReadsAsApacheAvroReadsIt(String written, String wanted, String value) {
    check("record R { " + written + " v; }", "record R { " + wanted + " v; }", "{v:" + value + "}");
  }

  @ParameterizedTest(name = "{0} as {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      record R { int a; string b; long c; } | record R { long c; int a; } | {a:1,b:'b',c:3}
      record R { int a; } | record R { int @aliases(["x", "a"]) b; } | {a:1}
      record Old { int a; } | schema R; @aliases(["Old"]) record R { int a; } | {a:1}
      record R { A v; } record A { int n; } | record R { B v; } @aliases(["A"]) record B { long n; } | {v:{n:1}}
      record R { A v; } enum A { X, Y, Z } | record R { A v; } enum A { Z, Y, X } | {v:'X'}
      record R { A v; } enum A { X, Y } | record R { A v; } enum A { X, Z } = Z; | {v:'Y'}
      record R { A v; } enum A { X } | record R { B v; } @aliases(["A"]) enum B { W, X } | {v:'X'}
      record R { A v; } fixed A(2); | record R { B? v; } @aliases(["A"]) fixed B(2); | {v:'ab'}
      record R { union { A, B } v; } record A { int a; } record B { int b; } | record R { union { B, A } v; } record A { int a; } record B { long b; } | {v:{b:1}}
      record R { int n; array<R> kids; string s; } | record R { array<R> kids; long n; } | {n:1,s:'a',kids:[{n:2,s:'b',kids:[{n:3,s:'c',kids:[]}]}]}
      record R { A? a; } record A { int n; R r; } | record R { A? a; } record A { R r; int m = 4; } | {a:{n:1,r:{a:{n:2,r:{a:null}}}}}
      record R { array<E> v; } record E { } | record R { array<E> v; } record E { int n = 1; } | {v:[{},{}]}
      """)
  void recordReadsAsApacheAvroReadsIt(String writer, String reader, String value) {
    check(writer, reader, value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "null v = null",
        "boolean v = true",
        "int v = -1",
        "long v = 9007199254740993",
        "float v = 1.5",
        "double v = 2",
        "string v = \"é\"",
        "bytes v = \"\\u00ff\\u0000\"",
        "F v = \"\\u00ffa\"",
        "E v = \"Y\"",
        "array<long> v = [1, 2]",
        "map<array<E>> v = {\"k\": [\"X\"]}",
        "P v = {\"x\": 1}",
        "union { null, int } v = null",
        "union { int, null } v = 3",
        "union { null, string } v = \"second\""
      })
  void missingFieldTakesItsDefault(String field) {
    check(
        "record R { int n; }",
        "record R { "
            + field
            + "; int n; } fixed F(2); enum E { X, Y } record P { int x; string y = \"why\"; }",
        "{n:1}");
  }

  @ParameterizedTest(name = "{0} as {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      record R { long v; } | record R { int v; } | {v:1} | long
      record R { double v; } | record R { float v; } | {v:1} | double
      record R { int v; } | record R { string v; } | {v:1} | string
      record R { array<int> v; } | record R { map<int> v; } | {v:[]} | map
      record R { array<string> v; } | record R { array<int> v; } | {v:['a']} | R.v[0]
      record R { int? v; } | record R { int v; } | {v:null} | null
      record R { boolean v; } | record R { union { null, int } v; } | {v:true} | boolean
      record R { int n; } | record R { int v; } | {n:1} | no default
      record R { F v; } fixed F(2); | record R { F v; } fixed F(3); | {v:'ab'} | 3 bytes
      record R { F v; } fixed F(2); | record R { G v; } fixed G(2); | {v:'ab'} | shop.G
      record R { A v; } enum A { X } | record R { B v; } enum B { X } | {v:'X'} | shop.B
      """)
  void mismatchNamesTheField(String writer, String reader, String value, String problem) {
    byte[] in = topics.message(schema(writer), value);

    assertBadRecord(
        () -> read(topics.generic(schema(reader)), in),
        "topic \"in\"",
        "schema id " + idOf(in),
        "R.v",
        problem);
  }

  @Test
  void nestedRecordOutsideAUnionMayHaveAnotherName() {
    check(
        "record R { A v; } record A { int n; }",
        "record R { B v; } record B { int n; }",
        "{v:{n:1}}");
  }

  @Test
  void namesMatchWhateverTheirNamespace() {
    Schema reader = schema("record R { other.A v; } @namespace(\"other\") record A { int n; }");
    byte[] in = topics.message(schema("record R { A v; } record A { int n; }"), "{v:{n:1}}");

    assertThat(child(read(topics.generic(reader), in), "v").getSchema().getFullName())
        .isEqualTo("other.A");
  }

  @Test
  void fullNameWinsAmongBranchesOfOneSimpleName() {
    String types = " @namespace(\"a\") record P { int x; } @namespace(\"b\") record P { int y; }";

    check(
        "record R { union { a.P, b.P } v; }" + types,
        "record R { union { a.P, b.P, null } v; }" + types,
        "{v:{y:1}}");
  }

  @Test
  void mutableDefaultsAreNotSharedBetweenRecords() {
    Serde<GenericRecord> serde =
        topics.generic(
            schema(
                "record R { array<P> ps = [{\"s\": \"a\"}]; bytes b = \"x\"; } record P { string s; }"));
    byte[] in = topics.message(schema("record R { }"), "{}");
    GenericRecord first = read(serde, in);

    ((Utf8) children(first, "ps").get(0).get("s")).set("b");
    ((ByteBuffer) first.get("b")).put(0, (byte) 'y');

    assertThat(read(serde, in)).hasToString("{\"ps\": [{\"s\": \"a\"}], \"b\": \"x\"}");
    topics.assertHolds(write(serde, first), "{ps:[{s:'b'}],b:'y'}");
  }

  static Stream<Arguments> primitives() {
    return Stream.of(
        arguments(Boolean.class, true, "boolean", "01"),
        arguments(Integer.class, -65, "int", "81 01"),
        arguments(Long.class, 64L, "long", "80 01"),
        arguments(Float.class, 1f, "float", "00 00 80 3f"),
        arguments(Double.class, 2d, "double", "00 00 00 00 00 00 00 40"),
        arguments(String.class, "é", "string", "04 c3 a9"),
        arguments(byte[].class, new byte[] {1, 2}, "bytes", "01 02"),
        arguments(byte[].class, new byte[0], "bytes", ""));
  }

  @ParameterizedTest(name = "{2} {3}")
  @MethodSource("primitives")
  <T> void topLevelPrimitiveNeedsNoSetUp(Class<T> type, T value, String avroType, String hex) {
    byte[] out = write(topics.serde(type), value);

    assertThat(topics.schemaOf(out).getType().getName()).isEqualTo(avroType);
    assertThat(body(out)).isEqualTo(hex);
    assertThat(read(topics.serde(type), out)).isEqualTo(value);
    assertThat(read(topics.serde(Object.class), out)).isEqualTo(value);
  }

  @Test
  void topLevelBufferIsWrittenFromItsPositionAndLeftAlone() {
    ByteBuffer buffer = ByteBuffer.wrap(new byte[] {1, 2, 3}).position(1);

    assertThat(body(write(topics.serde(ByteBuffer.class), buffer))).isEqualTo("02 03");
    assertThat(buffer.position()).isEqualTo(1);
  }

  @Test
  void topLevelPrimitiveIsPromoted() {
    assertThat(read(topics.serde(Long.class), topics.raw(schema("schema int;"), "04")))
        .isEqualTo(2L);
  }

  @Test
  void bytesInATopLevelUnionHaveALength() {
    Schema union = schema("schema union { null, bytes };");
    Serde<Object> serde = topics.serde(Object.class, "carryover.value.schema", union.toString());

    assertThat(write(serde, ByteBuffer.wrap(new byte[] {7})))
        .isEqualTo(topics.raw(union, "02 02 07"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      schema union { null, string, R }; record R { int n; } | null
      schema union { null, string, R }; record R { int n; } | 'a'
      schema union { null, string, R }; record R { int n; } | {n:1}
      schema array<R>; record R { int n; } | [{n:1}]
      schema map<long>; | {z:1,a:2}
      schema E; enum E { X, Y } | 'Y'
      schema F; fixed F(2); | 'ab'
      """)
  void anyTopLevelTypeCanBeWrappedAndForwarded(String idl, String value) {
    byte[] in = topics.message(schema(idl), value);
    Serde<Carried<Object>> serde = topics.wrapping(Object.class);

    assertThat(String.valueOf(read(serde, in).value()))
        .isEqualTo(String.valueOf(Fixture.datum(schema(idl), value)));
    assertThat(republish(serde, in)).isEqualTo(in);
  }

  @Test
  void genericRecordOfATopLevelUnionKeepsTheUnionsId() {
    byte[] in =
        topics.message(
            schema("schema union { A, B }; record A { int a; } record B { int b; }"), "{b:1}");

    assertThat(republish(topics.serde(GenericRecord.class), in)).isEqualTo(in);
  }

  private void check(String writer, String readerIdl, String value) {
    Schema reader = schema(readerIdl);
    byte[] in = topics.message(schema(writer), value);
    Object expected = topics.oracle(in, reader);
    Serde<GenericRecord> dropping =
        topics.dropping(GenericRecord.class, "carryover.value.schema", reader.toString());

    assertThat(read(dropping, in)).isEqualTo(expected).hasToString(expected.toString());
    assertThat(republish(topics.generic(reader), in)).isEqualTo(in);
    topics.registry.setCompatibility("out-value", Compatibility.NONE);
    assertThat(topics.oracle(republish(dropping, in), reader)).isEqualTo(expected);
  }
}
