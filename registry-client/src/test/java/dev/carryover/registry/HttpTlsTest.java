package dev.carryover.registry;

import static dev.carryover.registry.ScriptedServer.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class HttpTlsTest {
  @TempDir static Path folder;
  private static TestKey local;
  private static TestKey stranger;

  @BeforeAll
  static void createKeys() throws Exception {
    local = TestKey.create(folder.resolve("local"), "ip:127.0.0.1");
    stranger = TestKey.create(folder.resolve("stranger"), "dns:stranger.invalid");
  }

  @Test
  void onlyATrustedServerIsAsked() throws Exception {
    try (var server = ScriptedServer.https(local.trusting(local), false)) {
      assertThatThrownBy(() -> fetch(server))
          .isExactlyInstanceOf(RegistryException.class)
          .hasMessageContaining("SSLHandshakeException");
      assertThat(server.asked).isEmpty();

      assertThat(
              fetch(
                  server,
                  "truststore.location",
                  local.file().toString(),
                  "truststore.password",
                  TestKey.PASSWORD))
          .contains(INT);
      Path pem =
          Files.writeString(
              folder.resolve("trusted.pem"), stranger.certificatePem() + local.certificatePem());
      assertThat(
              fetch(
                  server,
                  "truststore.location",
                  pem.toString(),
                  "truststore.type",
                  "PEM",
                  "enabled.protocols",
                  "TLSv1.2"))
          .contains(INT);
    }
  }

  @Test
  void hostNamesAreVerifiedUnlessThatIsTurnedOff() throws Exception {
    String trust = "truststore.certificates";
    String check = "endpoint.identification.algorithm";
    try (var server = ScriptedServer.https(stranger.trusting(local), false)) {
      assertThatThrownBy(() -> fetch(server, trust, stranger.certificatePem()))
          .hasMessageContaining("No subject alternative names");
      assertThatThrownBy(() -> fetch(server, trust, local.certificatePem(), check, ""))
          .hasMessageContaining("SSLHandshakeException");
      assertThat(server.asked).isEmpty();

      assertThat(fetch(server, trust, stranger.certificatePem(), check, "")).contains(INT);
    }
  }

  @Test
  void mutualTlsTakesTheKeyInEachForm() throws Exception {
    String trust = "truststore.certificates";
    String trusted = local.certificatePem();
    String chain = stranger.certificatePem();
    Path pem = Files.writeString(folder.resolve("key.pem"), stranger.encryptedKeyPem() + chain);
    try (var server = ScriptedServer.https(local.trusting(stranger), true)) {
      assertThatThrownBy(() -> fetch(server, trust, trusted))
          .isExactlyInstanceOf(RegistryException.class);
      assertThat(server.asked).isEmpty();

      assertThat(
              fetch(
                  server,
                  trust,
                  trusted,
                  "keystore.location",
                  stranger.file().toString(),
                  "keystore.password",
                  TestKey.PASSWORD))
          .contains(INT);
      assertThat(
              fetch(
                  server,
                  trust,
                  trusted,
                  "keystore.key",
                  stranger.keyPem(),
                  "keystore.certificate.chain",
                  chain))
          .contains(INT);
      assertThat(
              fetch(
                  server,
                  trust,
                  trusted,
                  "keystore.location",
                  pem.toString(),
                  "keystore.type",
                  "PEM",
                  "key.password",
                  TestKey.PASSWORD))
          .contains(INT);
    }
  }

  @Test
  void aWrongStorePasswordFailsAtStartUp() throws Exception {
    try (var server = ScriptedServer.https(local.trusting(local), false)) {
      assertThatThrownBy(
              () ->
                  fetch(
                      server,
                      "keystore.location",
                      local.file().toString(),
                      "keystore.password",
                      "guess1"))
          .isInstanceOf(ConfigException.class)
          .hasMessageContainingAll("key store", "password")
          .hasMessageNotContaining("guess1");
    }
  }

  /** Takes keys without their {@code schema.registry.ssl.} prefix, and values. */
  private static Optional<SchemaText> fetch(ScriptedServer server, String... ssl) {
    List<Object> settings = new ArrayList<>(List.of("max.retries", 0));
    for (int i = 0; i < ssl.length; i += 2) {
      settings.addAll(List.of("schema.registry.ssl." + ssl[i], ssl[i + 1]));
    }
    try (SchemaRegistry client = server.client(settings.toArray())) {
      return client.schema(1);
    }
  }
}
