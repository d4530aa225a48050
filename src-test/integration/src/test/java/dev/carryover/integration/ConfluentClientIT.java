package dev.carryover.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.carryover.CarryoverSerde;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.server.RegistryServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Confluent's npm client on both sides of a Carryover service, all on Carryover's server. */
@Timeout(180)
class ConfluentClientIT {
  private static final Path PEER = Path.of("node").toAbsolutePath();
  private static final String HEADER = "__value_schema_id";
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String SCHEMA =
      """
      {"type":"record","name":"Order","namespace":"shop","fields":[
        {"name":"id","type":"long"},
        {"name":"coupon","type":["null","string"],"default":null},
        {"name":"status","type":"string"},
        {"name":"items","default":[],"type":{"type":"array","items":{"type":"record","name":"Item",
          "fields":[{"name":"sku","type":"string"},{"name":"price","type":"double"}]}}}]}
      """;
  private static final String ORDER =
      """
      {"id":5000000000,"coupon":"SPRING","status":"%s","items":[{"sku":"tea","price":4.25}]}\
      """;

  record Order(@Tag(1) long id, @Tag(3) String status, UnknownFields unknown) {}

  /** A record as the peer prints and takes it. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared; Jackson maps arrays to base64.
  record Wire(byte[] value, byte[] header) {}

  @TempDir static Path folder;

  @BeforeAll
  static void needsThePeer() throws InterruptedException {
    if (!"true".equals(System.getenv("CI")) && !peerIsInstalled()) {
      String why = "Skipping ConfluentClientIT: it needs Node, and `npm install` in " + PEER;
      System.err.println(why); // Maven prints no reason for a skipped test.
      abort(why);
    }
  }

  private static boolean peerIsInstalled() throws InterruptedException {
    try {
      return Files.isDirectory(PEER.resolve("node_modules/@confluentinc/schemaregistry"))
          && new Program(folder, Map.of(), List.of("node", "--version")).finish().status() == 0;
    } catch (IOException noNode) {
      return false;
    }
  }

  /** The forms cross, so that each record inherits the wrong kind of header from its input. */
  @ParameterizedTest(name = "they write {0}, we write {1}")
  @CsvSource({"prefix, Header", "header, Prefix"})
  void eachReadsWhatTheOtherWrote(String theirForm, String ourForm) throws Exception {
    try (var store = SchemaRegistry.open(Map.of("schema.registry.url", "mock://npm-" + theirForm));
        var server = RegistryServer.builder(store).port(0).start();
        var serde =
            CarryoverSerde.of(
                Order.class,
                Map.of(
                    "schema.registry.url",
                    server.url(),
                    "value.schema.id.serializer",
                    "io.confluent.kafka.serializers.schema.id.%sSchemaIdSerializer"
                        .formatted(ourForm)))) {
      String written =
          peer(
              "peer.js",
              server.url(),
              "orders",
              "write",
              theirForm,
              SCHEMA,
              ORDER.formatted("NEW"));
      Wire theirs = JSON.readValue(written, Wire.class);
      assertThat(store.subjects()).containsExactly("orders-value");
      assertThat(theirs.header() != null).isEqualTo(theirForm.equals("header"));

      Order order = serde.deserializer().deserialize("orders", headersOf(theirs), theirs.value());
      assertThat(order.id()).isEqualTo(5_000_000_000L);
      assertThat(order.status()).isEqualTo("NEW");
      Wire changed = write(serde, theirs, new Order(order.id(), "CHECKED", order.unknown()));
      Wire fresh = write(serde, theirs, new Order(7, "FRESH", UnknownFields.none()));
      assertThat(changed.header() != null).isEqualTo(ourForm.equals("Header"));

      String read =
          peer(
              "peer.js",
              server.url(),
              "checked",
              "read",
              JSON.writeValueAsString(changed),
              JSON.writeValueAsString(fresh));
      assertThat(read.lines())
          .containsExactly(ORDER.formatted("CHECKED"), "{\"id\":7,\"status\":\"FRESH\"}");
    }
  }

