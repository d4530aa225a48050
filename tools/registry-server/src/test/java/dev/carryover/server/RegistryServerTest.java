package dev.carryover.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.registry.Compatibility;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyStore;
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
  private static final String VERSION = "{'subject':'a+b','version':1,'id':1," + STORED + "}";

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
        "GET /mode | | {'mode':'READWRITE'}"
      })
  void answers(String line, String body, String expected) throws Exception {
    HttpResponse<String> response = send(line, body, "application/json; charset=UTF-8");

    assertThat(response.body().replace('"', '\'')).isEqualTo(expected);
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
        "POST /subjects/a+b/versions | {'schema':'[]'} | 409",
        "POST /subjects/s/versions | {'schema':{}} | 42201",
        "POST /subjects/s/versions | {'schema':'[]','ruleSet':{'domainRules':[{}]}} | 42201",
        "GET /subjects/a+b/versions/0 | | 42202",
        "PUT /config | {'compatibility':'SIDEWAYS'} | 42203",
        "PUT /mode | {'mode':'IMPORT'} | 42204",
        "POST /subjects/s/versions | {'schema':'[]','id':9} | 42205",
        "POST /subjects/__GLOBAL/versions | " + STRING + " | 42208"
      })
  void refuses(String line, String body, String code) throws Exception {
    HttpResponse<String> response = send(line, body, "application/json");

    assertThat(response.body()).matches("\\{\"error_code\":" + code + ",\"message\":\".+\"}");
    assertThat(response.statusCode()).hasToString(code.substring(0, 3));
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
