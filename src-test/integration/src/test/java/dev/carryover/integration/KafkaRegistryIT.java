package dev.carryover.integration;

import static dev.carryover.integration.AvroTexts.avro;
import static dev.carryover.integration.AvroTexts.order;
import static dev.carryover.integration.AvroTexts.record;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.registry.Compatibility;
import dev.carryover.registry.CompatibilityPolicy;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.RegistryMode;
import dev.carryover.registry.SchemaMetadata;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Inventory;
import dev.carryover.registry.internal.kafka.TopicRepair;
import dev.carryover.server.RegistryServer;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(BrokerExtension.class)
@Timeout(120)
class KafkaRegistryIT {
  private static final SchemaText INT = avro("'int'");
  private static final SchemaText NULLABLE_B = avro("['null','B']", new Reference("B", "b", 1));
  private static final SchemaMetadata METADATA =
      new SchemaMetadata(Map.of("a.b", Set.of("PII", "EU")), Map.of("key", "v"), Set.of("key"));
  private static final Map<String, String> FOREVER = Map.of("retention.ms", "-1");

  private final Broker broker;
  private final String topic = Broker.uniqueName("schemas");
  @AutoClose private final SchemaRegistry registry;

  KafkaRegistryIT(Broker broker) {
    this.broker = broker;
    this.registry = open(Map.of());
  }

  @Test
  void writesFormat1() throws IOException {
    registry.setCompatibility(Compatibility.FULL);
    registry.register("b", avro(record("B")));
    registry.register("a", NULLABLE_B);
    registry.deleteSubject("a", false);
    registry.register("a", NULLABLE_B);
    registry.setCompatibility("a", Compatibility.NONE);
    registry.register("a", INT);
    registry.deleteVersion("a", 3, false);
    registry.deleteVersion("a", 3, true);
    registry.setCompatibility("a", null);
    registry.setPolicy(null, CompatibilityPolicy.LENIENT);
    registry.setPolicy("b", CompatibilityPolicy.STRICT);

    assertThat(records()).isEqualTo(golden(1));
  }

  @Test
  void readsFormat1() throws IOException {
    createWith(golden(1));

    assertThat(registry.compatibility()).isEqualTo(Compatibility.FULL);
    assertThat(registry.compatibility("a")).isEmpty();
    assertThat(registry.policy(null)).contains(CompatibilityPolicy.LENIENT);
    assertThat(registry.policy("b")).contains(CompatibilityPolicy.STRICT);
    assertThat(registry.versions("a", true)).containsExactly(2);
    assertThat(registry.latest("a")).contains(new SchemaVersion("a", 2, 2, NULLABLE_B));
    assertThat(registry.schema(3)).isEmpty();
    assertThat(registry.register("c", order())).isEqualTo(4);
  }

  @Test
  void writesFormat2OnlyForWhatNeedsIt() throws IOException {
    registry.setMode(null, RegistryMode.READWRITE);
    registry.setMode("a", null);
    registry.register("a", INT);
    registry.setMode(null, RegistryMode.IMPORT);
    registry.importVersion(new SchemaVersion("b", 4, 20, INT), METADATA);
    Inventory.of(registry).reserveIds(30);
    registry.setMode("a", RegistryMode.READONLY);
    registry.setMode("b", RegistryMode.READWRITE);
    registry.setMode("b", null);
    registry.setMode(null, null);
    append(List.of("{\"basis\":99999}"));
    try (var repair = new TopicRepair(topic, connection())) {
      repair.next().orElseThrow().skip().run();
    }

    assertThat(records()).isEqualTo(golden(2));
  }

  @Test
  void readsFormat2() throws IOException {
    createWith(golden(2));

    assertThat(registry.latest("b")).contains(new SchemaVersion("b", 4, 20, INT));
    assertThat(registry.metadata(20)).contains(METADATA);
    assertThat(registry.mode("a")).contains(RegistryMode.READONLY);
    assertThat(registry.mode("b")).isEmpty();
    assertThat(registry.register("c", order())).isEqualTo(31);
  }

  @ParameterizedTest(name = "with {0} records, where the old one had 2")
  @ValueSource(ints = {1, 2, 3})
  void aClientStopsForGoodWhenItsTopicIsRecreated(int length) throws Exception {
    registry.register("amount", INT);
    registry.register("fee", avro("'long'"));
    try (Admin admin = broker.admin()) {
      admin.deleteTopics(List.of(topic)).all().get();
    }
    List<String> history =
        IntStream.range(0, length).mapToObj(n -> proposal(n, "new" + n)).toList();
    createWith(history);

    assertThatThrownBy(() -> registry.register("late", order()))
        .isExactlyInstanceOf(RegistryException.class)
        .hasMessageContaining("deleted and created again");
    assertFails(1, "deleted and created again");
    assertThat(records()).isEqualTo(history);
  }

