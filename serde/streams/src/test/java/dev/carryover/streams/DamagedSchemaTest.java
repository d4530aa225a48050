package dev.carryover.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.carryover.CarryoverSerde;
import dev.carryover.registry.RegistryException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A good record must not become a dead letter because the registry's answer was damaged. */
class DamagedSchemaTest {
  private static final String WHOLE = "{\"schemaType\":\"AVRO\",\"schema\":\"\\\"long\\\"\"}";
  private static final byte[] SEVEN = {0, 0, 0, 0, 1, 14};

  private HttpServer registry;
  private volatile String answer;

  @BeforeEach
  void start() throws IOException {
    registry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    registry.createContext("/", this::reply);
    registry.start();
  }

  @AfterEach
  void stop() {
    registry.stop(0);
  }

  static Stream<Arguments> damages() {
    return Stream.of(
        Arguments.of("long", RegistryException.class), Arguments.of("AVRO", ConfigException.class));
  }

  @ParameterizedTest
  @MethodSource("damages")
  void isNoBadRecordAndIsNotRemembered(String word, Class<?> failure) {
    String url = "http://127.0.0.1:" + registry.getAddress().getPort();
    try (var serde = CarryoverSerde.dropping(Long.class, Map.of("schema.registry.url", url))) {
      answer = WHOLE.replace(word, word.substring(1));
      assertThatThrownBy(() -> serde.deserializer().deserialize("numbers", SEVEN))
          .isInstanceOf(failure)
          .hasMessageContaining("id 1");

      answer = WHOLE;
      assertThat(serde.deserializer().deserialize("numbers", SEVEN)).isEqualTo(7L);
    }
  }

  private void reply(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(200, 0);
      boolean isSchema = exchange.getRequestURI().getPath().startsWith("/schemas/");
      exchange.getResponseBody().write((isSchema ? answer : "[]").getBytes(UTF_8));
    }
  }
}
