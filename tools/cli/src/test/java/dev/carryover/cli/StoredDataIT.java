package dev.carryover.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Opens the topic, registry and archive that commit ed7900e wrote. Their README says how. */
@ExtendWith(Cluster.Shared.class)
class StoredDataIT {
  private static final Path STORED = Path.of("src/test/resources/stored-ed7900e");

  /** Each has two records: with the id before the body, and with the GUID in a header. */
  private static final List<String> FORMATS =
      List.of("avro", "protobuf", "json", "msgpack", "thrift-compact", "thrift-binary");

  enum State {
    @Tag(0)
    NEW,
    @Tag(1)
    PAID
  }

  @SchemaName("shop.Key")
  record Key(@Tag(1) String id) {}

  @SchemaName("shop.Item")
  record Item(@Tag(1) String sku, @Tag(2) double weight) {}

  @SchemaName("shop.Order")
  record Order(
      @Tag(1) String id,
      @Tag(2) long cents,
      @Tag(3) State state,
      @Tag(4) UUID customer,
      @Tag(5) @Nullable String coupon,
      @Tag(6) List<Item> items,
      @Tag(7) Map<String, Integer> counts) {}

  @SchemaName("shop.Order")
  record IdOnly(@Tag(1) String id, UnknownFields unknown) {}

  private final Cluster cluster;
  private final String schemas = Cluster.uniqueName("schemas");

  StoredDataIT(Cluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void recordsOpenWholeWithTheirRegistryTopic() throws IOException {
    try (Admin admin = Admin.create(cluster.config())) {
      var forever =
          Map.of("cleanup.policy", "delete", "retention.ms", "-1", "retention.bytes", "-1");
      RawTopic.await(
          admin.createTopics(List.of(new NewTopic(schemas, 1, (short) 1).configs(forever))).all());
    }
    new RawTopic(cluster, schemas)
        .sendValues(
            lines("schemas.jsonl").stream()
                .map(line -> line.getBytes(UTF_8))
                .toArray(byte[][]::new));

    assertWhole(lines("orders.txt").stream().map(StoredDataIT::record).toList());
  }

  @Test
  void archiveRestoresWholeIntoANewRegistry() {
    RawTopic copy = new RawTopic(cluster, Cluster.uniqueName("restored"));

    Cli.OFFLINE
        .with("--bootstrap-servers", cluster.bootstrapServers(), "--registry", "kafka:" + schemas)
        .run("restore", STORED.resolve("orders.avro"), copy.name())
        .ok();

    assertWhole(
        copy.read().stream()
            .map(
                each ->
                    new ProducerRecord<>(each.topic(), 0, each.key(), each.value(), each.headers()))
            .toList());
  }

  /** Each record has every field, also after a service that knows only its id has changed that. */
  private void assertWhole(List<ProducerRecord<byte[], byte[]>> records) {
    assertThat(records).hasSize(2 * FORMATS.size());
    Map<String, Object> config = cluster.config();
    config.put("schema.registry.url", "kafka:" + schemas);
    try (var whole = CarryoverSerde.dropping(Order.class, config);
        var partial = CarryoverSerde.of(IdOnly.class, config)) {
      for (int i = 0; i < records.size(); i++) {
        String format = FORMATS.get(i / 2);
        var record = records.get(i);
        String topic = record.topic();
        assertKeyOpensAndKeepsItsBytes(record, format, config);
        assertThat(whole.deserializer().deserialize(topic, record.headers(), record.value()))
            .isEqualTo(order(format));

        IdOnly seen = partial.deserializer().deserialize(topic, record.headers(), record.value());
        byte[] changed = partial.serializer().serialize(topic, new IdOnly("new", seen.unknown()));

        assertThat(whole.deserializer().deserialize(topic, changed)).isEqualTo(order("new"));
      }
    }
  }

  /** Other bytes would send the key's new records to another partition. */
  private static void assertKeyOpensAndKeepsItsBytes(
      ProducerRecord<byte[], byte[]> record, String format, Map<String, Object> registry) {
    Map<String, Object> config = new HashMap<>(registry);
    config.put("carryover.format", format);
    if (record.headers().lastHeader("__key_schema_id") != null) {
      config.put(
          "key.schema.id.serializer",
          "io.confluent.kafka.serializers.schema.id.HeaderSchemaIdSerializer");
    }
    try (var keys = CarryoverSerde.forKeys(Key.class, config)) {
      Headers none = new ProducerRecord<>("any", null).headers();

      assertThat(keys.deserializer().deserialize(record.topic(), record.headers(), record.key()))
          .isEqualTo(new Key(format));
      assertThat(keys.serializer().serialize(record.topic(), none, new Key(format)))
          .isEqualTo(record.key());
    }
  }

  private static Order order(String id) {
    return new Order(
        id,
        -5_000_000_000L,
        State.PAID,
        new UUID(1, 2),
        "Frühling",
        List.of(new Item("tea", 0.25), new Item("pot", 1.5)),
        Map.of("bags", 20));
  }

  private static ProducerRecord<byte[], byte[]> record(String line) {
    List<String> words = Arrays.asList(line.split("[ =]", -1));
    HexFormat hex = HexFormat.of();
    var record =
        new ProducerRecord<>("orders", hex.parseHex(words.get(0)), hex.parseHex(words.get(1)));
    for (int i = 2; i < words.size(); i += 2) {
      record.headers().add(words.get(i), hex.parseHex(words.get(i + 1)));
    }
    return record;
  }

  private static List<String> lines(String file) throws IOException {
    return Files.readAllLines(STORED.resolve(file));
  }
}
