package dev.carryover.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.registry.ScriptedServer.Asked;
import dev.carryover.registry.ScriptedServer.Reply;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the client sends for contexts and associations, and what it makes of the answers. */
class HttpContextsTest {
  private final ScriptedServer server;

  HttpContextsTest() throws IOException {
    server = ScriptedServer.http();
  }

  @AfterEach
  void close() {
    server.close();
  }

  @ParameterizedTest
  @CsvSource({
    "'', a b&c-value, /schemas/ids/1?subject=a+b%26c-value",
    "'', :.eu:orders-value, /schemas/ids/1?subject=%3A.eu%3A",
    "'', '', /schemas/ids/1",
    "/contexts/.eu, orders-value, /contexts/.eu/schemas/ids/1"
  })
  void anIdIsAskedForWithItsSubjectUnlessTheContextIsKnown(
      String base, String subject, String uri) {
    try (var registry = server.client("schema.registry.url", server.url() + base)) {
      assertThat(registry.forSubject(subject).schema(1)).contains(ScriptedServer.INT);
      assertThat(registry.forSubject(subject).schema(1)).contains(ScriptedServer.INT);
    }

    assertThat(server.asked).extracting(Asked::uri).containsExactly(uri);
  }

  @Test
  void theSubjectsOfTheUrlsOwnContextHaveNoPrefix() {
    server.script = asked -> new Reply(200, "[':.eu:orders-value']");

    try (var registry = server.client("schema.registry.url", server.url() + "/contexts/eu")) {
      assertThat(registry.subjects()).containsExactly("orders-value");
    }
  }

  @Test
  void aContextWithoutSettingsOfItsOwnHasTheRegistrys() {
    server.script =
        asked ->
            asked.uri().endsWith("?defaultToGlobal=true")
                ? new Reply(
                    200,
                    "{'compatibilityLevel':'FULL','compatibilityPolicy':'LENIENT','mode':'READONLY'}")
                : new Reply(
                    404,
                    "{'error_code':%d}".formatted(asked.uri().endsWith("mode") ? 40409 : 40408));

    try (var registry = server.client("schema.registry.url", server.url() + "/contexts/.eu")) {
      assertThat(registry.compatibility()).isEqualTo(Compatibility.FULL);
      assertThat(registry.policy(null)).contains(CompatibilityPolicy.LENIENT);
      assertThat(registry.mode(null)).contains(RegistryMode.READONLY);
    }
  }

  @Test
  void aGatewayThatHasLostTheRegistrySaysNothingAboutAssociations() {
    server.script = asked -> new Reply(404, "<html>Not found</html>");

    try (var registry = server.client()) {
      assertThatThrownBy(() -> registry.associatedSubjects(null, "orders", false))
          .isInstanceOf(RegistryException.class)
          .hasMessageContaining("Check schema.registry.url");
    }
  }

  @Test
  void aServerWithoutAssociationsHasNoneButARefusalIsAnError() {
    try (var registry = server.client()) {
      server.script =
          asked ->
              asked.uri().equals("/schemas/types")
                  ? new Reply(200, "['AVRO']")
                  : new Reply(404, "'Not found'");
      assertThat(registry.associatedSubjects(null, "orders", true)).isEmpty();

      server.script = asked -> new Reply(403, "");
      assertThatThrownBy(() -> registry.associatedSubjects("east", "orders", false))
          .isInstanceOf(RegistryException.class);
    }

    assertThat(server.asked)
        .extracting(Asked::uri)
        .containsExactly(
            "/associations/resources/-/orders?resourceType=topic&associationType=key",
            "/schemas/types",
            "/associations/resources/east/orders?resourceType=topic&associationType=value");
  }
}
