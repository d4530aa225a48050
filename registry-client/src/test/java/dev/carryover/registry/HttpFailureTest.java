package dev.carryover.registry;

import static dev.carryover.registry.ScriptedServer.ABSENT;
import static dev.carryover.registry.ScriptedServer.FOUND;
import static dev.carryover.registry.ScriptedServer.INT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.carryover.registry.ScriptedServer.Asked;
import dev.carryover.registry.ScriptedServer.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class HttpFailureTest {
  @AutoClose private final ScriptedServer server = ScriptedServer.http();
  @AutoClose private final SchemaRegistry client = server.client();

  HttpFailureTest() throws IOException {}

  @Test
  void aShortOutageIsRiddenOut() {
    server.script = asked -> server.asked.size() <= 2 ? new Reply(503, "busy") : FOUND;

    assertThat(client.schema(2)).contains(INT);
    assertThat(server.asked).hasSize(3);
  }

  @Test
  void aLastingOutageFailsNewIdsAndSparesKnownOnes() {
    client.schema(1);
    server.script = asked -> new Reply(503, "busy");

    assertThatThrownBy(() -> client.schema(2))
        .isExactlyInstanceOf(RegistryException.class)
        .hasMessageContainingAll(server.url(), "GET /schemas/ids/2", "HTTP 503", "attempts: 4");
    assertThat(client.schema(1)).contains(INT);

    server.script = asked -> FOUND;
    assertThat(client.schema(2)).contains(INT);
  }

  @Test
  void theClientMovesToTheNextUrlAndStaysThere() throws IOException {
    server.script = asked -> new Reply(500, "");
    try (var second = ScriptedServer.http();
        var both =
            server.client(
                "schema.registry.url",
                server.url() + ", " + second.url() + "/base/",
                "schema.registry.max.retries",
                1L)) {
      assertThat(both.schema(1)).contains(INT);
      assertThat(both.schema(2)).contains(INT);

      assertThat(server.asked).hasSize(2);
      assertThat(second.asked)
          .extracting(Asked::uri)
          .containsExactly("/base/schemas/ids/1", "/base/schemas/ids/2");
    }
  }

  @Test
  void aServerThatIsGoneIsAnOutage() {
    server.close();

    assertThatThrownBy(() -> client.schema(1))
        .isExactlyInstanceOf(RegistryException.class)
        .hasMessageContainingAll("did not answer", "ConnectException");
  }

  @Test
  void aBodyThatStallsTimesOut() throws Exception {
    try (var listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var impatient =
            server.client(
                "schema.registry.url",
                "http://127.0.0.1:" + listener.getLocalPort(),
                "http.connect.timeout.ms",
                500,
                "http.read.timeout.ms",
                500,
                "max.retries",
                0)) {
      var failure = new FutureTask<>(() -> catchThrowable(() -> impatient.schema(1)));
      start(failure);
      try (Socket socket = listener.accept()) {
        socket
            .getOutputStream()
            .write("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{".getBytes(UTF_8));

        assertThat(failure.get())
            .isExactlyInstanceOf(RegistryException.class)
            .hasMessageContaining("timed out");
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "404 | <html>Not found</html>                     | Check schema.registry.url",
        "404 | {'error_code':404,'message':'Not Found'}   | Check schema.registry.url",
        "404 | 'Not found'                                | Check schema.registry.url",
        "200 | <html>Please sign in</html>                | not as a schema registry would",
        "200 | {}                                         | not as a schema registry would",
        "200 | {'schema':'x','guid':'x'}                  | expected a UUID",
        "302 | moved                                      | HTTP 302",
        "401 | Unauthorized                               | HTTP 401: it refuses this client",
        "403 | {'error_code':40403,'message':'Forbidden'} | HTTP 403: it refuses this client"
      })
  void onlyTheRegistrysOwnWordMakesAnIdAbsent(int status, String body, String message) {
    server.script = asked -> new Reply(status, body);

    assertThatThrownBy(() -> client.schema(1))
        .isExactlyInstanceOf(RegistryException.class)
        .hasMessageContaining(message);
    assertThat(server.asked).hasSize(1);
  }

  @Test
  void aMissingIdIsRememberedUntilThisClientRegisters() {
    server.script =
        asked -> asked.uri().startsWith("/subjects") ? new Reply(200, "{'id':1}") : ABSENT;
    try (var patient = server.client("missing.id.cache.ttl.sec", 3600)) {
      assertThat(patient.schema(1)).isEmpty();
      assertThat(patient.schema(1)).isEmpty();
      assertThat(server.asked).hasSize(1);

      patient.register("s", INT);
      server.script = asked -> FOUND;
      assertThat(patient.schema(1)).contains(INT);
    }
  }

  @Test
  void aMissingIdIsForgottenInTime() throws InterruptedException {
    server.script = asked -> server.asked.size() == 1 ? ABSENT : FOUND;
    try (var forgetful = server.client("missing.id.cache.ttl.sec", 1)) {
      while (forgetful.schema(1).isEmpty()) {
        Thread.sleep(20);
      }
      assertThat(server.asked).hasSize(2);
    }
  }

  @Test
  void concurrentMissesShareOneRequestAndHoldUpNoOtherId() throws Exception {
    CountDownLatch release = holdId1();
    List<FutureTask<Optional<SchemaText>>> slow = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      slow.add(new FutureTask<>(() -> client.schema(1)));
      awaitBlocked(start(slow.get(i)));
    }

    assertThat(IntStream.rangeClosed(2, 20)).allMatch(id -> client.schema(id).isPresent());
    assertThat(slow).noneMatch(FutureTask::isDone);

    release.countDown();
    for (var fetch : slow) {
      assertThat(fetch.get()).contains(INT);
    }
    assertThat(server.asked).filteredOn(asked -> asked.uri().endsWith("/1")).hasSize(1);
  }

  @Test
  void interruptingOneWaiterFailsNoOther() throws Exception {
    CountDownLatch release = holdId1();
    var first = new FutureTask<>(() -> client.schema(1));
    var second = new FutureTask<>(() -> client.schema(1));
    Thread leader = awaitBlocked(start(first));
    awaitBlocked(start(second));

    leader.interrupt();
    assertThatThrownBy(first::get).hasCauseExactlyInstanceOf(RegistryException.class);
    release.countDown();

    assertThat(second.get()).contains(INT);
  }

  @Test
  void closingEndsCallsAndThreads() throws Exception {
    holdId1();
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    var stuck = new FutureTask<>(() -> client.schema(1));
    awaitBlocked(start(stuck));

    client.close();

    assertThatThrownBy(stuck::get).hasMessageContaining("closed");
    assertThatThrownBy(() -> client.schema(2)).hasMessageContaining("closed");
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> !before.contains(thread))
        .noneMatch(thread -> thread.getName().matches("HttpClient.*|carryover.*"));
  }

  private CountDownLatch holdId1() {
    var release = new CountDownLatch(1);
    server.script =
        asked -> {
          if (asked.uri().endsWith("/1")) {
            release.await();
          }
          return FOUND;
        };
    return release;
  }

  private static Thread start(Runnable task) {
    var thread = new Thread(task);
    thread.start();
    return thread;
  }

  /** Returns once the server holds the request for id 1 and the thread waits for an answer. */
  private Thread awaitBlocked(Thread thread) throws InterruptedException {
    while (server.asked.isEmpty() || !thread.getState().name().endsWith("WAITING")) {
      Thread.sleep(2);
    }
    return thread;
  }
}
