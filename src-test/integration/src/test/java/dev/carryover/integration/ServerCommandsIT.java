package dev.carryover.integration;

import static dev.carryover.integration.Program.carryover;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.CarryoverSerde;
import dev.carryover.integration.Program.Result;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code carryover registry serve} and {@code carryover dev}, from the real jar. */
@ExtendWith(BrokerExtension.class)
@Timeout(180)
class ServerCommandsIT {
  private static final String URL = "schema.registry.url";
  private static final String SERVING = " at (https?://127.0.0.1:\\d+)\\. ";
  private static final SchemaText SCHEMA = new SchemaText("AVRO", "\"string\"");

  record Note(String text) {}

  @TempDir Path folder;

  @Test
  void serveSharesItsTopicWithDirectClients(Broker broker) throws Exception {
    String store = "kafka:" + Broker.uniqueName("served");
    String cluster = broker.bootstrapServers();
    try (Program server = serve(Map.of(), "--store=" + store, "--bootstrap-servers=" + cluster);
        var http = SchemaRegistry.open(Map.of(URL, server.await(SERVING)));
        var direct = SchemaRegistry.open(Map.of(URL, store, "bootstrap.servers", cluster))) {
      assertThat(direct.schema(http.register("notes-value", SCHEMA))).contains(SCHEMA);
      assertThat(server.stop().err()).isEmpty();
    }
  }

  @Test
  void serveTakesItsSecretsFromTheEnvironment() throws Exception {
    Map<String, String> secrets =
        Map.of(
            "CARRYOVER_REGISTRY_CREDENTIALS", "app:open:sesame",
            "CARRYOVER_KEYSTORE_PASSWORD", "sesame-key");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    List<String> generate =
        List.of(
            keytool,
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=test",
            "-ext",
            "san=ip:127.0.0.1",
            "-keystore",
            "key.p12",
            "-storepass:env",
            "CARRYOVER_KEYSTORE_PASSWORD");
    assertThat(new Program(folder, secrets, generate).finish().status()).isZero();

    try (Program server = serve(secrets, "--store=mock://a", "--keystore=key.p12")) {
      String url = server.await(SERVING);
      assertThat(url).startsWith("https:");
      Map<String, String> config = new HashMap<>(Map.of(URL, url));
      config.put("schema.registry.ssl.truststore.location", folder + "/key.p12");
      config.put("schema.registry.ssl.truststore.password", "sesame-key");
      try (var anonymous = SchemaRegistry.open(config)) {
        assertThatThrownBy(anonymous::subjects)
            .isInstanceOf(RegistryException.class)
            .hasMessageContaining("401");
      }
      config.put("basic.auth.credentials.source", "USER_INFO");
      config.put("basic.auth.user.info", "app:open:sesame");
      try (var known = SchemaRegistry.open(config)) {
        known.register("notes-value", SCHEMA);
        assertThat(known.subjects()).containsExactly("notes-value");
      }
      assertThat(server.stop().toString()).doesNotContain("sesame");
    }
  }

  /** The store is one that the server refuses, so it never listens, even if the guard breaks. */
  @Test
  void serveBeyondLoopbackNeedsCredentialsOrAnOptOut(Broker broker) throws Exception {
    String topic = Broker.uniqueName("unusable");
    broker.createTopics(2, topic);
    String store = "--store=kafka:" + topic;
    String cluster = "--bootstrap-servers=" + broker.bootstrapServers();

    Result refused = serve(Map.of(), store, cluster, "--host=0.0.0.0").finish();
    Result allowed =
        serve(Map.of(), store, cluster, "--host=0.0.0.0", "--allow-anonymous").finish();

    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("CARRYOVER_REGISTRY_CREDENTIALS", "--allow-anonymous");
    assertThat(allowed.status()).isOne();
    assertThat(allowed.err()).hasLineCount(1).contains(topic, "partition");
  }

  @ParameterizedTest
  @CsvSource({
    "--store=kafka:, needs --bootstrap-servers",
    "--store=file:sesame, --store must be",
    "--store=mock://a, must be user:password"
  })
  void serveExplainsMistakesWithoutRepeatingThem(String store, String message) throws Exception {
    Result result = serve(Map.of("CARRYOVER_REGISTRY_CREDENTIALS", "sesame"), store).finish();

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).hasLineCount(2).contains(message).doesNotContain("sesame");
  }

  @Test
  void devKeepsRecordsAndSchemasAcrossARestart() throws Exception {
    try (Program dev = carryover(folder, "dev", "--broker-port=0", "--registry-port=0")) {
      Map<String, Object> config = printedBy(dev);
      var notes = CarryoverSerde.dropping(Note.class, config).serializer();
      try (var producer = new KafkaProducer<>(config, new StringSerializer(), notes)) {
        producer.send(new ProducerRecord<>("notes", new Note("kept"))).get();
      }
      assertThat(dev.stop().err()).isEmpty();
    }
    assertThat(folder.resolve(".carryover")).isNotEmptyDirectory();

    try (Program dev = carryover(folder, "dev", "--broker-port=0", "--registry-port=0")) {
      Map<String, Object> config = printedBy(dev);
      config.put("auto.offset.reset", "earliest");
      var notes = CarryoverSerde.dropping(Note.class, config).deserializer();
      try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), notes)) {
        consumer.assign(List.of(new TopicPartition("notes", 0)));
        ConsumerRecords<String, Note> records = consumer.poll(Duration.ofMinutes(1));
        assertThat(records).extracting(record -> record.value()).containsExactly(new Note("kept"));
      }
    }
  }

  @Test
  void devSaysWhichPortIsTaken() throws Exception {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      int port = taken.getLocalPort();
      Result dev = carryover(folder, "dev", "--broker-port=" + port, "--registry-port=0").finish();

      assertThat(dev.status()).isOne();
      assertThat(dev.err()).hasLineCount(1).contains("cannot listen on 127.0.0.1:" + port);
    }
  }

  private Program serve(Map<String, String> environment, String... options) throws Exception {
    var args = new ArrayList<>(List.of("registry", "serve", "--port=0"));
    args.addAll(List.of(options));
    return carryover(folder, environment, args.toArray(String[]::new));
  }

  private static Map<String, Object> printedBy(Program dev) throws Exception {
    Map<String, Object> config = new HashMap<>();
    for (String key : List.of("bootstrap.servers", URL)) {
      config.put(key, dev.await("\n" + key + "=(.+)\n"));
    }
    return config;
  }
}
