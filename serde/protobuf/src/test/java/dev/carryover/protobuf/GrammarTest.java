package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaText;
import dev.carryover.spi.ParsedSchema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What protoc accepts is parsed, printed, merged and narrowed with the meaning that protoc gives
 * it.
 */
class GrammarTest extends Fixture {
  private static final List<String> SYNTAXES = List.of("proto2", "proto3", "2023", "2024");

  private static final List<String> CORNERS =
      List.of(
          """
          package groups;
          message A {
            repeated group G = 1 [deprecated = true] {
              option deprecated = true;
              reserved 9; extensions 10 to 20;
              message Inner {} enum E { X = 0; }
              optional group H = 1 { map<string, E> m = 1; }
              oneof o { group I = 2 {} Inner inner = 3; }
              extend G { optional group J = 10 { optional int32 n = 1; } optional int32 k = 11; }
            }
            optional G again = 2;
            extensions 100 to max;
          }
          extend A { optional group Top = 100 { optional A a = 1; } }
          message Last {}
          """,
          """
          \uFEFFsyntax = 'pro' "to2";\r
          package literals . sub;;
          message A {;
            optional.literals.sub.A self = 0x1; optional literals /* gap */ . sub . A spaced = 010;
            optional double a = 2 [default = 1e+06]; optional float b = 3 [default = - inf];
            optional double c = 4 [default = -nan]; optional double d = 5 [default = 017];
            optional double e = 6 [default = 1.]; optional sint64 f = 7 [default = -0x8000000000000000];
            optional uint64 g = 9 [default = 18446744073709551615];
            optional string h = 10 [default = "\\341\\210\\264\\u00e9\\U0001F600\\ud83d\\ude00\\?\\a" 'x'];
            optional bytes i = 11 [default = "é\\xFF\\0", json_name = "a\\"b"];
            optional int32 message = 12; optional map m = 13; message map {}
            reserved 0x20 to 0x30, 100 to max; reserved 'x', "y";
            enum E { option allow_alias = true; M = -0x80000000; N = 07; O = 7; reserved -5 to -3, 9 to 600000000, 700000000 to max; }
          }
          service S { ; rpc R(stream.literals.sub.A) returns (stream A) { ; option deprecated = true; } }
          // no line break at the end""",
          """
          package options;
          import "google/protobuf/descriptor.proto";
          message O { repeated O o = 1; repeated int32 n = 2; optional double d = 3; optional bytes b = 4; extensions 9; }
          extend O { optional O more = 9; }
          extend google.protobuf.MessageOptions { optional O o = 5000; }
          extend google.protobuf.FieldOptions { optional int32 default = 5000; }
          message A {
            option (.options.o) = { o < n: [1, -2] > o [{ d: -1e+5 }, {}]; n: 1, n: 2 b: "\\377" [options.more] { d: inf } };
            option (o).(more).b = "x";
            optional int32 n = 1 [(default) = 3, targets = TARGET_TYPE_FILE, targets = TARGET_TYPE_ENUM];
            extensions 10 to 19 [verification = UNVERIFIED];
          }
          message Set { option message_set_wire_format = true; extensions 4 to max; }
          extend Set { optional A item = 2000000000; }
          """,
          """
          edition = "2024"; package visible;
          import option "google/protobuf/java_features.proto";
          option features = { enum_type: CLOSED [pb.java] { large_enum: true } };
          export message A {
            local message B {} export enum E { E_ONE = 1; reserved E_TWO; }
            map<string, string> m = 1 [features.utf8_validation = NONE];
            reserved a, b; extensions 5 to 9;
          }
          extend A { A.E e = 5; A held = 6 [features.message_encoding = DELIMITED]; }
          """);

  @TempDir Path folder;

  private static ParsedSchema parse(String text) {
    return new ProtobufFormat().parse(new SchemaText("PROTOBUF", text), Map.of(), null);
  }

  private String stored(String text) {
    return registry.schema(register("s" + text.hashCode(), text)).orElseThrow().text();
  }

  private void assertMeansWhatProtocSays(List<String> texts) throws Exception {
    List<FileDescriptor> compiled = Protoc.compile(folder, texts);
    List<FileDescriptor> reprinted =
        Protoc.compile(folder, texts.stream().map(this::stored).toList());
    registry.setCompatibility(Compatibility.FULL);
    for (int i = 0; i < texts.size(); i++) {
      String text = texts.get(i);
      var meaning = Protoc.meaning(compiled.get(i));
      String descriptor =
          Base64.getEncoder().encodeToString(compiled.get(i).toProto().toByteArray());
      assertThat(Protoc.meaning(reprinted.get(i))).as(text).isEqualTo(meaning);
      for (String spelling : List.of(text, stored(descriptor))) {
        assertThat(Protoc.meaning(ProtobufSchemas.descriptor(parse(spelling))))
            .as(spelling)
            .isEqualTo(meaning);
      }
      assertThat(stored(stored(text))).isEqualTo(stored(text));
      assertThat(
              registry.incompatibilities(
                  "s" + text.hashCode(), new SchemaText("PROTOBUF", descriptor)))
          .isEmpty();
    }
  }

