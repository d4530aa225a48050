package dev.carryover.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Documents for the generator's example schemas, one in each format. */
class AsyncApiTest {
  private static final Path SCHEMAS = Path.of("../generator/src/test/resources");
  private static final Path NODE = Path.of("../../src-test/integration/node");

  private final Cli cli = Cli.OFFLINE.with("--registry", "mock://" + UUID.randomUUID());

  @BeforeEach
  void register() {
    Map.of(
            "a-value",
            "order.avsc",
            "a-key",
            "order.thrift",
            "p.v1-value",
            "order.proto",
            "t-value",
            "order.thrift",
            "j-value",
            "awkward.json")
        .forEach(
            (subject, file) ->
                cli.run("registry", "register", subject, SCHEMAS.resolve(file)).ok());
  }

  @Test
  void describesEachTopicsValuesAndKeys() throws IOException {
    JsonNode document =
        new ObjectMapper()
            .readTree(
                cli.run(
                        "asyncapi",
                        "a",
                        "t",
                        "--bootstrap-servers",
                        "127.0.0.1:1",
                        "--title",
                        "Shop")
                    .ok());

    JsonNode message = document.at("/channels/a/messages/shop.Order");
    JsonNode order = document.at(message.at("/payload/$ref").asText().substring(1));
    assertThat(document.at("/info/title").asText()).isEqualTo("Shop");
    assertThat(document.at("/servers/broker1"))
        .hasToString("{\"host\":\"127.0.0.1:1\",\"protocol\":\"kafka\"}");
    assertThat(order.get("description").asText()).isEqualTo("What a customer bought.");
    assertThat(order.get("required")).hasToString("[\"order_id\",\"placed\",\"payment\"]");
    assertThat(order.at("/properties/placed"))
        .hasToString("{\"type\":\"string\",\"format\":\"date-time\"}");
    assertThat(order.at("/properties/replaces/anyOf/0")).isEqualTo(message.get("payload"));
    assertThat(message.at("/x-value-schema/schema").asText()).contains("timestamp-millis");
    assertThat(message.at("/bindings/kafka/key").toString()).contains("a-key.Order");
    assertThat(document.at("/channels/t/messages/shop.Order").has("bindings")).isFalse();
  }

  @Test
  void refusesATopicWithoutASchema() {
    assertThat(cli.run("asyncapi", "a", "b").failed(1)).contains("no subject \"b-value\"");
    assertThat(cli.run("asyncapi", "{a}").failed(1)).contains("not the name of a topic");
  }

  @Test
  void asyncApisOwnParserAcceptsTheDocument(@TempDir Path folder) throws Exception {
    if (System.getenv("CI") == null) {
      assumeTrue(
          Files.isDirectory(NODE.resolve("node_modules/@asyncapi/parser")),
          "needs `npm install` in " + NODE);
    }
    String document =
        cli.run("asyncapi", "a", "p.v1", "t", "j", "--bootstrap-servers", "127.0.0.1:1").ok();

    Process parser =
        new ProcessBuilder("node", NODE.resolve("asyncapi-parser.js").toString())
            .redirectInput(Files.writeString(folder.resolve("asyncapi.json"), document).toFile())
            .redirectErrorStream(true)
            .start();

    assertThat(Cli.drain(parser.getInputStream()).join().lines())
        .containsExactly(
            "a: shop.Order", "p.v1: shop.Order shop.Refund", "t: shop.Order", "j: Awkward____one");
    assertThat(parser.waitFor()).isZero();
  }
}
