package dev.carryover.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.registry.Compatibility;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shapes and codes that other people's clients see. Single quotes stand for double ones. */
class RegistryServerTest {
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final String GUID = "095d71cf-1255-6b9d-5e33-0ad575b3df5d";
  private static final String STRING = "{'schema':'\\'string\\''}";
  private static final String STORED =
      "'schemaType':'AVRO','schema':'\\'string\\'','guid':'" + GUID + "'";
  private static final String VERSION =
      "{'subject':'a+b','version':1,'id':1," + STORED + ",'ts':0,'deleted':false}";

  @AutoClose private final SchemaRegistry store = open("mock://" + UUID.randomUUID());
  @AutoClose private final RegistryServer server = RegistryServer.builder(store).port(0).start();

  @BeforeEach
  void fill() {
    store.register("a+b", new SchemaText("AVRO", "\"string\""));
    store.register("gone", new SchemaText("AVRO", "\"int\""));
    store.deleteSubject("gone", false);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "GET / | | {}",
        "GET /associations/resources/-/orders?resourceType=topic | | []",
        "GET /schemas/types | | ['AVRO']",
        "GET /schemas | | [" + VERSION + "]",
        "GET /schemas?latestOnly=true&deleted=true&limit=1 | | [" + VERSION + "]",
        "GET /schemas/ids/1?fetchMaxId=false&subject= | | {" + STORED + "}",
        "GET /schemas/guids/" + GUID + " | | {" + STORED + "}",
        "GET /schemas/ids/1/schema | | 'string'",
        "GET /schemas/ids/1/subjects | | ['a+b']",
        "GET /schemas/ids/1/versions | | [{'subject':'a+b','version':1}]",
        "GET /subjects?deleted=True | | ['a+b','gone']",
        "GET /subjects?deleted=true&offset=1&limit=-1 | | ['gone']",
        "GET /subjects?deletedOnly=true | | ['gone']",
        "GET /subjects?subjectPrefix=b | | []",
        "GET /subjects/a+b/versions/LATEST | | " + VERSION,
        "GET /subjects/a%2Bb/versions/-1/schema | | 'string'",
        "POST /subjects/a+b | " + STRING + " | " + VERSION,
        "POST /subjects/a+b/versions?normalize=False | " + STRING + " | " + VERSION,
        "POST /compatibility/subjects/a+b/versions/ | {'schema':'[]'} | {'is_compatible':false}",
        "POST /compatibility/subjects/new/versions/latest | "
            + STRING
            + " | {'is_compatible':true}",
        "DELETE /subjects/a+b/versions/latest | | 1",
        "DELETE /subjects/gone?permanent=true | | [1]",
        "GET /config/a+b?defaultToGlobal=true | | {'compatibilityLevel':'BACKWARD'}",
        "PUT /config/new | {'compatibility':'full'} | {'compatibility':'FULL'}",
        "DELETE /config | | {'compatibilityLevel':'BACKWARD'}",
        "PUT /config | {'compatibility':'NONE','normalize':false,'alias':null} | {'compatibility':'NONE'}",
        "GET /schemas/ids/1?fetchMaxId=true&subject=:.:a | | {" + STORED + ",'maxId':2}",
        "GET /schemas/ids/2/subjects | | []",
        "GET /schemas/ids/2/subjects?deleted=true | | ['gone']",
        "GET /schemas/ids/2/versions?deleted=true | | [{'subject':'gone','version':1}]",
        "GET /schemas/guids/" + GUID + "/ids | | [{'context':'.','id':1}]",
        "GET /subjects?subjectPrefix=:*: | | ['a+b']",
        "GET /subjects/:.:a+b/versions | | [1]",
        "GET /v1/metadata/id | | {'id':'','scope':{'path':[],'clusters':{'kafka-cluster':'','schema-registry-cluster':'schema-registry'}}}",
        "GET /v1/metadata/version | | {'version':'unknown','commitId':'unknown'}",
        "PUT /mode/a+b | {'mode':'readonly'} | {'mode':'READONLY'}",
        "GET /mode/a+b?defaultToGlobal=true | | {'mode':'READWRITE'}",
        "GET /mode | | {'mode':'READWRITE'}"
      })
  void answers(String line, String body, String expected) throws Exception {
    HttpResponse<String> response = send(line, body, "application/json; charset=UTF-8");

    assertThat(response.body().replace('"', '\'').replaceAll("'ts':\\d{13}", "'ts':0"))
        .isEqualTo(expected);
    assertThat(response.statusCode()).isEqualTo(200);
    assertThat(response.headers().firstValue("Content-Type"))
        .contains("application/vnd.schemaregistry.v1+json");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "GET /nowhere | | 404",
        "PUT /subjects | {} | 405",
        "GET /subjects?limit=many | | 400",
        "POST /subjects/s/versions | { | 400",
        "GET /subjects/gone/versions | | 40401",
        "GET /subjects/gone/versions/1 | | 40401",
        "POST /subjects/new | " + STRING + " | 40401",
        "DELETE /config/a+b | | 40401",
        "GET /subjects/a+b/versions/2 | | 40402",
        "GET /schemas/ids/99999999999 | | 40403",
        "GET /schemas/guids/x | | 40403",
        "POST /subjects/a+b | {'schema':'[]'} | 40403",
        "DELETE /subjects/gone | | 40404",
        "DELETE /subjects/a+b?permanent=true | | 40405",
        "DELETE /subjects/gone/versions/1 | | 40406",
        "DELETE /subjects/a+b/versions/1?permanent=true | | 40407",
        "GET /config/a+b | | 40408",
        "GET /mode/a+b | | 40409",
        "POST /subjects/a+b/versions | {'schema':'[]'} | 40901",
        "POST /subjects/s/versions | {'schema':{}} | 42201",
        "POST /subjects/s/versions | {'schema':'[]','ruleSet':{'domainRules':[{}]}} | 42201",
        "GET /subjects/a+b/versions/0 | | 42202",
        "PUT /config | {'compatibility':'SIDEWAYS'} | 42203",
        "PUT /mode | {'mode':'FORWARD'} | 42204",
        "DELETE /mode/a+b | | 40401",
        "GET /subjects/a+b/metadata?key=k&value=v | | 40403",
        "POST /subjects/s/versions | {'schema':'[]','metadata':{'properties':[]}} | 42201",
        "POST /subjects/s/versions | {'schema':'[]','version':9} | 42205",
        "POST /subjects/s/versions | {'schema':'[]','id':9} | 42205",
        "POST /subjects/__GLOBAL/versions | " + STRING + " | 42208"
      })
  void refuses(String line, String body, String code) throws Exception {
    HttpResponse<String> response = send(line, body, "application/json");

    assertThat(response.body()).matches("\\{\"error_code\":" + code + ",\"message\":\".+\"}");
    assertThat(response.statusCode()).hasToString(code.substring(0, 3));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "PUT /config | {'compatibility':'NONE','normalize':true} | support normalize",
        "PUT /config/s | {'compatibility':'NONE','compatibilityGroup':'g'} | compatibilityGroup",
        "PUT /config/s | {'alias':'t'} | support alias",
        "PUT /config | {'defaultMetadata':{'properties':{'a':'b'}}} | defaultMetadata",
        "PUT /config | {'compatibility':'NONE','overrideRuleSet':{'domainRules':[{'name':'hide'}]}} | hide",
        "POST /subjects/s/versions | {'schema':'[]','ruleSet':{'migrationRules':[{'name':'up'}]}} | up",
        "POST /subjects/s/versions | {'schema':'[]','schemaTagsToAdd':[{'tags':['a']}]} | schemaTagsToAdd",
        "POST /subjects/:.eu:s/versions | {'schema':'[]'} | no contexts",
        "GET /schemas/ids/1?subject=:.eu:s | | no contexts",
        "GET /subjects?subjectPrefix=:.eu: | | no contexts",
        "GET /contexts/.eu/schemas/ids/1 | | no contexts"
      })
  void namesWhatItCannotHonour(String line, String body, String name) throws Exception {
    HttpResponse<String> response = send(line, body, "application/json");

    assertThat(response.statusCode()).isEqualTo(422);
    assertThat(response.body()).contains(name);
    assertThat(store.subjects()).containsExactly("a+b");
    assertThat(store.compatibility()).isEqualTo(Compatibility.DEFAULT);
    assertThat(store.compatibility("s")).isEmpty();
  }

  @Test
  void findsVersionsByTheirMetadata() throws Exception {
    String first = "{'schema':'[]','metadata':{'properties':{'major':'1','by':'ann'}}}";
    ok("POST /subjects/s/versions", first);
    ok("POST /subjects/s/versions", first.replace("'1'", "'2'"));

    assertThat(ok("GET /subjects/s/metadata?key=by&value=ann", null)).contains("'version':2");
    assertThat(ok("GET /subjects/s/metadata?key=by&value=ann&key=major&value=1", null))
        .contains("'version':1");
    assertThat(ok("POST /subjects/s", first)).contains("'version':1");
    assertThat(ok("GET /schemas/ids/3", null)).contains("'major':'1'");
    assertThat(ok("GET /schemas/guids/" + store.guid(4).orElseThrow(), null))
        .contains("'major':'2'");
  }

  @Test
  void anImportWithoutAVersionGetsTheNextOne() throws Exception {
    ok("PUT /mode/gone", "{'mode':'IMPORT'}");

    for (int attempt = 0; attempt < 2; attempt++) {
      assertThat(ok("POST /subjects/gone/versions", "{'schema':'[]','id':9}"))
          .contains("'version':2,'id':9");
    }
    assertThat(ok("GET /subjects/gone/versions/1?deleted=true", null)).contains("'deleted':true");
  }

  @Test
  void spellsOutAvroReferencesOnRequest() throws Exception {
    String fixed = "{\"type\":\"fixed\",\"name\":\"F\",\"size\":1}";
    store.register("f", new SchemaText("AVRO", fixed));
    var reference = new SchemaText.Reference("F", "f", 1);
    store.register("s", new SchemaText("AVRO", "[\"F\"]", List.of(reference)));

    assertThat(ok("GET /subjects/s/versions/1/schema?format=resolved", null))
        .isEqualTo("[{'type':'fixed','name':'F','size':1}]");
  }

  @ParameterizedTest
  @CsvSource({
    "other.example, 421",
    "localhost.other.example, 421",
    "127.0.0.1.other.example:80, 421",
    "LOCALHOST:8081, 200",
    "[::1]:8081, 200"
  })
  void anOpenServerAnswersOnlyAsLocalhost(String host, int status) throws Exception {
    String request = "DELETE /subjects/gone?permanent=true HTTP/1.1\r\nHost: " + host;

    assertThat(statusLine(server, request)).contains(" " + status + " ");
    assertThat(store.subjects(true).contains("gone")).isEqualTo(status != 200);
  }

  @Test
  void aServerWithCredentialsTakesAProxysHostName() throws Exception {
    try (var guarded = RegistryServer.builder(store).port(0).credentials("a", "b").start()) {
      String request = "GET / HTTP/1.1\r\nHost: other.example\r\nAuthorization: Basic YTpi";
      assertThat(statusLine(guarded, request)).contains(" 200 ");
    }
  }

  @Test
  void slowBodiesHoldUpNoOtherRequest() throws Exception {
    String head =
        "POST /subjects/s/versions HTTP/1.1\r\nHost: localhost\r\nContent-Length: 15\r\n"
            + "Content-Type: application/json\r\nExpect: 100-continue";
    List<Socket> slow = new ArrayList<>();
    try {
      while (slow.size() < 250) {
        Socket socket = connect(server, head);
        slow.add(socket);
        String waiting = "HTTP/1.1 100 Continue\r\n\r\n";
        assertThat(socket.getInputStream().readNBytes(waiting.length()))
            .asString()
            .isEqualTo(waiting);
        socket.getOutputStream().write('{');
      }
      assertThat(ok("POST /subjects/a+b", STRING)).contains("'id':1");

      slow.get(0).getOutputStream().write("\"schema\":\"[]\"}".getBytes(UTF_8));
      assertThat(statusLine(slow.get(0))).contains(" 200 ");
    } finally {
      for (Socket socket : slow) {
        socket.close();
      }
    }
  }

  @Test
  void aFormPostChangesNothing() throws Exception {
    assertThat(send("POST /subjects/s/versions", STRING, "text/plain").statusCode()).isEqualTo(415);
    assertThat(store.versions("s")).isEmpty();
  }

  @Test
  void requestSizeIsLimited() {
    var large = new SchemaText("AVRO", "\"int\"" + " ".repeat(1000));
    try (var small = RegistryServer.builder(store).port(0).maxRequestBytes(1000).start();
        var client = open(small.url())) {
      assertThatThrownBy(() -> client.register("s", large))
          .isInstanceOf(SchemaRefusedException.class)
          .hasMessageContaining("over 1000 bytes");
    }
  }

  @Test
  void credentialsGuardEveryRequest() {
    try (var guarded = RegistryServer.builder(store).port(0).credentials("ann", "pass").start();
        var anonymous = open(guarded.url());
        var wrong = open(guarded.url().replace("//", "//ann:pas@"));
        var right = open(guarded.url().replace("//", "//ann:pass@"))) {
      assertThatThrownBy(() -> anonymous.schema(1))
          .isInstanceOf(RegistryException.class)
          .hasMessageContaining("HTTP 401");
      assertThatThrownBy(() -> wrong.deleteSubject("a+b", false)).hasMessageContaining("HTTP 401");
      assertThat(right.subjects()).containsExactly("a+b");
    }
  }

  @Test
  void onlyLoopbackIsOpenWithoutCredentials() throws Exception {
    var everywhere = RegistryServer.builder(store).address(InetAddress.getByAddress(new byte[4]));

    assertThat(server.url()).isEqualTo("http://127.0.0.1:" + server.port());
    assertThatThrownBy(everywhere::check).hasMessageContaining("Set credentials");
    assertThatCode(everywhere.allowAnonymous()::check).doesNotThrowAnyException();
  }

  @Test
  void aTakenPortIsNamed() {
    assertThatThrownBy(() -> RegistryServer.builder(store).port(server.port()).start())
        .hasMessageContaining("cannot listen on 127.0.0.1:" + server.port());
  }

  @Test
  void servesHttps(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("key.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    new ProcessBuilder(
            keytool,
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=test",
            "-ext",
            "san=ip:127.0.0.1",
            "-keystore",
            file.toString(),
            "-storepass",
            "secret")
        .start()
        .waitFor();
    var keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(KeyStore.getInstance(file.toFile(), "secret".toCharArray()), "secret".toCharArray());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);

    try (var secure = RegistryServer.builder(store).port(0).tls(context).start();
        var client =
            SchemaRegistry.open(
                Map.of(
                    "schema.registry.url", secure.url(),
                    "schema.registry.ssl.truststore.location", file.toString(),
                    "schema.registry.ssl.truststore.password", "secret"))) {
      assertThat(secure.url()).startsWith("https://");
      assertThat(client.compatibility()).isEqualTo(Compatibility.BACKWARD);
    }
  }

  private static Socket connect(RegistryServer to, String head) throws IOException {
    var socket = new Socket(InetAddress.getLoopbackAddress(), to.port());
    socket.setSoTimeout(20_000);
    socket.getOutputStream().write((head + "\r\n\r\n").getBytes(UTF_8));
    return socket;
  }

  private static String statusLine(RegistryServer to, String head) throws IOException {
    try (Socket socket = connect(to, head)) {
      return statusLine(socket);
    }
  }

  private static String statusLine(Socket socket) throws IOException {
    return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
  }

  private String ok(String line, String body) throws Exception {
    HttpResponse<String> response = send(line, body, "application/json");
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return response.body().replace('"', '\'');
  }

  private static SchemaRegistry open(String url) {
    return SchemaRegistry.open(Map.of("schema.registry.url", url));
  }

  private HttpResponse<String> send(String line, String body, String type) throws Exception {
    String[] methodAndPath = line.split(" ", 2);
    var content = HttpRequest.BodyPublishers.ofString(body == null ? "" : body.replace('\'', '"'));
    return HTTP.send(
        HttpRequest.newBuilder(URI.create(server.url() + methodAndPath[1]))
            .header("Content-Type", type)
            .method(methodAndPath[0], content)
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