  @Test
  void cornersOfTheGrammar() throws Exception {
    assertMeansWhatProtocSays(CORNERS);
  }

  @Test
  void optionNamedInBracketsStaysAsRegistriesHoldIt() {
    assertThat(stored("option [a.b] = 1; message A {}")).contains("option [a.b] = 1;");
  }

  /** A change of this text would give registered schemas new ids. */
  @Test
  void storedTextKeepsItsOrderAndSpelling() {
    assertThat(
            stored(
                """
                import public "google/protobuf/any.proto"; import "./google/protobuf/empty.proto";
                package a-b;
                message A {
                  optional group G = 1 {} oneof o { group H = 2 {} bool b = 3; }
                  optional float f = 4 [(x).y = { k: 1 m { t: 'a' "b" } k: 2 }, default = 1.50];
                  extensions 9 [verification = UNVERIFIED]; option features.(z) = Z;
                }"""))
        .isEqualTo(
            """
            syntax = "proto2";
            package a-b;

            import "google/protobuf/empty.proto";
            import public "google/protobuf/any.proto";

            message A {
              option features.(z) = Z;
              optional float f = 4 [default = 1.50, (x).y = {k: [1, 2], m: {t: "ab"}}];
              optional group G = 1 {
              }
              oneof o {
                bool b = 3;
                group H = 2 {
                }
              }
              extensions 9;
            }
            """);
  }

  @Test
  void randomFilesArePrintedMergedAndNarrowed() throws Exception {
    Random random = new Random(1);
    List<String> writers = new ArrayList<>();
    List<String> readers = new ArrayList<>();
    for (int seed = 0; seed < 32; seed++) {
      String writer = SYNTAXES.get(seed % 4);
      String reader = SYNTAXES.get(seed / 4 % 4);
      boolean hasGroups = !writer.equals("proto3") && !reader.equals("proto3");
      writers.add(new RandomFiles(seed).version(writer, hasGroups, random));
      readers.add(new RandomFiles(seed).version(reader, hasGroups, random));
    }
    assertMeansWhatProtocSays(writers);
    registry.setCompatibility(Compatibility.NONE);

    List<String> merged = new ArrayList<>();
    for (int i = 0; i < writers.size(); i++) {
      merged.add(ProtobufSchemas.merge(parse(writers.get(i)), parse(readers.get(i))).text().text());
    }
    List<FileDescriptor> both = Protoc.compile(folder, merged);
    for (int i = 0; i < writers.size(); i++) {
      Descriptor whole = both.get(i).getMessageTypes().get(0);
      for (String version : List.of(writers.get(i), readers.get(i))) {
        Descriptor type = ProtobufSchemas.descriptor(parse(version)).getMessageTypes().get(0);
        DynamicMessage value = new RandomMessages(random).message(type);
        assertThat(DynamicMessage.parseFrom(whole, value.toByteString()).toString())
            .as(merged.get(i))
            .doesNotContainPattern("(?m)^ *\\d+[: ]");
        assertSurvives(
            value, version, version.equals(writers.get(i)) ? readers.get(i) : writers.get(i));
      }
    }
  }

  /** A service with the other version changes one field, and every other arrives as it was. */
  private void assertSurvives(DynamicMessage value, String writer, String reader) throws Exception {
    Map<String, Object> narrow = new HashMap<>(config);
    narrow.put("carryover.value.schema", reader);
    Serde<Carried<DynamicMessage>> serde = CarryoverSerde.wrapping(DynamicMessage.class, narrow);
    byte[] in = framed(register("in-value", writer), value.toByteArray());
    byte[] out = republish(serde, in, read -> read.map(GrammarTest::stamped));

    assertThat(id(out)).isEqualTo(id(in));
    assertThat(DynamicMessage.parseFrom(value.getDescriptorForType(), body(out)))
        .as(writer + reader)
        .isEqualTo(stamped(value));
  }

  private static DynamicMessage stamped(DynamicMessage message) {
    FieldDescriptor stamp = message.getDescriptorForType().findFieldByName("stamp");
    return message.toBuilder().setField(stamp, 42).build();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          message A { int32 a = 1; }                                | line 1, column 19: a proto2 field must be
          edition = "2023"; message A { optional int32 a = 1; }     | features.field_presence
          edition = "2023"; message A { group G = 1 {} }            | features.message_encoding
          edition = "2023"; option features.field_presence = MAYBE; | features.field_presence has a bad value
          edition = "2023"; export message A {}                     | expected a declaration
          syntax = "proto3"; message A { int32 a = 4294967296; }    | an integer of 32 bits
          option a = "open;                                         | a quoted text has no end
          message A {} /* open                                      | a comment has no end
          """)
  void whatProtocRefusesIsRefusedWithItsReason(String text, String reason) {
    assertThatThrownBy(() -> register("s", text))
        .isInstanceOf(SchemaRefusedException.class)
        .hasMessageContaining(reason);
  }
}