  @ParameterizedTest(name = "they write {0}, we write {1}")
  @CsvSource({"prefix, Header", "header, Prefix"})
  void eachReadsTheOthersProtobuf(String theirForm, String ourForm) throws Exception {
    try (var store =
            SchemaRegistry.open(Map.of("schema.registry.url", "mock://npm-protobuf-" + theirForm));
        var server = RegistryServer.builder(store).port(0).start();
        var serde =
            CarryoverSerde.of(
                Order.class,
                Map.of(
                    "schema.registry.url",
                    server.url(),
                    "carryover.format",
                    "protobuf",
                    "value.schema.id.serializer",
                    "io.confluent.kafka.serializers.schema.id.%sSchemaIdSerializer"
                        .formatted(ourForm)))) {
      store.setCompatibility("checked-value", Compatibility.NONE);
      String written =
          peer(
              "protobuf-peer.js",
              server.url(),
              "orders",
              "write",
              theirForm,
              ORDER.formatted("NEW"));
      Wire theirs = JSON.readValue(written, Wire.class);
      assertThat(store.subjects()).containsExactly("orders-value", "shop/item.proto");
      assertThat(store.latest("orders-value").orElseThrow().schema().text())
          .contains("sint64 id = 1;");

      Order order = serde.deserializer().deserialize("orders", headersOf(theirs), theirs.value());
      assertThat(order.id()).isEqualTo(5_000_000_000L);

      Wire changed = write(serde, theirs, new Order(order.id(), "CHECKED", order.unknown()));
      Wire fresh = write(serde, theirs, new Order(7, "FRESH", UnknownFields.none()));
      assertThat(changed.header() != null).isEqualTo(ourForm.equals("Header"));

      String read =
          peer(
              "protobuf-peer.js",
              server.url(),
              "checked",
              "read",
              JSON.writeValueAsString(changed),
              JSON.writeValueAsString(fresh));
      assertThat(read.lines())
          .containsExactly(ORDER.formatted("CHECKED"), "{\"id\":7,\"status\":\"FRESH\"}");
    }
  }

  @Test
  void eachReadsTheOthersJson() throws Exception {
    String schema =
        """
        {"title":"Order","type":"object","required":["id","status"],"properties":{
          "id":{"type":"integer"},"coupon":{"type":"string"},"status":{"type":"string"},"items":{"type":"array"}}}
        """;
    try (var store = SchemaRegistry.open(Map.of("schema.registry.url", "mock://npm-json"));
        var server = RegistryServer.builder(store).port(0).start();
        var serde =
            CarryoverSerde.of(
                Order.class,
                Map.of("schema.registry.url", server.url(), "carryover.format", "json"))) {
      store.setCompatibility("checked-value", Compatibility.NONE);
      String theirs =
          peer("json-peer.js", server.url(), "orders", "write", schema, ORDER.formatted("NEW"));

      Order order =
          serde.deserializer().deserialize("orders", Base64.getDecoder().decode(theirs.strip()));
      byte[] changed =
          serde
              .serializer()
              .serialize("checked", new Order(order.id(), "CHECKED", order.unknown()));
      byte[] fresh =
          serde.serializer().serialize("checked", new Order(7, "FRESH", UnknownFields.none()));

      String read =
          peer(
              "json-peer.js",
              server.url(),
              "checked",
              "read",
              Base64.getEncoder().encodeToString(changed),
              Base64.getEncoder().encodeToString(fresh));
      assertThat(read.lines())
          .containsExactly(ORDER.formatted("CHECKED"), "{\"id\":7,\"status\":\"FRESH\"}");
    }
  }

  private static Wire write(CarryoverSerde<Order> serde, Wire input, Order order) {
    Headers headers = headersOf(input);
    byte[] value = serde.serializer().serialize("checked", headers, order);
    Header header = headers.lastHeader(HEADER);
    return new Wire(value, header == null ? null : header.value());
  }

  private static Headers headersOf(Wire wire) {
    Headers headers = new ProducerRecord<>("any", null).headers();
    return wire.header() == null ? headers : headers.add(HEADER, wire.header());
  }

  private static String peer(String script, String... args) throws Exception {
    List<String> command = new ArrayList<>(List.of("node", PEER.resolve(script).toString()));
    command.addAll(List.of(args));
    Program.Result result = new Program(folder, Map.of(), command).finish();
    assertThat(result.status()).as(result.err()).isZero();
    return result.out();
  }
}
