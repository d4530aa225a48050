package dev.carryover.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.CompatibilityPolicy;
import dev.carryover.registry.RegistryMode;
import dev.carryover.registry.SchemaMetadata;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.server.RegistryServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Between two of Carryover's servers, and from an imitation of Confluent's. */
class RegistryCopyTest {
  private static final SchemaText INT = new SchemaText("AVRO", "\"int\"");
  private static final SchemaText LONG = new SchemaText("AVRO", "\"long\"");
  private static final SchemaText THRIFT = new SchemaText("THRIFT", "struct A {}");
  private static final SchemaText FIXED =
      new SchemaText("AVRO", "{\"type\":\"fixed\",\"name\":\"F\",\"size\":1}");
  private static final SchemaText USES_FIXED =
      new SchemaText("AVRO", "[\"F\"]", List.of(new Reference("F", "fixed", 1)));

  @AutoClose private final SchemaRegistry source = newRegistry();
  @AutoClose private final SchemaRegistry target = newRegistry();
  @AutoClose private final RegistryServer from = RegistryServer.builder(source).port(0).start();
  @AutoClose private final RegistryServer to = RegistryServer.builder(target).port(0).start();

  @Test
  void copiesEverythingAndThenCatchesUp() {
    var metadata = new SchemaMetadata(Map.of(), Map.of("owner", "ann"), Set.of());
    source.setMode(null, RegistryMode.IMPORT);
    source.importVersion(new SchemaVersion("fixed", 1, 20, FIXED), null);
    source.importVersion(new SchemaVersion("a/b c", 5, 10, USES_FIXED), null);
    source.setMode(null, null);
    source.register("numbers", INT, metadata);
    source.register("thrift", THRIFT);
    source.deleteSubject("a/b c", false);
    source.deleteSubject("fixed", false);
    source.setCompatibility(Compatibility.FULL);
    source.setCompatibility("numbers", Compatibility.NONE);
    source.setPolicy("numbers", CompatibilityPolicy.LENIENT);

    assertThat(copied())
        .contains("Copied 4 versions, 2 soft deletes and 2 levels.", "Verified")
        .doesNotContain("Warning");
    assertThat(contents(target)).isEqualTo(contents(source));
    assertThat(target.metadata(21)).contains(metadata);
    assertThat(target.mode(null)).contains(RegistryMode.READWRITE);

    source.register("numbers", LONG);
    source.deleteVersion("numbers", 1, false);
    source.setCompatibility("numbers", null);
    assertThat(copied()).contains("Copied 1 version, 1 soft delete and 1 level.");
    assertThat(contents(target)).isEqualTo(contents(source));
    assertThat(copied()).contains("Copied 0 versions, 0 soft deletes and 0 levels.");
  }

  @Test
  void aDryRunListsTheChangesAndMakesNone() {
    source.register("s", INT);
    source.deleteSubject("s", false);
    source.setCompatibility(Compatibility.FULL);

    assertThat(copy("--dry-run").ok())
        .isEqualTo("add\ts:1\tid 1\ndelete\ts:1\tsoft\nlevel\t(registry)\tFULL\n");
    assertThat(contents(target)).isEqualTo(contents(newRegistry()));
  }

  @Test
  void everyClashIsNamedBeforeAnythingIsWritten() {
    source.register("a", INT);
    source.register("b", LONG);
    source.register("c", FIXED);
    source.register("fine", THRIFT);
    target.register("c", new SchemaText("AVRO", "\"string\""));
    removeForGood(target, "gone", new SchemaText("AVRO", "\"bytes\""));
    List<?> before = contents(target);

    Cli.Result result = copy();

    assertThat(result.status()).isOne();
    assertThat(result.err())
        .contains(
            "Id 1 is a:1 in the source, and another schema, c:1, in the target",
            "Id 2 is b:1 in the source, and was another schema in the target",
            "c:1 has id 3 in the source, and id 1 in the target",
            "Nothing was copied");
    assertThat(contents(target)).isEqualTo(before);
    assertThat(target.mode(null)).contains(RegistryMode.READWRITE);
  }

