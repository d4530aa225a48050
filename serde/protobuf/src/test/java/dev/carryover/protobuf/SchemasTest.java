package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Text, descriptors, verdicts and warnings, as a registry gives them. */
class SchemasTest extends Fixture {
  private static String base64(FileDescriptorProto file) {
    return Base64.getEncoder().encodeToString(file.toByteArray());
  }

  @Test
  void textAndDescriptorSayWhatProtocSays() throws IOException {
    FileDescriptor compiled = example.next.Legacy.getDescriptor().getFile();
    String printed =
        registry.schema(register("a", base64(compiled.toProto()))).orElseThrow().text();

    assertThat(printed)
        .contains(
            "optional sint32 retries = 3 [default = -3, deprecated = true];",
            "(shop.note) = {text: \"a \\\"key\\\"\"",
            "map<string, Legacy.Tier> tiers = 7;",
            "extensions 100 to max;");
    for (int id : List.of(register("b", printed), source("c", "next", "legacy"))) {
      Descriptor parsed = byRegistry(framed(id, "0a 00")).getDescriptorForType();
      assertThat(facts(parsed)).isEqualTo(facts(example.next.Legacy.getDescriptor()));
      assertThat(register("again" + id, registry.schema(id).orElseThrow().text())).isEqualTo(id);
    }
  }

  private static Set<List<?>> facts(Descriptor type) {
    return type.getFields().stream()
        .<List<?>>map(
            f ->
                List.of(
                    f.getFullName(),
                    f.getNumber(),
                    f.getType(),
                    f.getJsonName(),
                    f.isRequired(),
                    f.isMapField(),
                    f.hasDefaultValue() ? f.getDefaultValue() : ""))
        .collect(Collectors.toSet());
  }

  @Test
  void spellingIsNoPartOfIdentityAndOptionsAre() {
    int id = proto3("s", "message A { optional int32 n = 1; B b = 2; } message B {}");

    assertThat(
            proto3(
                "s", "// Hello\nmessage A {\n optional int32 n=1;\n .shop.B b=2; }\nmessage B { }"))
        .isEqualTo(id);
    assertThat(
            proto3(
                "s",
                "option java_package = 'x'; message A { optional int32 n = 1; B b = 2; } message B {}"))
        .isNotEqualTo(id);
  }

