package dev.carryover.integration;

import static dev.carryover.integration.AvroTexts.avro;
import static dev.carryover.integration.AvroTexts.order;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.broker.LocalBroker;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import java.io.BufferedReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** These tests stop their broker, so they leave the shared one alone and start their own. */
@Timeout(300)
class KafkaRegistryFaultsIT {
  private static final String TOPIC = "schemas";
  private static final int PROCESSES = 8;
  private static final int KILLED = 3;

  private record Ack(int n, int id) {}

  @AutoClose private final LocalBroker broker = LocalBroker.start();
  private final List<Process> processes = new ArrayList<>();
  private final Set<Ack> acks = ConcurrentHashMap.newKeySet();
  private final CountDownLatch kills = new CountDownLatch(KILLED);

  @AfterEach
  void endProcesses() {
    processes.forEach(Process::destroyForcibly);
  }

  @Test
  void racingProcessesAgreeThroughKillsAndRestarts() throws Exception {
    for (int seed = 0; seed < PROCESSES; seed++) {
      processes.add(RegistryProcess.racing(broker.bootstrapServers(), TOPIC, seed));
    }
    for (Process process : processes) {
      assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("ready");
    }
    List<FutureTask<Integer>> exits = new ArrayList<>();
    for (Process process : processes) {
      int killAfter = exits.size() < KILLED ? 2 + 3 * exits.size() : -1;
      var exit = new FutureTask<>(() -> collectAcks(process, killAfter));
      exits.add(exit);
      new Thread(exit).start();
    }
    kills.await();
    broker.restart();
    for (int i = 0; i < PROCESSES; i++) {
      assertThat(exits.get(i).get() == 0).as("process %d finished", i).isEqualTo(i >= KILLED);
    }
    broker.restart();

    assertThat(acks).extracting(Ack::n).doesNotHaveDuplicates().hasSize(RegistryProcess.SCHEMAS);
    assertThat(acks).extracting(Ack::id).doesNotHaveDuplicates();
    try (SchemaRegistry registry = open(30_000)) {
      for (Ack ack : acks) {
        SchemaText schema = RegistryProcess.schema(ack.n);
        assertThat(registry.schema(ack.id)).contains(schema);
        assertThat(registry.lookup(RegistryProcess.subject(ack.n), schema).map(SchemaVersion::id))
            .contains(ack.id);
      }
      assertThat(registry.subjects())
          .hasSize(20)
          .allMatch(subject -> registry.versions(subject).size() == 10);
    }
  }

  /** A process is in its next write by the time the kill that follows an ack reaches it. */
  private int collectAcks(Process process, int killAfter) throws Exception {
    process.getOutputStream().close();
    BufferedReader lines = process.inputReader(UTF_8);
    int count = 0;
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      String[] parts = line.split(" ", 2);
      acks.add(new Ack(Integer.parseInt(parts[0]), Integer.parseInt(parts[1])));
      if (++count == killAfter) {
        process.toHandle().destroyForcibly();
        kills.countDown();
      }
    }
    return process.waitFor();
  }

  @Test
  void anOutageFailsNewIdsSparesKnownOnesAndPasses() {
    SchemaText schema = avro("'int'");
    try (SchemaRegistry writer = open(30_000);
        SchemaRegistry reader = open(3_000)) {
      int id = writer.register("s", schema);
      assertThat(patiently(reader, id)).isEqualTo(schema);

      broker.stop();
      assertThatThrownBy(() -> reader.schema(id + 1))
          .isExactlyInstanceOf(RegistryException.class)
          .hasMessageContainingAll(broker.bootstrapServers(), "did not answer in 3000 ms");
      assertThat(reader.schema(id)).contains(schema);

      broker.restart();
      assertThat(patiently(reader, writer.register("t", order()))).isEqualTo(order());
    }
  }

  /** On a busy machine the reader's short timeout can pass with the broker up. */
  private static SchemaText patiently(SchemaRegistry reader, int id) {
    for (int attempt = 1; ; attempt++) {
      try {
        return reader.schema(id).orElseThrow();
      } catch (RegistryException e) {
        if (attempt == 10) {
          throw e;
        }
      }
    }
  }

  private SchemaRegistry open(int timeoutMillis) {
    return SchemaRegistry.open(
        Map.of(
            "schema.registry.url",
            "kafka:" + TOPIC,
            "bootstrap.servers",
            broker.bootstrapServers(),
            "schema.registry.kafka.timeout.ms",
            timeoutMillis));
  }
}
