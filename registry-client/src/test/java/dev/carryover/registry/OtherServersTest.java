package dev.carryover.registry;

import static dev.carryover.registry.ScriptedServer.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.registry.ScriptedServer.Asked;
import dev.carryover.registry.ScriptedServer.Reply;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ways in which Karapace, Redpanda and Apicurio differ from Confluent's server. */
class OtherServersTest {
  @AutoClose private final ScriptedServer server = ScriptedServer.http();
  @AutoClose private final SchemaRegistry client = server.client();

  OtherServersTest() throws IOException {}

  @Test
  void anImportThatGetsAnotherIdFails() {
    server.script = asked -> new Reply(200, "{'id':1}");

    assertThatThrownBy(() -> client.importVersion(new SchemaVersion("s", 1, 7, INT), null))
        .isInstanceOf(RegistryException.class)
        .hasMessageContaining("the id 1, not 7");
  }

  @Test
  void aServerMayStateNoTypeAndNoGuid() {
    assertThat(client.schema(1)).contains(INT);
    assertThat(client.guid(1)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "409 | {'error_code':40901,'message':'why'} | INCOMPATIBLE  | why",
        "409 | Conflict                             | INCOMPATIBLE  | HTTP 409",
        "422 | {'error_code':422,'message':['why']} | INVALID       | why",
        "422 | {'error_code':42205,'message':'why'} | NOT_PERMITTED | why",
        "413 | Too large                            | TOO_LARGE     | HTTP 413"
      })
  void theStatusDecidesARefusal(
      int status, String body, SchemaRefusedException.Reason reason, String message) {
    server.script = asked -> new Reply(status, body);

    assertThatThrownBy(() -> client.register("a+b c/d", INT))
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            SchemaRefusedException.class, e -> assertThat(e.reason()).isEqualTo(reason));
    assertThat(server.asked)
        .extracting(Asked::uri)
        .containsExactly("/subjects/a%2Bb%20c%2Fd/versions?normalize=false");
  }

  @Test
  void aServerWithoutThriftIsSaidToLackIt() {
    server.script = asked -> new Reply(422, "{'error_code':42201,'message':'Invalid schema'}");

    assertThatThrownBy(() -> client.register("s", new SchemaText("THRIFT", "struct S {}")))
        .hasMessageContaining("this registry does not take the type THRIFT");
    assertThatThrownBy(() -> client.register("s", INT)).hasMessageNotContaining("does not take");
  }

  @Test
  void aSchemaWithAnEncryptionRuleIsRefused() {
    String version =
        "{'subject':'s','version':1,'id':7,'schema':'x','ruleSet':{'domainRules':[{'type':'%s'}]}}";
    server.script = asked -> new Reply(200, version.formatted("CEL"));
    assertThat(client.latest("s")).isPresent();

    server.script = asked -> new Reply(200, version.formatted("ENCRYPT"));
    assertThatThrownBy(() -> client.latest("s"))
        .isInstanceOf(RegistryException.class)
        .hasMessageContaining("encryption rule");
    assertThatThrownBy(() -> client.schema(7)).hasMessageContaining("encryption rule");
  }

  @Test
  void aLookupWithoutReferencesIsCompleted() {
    String version = "{'subject':'s','version':3,'id':7,'schema':'x'%s}";
    String references = ",'references':[{'name':'N','subject':'n','version':1}]";
    server.script =
        asked ->
            new Reply(
                200, version.formatted(asked.uri().contains("/versions/3") ? references : ""));
    var schema = new SchemaText("AVRO", "x", List.of(new SchemaText.Reference("N", "n", 1)));

    assertThat(client.lookup("s", schema)).contains(new SchemaVersion("s", 3, 7, schema));
  }

  @Test
  void versionsAreCheckedOneByOneWhereTheyMustBe() {
    server.script =
        asked ->
            switch (asked.uri().replaceFirst("\\?.*", "")) {
              case "/subjects/s/versions" -> new Reply(200, "[1,2]");
              case "/config/s" -> new Reply(404, "{'error_code':40401,'message':'none'}");
              case "/config" -> new Reply(200, "{'compatibilityLevel':'FULL_TRANSITIVE'}");
              case "/compatibility/subjects/s/versions/1" ->
                  new Reply(200, "{'is_compatible':false}");
              case "/compatibility/subjects/s/versions/2" ->
                  new Reply(200, "{'is_compatible':true}");
              default -> new Reply(404, "'Not found'");
            };

    assertThat(client.incompatibilities("s", INT)).containsExactly("the registry gives no reason");
  }

  @Test
  void listsAreCompleteWithAndWithoutPaging() {
    List<Integer> page = IntStream.rangeClosed(1, 1000).boxed().toList();

    server.script =
        asked -> new Reply(200, asked.uri().contains("offset=0") ? page.toString() : "[1001]");
    assertThat(client.versions("s")).hasSize(1001);

    server.script = asked -> new Reply(200, page.toString());
    assertThat(client.versions("s")).isEqualTo(page);
  }
}