  @Test
  void builtInImportsNeedNoReference() {
    int id =
        proto3(
            "s",
            """
        import "google/type/money.proto"; import "confluent/meta.proto"; import "confluent/type/decimal.proto";
        message A { google.type.Money m = 1; confluent.type.Decimal d = 2 [(confluent.field_meta).tags = "PII"]; }
        """);

    assertThat(shown(framed(id, "0a 02 10 05 12 02 18 02")))
        .isEqualTo("m { units: 5 } d { scale: 2 }");
    assertThat(registry.schema(id).orElseThrow().text())
        .contains("(confluent.field_meta).tags = \"PII\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      edition = "2022"; message A {}                        | edition 2022 is not supported
      syntax = "proto3"; import "b.proto";                  | imports b.proto
      syntax = "proto3"; message A { B b = 1; }             | "B" is not defined
      syntax = "proto3"; message A { int32 a = 1; bool b = 1; } | number 1
      syntax = "proto3"; message A {                        | Syntax error
      """)
  void badSchemaIsRefusedWithItsReason(String text, String reason) {
    assertThatThrownBy(() -> register("s", text))
        .isInstanceOf(SchemaRefusedException.class)
        .hasMessageContaining(reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      int32 a = 1;                       | string b = 2;                            |
      int32 a = 1;                       | bool renamed = 1;                        |
      int64 a = 1;                       | E a = 1; enum E { Z = 0; }               |
      sint32 a = 1; fixed64 b = 2;       | sint64 a = 1; sfixed64 b = 2;            |
      optional string a = 1;             | repeated bytes a = 1;                    |
      int32 a = 1;                       | repeated int32 a = 1;                    |
      int32 a = 1;                       | oneof o { int32 a = 1; bool b = 2; }     |
      oneof o { int32 a = 1; }           | int32 a = 1;                             |
      map<string, int32> a = 1;          | map<string, int64> b = 1;                |
      message B {}                       | message C {}                             | MESSAGE_REMOVED
      int32 a = 1;                       | sint32 a = 1;                            | FIELD_SCALAR_KIND_CHANGED
      float a = 1;                       | double a = 1;                            | FIELD_SCALAR_KIND_CHANGED
      map<string, int32> a = 1;          | map<string, string> a = 1;               | FIELD_SCALAR_KIND_CHANGED
      bytes a = 1;                       | A a = 1;                                 | FIELD_KIND_CHANGED
      A a = 1;                           | B a = 1; message B {}                    | FIELD_NAMED_TYPE_CHANGED
      optional int32 a = 1;              | repeated int32 a = 1;                    | FIELD_NUMERIC_LABEL_CHANGED
      oneof o { bool a = 1; bool b = 2; } | oneof o { bool a = 1; }                 | ONEOF_FIELD_REMOVED
      bool a = 1; bool b = 2;            | oneof o { bool a = 1; bool b = 2; }      | MULTIPLE_FIELDS_MOVED_TO_ONEOF
      oneof o { bool a = 1; } bool b = 2; | oneof o { bool a = 1; bool b = 2; }     | FIELD_MOVED_TO_EXISTING_ONEOF
      """)
  void verdictIsConfluents(String before, String after, String change) {
    proto3("s", "message A { " + before + " }");

    List<String> problems = registry.incompatibilities("s", message(after));

    assertThat(problems)
        .hasSize(change == null ? 0 : 1)
        .allMatch(problem -> problem.contains(change));
  }

  @Test
  void packageAndRequiredFieldsMustStay() {
    register("s", "package a; message A { required int32 n = 1; }");

    assertThat(
            String.join(
                "\n",
                registry.incompatibilities(
                    "s",
                    new SchemaText("PROTOBUF", "package b; message A { required int32 m = 2; }"))))
        .contains("PACKAGE_CHANGED", "REQUIRED_FIELD_REMOVED: A.n", "REQUIRED_FIELD_ADDED: A.m");
  }

  @Test
  void reusedNumberIsReportedAndARenameIsNot() {
    registry.register("s", message("string email = 2;"));
    assertThat(registry.warnings("s", message("string phone = 2;"))).isEmpty();

    registry.register("s", message("reserved 2;"));
    registry.register("s", message("reserved 2; bool other = 3;"));
    registry.deleteVersion("s", 1, false);

    SchemaText reuse = message("string phone = 2; bool other = 3;");
    assertThat(registry.incompatibilities("s", reuse)).isEmpty();
    assertThat(registry.warnings("s", reuse))
        .contains("NUMBER_REUSED: A.phone has number 2, which was string email in version 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      int32 a = 1;            | int64 a = 1;            |
      int32 a = 1;            | reserved 1;             |
      int64 a = 1;            | int32 a = 1;            | NARROWED: A.a
      int32 a = 1;            | uint64 a = 1;           | NARROWED: A.a
      bytes a = 1;            | string a = 1;           | NARROWED: A.a
      repeated string a = 1;  | string a = 1;           | NARROWED: A.a
      int32 a = 1;            | int32 b = 2;            | NUMBER_NOT_RESERVED: A.a
      int32 a = 1;            | int32 b = 1; int32 a = 2; | NUMBER_REUSED: A.b
      """)
  void changeThatCorruptsIsAWarning(String before, String after, String warning) {
    registry.register("s", message(before));

    assertThat(registry.warnings("s", message(after)))
        .hasSize(warning == null ? 0 : 1)
        .allMatch(each -> each.startsWith(warning));
  }

  @ParameterizedTest
  @CsvSource({
    "required, optional, REQUIRED_FIELD_REMOVED: A.a",
    "optional, required, REQUIRED_FIELD_ADDED: A.a"
  })
  void aFieldThatStartsOrStopsBeingRequiredIsAWarning(String before, String after, String warning) {
    String text = "syntax = \"proto2\"; message A { %s string a = 1; }";
    var changed = new SchemaText("PROTOBUF", text.formatted(after));
    registry.register("s", new SchemaText("PROTOBUF", text.formatted(before)));

    assertThat(registry.incompatibilities("s", changed)).isEmpty();
    assertThat(registry.warnings("s", changed)).singleElement().asString().startsWith(warning);
  }

  private static SchemaText message(String fields) {
    return new SchemaText(
        "PROTOBUF", "syntax = \"proto3\"; package shop; message A { " + fields + " }");
  }
}
