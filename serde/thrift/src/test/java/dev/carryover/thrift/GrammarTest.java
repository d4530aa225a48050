package dev.carryover.thrift;

import static dev.carryover.thrift.Libthrift.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import dev.carryover.CarryoverSerde;
import dev.carryover.Fallback;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaText;
import dev.carryover.thrift.Libthrift.Fields;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Thrift's compiler accepts is parsed, printed, merged and narrowed with the same meaning. */
class GrammarTest {
  private static final String TYPES =
      "enum E { A = 1, B = 0x2 } enum F { B = 7 } struct P { 1: E e } ";

  private final Topics topics = new Topics();

  record S(@Tag(90) @Nullable String note, UnknownFields unknown) {}

  /** The file as it is printed once a service has added a field. */
  private String printed(String idl) {
    String file = idl.replace("TYPES", TYPES);
    int index = file.contains("struct P") ? 1 : 0;
    S read = topics.read(S.class, Topics.frame(topics.register(file), index, true, new byte[1]));
    String printed = topics.idlOf(topics.write(new S("n", read.unknown())));
    assertCompatible(file, printed);
    return printed;
  }

  private void assertCompatible(String one, String other) {
    String subject = "pair-" + one.hashCode();
    topics.registry.register(subject, new SchemaText("THRIFT", one));
    topics.registry.setCompatibility(Compatibility.FULL);
    assertThat(topics.registry.incompatibilities(subject, new SchemaText("THRIFT", other)))
        .as(other)
        .isEmpty();
    topics.registry.setCompatibility(Compatibility.NONE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          TYPES struct S { 1: E e = shop.E.B }                                 | 1: E e = 2
          TYPES struct S { 1: E e = F.B, 2: i32 n = F.B }                      | 1: E e = 2
          TYPES typedef E Alias struct S { 1: Alias e = Alias.B }              | 1: E e = 2
          TYPES struct S { 1: map<E, list<F>> m = {x.A: [x.B]} }               | m = {1: [7]}
          TYPES const list<P> ALL = [{"e": x.B}] struct S { 1: list<P> p = ALL } | p = [{"e": 2}]
          typedef string uuid struct S { 1: uuid id }                          | 1: string id
          struct S { 1: map cpp_type "M" <i8, byte> m, 2: list<bool> cpp_type "L" l } | 2: list<bool> l
          typedef set cpp_type "T" <i16> T struct S { 1: T t, 2: list<i8> cpp_type } | 2: list<i8> cpp_type
          struct S xsd_all { 1: i32 a = 1 xsd_optional xsd_nillable xsd_attrs { 1: i32 x } (k) 2: i32 b } | 2: i32 b
          \uFEFFnamespace xsd a (uri = "u") struct S { 1: double d = -1e999 }  | d = -1e999
          struct S { -1: i32 a, i32 b }                                        | -2: i32 b
          """)
  void cornerOfTheGrammar(String idl, String line) {
    assertThat(printed(idl)).contains(line);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      enum E { A } struct S { 1: E e = E.B } | E.B
      const list<i32> ALL = [NONE]           | NONE
      """)
  void nameThatMeansNothingIsRefused(String idl, String name) {
    assertThatThrownBy(() -> topics.register(idl))
        .isInstanceOf(SchemaRefusedException.class)
        .hasMessageContaining("there is no constant " + name);
  }

  static final class WithUuid {
    record S(@Tag(1) UUID id, UnknownFields unknown) {}
  }

  @ParameterizedTest
  @CsvSource({"string, true", "string, false", "binary, true", "binary, false"})
  void ownUuidIsReadAsEitherWireType(String type, boolean compact) {
    String idl =
        "typedef " + type + " uuid struct S { 1: uuid id, 2: list<P> all } struct P { 1: uuid id }";
    UUID id = new UUID(1, 2);
    for (Object value : List.of(id, id.toString(), id)) {
      byte[] flat = topics.record(idl, struct(1, value), compact);
      byte[] nested = topics.record(idl, struct(2, List.of(struct(1, value))), compact);
      for (byte[] record : List.of(flat, nested)) {
        S lacking = topics.read(S.class, record);
        for (Object read : List.of(topics.read(ThriftStruct.class, record), lacking)) {
          byte[] out = topics.write(read);
          assertThat(Topics.body(out)).isEqualTo(Topics.body(record));
          assertThat(topics.idlOf(out)).isEqualTo(idl);
        }
        byte[] changed = topics.write(new S("n", lacking.unknown()));
        assertThat(topics.read(ThriftStruct.class, changed).get("id"))
            .isEqualTo(topics.read(ThriftStruct.class, record).get("id"));
      }
      if (value instanceof UUID || type.equals("string")) {
        WithUuid.S known = topics.read(WithUuid.S.class, flat);
        assertThat(known.id()).isEqualTo(id);
        assertThat(Topics.body(topics.write(known))).isEqualTo(Topics.body(flat));
      }
    }
  }

  /** A type, with a value as libthrift takes it and as the IDL spells it. */
  private record Sample(String type, Object value, String constant) {
    static Sample of(Random random, int depth) {
      int kind = random.nextInt(depth < 2 ? 10 : 7);
      int n = random.nextInt(100);
      Sample part = kind < 7 ? null : of(random, depth + 1);
      return switch (kind) {
        case 0 -> new Sample("bool", true, "true");
        case 1 -> new Sample("byte", (byte) n, "+" + n);
        case 2 -> new Sample("Id", (long) -n, "-0x" + Integer.toHexString(n));
        case 3 -> new Sample("double", n * 1e20, n + "e20");
        case 4 -> new Sample("string", "a\"\n" + n, "'a\"\\n" + n + "'");
        case 5 -> new Sample("E", 2, "shop.E.B");
        case 6 -> new Sample("P", struct(1, 1), "{'e': E.A}");
        case 7 ->
            new Sample("list<" + part.type + ">", List.of(part.value), "[" + part.constant + ";]");
        case 8 ->
            new Sample(
                "set<" + part.type + "> (a = 'b')", Set.of(part.value), "[" + part.constant + "]");
        default ->
            new Sample(
                "map<i16, " + part.type + ">",
                Map.of((short) n, part.value),
                "{" + n + ": " + part.constant + "}");
      };
    }
  }

  @Test
  void randomFilesArePrintedMergedAndNarrowed() {
    Random random = new Random(1);
    for (int round = 0; round < 60; round++) {
      StringBuilder writer = new StringBuilder("typedef i64 Id " + TYPES + "struct S {");
      StringBuilder reader = new StringBuilder(writer).append(" 90: string note");
      Map<Integer, Object> values = new LinkedHashMap<>();
      for (int id = 1; id <= 12; id++) {
        Sample sample = Sample.of(random, 0);
        String field =
            " %d: %s%s f%1$d%s%s"
                .formatted(
                    id,
                    random.nextBoolean() ? "optional " : "",
                    sample.type,
                    random.nextBoolean() ? " = " + sample.constant : "",
                    List.of(",", ";", " # c\n").get(id % 3));
        reader.append(random.nextBoolean() ? field : "");
        if (random.nextInt(3) > 0) {
          writer.append(field);
          values.put(id, sample.value);
        }
      }
      assertSurvives(new Fields(values), writer + "}", reader + "}", random.nextBoolean());
    }
  }

  private void assertSurvives(Fields value, String writer, String reader, boolean compact) {
    byte[] in = Topics.frame(topics.register(writer), 1, compact, Libthrift.encode(value, compact));
    Map<String, Object> narrow = new HashMap<>(topics.config);
    narrow.put("carryover.value.schema", reader);
    var serde = CarryoverSerde.of(ThriftStruct.class, narrow);
    byte[] out =
        serde
            .serializer()
            .serialize("out", serde.deserializer().deserialize("in", in).with("note", "n"));

    assertThat(Libthrift.decode(Topics.body(out), compact))
        .as(writer + reader)
        .isEqualTo(value.with(90, "n"));
    assertThat(topics.read(ThriftStruct.class, out).fields())
        .containsAllEntriesOf(topics.read(ThriftStruct.class, in).fields());
    assertCompatible(writer, writer);
    assertCompatible(reader, topics.idlOf(out));
    String printed = printed(writer);
    assertThat(printed(printed)).isEqualTo(printed);
  }

  sealed interface Event {}

  @Tag(1)
  record Paid(@Tag(1) int cents, UnknownFields unknown) implements Event {}

  @Fallback
  record Other(UnknownFields unknown) implements Event {}

  record Events(@Tag(1) @Nullable Paid paid, UnknownFields unknown) {}

  @Test
  void eventIsNeverTakenForAnUnknownOne() {
    int id =
        topics.register(
            "union Events { 1: Paid paid, 2: Sent sent } struct Sent {} exception Paid { 1: i32 cents }");
    byte[] wrapped = Topics.frame(id, 0, true, Libthrift.encode(struct(1, struct(1, 5)), true));

    assertThat(
            topics.read(
                Event.class, Topics.frame(id, 2, true, Libthrift.encode(struct(1, 5), true))))
        .isInstanceOf(Paid.class);
    assertThat(topics.read(Event.class, Topics.frame(id, 1, true, new byte[1])))
        .isInstanceOf(Other.class);
    assertThat(topics.read(Events.class, wrapped).paid().cents()).isEqualTo(5);
    assertThatThrownBy(() -> topics.read(Event.class, wrapped))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("wraps events such as Paid");
  }
}
