package dev.carryover.integration.faults;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.broker.LocalBroker;
import dev.carryover.integration.Broker;
import dev.carryover.integration.Program;
import dev.carryover.integration.faults.FaultyRegistry.Fault;
import dev.carryover.registry.SchemaRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Republishes {@code -Dfaults.records} orders of many versions, some corrupt, while everything that
 * the application depends on fails. Each step asserts that its fault was felt.
 */
@Timeout(value = 30, unit = MINUTES)
class FaultsIT {
  private static final int RECORDS = Integer.getInteger("faults.records", 10_000);

  /** Restarting the broker that other tests share would disturb them. */
  @AutoClose private static final LocalBroker BROKER = LocalBroker.start();

  /** Reading fetches a schema with GET, and writing registers one with POST. */
  private record Trouble(String method, Fault fault, String symptom) {}

  private static final List<Trouble> TROUBLES =
      List.of(
          new Trouble("GET", Fault.UNAVAILABLE, "HTTP 503"),
          new Trouble("POST", Fault.UNAVAILABLE, "HTTP 503"),
          new Trouble("GET", Fault.HANGS, "Timeout"),
          new Trouble("POST", Fault.HANGS, "Timeout"),
          new Trouble("GET", Fault.GARBAGE, "not as a schema registry would"),
          new Trouble("POST", Fault.GARBAGE, "not as a schema registry would"),
          new Trouble("GET", Fault.GARBLED_SCHEMA, "not valid Avro"),
          new Trouble("GET", Fault.NO_ROUTE, "no such route"),
          new Trouble("GET", Fault.REFUSES, "HTTP 401"),
          new Trouble("POST", Fault.REFUSES, "HTTP 401"),
          new Trouble("GET", Fault.FORBIDS, "HTTP 403"));

  /** One for each trouble, and one for each of the four steps before them. */
  private static final int BATCHES = TROUBLES.size() + 4;

  private final String id = Broker.uniqueName("faults");

  @AutoClose
  private final SchemaRegistry store =
      SchemaRegistry.open(Map.of("schema.registry.url", "mock://" + id));

  @TempDir private Path folder;
  @AutoClose private FaultyRegistry registry;
  @AutoClose private Topics topics;
  @AutoClose private Program application;
  private boolean carries = true;
  private int batches;

  /** How much the application had printed when the last batch was sent. */
  private int printedBefore;

  @BeforeEach
  void prepare() throws IOException {
    registry = new FaultyRegistry(store);
    topics = new Topics(new Broker(BROKER.bootstrapServers()), id, store);
  }

  @Test
  void everyGoodRecordArrivesOnceAndWholeAndEveryBadOneIsADeadLetter() throws Exception {
    start();
    sendBatch();
    catchUp();
    topics.assertEverythingArrived();

    killInATransaction();
    registryGoesDown();
    restartBrokerInATransaction();
    for (Trouble trouble : TROUBLES) {
      suffer(trouble);
    }

    int committed = topics.assertEverythingArrived();
    assertThat(committed).isEqualTo(RECORDS);
    assertThat(topics.written()).as("with aborted transactions").isGreaterThan(committed);
    assertThat(application.printed()).doesNotContain(FaultyRegistry.PASSWORD);
  }

  @Test
  void thatTestFailsWithCarryingSwitchedOff() {
    carries = false;

    assertThatThrownBy(this::everyGoodRecordArrivesOnceAndWholeAndEveryBadOneIsADeadLetter)
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("every field of order", "\"added1\": null");
  }

  private void killInATransaction() throws Exception {
    Path hold = holdATransactionOpen();
    assertThat(application.kill().status()).as("the killed process's status").isNotZero();
    Files.delete(hold);
    assertThat(topics.lag()).isPositive();
    start();
    catchUp();
  }

  /**
   * The application stops at the new version, and the one that replaces it at the first it meets.
   */
  private void registryGoesDown() throws Exception {
    registry.goDown();
    awaitStop("/schemas/ids/" + sendBatch(), "ConnectException");
    application.kill();
    start();
    awaitStop("/associations/", "ConnectException");
    registry.comeUp();
    catchUp();
  }

  private void restartBrokerInATransaction() throws Exception {
    Path hold = holdATransactionOpen();
    BROKER.stop();
    Files.delete(hold);
    BROKER.restart();
    catchUp();
  }

  private void suffer(Trouble trouble) throws Exception {
    registry.fail(trouble.method(), trouble.fault());
    int schema = sendBatch();
    awaitStop(
        trouble.method().equals("GET") ? "schema id " + schema + "\\b" : "POST /subjects/",
        trouble.symptom());
    registry.recover();
    catchUp();
  }

  private void start() throws IOException {
    application = Application.start(folder, id, BROKER.bootstrapServers(), registry.url(), carries);
    printedBefore = 0;
  }

  private int sendBatch() throws IOException {
    printedBefore = application.printed().length();
    return topics.sendBatch((RECORDS + batches++) / BATCHES);
  }

  private Path holdATransactionOpen() throws Exception {
    Path hold = Files.createFile(folder.resolve(Application.HOLD));
    sendBatch();
    await("an open transaction", () -> printed("Holding a transaction open"));
    assertThat(topics.hasOpenTransaction()).as("the broker has an open transaction").isTrue();
    return hold;
  }

  private void awaitStop(String call, String symptom) throws Exception {
    String stop = "Stopped by .*RegistryException.*" + call + ".*" + symptom;
    await(stop, () -> printed(stop) || topics.lag() == 0);
    assertThat(topics.lag()).as("records that wait, after %s", stop).isPositive();
  }

  private boolean printed(String regex) throws IOException {
    return Pattern.compile(regex).matcher(application.printed()).find(printedBefore);
  }

  private void catchUp() throws Exception {
    await("the application to catch up", () -> topics.lag() == 0);
  }

  private void await(String what, Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plusSeconds(120 + RECORDS / 10_000);
    while (!condition.call()) {
      assertThat(Instant.now())
          .as("waiting for %s; the application printed:%n%s", what, application.printed())
          .isBefore(deadline);
      Thread.sleep(50);
    }
  }
}