  @Test
  void anIdThatATopicGivesTwoSchemasResolvesToNeither() {
    createWith(
        List.of(
            proposal(0, "\"int\""),
            proposal(1, "\"long\""),
            proposal(2, "\"float\"").replace("\"id\":3", "\"id\":2"),
            proposal(3, "\"string\"")));

    assertThatThrownBy(() -> registry.schema(2))
        .isExactlyInstanceOf(RegistryException.class)
        .hasMessageContaining("gives schema id 2 two different schemas");
    assertThat(registry.schema(1)).contains(INT);
    assertThat(registry.schema(4)).contains(avro("'string'"));
    assertThat(registry.register("s1", avro("'long'"))).isEqualTo(5);
    assertThat(registry.register("s2", avro("'float'"))).isEqualTo(6);
  }

  @Test
  void aRunningClientGoesOnOnceStrayRecordsAreSkipped() {
    createWith(List.of(proposal(0, "x"), "{\"basis\":1}", proposal(40, "y"), proposal(1, "z")));
    assertFails(2, "'carryover registry repair' can skip it");

    try (var repair = new TopicRepair(topic, connection())) {
      for (long offset : List.of(1L, 2L)) {
        TopicRepair.Stray stray = repair.next().orElseThrow();
        assertThat(stray.offset()).isEqualTo(offset);
        stray.skip().run();
      }
      assertThat(repair.next()).isEmpty();
    }

    assertThat(registry.schema(2).map(SchemaText::text)).contains("z");
    assertThat(registry.schema(41)).isEmpty();
    assertThat(registry.register("new", INT)).isEqualTo(42);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"basis\":1,\"format\":3}", "{\"basis\":5}\n{\"basis\":6}"})
  void aRecordThatClientsMayHaveAcceptedIsNotSkipped(String lines) {
    createWith((proposal(0, "x") + "\n" + lines).lines().toList());

    try (var repair = new TopicRepair(topic, connection())) {
      assertThatThrownBy(repair::next).hasMessageContaining("cannot be skipped");
    }
  }

  @Test
  void replayGoesByTheBasisAlone() {
    createWith(
        List.of(
            proposal(0, "first"),
            proposal(0, "came second"),
            "not a proposal",
            "{\"basis\":0,\"format\":3}",
            proposal(1, "not Avro, yet accepted")));

    assertThat(registry.schema(1).map(SchemaText::text)).contains("first");
    assertThat(registry.schema(2).map(SchemaText::text)).contains("not Avro, yet accepted");
  }

  @Test
  void aStoredSchemaBeyondTheLimitsIsServedAndCanBeSuperseded() {
    String stored = "{\"type\":\"fixed\",\"name\":\"" + "N".repeat(1001) + "\",\"size\":1}";
    createWith(List.of(proposal(0, stored), proposal(1, "\"int\"")));

    assertThat(registry.schema(1).map(SchemaText::text)).contains(stored);
    assertThat(registry.subjects(false)).containsExactly("s0", "s1");
    assertThat(registry.incompatibilities("s0", order()))
        .singleElement()
        .asString()
        .contains("cannot be compared with version 1");
    assertThat(registry.warnings("s0", order())).singleElement().asString().startsWith("UNCHECKED");
    registry.setCompatibility("s0", Compatibility.NONE);
    assertThat(registry.register("s0", order())).isEqualTo(3);
  }

  @Test
  void anAcceptedRecordOfALaterFormatStopsReplay() {
    createWith(List.of(proposal(0, "x"), "{\"basis\":1,\"format\":3}", proposal(2, "y")));

    assertFails(3, "offset 1: it has format 3; upgrade Carryover");
    assertFails(3, "offset 1: it has format 3; upgrade Carryover");
    assertThat(registry.schema(1)).isPresent();
  }

  @Test
  void aGapInTheHistoryIsAFailure() {
    createWith(List.of(proposal(0, "x"), proposal(2, "y")));

    assertFails(2, "has lost records");
  }

  @Test
  void aTruncatedTopicIsAFailure() throws Exception {
    createWith(List.of(proposal(0, "x"), proposal(1, "y")));
    try (Admin admin = broker.admin()) {
      admin
          .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(2)))
          .all()
          .get();
    }

    assertFails(1, "offset 0 is gone");
  }

  @Test
  void readingCreatesNoTopicAndDoesNotTakeAMissingOneForAMissingId() {
    assertThat(registry.subjects()).isEmpty();
    assertThat(registry.lookup("s", INT)).isEmpty();
    assertThat(registry.deleteSubject("s", false)).isEmpty();
    assertThatThrownBy(() -> registry.register("s", avro("{"))).hasMessageContaining("Invalid");
    RegistryServer.builder(registry).port(0).start().close();

    assertFails(1, "does not exist");
  }

  @Test
  void aTopicThatCouldLoseSchemasIsRefused() {
    broker.create(new NewTopic(topic, 2, (short) 1).configs(Map.of("cleanup.policy", "compact")));

    assertThatThrownBy(() -> registry.register("s", INT))
        .isExactlyInstanceOf(RegistryException.class)
        .hasMessageContainingAll(
            "2 partitions",
            "cleanup.policy is compact",
            "retention.ms is 604800000 and must be -1");
  }

  @Test
  void anOversizedSchemaIsRefusedAndTheNextOneTaken() {
    SchemaText huge = avro("{'type':'int','x':'%s'}".formatted("x".repeat(2_000_000)));

    assertThatThrownBy(() -> registry.register("s", huge))
        .isInstanceOf(SchemaRefusedException.class)
        .hasMessageContaining("too large");
    assertThat(registry.register("s", INT)).isEqualTo(1);
  }

  @Test
  void theCallersOwnClientSettingsAreNotInherited() {
    try (SchemaRegistry other =
        open(
            Map.of(
                "schema.registry.kafka.timeout.ms",
                29_000,
                "transactional.id",
                "t",
                "interceptor.classes",
                "no.Such",
                "acks",
                "0"))) {
      assertThat(registry.schema(other.register("s", INT))).contains(INT);
    }
  }

  @Test
  void theLastCloseEndsTheThreads() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (SchemaRegistry twin = open(Map.of())) {
      registry.register("s", INT);
      registry.close();
      registry.close();
      assertThat(twin.register("t", INT)).isEqualTo(1);
    }

    assertThatThrownBy(registry::subjects).hasMessageContaining("is closed");
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> !before.contains(thread))
        .noneMatch(thread -> thread.getName().matches(".*(producer|consumer|admin).*"));
  }

  @Test
  void twoServersShareOneTopic() {
    try (SchemaRegistry otherStore = open(Map.of("schema.registry.kafka.timeout.ms", 29_000));
        RegistryServer one = RegistryServer.builder(registry).port(0).start();
        RegistryServer two = RegistryServer.builder(otherStore).port(0).start();
        SchemaRegistry viaOne = SchemaRegistry.open(Map.of("schema.registry.url", one.url()));
        SchemaRegistry viaTwo = SchemaRegistry.open(Map.of("schema.registry.url", two.url()))) {
      assertThat(viaTwo.schema(viaOne.register("s", INT))).contains(INT);
      assertThatThrownBy(() -> viaTwo.register("s", order()))
          .isInstanceOf(SchemaRefusedException.class);
      assertThat(viaOne.schema(viaTwo.register("t", order()))).contains(order());
    }
  }

  /** Prints how long it took, which is a measurement and no part of the verdict. */
  @Test
  void aNewProcessOpensTenThousandSchemas() throws Exception {
    String[] fields =
        IntStream.range(0, 20)
            .mapToObj(n -> AvroTexts.optional("field" + n))
            .toArray(String[]::new);
    createWith(
        IntStream.range(0, 10_000)
            .mapToObj(n -> proposal(n, avro(record("R" + n, fields)).text()))
            .toList());

    Process process = RegistryProcess.fetching(broker.bootstrapServers(), topic, 10_000);
    List<String> output = process.inputReader(UTF_8).lines().toList();

    assertThat(process.waitFor()).isZero();
    assertThat(output.get(0)).isEqualTo(avro(record("R9999", fields)).text());
    System.out.println("A new JVM opened 10,000 schemas in " + output.get(1) + " ms");
  }

  private void assertFails(int id, String message) {
    assertThatThrownBy(() -> registry.schema(id))
        .isExactlyInstanceOf(RegistryException.class)
        .hasMessageContainingAll(topic, message);
  }

  private SchemaRegistry open(Map<String, ?> extra) {
    Map<String, Object> config = new HashMap<>(extra);
    config.put("schema.registry.url", "kafka:" + topic);
    config.putAll(connection());
    return SchemaRegistry.open(config);
  }

  private Map<String, Object> connection() {
    return Map.of("bootstrap.servers", broker.bootstrapServers());
  }

  private static String proposal(int basis, String schema) {
    return """
        {"basis":%d,"format":1,"change":"register","subject":"s%1$d","version":1,"id":%d,\
        "schemaType":"AVRO","schema":"%s","replaces":[]}"""
        .formatted(basis, basis + 1, schema.replace("\"", "\\\""));
  }

  private static List<String> golden(int format) throws IOException {
    try (InputStream in =
        KafkaRegistryIT.class.getResourceAsStream("registry-format-" + format + ".jsonl")) {
      return new String(in.readAllBytes(), UTF_8).lines().toList();
    }
  }

  private void createWith(List<String> records) {
    broker.create(new NewTopic(topic, 1, (short) 1).configs(FOREVER));
    append(records);
  }

  private void append(List<String> records) {
    try (var out =
        new KafkaProducer<>(connection(), new StringSerializer(), new StringSerializer())) {
      for (String record : records) {
        var unused = out.send(new ProducerRecord<>(topic, record));
      }
    }
  }

  private List<String> records() {
    List<TopicPartition> partition = List.of(new TopicPartition(topic, 0));
    List<String> values = new ArrayList<>();
    try (var in =
        new KafkaConsumer<>(connection(), new StringDeserializer(), new StringDeserializer())) {
      in.assign(partition);
      in.seekToBeginning(partition);
      long end = in.endOffsets(partition).get(partition.get(0));
      while (values.size() < end) {
        in.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
      }
    }
    return values;
  }
}
