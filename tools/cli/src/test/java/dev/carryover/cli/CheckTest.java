package dev.carryover.cli;

import static dev.carryover.cli.Cli.OFFLINE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.carryover.cli.Cli.Result;
import dev.carryover.cli.format.SchemaFiles;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckTest {
  @TempDir Path folder;

  /** A schema with these fields, whose JSON may use single quotes. */
  static String order(String extension, String fields) {
    return switch (extension) {
      case "avsc" ->
          "{'type':'record','name':'Order','fields':[%s]}".formatted(fields).replace('\'', '"');
      case "avdl" ->
          "schema Order; "
              + (fields.contains("record Order") ? fields : "record Order { " + fields + " }");
      case "proto" -> "syntax = \"proto3\"; message Order { " + fields + " }";
      case "thrift" -> fields.contains("struct Order") ? fields : "struct Order { " + fields + " }";
      default -> "{'type':'object',%s}".formatted(fields).replace('\'', '"');
    };
  }

  private Path file(String name, String fields) throws IOException {
    return Files.writeString(folder.resolve(name), order(name.replaceFirst(".*\\.", ""), fields));
  }

  /** Each row has all the changes, as path:kind and then whom they break. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          avdl | int a; | int a; string b = ""; | b:added | any
          avdl | int a; | int a; string b; | b:added:new | producers-first
          avdl | int a; string b; | int a; | b:removed:old | consumers-first
          avdl | int a; | long a; | a:retyped:old | consumers-first
          avdl | int a; | string a; | a:retyped:new:old | none
          avdl | int a; | int @aliases(["a"]) b; | b:renamed:old | consumers-first
          avdl | int a = 1; | /** Now with a doc. */ int a = 2; | a:other | any
          avdl | int a; int b; | int b; int a; | :cosmetic | any
          avdl | record Order { Order? next; int a; } | record Order { Order? next; } | a:removed:old | consumers-first
          avdl | enum E {A} record Order { E a; array<E> b; } | enum E {A,B} record Order { E a; array<E> b; } | a:symbols-added:old b:symbols-added:old | consumers-first
          avdl | record L {int x;} record Order { array<L?> a; } | record L {int x; int y;} record Order { array<L?> a; } | a[].y:added:new | producers-first
          avdl | record L {int x;} record Order { L a; map<L> b; } | record L {int x; int y;} record Order { L a; map<L> b; } | a.y:added:new b{}.y:added:new | producers-first
          avdl | record L {int p; int x;} record Order { L? a; L b; } | record L {int p; int x; int y;} record Order { L? a; L b; } | a.y:added:new b.y:added:new | producers-first
          proto | int32 a = 1; | int32 a = 1; string b = 2; | b:added | any
          proto | int32 a = 1; | int32 b = 1; | b:renamed | any
          proto | int32 a = 1; | string a = 1; | a:retyped:new:old | none
          proto | message L { int32 x = 1; } repeated L a = 1; | message L { bytes x = 1; } repeated L a = 1; | a[].x:retyped:new:old | none
          proto | int32 a = 1; | int32 a = 1; message L {} L b = 2; | b:added Order.L:added:old | consumers-first
          proto | int32 a = 1; int32 b = 2; | oneof o { int32 a = 1; int32 b = 2; } | a:other b:other Order.o:other:new | producers-first
          thrift | 1: i32 a | 1: i32 a, 2: string b | b:added | any
          thrift | 1: i32 a | 1: i32 a, 2: required string b | b:added:new | producers-first
          thrift | 1: i32 a | 2: i32 a | a:renumbered:new:old | none
          thrift | 1: required i32 a | 1: optional i32 a | a:required:old | consumers-first
          thrift | struct L {1: i32 x} struct Order {1: list<L> a} | struct L {1: i64 x} struct Order {1: list<L> a} | a[].x:retyped:new:old | none
          json | 'properties':{'a':{'type':'integer'}} | 'properties':{'a':{'type':'number'}} | a:retyped:old | consumers-first
          json | 'properties':{} | 'properties':{'a':{'type':'string'}} | a:added:new | producers-first
          json | 'properties':{'a':{}} | 'properties':{'a':{}},'required':['a'] | a:required:new | producers-first
          json | 'properties':{'a':{'items':{'$ref':'#/$defs/L'}}},'$defs':{'L':{'properties':{'x':{'maxLength':3}}}} | 'properties':{'a':{'items':{'$ref':'#/$defs/L'}}},'$defs':{'L':{'properties':{'x':{'maxLength':2}}}} | a[].x:other:new | producers-first
          json | 'properties':{'next':{'$ref':'#'},'a':{'enum':[1]}} | 'properties':{'next':{'$ref':'#'},'a':{'enum':[1,2]}} | a:other:old | consumers-first
          """)
  void listsEachChangeWithWhomItBreaks(
      String extension, String before, String after, String changes, String deploy)
      throws IOException {
    Path old = file("old." + extension, before);
    Path next = file("new." + extension, after);

    JsonNode report = new ObjectMapper().readTree(OFFLINE.run("check", "--json", old, next).out());

    List<String> found = new ArrayList<>();
    for (JsonNode change : report.at("/comparisons/0/changes")) {
      String breaks =
          (change.get("breaksNewReaders").isEmpty() ? "" : ":new")
              + (change.get("breaksOldReaders").isEmpty() ? "" : ":old");
      found.add(change.get("path").asText() + ":" + change.get("kind").asText() + breaks);
      assertThat(change.get("fix").isTextual()).isEqualTo(!breaks.isEmpty());
    }
    assertThat(String.join(" ", found)).isEqualTo(changes);
    assertThat(report.get("deploy").asText()).isEqualTo(deploy);
    for (Compatibility level : List.of(Compatibility.BACKWARD, Compatibility.FORWARD)) {
      assertThat(OFFLINE.run("check", "--level", level, old, next).status())
          .isEqualTo(registryAccepts(level, old, next) ? 0 : 1);
    }
  }

  private static boolean registryAccepts(Compatibility level, Path old, Path next) {
    try (var registry =
        SchemaRegistry.open(
            Map.of("schema.registry.url", "mock://" + Cluster.uniqueName("check")))) {
      registry.setCompatibility(level);
      registry.register("s", new SchemaFiles(List.of()).load(old).text());
      return registry
          .incompatibilities("s", new SchemaFiles(List.of()).load(next).text())
          .isEmpty();
    }
  }

  @Test
  void explainsARefusalToPeople() throws IOException {
    Path old = file("1.avdl", "string id;");
    Path next = file("2.avdl", "string id; string? coupon = null; string currency;");

    assertThat(OFFLINE.run("check", old, next))
        .isEqualTo(
            new Result(
                1,
                """
                %s -> %s: 2 changes
                  + coupon    added: null | string, default null
                  + currency  added: string
                      breaks new readers: the writer lacks this field and the reader gives it no default
                      fix: give it a default or, if it was renamed, its old name as an alias

                Incompatible at level BACKWARD.
                Deploy producers first, and consumers once no old record is left for them to read.
                """
                    .formatted(old, next),
                ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          avdl | decimal(9,2) a; | decimal(9,4) a; | SCALE_CHANGED: Order.a is decimal(9,4) and was decimal(9,2) in
          avdl | decimal(9,2) a; | decimal(5,2) a; | NARROWED: Order.a
          avdl | array<timestamp_ms?> a; | array<union {null, @logicalType("timestamp-micros") long}> a; | UNIT_CHANGED: Order.a[] is timestamp-micros and was timestamp-millis
          avdl | time_ms a; | @logicalType("time-micros") long a; | UNIT_CHANGED: Order.a
          avdl | date a; | timestamp_ms a; | MEANING_CHANGED: Order.a
          avdl | long a; | double a; | DIGITS_LOST: Order.a
          avsc | {'name':'a','type':'int'} | {'name':'b','type':'string','default':null} | BAD_DEFAULT: Order.b
          avsc | {'name':'a','type':'int'} | {'name':'unit-price','type':'int','default':0} | refuse the schema: "unit-price"
          proto | int64 a = 1; | int32 a = 1; | NARROWED: Order.a
          proto | int32 a = 1; int32 b = 2; | int32 a = 1; | add "reserved 2;"
          thrift | 1: i32 a | 1: i32 b | Order.b reuses the id 1
          json | `'title':'a'` | `'title':'b','title':'a'` | line 1 repeats the key "title"
          json | `'additionalProperties':false` | `'properties':{'a':{'type':'strng'}}` | the type "strng" is none
          """)
  void warnsOfWhatRegistriesMiss(String extension, String before, String after, String warning)
      throws IOException {
    Path old = file("old." + extension, before);
    Path next = file("new." + extension, after);

    assertThat(OFFLINE.run("check", old, next).ok())
        .contains(warning, "with 1 warning")
        .doesNotContain("version 0");
    assertThat(OFFLINE.run("check", "--fail-on-warning", old, next).status()).isOne();
    assertThat(OFFLINE.run("check", "--fail-on-warning", old, old).ok())
        .contains("no field or type changed");
  }

  @Test
  void onlyATransitiveLevelJudgesAgainstEveryOldSchema() throws IOException {
    Object[] files = {
      file("1.avdl", "int a;"), file("2.avdl", "int a; int b = 0;"), file("3.avdl", "int a; int b;")
    };

    assertThat(OFFLINE.with(files).run("check").ok())
        .contains("breaks new readers", "BACKWARD_TRANSITIVE would");
    assertThat(OFFLINE.with(files).run("check", "--level", "backward-transitive").status()).isOne();
  }

  @Test
  void lenientPolicyLetsOptionalPropertiesCome() throws IOException {
    Cli cli =
        OFFLINE.with(
            file("1.json", "'properties':{}"),
            file("2.json", "'properties':{'a':{'type':'string'}}"));

    assertThat(cli.run("check").status()).isOne();
    assertThat(cli.run("check", "--policy", "lenient").ok()).contains("any order");
  }

  @Test
  void anotherFormatIsIncompatible() throws IOException {
    Result result = OFFLINE.run("check", file("1.avdl", "int a;"), file("2.proto", "int32 a = 1;"));

    assertThat(result.status()).isOne();
    assertThat(result.out()).contains("format: AVRO -> PROTOBUF");
  }

  @Test
  void subjectGivesTheVersionsAndTheLevel() throws IOException {
    String url = "mock://" + Cluster.uniqueName("check");
    Cli cli = OFFLINE.with("--registry", url);
    Path narrower = file("narrower.avdl", "decimal(9,4) a;");
    try (var registry = SchemaRegistry.open(Map.of("schema.registry.url", url))) {
      assertThat(cli.run("check", "--subject", "s", narrower).failed(2))
          .contains("no subject \"s\"");
      assertThat(cli.run("check", "--subject", "s", "--allow-new-subject", narrower).ok())
          .contains("no version yet");

      SchemaText first =
          new SchemaFiles(List.of()).load(file("1.avdl", "decimal(9,2) a; int b;")).text();
      registry.register("s", first);
      assertThat(cli.run("check", "--subject", "s", narrower).ok())
          .contains("s:1 -> ", "- b", "SCALE_CHANGED");
      assertThat(cli.run("check", "--subject", "s", "s:1").ok()).contains("already, as version 1");
      assertThat(cli.run("check", "s:latest", narrower).ok()).contains("s:1 -> ");

      registry.setCompatibility("s", Compatibility.FULL);
      assertThat(cli.run("check", "--subject", "s", narrower).status()).isOne();
      cli.run("check", "--subject", "s", "--level", "backward", narrower).ok();
      assertThat(registry.versions("s")).containsExactly(1);
    }
  }

  @Test
  void whatCannotBeCheckedHasStatusTwo() throws IOException {
    Path good = file("good.avdl", "int a;");

    assertThat(OFFLINE.run("check", good).failed(2)).contains("old schemas");
    assertThat(OFFLINE.run("check", good, "nowhere.avsc").failed(2)).contains("nowhere.avsc");
    assertThat(OFFLINE.run("check", good, "s:1").failed(2)).contains("--registry");
    assertThat(OFFLINE.run("check", "--level", "sideways", good, good).failed(2))
        .contains("full-transitive");
  }

  @Test
  void namesFromASchemaCannotSteerTheTerminal() throws IOException {
    Cli cli =
        OFFLINE.with(
            file("1.json", "'properties':{}"),
            file("2.json", "'properties':{'\\u001b[2J\\u009b':{'type':'null'}}"));

    assertThat(cli.run("check").out()).contains("\\u001b[2J").doesNotContain("\033", "\u009b");
    assertThat(cli.run("check", "--json").out())
        .containsIgnoringCase("\\u001b[2J")
        .doesNotContain("\033", "\u009b");
  }

  @Test
  void judgesTheZtfAlertSchemas() {
    Path v30 = Cli.outside("ztf/alert-3.0.avsc");
    Path v33 = Cli.outside("ztf/alert-3.3.avsc");
    Path v402 = Cli.outside("ztf/alert-4.02.avsc");

    assertThat(OFFLINE.run("check", "--level", "backward", v33, v402).ok()).contains("+ fp_hists");
    Result refused = OFFLINE.run("check", "--level", "backward", v30, v33);
    assertThat(refused.status()).isOne();
    assertThat(refused.out()).containsPattern("\\+ candidate.drbversion .*\n +breaks new readers");
  }

  @Test
  void theOrderOfDeploymentGoesByEveryOldSchema(@TempDir Path files) throws IOException {
    Path text = Files.writeString(files.resolve("text.avsc"), "\"string\"");
    Path number = Files.writeString(files.resolve("number.avsc"), "\"int\"");

    assertThat(Cli.OFFLINE.run("check", text, number, number).ok())
        .contains("No order of deployment is safe");
  }
}
