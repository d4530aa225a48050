package dev.carryover.registry;

import static dev.carryover.registry.ScriptedServer.FOUND;
import static dev.carryover.registry.ScriptedServer.INT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.registry.ScriptedServer.Asked;
import dev.carryover.registry.ScriptedServer.Reply;
import java.io.IOException;
import java.util.Base64;
import java.util.stream.Stream;
import org.apache.kafka.common.config.types.Password;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpAuthTest {
  private static final String BASIC_SOURCE = "basic.auth.credentials.source";
  private static final String BEARER_SOURCE = "bearer.auth.credentials.source";

  @AutoClose private final ScriptedServer server = ScriptedServer.http();
  @AutoClose private final ScriptedServer issuer = ScriptedServer.http();

  HttpAuthTest() throws IOException {}

  @Test
  void basicCredentialsComeFromEachSource() {
    String jaas = "org.example.PlainLoginModule required username=\"ann\" password='p@ss =;é';";
    String expected = basic("ann:p@ss =;é");

    assertThat(
            fetchWith("schema.registry.url", server.url().replace("//", "//ann:p%40ss%20=;%C3%A9@"))
                .authorization())
        .isEqualTo(expected);
    assertThat(
            fetchWith(
                    BASIC_SOURCE,
                    "USER_INFO",
                    "schema.registry.basic.auth.user.info",
                    "ann:p@ss =;é")
                .authorization())
        .isEqualTo(expected);
    assertThat(
            fetchWith(BASIC_SOURCE, "SASL_INHERIT", "sasl.jaas.config", new Password(jaas))
                .authorization())
        .isEqualTo(expected);
    assertThat(fetchWith("sasl.jaas.config", jaas).authorization()).isNull();
  }

  @Test
  void aStaticTokenGoesWithItsHeaders() {
    Asked asked =
        fetchWith(
            BEARER_SOURCE,
            "STATIC_TOKEN",
            "bearer.auth.token",
            "t0ken",
            "bearer.auth.logical.cluster",
            "lsrc-1",
            "bearer.auth.identity.pool.id",
            "pool-1",
            "request.header.X-Team",
            "orders");

    assertThat(asked.authorization()).isEqualTo("Bearer t0ken");
    assertThat(
            Stream.of("target-sr-cluster", "Confluent-Identity-Pool-Id", "X-Team")
                .map(asked.headers()::getFirst))
        .containsExactly("lsrc-1", "pool-1", "orders");
  }

  @Test
  void anOauthTokenIsReusedUntilItIsRejected() {
    issueTokens(3600);
    try (SchemaRegistry client = oauthClient()) {
      client.schema(1);
      client.schema(2);
      server.script = asked -> asked.authorization().endsWith("t1") ? new Reply(401, "") : FOUND;
      assertThat(client.schema(3)).contains(INT);
    }

    assertThat(server.asked)
        .extracting(Asked::authorization)
        .containsExactly("Bearer t1", "Bearer t1", "Bearer t1", "Bearer t2");
    assertThat(issuer.asked.get(0).authorization()).isEqualTo(basic("app:hunter2"));
    assertThat(issuer.asked.get(0).body())
        .isEqualTo("grant_type=client_credentials&scope=read+a%26b");
  }

  @Test
  void anExpiredOauthTokenIsRenewed() {
    issueTokens(0);
    try (SchemaRegistry client = oauthClient()) {
      client.schema(1);
      client.schema(2);
    }

    assertThat(server.asked)
        .extracting(Asked::authorization)
        .containsExactly("Bearer t1", "Bearer t2");
  }

  @Test
  void oauthSettingsCanBeKafkasOwn() {
    issueTokens(3600);

    Asked asked =
        fetchWith(
            BEARER_SOURCE,
            "SASL_OAUTHBEARER_INHERIT",
            "sasl.oauthbearer.token.endpoint.url",
            issuer.url(),
            "sasl.jaas.config",
            "a.Module required clientId='app' clientSecret='hunter2' extension_logicalCluster='c'"
                + " extension_identityPoolId='p';");

    assertThat(asked.authorization()).isEqualTo("Bearer t1");
    assertThat(asked.headers().getFirst("target-sr-cluster")).isNull();
    assertThat(asked.headers().getFirst("Confluent-Identity-Pool-Id")).isEqualTo("p");
    assertThat(issuer.asked.get(0).authorization()).isEqualTo(basic("app:hunter2"));
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 401, 404, 503})
  void aFailingIssuerIsNamedAndNotQuoted(int status) {
    issuer.script = asked -> new Reply(status, "{'error':'bad secret hunter2'}");

    try (SchemaRegistry client = oauthClient()) {
      assertThatThrownBy(() -> client.schema(1))
          .isExactlyInstanceOf(RegistryException.class)
          .hasMessageContaining("token endpoint at " + issuer.url())
          .hasMessageNotContaining("hunter2");
    }
    assertThat(server.asked).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 403, 502})
  void refusedCredentialsStayOutOfTheError(int status) {
    server.script = asked -> new Reply(status, "Rejected hunter2 in " + asked.authorization());

    assertThatThrownBy(
            () -> fetchWith("schema.registry.url", server.url().replace("//", "//ann:hunter2@")))
        .isExactlyInstanceOf(RegistryException.class)
        .hasMessageContainingAll("schema registry at " + server.url(), "HTTP " + status)
        .hasMessageNotContainingAny("hunter2", "Basic ");
  }

  @Test
  void requestsGoThroughTheProxy() {
    Asked asked =
        fetchWith(
            "schema.registry.url",
            issuer.url(),
            "proxy.host",
            "127.0.0.1",
            "proxy.port",
            server.port());

    assertThat(asked.uri()).isEqualTo(issuer.url() + "/schemas/ids/1");
    assertThat(issuer.asked).isEmpty();
  }

  private void issueTokens(int seconds) {
    issuer.script =
        asked ->
            new Reply(
                200,
                "{'access_token':'t%d','expires_in':%d}".formatted(issuer.asked.size(), seconds));
  }

  private SchemaRegistry oauthClient() {
    return server.client(
        BEARER_SOURCE,
        "OAUTHBEARER",
        "bearer.auth.issuer.endpoint.url",
        issuer.url() + "/token",
        "bearer.auth.client.id",
        "app",
        "bearer.auth.client.secret",
        "hunter2",
        "bearer.auth.scope",
        "read a&b");
  }

  private Asked fetchWith(Object... settings) {
    try (SchemaRegistry client = server.client(settings)) {
      assertThat(client.schema(1)).contains(INT);
      return server.asked.get(server.asked.size() - 1);
    }
  }

  private static String basic(String userInfo) {
    return "Basic " + Base64.getEncoder().encodeToString(userInfo.getBytes(UTF_8));
  }
}
