package dev.carryover.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/** A loopback server that answers as a test tells it to, and remembers what it was asked. */
final class ScriptedServer implements AutoCloseable {
  static final SchemaText INT = new SchemaText("AVRO", "\"int\"");
  static final Reply FOUND = new Reply(200, "{'schema':'\\'int\\''}");
  static final Reply ABSENT = new Reply(404, "{'error_code':40403,'message':'Schema not found'}");

  record Asked(String uri, Headers headers, String body) {
    String authorization() {
      return headers.getFirst("Authorization");
    }
  }

  /** Single quotes in the body stand for double ones. */
  record Reply(int status, String body) {}

  interface Script {
    Reply answer(Asked asked) throws InterruptedException;
  }

  final List<Asked> asked = new CopyOnWriteArrayList<>();
  volatile Script script = request -> FOUND;

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private ScriptedServer(HttpServer server) throws IOException {
    this.server = server;
    server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  static ScriptedServer http() throws IOException {
    return new ScriptedServer(HttpServer.create());
  }

  static ScriptedServer https(SSLContext context, boolean mutual) throws IOException {
    HttpsServer server = HttpsServer.create();
    server.setHttpsConfigurator(
        new HttpsConfigurator(context) {
          @Override
          public void configure(HttpsParameters connection) {
            SSLParameters parameters = context.getDefaultSSLParameters();
            parameters.setNeedClientAuth(mutual);
            connection.setSSLParameters(parameters);
          }
        });
    return new ScriptedServer(server);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      var request =
          new Asked(exchange.getRequestURI().toString(), exchange.getRequestHeaders(), body);
      asked.add(request);
      Reply reply = script.answer(request);
      exchange.getResponseHeaders().add("Location", "/elsewhere");
      exchange.sendResponseHeaders(reply.status(), 0);
      exchange.getResponseBody().write(reply.body().replace('\'', '"').getBytes(UTF_8));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  int port() {
    return server.getAddress().getPort();
  }

  String url() {
    return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:" + port();
  }

  /** A client of this server that hardly waits between retries, with further keys and values. */
  SchemaRegistry client(Object... settings) {
    Map<String, Object> config =
        new HashMap<>(Map.of("schema.registry.url", url(), "retries.wait.ms", 1));
    for (int i = 0; i < settings.length; i += 2) {
      config.put((String) settings[i], settings[i + 1]);
    }
    return SchemaRegistry.open(config);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }
}
