package dev.carryover.integration.faults;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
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
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two instances count and republish {@code -Dfaults.records} orders of many versions, some corrupt,
 * while everything that they depend on fails. Each step asserts that its fault was felt.
 */
@Timeout(value = 30, unit = MINUTES)
class FaultsIT {
  private static final int RECORDS = Integer.getInteger("faults.records", 10_000);

  private static final String RUNNING = "Running task";

  /** Killing the broker that other tests share would disturb them. */
  private static KillableBroker broker;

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
  private final Instance first = new Instance("first");
  private final Instance second = new Instance("second");
  private boolean carries = true;
  private int batches;

  private final class Instance {
    private final String name;
    private Program process;

    /** How much it had printed when the last batch was sent. */
    private int printedBefore;

    Instance(String name) {
      this.name = name;
    }

    void start() throws IOException {
      process =
          Application.start(folder, id, name, broker.bootstrapServers(), registry.url(), carries);
      printedBefore = 0;
    }

    boolean printed(String regex) throws IOException {
      return Pattern.compile(regex).matcher(process.printed()).find(printedBefore);
    }

    /** Streams keeps it with the state, and makes it a part of the transactional id. */
    String processId() throws IOException {
      Path file = folder.resolve(Path.of("state-" + name, id, "kafka-streams-process-metadata"));
      return new ObjectMapper().readTree(file.toFile()).get("processId").asText();
    }
  }

  @BeforeAll
  static void startBroker(@TempDir Path data) throws Exception {
    broker = new KillableBroker(data);
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @BeforeEach
  void prepare() throws IOException {
    registry = new FaultyRegistry(store);
    topics = new Topics(new Broker(broker.bootstrapServers()), id, store);
  }

  @AfterEach
  void stopInstances() {
    started().forEach(instance -> instance.process.close());
  }

  @Test
  void everyGoodRecordArrivesOnceAndWholeAndEveryBadOneIsADeadLetter() throws Exception {
    first.start();
    second.start();
    await("both to have tasks", () -> first.printed(RUNNING) && second.printed(RUNNING));
    sendBatch();
    catchUp();
    topics.assertEverythingArrived();

    killAnInstanceInATransaction();
    registryGoesDownWhileItStartsAgain();
    killTheBrokerInATransaction();
    for (Trouble trouble : TROUBLES) {
      suffer(trouble);
    }

    int committed = topics.assertEverythingArrived();
    assertThat(committed).isEqualTo(RECORDS);
    topics.assertStateIsRight();
    assertThat(topics.written()).as("with aborted transactions").isGreaterThan(committed);
    assertThat(output()).doesNotContain(FaultyRegistry.PASSWORD);
  }

  @Test
  void thatTestFailsWithCarryingSwitchedOff() {
    carries = false;

    assertThatThrownBy(this::everyGoodRecordArrivesOnceAndWholeAndEveryBadOneIsADeadLetter)
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("every field of order", "\"added1\": null");
    assertThatThrownBy(topics::assertStateIsRight)
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("every field of account", "\"added1\": null");
  }

  /** The other one restores its state from the changelog, and goes on alone. */
  private void killAnInstanceInATransaction() throws Exception {
    Path hold = holdTransactionsOpen();
    assertThat(second.process.kill().status()).as("the killed instance's status").isNotZero();
    topics.giveUpOn(second.name, second.processId());
    Files.delete(hold);
    catchUp();
    assertThat(first.printed(RUNNING)).as("the other instance took a task over").isTrue();
  }

  /** The running instance stops at the new version, and the new one at the first it meets. */
  private void registryGoesDownWhileItStartsAgain() throws Exception {
    registry.goDown();
    second.start();
    await("its tasks to return", () -> second.printed(RUNNING));
    sendBatch();
    awaitStop(List.of(first), "ConnectException");
    awaitStop(List.of(second), "/associations/.*ConnectException");
    registry.comeUp();
    catchUp();
  }

  private void killTheBrokerInATransaction() throws Exception {
    Path hold = holdTransactionsOpen();
    assertThat(broker.kill()).as("the killed broker's status").isNotZero();
    Files.delete(hold);
    broker.start();
    catchUp();
  }

  private void suffer(Trouble trouble) throws Exception {
    registry.fail(trouble.method(), trouble.fault());
    sendBatch();
    String call = trouble.method().equals("GET") ? "schema id \\d+" : "POST /subjects/";
    awaitStop(started(), call + ".*" + trouble.symptom());
    registry.recover();
    catchUp();
  }

  private void sendBatch() throws IOException {
    for (Instance instance : started()) {
      instance.printedBefore = instance.process.printed().length();
    }
    topics.sendBatch((RECORDS + batches++) / BATCHES);
  }

  private Path holdTransactionsOpen() throws Exception {
    Path hold = Files.createFile(folder.resolve(Application.HOLD));
    sendBatch();
    await("open transactions", () -> first.printed("Holding") && second.printed("Holding"));
    assertThat(topics.openTransactions()).as("the broker's open transactions").hasSize(2);
    return hold;
  }

  /** Waits until one of the instances has stopped for this reason. */
  private void awaitStop(List<Instance> instances, String reason) throws Exception {
    String stop = "Stopped by .*RegistryException.*" + reason;
    await(
        stop,
        () -> {
          for (Instance instance : instances) {
            if (instance.printed(stop)) {
              return true;
            }
          }
          return topics.lag() == 0;
        });
    assertThat(topics.lag()).as("records that wait, after %s", stop).isPositive();
  }

  private List<Instance> started() {
    return Stream.of(first, second).filter(instance -> instance.process != null).toList();
  }

  private String output() throws IOException {
    return first.process.printed() + "\nThe second instance:\n" + second.process.printed();
  }

  private void catchUp() throws Exception {
    await("the application to catch up", () -> topics.lag() == 0);
  }

  private void await(String what, Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plusSeconds(120 + RECORDS / 10_000);
    while (!condition.call()) {
      assertThat(Instant.now())
          .as("waiting for %s; the first instance printed:%n%s", what, output())
          .isBefore(deadline);
      Thread.sleep(50);
    }
  }
}