  @Test
  void theTargetNeverGivesOutAnIdThatTheSourceHasUsed() {
    source.register("s", INT);
    source.register("later", THRIFT);
    int retired = removeForGood(source, "gone", LONG);

    copied("--exclude", "lat.*");
    assertThat(target.subjects(true)).containsExactly("s");
    assertThat(target.register("new", FIXED)).isEqualTo(retired + 1);

    copied();
    assertThat(target.latest("later")).isEqualTo(source.latest("later"));
  }

  @Test
  void anExcludedSubjectCannotBeReferredTo() {
    source.register("fixed", FIXED);
    source.register("s", USES_FIXED);

    assertThat(copy("--exclude", "fixed").err()).contains("s:1: it refers to fixed:1");
    assertThat(target.subjects(true)).isEmpty();
  }

  @Test
  void modesAreRespectedAndKept() {
    source.register("s", INT);
    Cli cli = Cli.OFFLINE.with("--registry", to.url());
    assertThat(cli.run("registry", "mode", "--set", "readonly").ok()).isEqualTo("READONLY\n");
    assertThat(cli.run("registry", "mode", "s").ok()).isEqualTo("READONLY\tinherited\n");
    assertThat(copy().failed(1)).contains("The target is read-only");

    cli.run("registry", "mode", "--set", "import").ok();
    cli.run("registry", "mode", "s", "--set", "readwrite").ok();
    assertThat(copied()).contains("stays in the mode IMPORT");
    assertThat(target.mode(null)).contains(RegistryMode.IMPORT);
    assertThat(target.mode("s")).contains(RegistryMode.READWRITE);
  }

  @Test
  void aCopyThatFailsLeavesTheTargetClosedAndCanGoOn() {
    source.register("s", INT);
    source.register(
        "large",
        new SchemaText("AVRO", "{\"type\":\"int\",\"x\":\"%s\"}".formatted("x".repeat(500))));
    try (var strict = RegistryServer.builder(target).port(0).maxRequestBytes(400).start()) {
      assertThat(Cli.OFFLINE.run("registry", "copy", from.url(), strict.url()).failed(1))
          .contains("over 400 bytes", "Run the copy again");
    }
    assertThat(target.mode(null)).contains(RegistryMode.IMPORT);

    assertThat(copied()).contains("Copied 1 version");
    assertThat(contents(target)).isEqualTo(contents(source));
  }

  @Test
  void eachSideHasItsOwnCredentialsAndNoneIsPrinted(@TempDir Path folder) throws IOException {
    source.register("s", INT);
    Path file =
        Files.writeString(
            folder.resolve("to.properties"),
            "basic.auth.credentials.source=USER_INFO\nbasic.auth.user.info=bob:secret2\n");
    try (var one = RegistryServer.builder(source).port(0).credentials("ann", "secret1").start();
        var two = RegistryServer.builder(target).port(0).credentials("bob", "secret2").start()) {
      Cli cli = Cli.OFFLINE;
      String withPassword = one.url().replace("//", "//ann:secret1@");

      Cli.Result refused =
          cli.run("registry", "copy", withPassword, two.url(), "--from-config", file);
      assertThat(refused.err()).contains("HTTP 401").doesNotContain("secret");
      Cli.Result taken = cli.run("registry", "copy", withPassword, two.url(), "--to-config", file);
      assertThat(taken.ok() + taken.err()).doesNotContain("secret");
    }
    assertThat(target.schema(1)).contains(INT);
  }

