package dev.carryover.integration;

import static dev.carryover.integration.AvroTexts.avro;
import static dev.carryover.integration.RegistryProcess.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The registry in a topic of three brokers, over SASL and TLS. */
@Timeout(300)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class KafkaRegistryClusterIT {
  private static final SchemaText INT = avro("'int'");
  private static final int WRITERS = 3;
  private static final int KILLS = Integer.getInteger("leader.kills", 2);
  private static final int IDS_BETWEEN_KILLS = 25;

  private static BrokerProcesses brokers;
  private static Admin admin;

  private record Ack(int n, int id) {}

  private final Set<Ack> acks = ConcurrentHashMap.newKeySet();
  private final AtomicInteger failedCalls = new AtomicInteger();
  private final AtomicBoolean stop = new AtomicBoolean();

  @BeforeAll
  @Timeout(300)
  static void start(@TempDir Path folder) throws Exception {
    brokers = new BrokerProcesses(folder);
    brokers.prepare();
    brokers.start(0);
    brokers.start(1);
    admin = Admin.create(brokers.connection());
    awaitBrokers(2);
    try (SchemaRegistry registry = open("early", 0)) {
      registry.register("s", INT);
    }
    brokers.start(2);
    awaitBrokers(3);
  }

  @AfterAll
  static void end() {
    brokers.close();
    admin.close(Duration.ZERO);
  }

  @Test
  void aTopicFromBeforeTheThirdBrokersFirstStartStaysInUse() {
    try (SchemaRegistry registry = open("early", 0)) {
      assertThat(registry.schema(1)).contains(INT);
      assertThat(registry.register("t", avro("'long'"))).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"flush.messages", "flush.messages-unclean.leader.election.enable"})
  void aPolicyAgainstOptionalSettingsDoesNotStopTheCreation(String topic) throws Exception {
    try (SchemaRegistry registry = open(topic, 0)) {
      assertThat(registry.register("s", INT)).isOne();
    }
    assertThat(partition(topic).replicas()).hasSize(3);
  }

  @Test
  void aTopicThatAcknowledgesOneCopyIsReadButNotWritten() throws Exception {
    try (SchemaRegistry first = open("lax", 0)) {
      first.register("s", INT);
    }
    var topic = new ConfigResource(ConfigResource.Type.TOPIC, "lax");
    var lower =
        new AlterConfigOp(new ConfigEntry("min.insync.replicas", "1"), AlterConfigOp.OpType.SET);
    admin.incrementalAlterConfigs(Map.of(topic, List.of(lower))).all().get();
    await(
        () ->
            admin
                .describeConfigs(List.of(topic))
                .all()
                .get()
                .get(topic)
                .get("min.insync.replicas")
                .value()
                .equals("1"));

    try (SchemaRegistry registry = open("lax", 0)) {
      assertThat(registry.schema(1)).contains(INT);
      assertThatThrownBy(() -> registry.register("t", INT))
          .hasMessageContaining("min.insync.replicas is 1 and must be 2");
    }
  }

  /** Last, as it leaves a broker down. It prints figures, which are no part of the verdict. */
  @Test
  @Order(Integer.MAX_VALUE)
  void noAcknowledgedIdIsLostOrChangesWhenTheLeaderIsKilled() throws Exception {
    List<FutureTask<Void>> writers = new ArrayList<>();
    for (int number = 0; number < WRITERS; number++) {
      SchemaRegistry registry = open("schemas", number);
      writers.add(new FutureTask<>(() -> write(registry), null));
      new Thread(writers.get(number)).start();
    }
    try {
      awaitMoreIds();
      for (int kill = 1; kill <= KILLS; kill++) {
        await(() -> partition("schemas").isr().size() == 3);
        int leader = partition("schemas").leader().id();
        long start = System.nanoTime();
        brokers.kill(leader);
        awaitMoreIds();
        System.out.printf(
            "Leader %d killed: %d more ids within %d ms%n",
            leader, IDS_BETWEEN_KILLS, (System.nanoTime() - start) / 1_000_000);
        if (kill == 1) {
          aTopicCreatedNowStillGetsThreeReplicas();
        }
        if (kill < KILLS) {
          brokers.start(leader);
        }
      }
    } finally {
      stop.set(true);
    }
    for (FutureTask<Void> writer : writers) {
      writer.get();
    }

    assertThat(acks).extracting(Ack::n).doesNotHaveDuplicates();
    assertThat(acks).extracting(Ack::id).doesNotHaveDuplicates();
    try (SchemaRegistry fresh = open("schemas", 0)) {
      assertThat(acks).allSatisfy(ack -> assertThat(fresh.schema(ack.id)).contains(schema(ack.n)));
    }
    System.out.printf("%d ids acknowledged, %d calls failed%n", acks.size(), failedCalls.get());
  }

  private void aTopicCreatedNowStillGetsThreeReplicas() throws Exception {
    awaitBrokers(2);
    try (SchemaRegistry registry = open("short-handed", 0)) {
      assertThat(registry.register("s", INT)).isOne();
    }
    assertThat(partition("short-handed").replicas()).hasSize(3);
  }

  /** Every writer registers the same schemas, so they race, and must be told the same ids. */
  private void write(SchemaRegistry registry) {
    try (registry) {
      int n = 0;
      while (!stop.get()) {
        try {
          acks.add(new Ack(n, registry.register("s" + n, schema(n))));
          n++;
        } catch (RegistryException e) {
          failedCalls.incrementAndGet();
        }
      }
    }
  }

  private void awaitMoreIds() throws Exception {
    int goal = acks.size() + IDS_BETWEEN_KILLS;
    await(() -> acks.size() >= goal);
  }

  private static void awaitBrokers(int count) throws Exception {
    await(() -> admin.describeCluster().nodes().get().size() == count);
  }

  private static void await(Callable<Boolean> condition) throws Exception {
    while (true) {
      try {
        if (condition.call()) {
          return;
        }
      } catch (ExecutionException brokersNotReady) {
        // Ask again.
      }
      Thread.sleep(100);
    }
  }

  private static TopicPartitionInfo partition(String topic) throws Exception {
    return admin
        .describeTopics(List.of(topic))
        .allTopicNames()
        .get()
        .get(topic)
        .partitions()
        .get(0);
  }

  /** Clients with different numbers share nothing, as if they were in different processes. */
  private static SchemaRegistry open(String topic, int number) {
    Map<String, Object> config = brokers.connection();
    config.put("schema.registry.url", "kafka:" + topic);
    config.put("schema.registry.kafka.timeout.ms", 30_000 + number);
    return SchemaRegistry.open(config);
  }
}
