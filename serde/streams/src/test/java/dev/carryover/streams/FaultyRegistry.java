package dev.carryover.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.server.RegistryServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Map;

/** A registry behind a gateway that can be told to answer with an error in plain text. */
final class FaultyRegistry implements AutoCloseable {
  private final HttpClient client = HttpClient.newHttpClient();
  private final SchemaRegistry store;
  private final RegistryServer server;
  private final HttpServer gateway;
  private volatile int failure;

  FaultyRegistry(Map<String, ?> storeConfig) throws IOException {
    store = SchemaRegistry.open(storeConfig);
    server = RegistryServer.builder(store).port(0).start();
    gateway =
        HttpServer.create(new InetSocketAddress(InetAddress.getAllByName("127.0.0.1")[0], 0), 0);
    gateway.createContext("/", this::handle);
    gateway.start();
  }

  String url() {
    return "http://127.0.0.1:" + gateway.getAddress().getPort();
  }

  void failWith(int status) {
    failure = status;
  }

  void recover() {
    failure = 0;
  }

  private void handle(HttpExchange exchange) throws IOException {
    int status = failure;
    if (status != 0) {
      answer(exchange, status, "text/plain", "Not today".getBytes(UTF_8));
      return;
    }
    byte[] body = exchange.getRequestBody().readAllBytes();
    var request =
        HttpRequest.newBuilder(URI.create(server.url() + exchange.getRequestURI()))
            .header("Content-Type", "application/json")
            .method(exchange.getRequestMethod(), BodyPublishers.ofByteArray(body));
    var response = client.sendAsync(request.build(), BodyHandlers.ofByteArray()).join();
    answer(exchange, response.statusCode(), "application/json", response.body());
  }

  private static void answer(HttpExchange exchange, int status, String type, byte[] body)
      throws IOException {
    try (exchange) {
      exchange.getResponseHeaders().set("Content-Type", type);
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    gateway.stop(0);
    server.close();
    store.close();
  }
}