  @Test
  void whatCannotBeCopiedFromConfluentsServerIsNamed() throws IOException {
    String version = "{'subject':'%s','version':1,'id':%d,'schema':'[]'%s}";
    String encrypt = ",'ruleSet':{'domainRules':[{'name':'hide','type':'ENCRYPT'}]}";
    HttpServer confluent =
        scripted(
            Map.of(
                "/config", "{'compatibilityLevel':'BACKWARD'}",
                "/subjects", "['plain','secret','checked',':.eu:orders']",
                "/subjects/plain/versions", "[1]",
                "/subjects/plain/versions/1", version.formatted("plain", 7, ""),
                "/schemas/ids/7", "{'maxId':30}",
                "/config/plain", "{'normalize':true}",
                "/associations/subjects/plain", "[{'resourceName':'orders'}]",
                "/subjects/secret/versions", "[1]",
                "/subjects/secret/versions/1", version.formatted("secret", 8, encrypt),
                "/config/checked",
                    "{'defaultRuleSet':{'domainRules':[{'name':'adult','type':'CEL'}]}}"));
    String url = "http://127.0.0.1:" + confluent.getAddress().getPort();
    try {
      Cli.Result refused = Cli.OFFLINE.run("registry", "copy", url, to.url());
      assertThat(refused.status()).isOne();
      assertThat(refused.err())
          .containsPattern("secret:1 has rules.*\"hide\" \\(ENCRYPT\\)")
          .containsPattern("checked has rules.*\"adult\" \\(CEL\\)")
          .contains(":.eu:orders is in another context");
      assertThat(target.subjects(true)).isEmpty();

      Cli.Result rest = Cli.OFFLINE.run("registry", "copy", url, to.url(), "--exclude", "[^p].*");
      assertThat(rest.ok() + rest.err())
          .contains("plain has settings that are not copied: normalize, associations");
      assertThat(target.latest("plain").map(SchemaVersion::id)).contains(7);
      assertThat(target.register("new", INT)).isEqualTo(31);
    } finally {
      confluent.stop(0);
    }
  }

  @Test
  void excludedIdsAreReservedAlsoWhereTheSourceDoesNotTellItsHighest() throws IOException {
    String version = "{'subject':'%s','version':1,'id':%d,'schema':'[]'}";
    HttpServer other =
        scripted(
            Map.of(
                "/config", "{'compatibilityLevel':'BACKWARD'}",
                "/subjects", "['a','b']",
                "/subjects/a/versions", "[1]",
                "/subjects/a/versions/1", version.formatted("a", 7),
                "/schemas/ids/7", "{'schema':'[]'}",
                "/subjects/b/versions", "[1]",
                "/subjects/b/versions/1", version.formatted("b", 8)));
    try {
      String url = "http://127.0.0.1:" + other.getAddress().getPort();
      Cli.OFFLINE.run("registry", "copy", url, to.url(), "--exclude", "b").ok();
    } finally {
      other.stop(0);
    }

    assertThat(target.register("new", INT)).isEqualTo(9);
  }

  @Test
  void sensitiveMetadataIsCopiedOnlyOnRequest() {
    var metadata = new SchemaMetadata(Map.of(), Map.of("token", "hunter2"), Set.of("token"));
    source.register("s", INT, metadata);

    assertThat(copy().err())
        .contains("s:1 has the sensitive properties [token]")
        .doesNotContain("hunter2");
    assertThat(target.subjects(true)).isEmpty();

    copied("--allow-sensitive");
    assertThat(target.metadata(1)).contains(metadata);
  }

  /** Answers by path. Single quotes stand for double ones. */
  private static HttpServer scripted(Map<String, String> answers) throws IOException {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String path = exchange.getRequestURI().getPath();
            String body = answers.getOrDefault(path, "{'error_code':40401}");
            exchange.sendResponseHeaders(answers.containsKey(path) ? 200 : 404, 0);
            exchange.getResponseBody().write(body.replace('\'', '"').getBytes(UTF_8));
          }
        });
    server.start();
    return server;
  }

  private Cli.Result copy(Object... options) {
    return Cli.OFFLINE.with(options).run("registry", "copy", from.url(), to.url());
  }

  private String copied(Object... options) {
    Cli.Result result = copy(options);
    assertThat(result.ok()).isEmpty();
    return result.err();
  }

  private static int removeForGood(SchemaRegistry registry, String subject, SchemaText schema) {
    int id = registry.register(subject, schema);
    registry.deleteSubject(subject, false);
    registry.deleteSubject(subject, true);
    return id;
  }

  private static List<?> contents(SchemaRegistry registry) {
    Stream<List<?>> subjects =
        registry.subjects(true).stream()
            .map(
                subject ->
                    List.of(
                        registry.compatibility(subject),
                        registry.policy(subject),
                        registry.versions(subject),
                        registry.versions(subject, true).stream()
                            .flatMap(number -> registry.version(subject, number, true).stream())
                            .map(version -> List.of(version, registry.guid(version.id())))
                            .toList()));
    return List.of(registry.compatibility(), subjects.toList());
  }

  private static SchemaRegistry newRegistry() {
    return SchemaRegistry.open(
        Map.of("schema.registry.url", "mock://" + Cluster.uniqueName("copy")));
  }
}
