package dev.carryover.cli;

import static dev.carryover.cli.Cli.OFFLINE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaFilesTest {
  private static final List<Function<String, byte[]>> AS_SAVED =
      List.of(
          text -> ("\uFEFF" + text).getBytes(UTF_8),
          text -> text.replace("\n", "\r\n").getBytes(UTF_8),
          text -> ("\n\n" + text.replace("\n", "\n\n") + "\n").getBytes(UTF_8),
          text -> text.strip().getBytes(UTF_8));

  /** For each extension an order, and then the file that it takes its address from. */
  private static final Map<String, List<String>> SCHEMAS =
      Map.of(
          "avsc",
          List.of(
              """
              {"type": "record", "name": "Order", "namespace": "shop", "fields": [
                {"name": "to", "type": "Address"}, {"name": "from", "type": ["null", "shop.Address"]}]}
              """,
              """
              {"type": "record", "name": "shop.Address", "fields": [
                {"name": "city", "type": "string", "default": "Bogotá"}]}
              """),
          "avdl",
          List.of(
              "import idl \"common/address.avdl\";\nrecord Order { Address to; }\n",
              "record Address {\n string city = \"Bogotá\";\n}\n"),
          "proto",
          List.of(
              """
              // import "gone.proto";
              import "common/address.proto";
              import "google/protobuf/timestamp.proto";
              message Order { optional Address to = 1; optional google.protobuf.Timestamp at = 2; }
              """,
              "message Address {\n optional string city = 1 [default = \"Bogotá\"];\n}\n"),
          "thrift",
          List.of(
              "include \"common/address.thrift\"\nstruct Order { 1: address.Address to }\n",
              "struct Address {\n 1: string city = \"Bogotá\"\n}\n"),
          "json",
          List.of(
              "{\"properties\":\n {\"to\": {\"$ref\": \"common/address.json#/$defs/Address\"}}}\n",
              "{\"$defs\": {\"Address\":\n {\"properties\": {\"city\": {\"default\": \"Bogotá\"}}}}}\n"));

  @TempDir Path folder;

  private Path write(String name, byte[] content) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.write(file, content);
  }

  private Path write(String name, String text) throws IOException {
    return write(name, text.getBytes(UTF_8));
  }

  private Path save(String in, String extension, String name, Function<String, byte[]> save)
      throws IOException {
    String address = extension.equals("avsc") ? "/address." : "/common/address.";
    write(in + address + extension, save.apply(SCHEMAS.get(extension).get(1)));
    return write(in + "/" + name, save.apply(SCHEMAS.get(extension).get(0)));
  }

  @Test
  void typeChoosesAmongTheRecordsOfAnIdlFile() throws IOException {
    String text = "namespace shop; record Paid { int a; } record Sent { %s b; }";
    Path old = write("1.avdl", text.formatted("int"));
    Path next = write("2.avdl", text.formatted("string"));

    assertThat(OFFLINE.run("check", old, next).failed(2)).contains("[Paid, Sent]", "--type");
    OFFLINE.run("check", old, next, "--type", "Paid").ok();
    assertThat(OFFLINE.run("check", old, next, "--type", "shop.Sent").status()).isEqualTo(1);
    assertThat(OFFLINE.run("merge", old, old, "--type", "Sent").ok()).doesNotContain("Paid");
    assertThat(OFFLINE.run("check", old, next, "--type", "Payed").failed(2))
        .contains("no single type Payed", "shop.Paid");
  }

  @ParameterizedTest
  @ValueSource(strings = {"avsc", "avdl", "proto", "thrift", "json"})
  void filesAsPeopleSaveThemGiveTheSameResult(String extension) throws IOException {
    Path old =
        save(
            "old",
            extension,
            "order." + extension,
            text -> text.replace("Bogotá", "Lima").getBytes(UTF_8));
    Path clean = save("clean", extension, "order." + extension, text -> text.getBytes(UTF_8));
    String expected = OFFLINE.run("check", old, clean).ok().replace(clean.toString(), "NEW");
    assertThat(expected).contains("to.city", "Lima", "Bogotá");

    for (Function<String, byte[]> save : AS_SAVED) {
      Path saved =
          save("my schemas", extension, "An Order." + extension.toUpperCase(Locale.ROOT), save);
      assertThat(OFFLINE.run("check", old, saved).ok().replace(saved.toString(), "NEW"))
          .isEqualTo(expected);
    }
    Path utf16 =
        save("wide", extension, "order." + extension, text -> ("\uFEFF" + text).getBytes(UTF_16LE));
    assertThat(OFFLINE.run("check", old, utf16).ok().replace(utf16.toString(), "NEW"))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"avsc", "avdl", "proto", "thrift", "json"})
  void importsAreRegisteredWithTheirFile(String extension) throws IOException {
    Path file = save("clean", extension, "order." + extension, text -> text.getBytes(UTF_8));
    Cli cli = OFFLINE.with("--registry", "mock://" + Cluster.uniqueName("files"));

    assertThat(cli.run("registry", "register", "s", file).ok()).startsWith("s:1\t");

    assertThat(cli.run("check", "--subject", "s", file).ok())
        .contains("no field or type changed", "already, as version 1");
  }

  @Test
  void propertiesAsPeopleSaveThemGiveTheSameResult() throws IOException {
    String url = "mock://Bogotá-" + Cluster.uniqueName("files");
    Path schema = write("a.thrift", "struct A {}");
    OFFLINE.run("registry", "register", "s", schema, "--registry", url).ok();
    String text =
        "schema.registry.url = " + url + " \n# The application's own:\nvalue.serializer=its.Own\n";

    for (Function<String, byte[]> save : AS_SAVED) {
      Path file = write("my app.properties", save.apply(text));
      assertThat(OFFLINE.run("registry", "list", "--config", file).ok()).isEqualTo("s\n");
    }
    Path latin = write("old.properties", text.getBytes(ISO_8859_1));
    assertThat(OFFLINE.run("registry", "list", "--config", latin).ok()).isEqualTo("s\n");
    assertThat(
            OFFLINE.run("registry", "list", "--config", latin, "--registry", "mock://empty").ok())
        .isEmpty();
  }

  @Test
  void protobufImportsAreFoundFromASourceRootOrTheImportPath() throws IOException {
    write("root/common/a.proto", "message A {}");
    write("vendor/b.proto", "message B {}");
    Path file =
        write(
            "root/shop/order.proto",
            "import \"common/a.proto\"; import public 'b.proto'; message Order { optional A a = 1; optional B b = 2; }");

    assertThat(OFFLINE.run("check", file, file).failed(2))
        .contains("imports b.proto", "--import-path");
    OFFLINE.run("check", file, file, "-I", folder.resolve("vendor")).ok();
  }

  @Test
  void anAvroTypeThatTwoNeighboursDefineDifferentlyIsRefused() throws IOException {
    write("e1.avsc", "{\"type\":\"enum\",\"name\":\"E\",\"symbols\":[\"A\"]}");
    write("e2.avsc", "{\"type\":\"enum\",\"name\":\"E\",\"symbols\":[\"B\"]}");
    Path file = write("order.avsc", CheckTest.order("avsc", "{'name':'e','type':'E'}"));

    assertThat(OFFLINE.run("check", file, file).failed(2)).contains("e1.avsc", "e2.avsc");
  }

  @Test
  void avroInAJsonFileIsAvro() throws IOException {
    String text = CheckTest.order("avsc", "{'name':'a','type':'int'}");

    assertThat(OFFLINE.run("check", write("a.avsc", text), write("a.json", text)).ok())
        .contains("no field or type changed");
  }

  /** The listener never answers, so a fetch would hang. */
  @Test
  @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void anAddressIsLookedUpAmongNeighboursAndNeverFetched() throws IOException {
    try (var listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String url = "http://127.0.0.1:" + listener.getLocalPort() + "/address";
      Path json = write("order.json", "{\"properties\":{\"to\":{\"$ref\":\"" + url + "\"}}}");
      Path idl = write("order.avdl", "import idl \"" + url + "\"; record Order {}");

      assertThat(OFFLINE.run("check", json, json).failed(2)).contains("never fetched");
      assertThat(OFFLINE.run("check", idl, idl).failed(2)).contains("importing");

      write("any name.json", "{\"$id\":\"" + url + "\",\"type\":\"string\"}");
      OFFLINE.run("check", json, json).ok();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a.avsc | ` ` | is empty
          a.avsc | `` | is empty
          a.avsc | {"type": "record" | line 1 is not valid JSON
          a.avsc | {"type":"record","name":"A","fields":[{"name":"a","type":"strin"}]} | the type strin
          a.avsc | {"type":"record","name":"A"} | no fields
          a.avdl | record A {} record B {} | no single top-level record: [A, B]
          a.avdl | record A { int } | line 1
          a.proto | message A { optional Gone a = 1; } | Gone
          a.proto | import "a.proto"; message A {} | imports itself
          a.thrift | struct A { 1: Gone a } | Gone
          a.json | {"properties":{"a":{"$ref":"gone.json"}}} | gone.json
          a.json | {"description":"Bogotá"} | not UTF-8
          a.txt | struct A {} | Cannot tell the format
          """)
  void aBadFileIsNamedWithItsFault(String name, String text, String fault) throws IOException {
    Path file = write(name, text.getBytes(ISO_8859_1));

    assertThat(OFFLINE.run("check", file, file).failed(2))
        .contains(name, fault)
        .doesNotContain("Exception");
  }
}
