package dev.carryover.cli;

import static dev.carryover.cli.RawTopic.avro;
import static dev.carryover.cli.RawTopic.framed;
import static dev.carryover.cli.RawTopic.hex;
import static dev.carryover.cli.RawTopic.schema;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(Cluster.Shared.class)
class ArchiveIT {
  private static final Schema KEY =
      schema("{'type':'record','name':'shop.Key','fields':[{'name':'id','type':'int'}]}");
  private static final Schema FIRST =
      order(
          """
          {'name':'qty','type':'int'}, {'name':'note','type':'string'},
          {'name':'state','type':{'type':'enum','name':'State','symbols':['NEW','LOST']}},
          {'name':'tags','type':{'type':'array','items':'int'}}
          """);
  private static final Schema SECOND =
      order(
          """
          {'name':'currency','type':'string','default':'EUR'},
          {'name':'quantity','type':'long','aliases':['qty']},
          {'name':'state','type':{'type':'enum','name':'State','symbols':['PAID','NEW']}},
          {'name':'tags','type':{'type':'array','items':'int'}}
          """);
  private static final Schema REFUND =
      schema(
          "{'type':'record','name':'shop.Refund','fields':[{'name':'key','type':%s}]}"
              .formatted(KEY));

  private final Cluster cluster;
  private final RawTopic source;
  private final RawTopic copy;
  private final Path folder;
  private final Path file;

  ArchiveIT(Cluster cluster, @TempDir Path folder) {
    this.cluster = cluster;
    this.source = new RawTopic(cluster, cluster.newTopic(3));
    this.copy = new RawTopic(cluster, Cluster.uniqueName("copy"));
    this.folder = folder;
    this.file = folder.resolve("my örders.avro");
    cluster.registry().setCompatibility(source.name() + "-value", Compatibility.NONE);
  }

  private static Schema order(String fields) {
    return schema("{'type':'record','name':'shop.Order','fields':[%s]}".formatted(fields));
  }

  private int id(String side, Schema schema) {
    var text = new SchemaText("AVRO", schema.toString());
    return cluster.registry().register(source.name() + "-" + side, text);
  }

  private byte[] value(Schema schema, String json) {
    return framed(id("value", schema), avro(schema, json));
  }

  private void sendOneOfEverything() {
    byte[] key = framed(id("key", KEY), avro(KEY, "{'id':1}"));
    int first = id("value", FIRST);
    byte[] second =
        value(SECOND, "{'currency':'CHF','quantity':5000000000,'state':'PAID','tags':[]}");
    UUID guid = cluster.registry().guid(first).orElseThrow();
    byte[] named =
        ByteBuffer.allocate(17)
            .put((byte) 1)
            .putLong(guid.getMostSignificantBits())
            .putLong(guid.getLeastSignificantBits())
            .array();
    int json = cluster.registry().register(source.name() + "-value", new SchemaText("JSON", "{}"));
    byte[] body = avro(FIRST, "{'qty':2,'note':'é','state':'LOST','tags':[1,2]}");
    source.send(
        List.of(
            new ProducerRecord<>(source.name(), 0, 1000L, key, framed(first, body)),
            source.record(
                0,
                "plain".getBytes(UTF_8),
                second,
                new RecordHeader("h", new byte[] {1}),
                new RecordHeader("h", null),
                new RecordHeader("", new byte[0])),
            source.record(0, key, null),
            source.record(0, null, value(REFUND, "{'key':{'id':9}}")),
            // An overlong varint, and an array in two blocks.
            source.record(0, null, framed(first, HexFormat.of().parseHex("840000000202020400"))),
            source.record(0, null, body, new RecordHeader("__value_schema_id", named)),
            source.record(1, new byte[0], new byte[0]),
            source.record(1, null, framed(first, new byte[] {4, 40})),
            source.record(1, null, framed(999_999, body)),
            source.record(1, null, "{}".getBytes(UTF_8)),
            source.record(1, null, framed(json, "{}".getBytes(UTF_8)))));
  }

  private String archive(Object... options) {
    Cli.Result result = cluster.cli().with(options).run("archive", source.name(), file);
    assertThat(result.ok()).isEmpty();
    return result.err();
  }

  private void assertRestoresExactly() {
    cluster.cli().run("restore", file, copy.name()).ok();
    assertThat(copy.dump()).isEqualTo(source.dump());
  }

  /** As Apache Avro reads them, by partition. */
  private List<GenericRecord> entries() throws IOException {
    List<GenericRecord> entries = new ArrayList<>();
    try (var reader =
        new DataFileReader<GenericRecord>(file.toFile(), new GenericDatumReader<>())) {
      reader.forEach(entries::add);
    }
    entries.sort((a, b) -> (int) a.get("partition") - (int) b.get("partition"));
    return entries;
  }

  private List<String> values() throws IOException {
    return entries().stream().map(e -> String.valueOf(e.get("value")).replace('"', '\'')).toList();
  }

  private Cli elsewhere(String registry) {
    return Cli.OFFLINE.with(
        "--bootstrap-servers", cluster.bootstrapServers(), "--registry", registry);
  }

  @Test
  void theJarKeepsEverythingUnderOneSchemaThatApacheAvroReads() throws Exception {
    sendOneOfEverything();

    Cli.Result archived = cluster.cli().runJar("archive", source.name(), file, "--codec", "xz");
    cluster.cli().runJar("restore", file, copy.name()).ok();

    assertThat(archived.ok()).isEmpty();
    assertThat(archived.err()).contains("11 records", "5 values as bytes").doesNotContain("apart");
    assertThat(values())
        .startsWith(
            "{'currency': 'EUR', 'quantity': 2, 'state': 'LOST', 'tags': [1, 2], 'note': 'é'}",
            "{'currency': 'CHF', 'quantity': 5000000000, 'state': 'PAID', 'tags': [], 'note': null}",
            "null",
            "{'key': {'id': 9}}",
            "{'currency': 'EUR', 'quantity': 2, 'state': 'NEW', 'tags': [1, 2], 'note': ''}",
            "{'currency': 'EUR', 'quantity': 2, 'state': 'LOST', 'tags': [1, 2], 'note': 'é'}");
    GenericRecord first = entries().get(0);
    assertThat(first.get("key")).hasToString("{\"id\": 1}");
    assertThat(first.get("timestamp")).isEqualTo(1000L);
    assertThat(first.get("value_bytes")).isNull();
    assertThat(copy.dump()).isEqualTo(source.dump());
    assertThat(folder.toFile().list()).containsExactly(file.getFileName().toString());
  }

  @Test
  void anotherRegistryGetsTheSchemasAndRecordsGetItsIds() {
    sendOneOfEverything();
    archive();
    String url = "mock://" + copy.name();
    try (SchemaRegistry other = SchemaRegistry.open(Map.of(SchemaRegistry.URL_CONFIG, url))) {
      int shift = id("value", FIRST) + 10;
      for (int i = 0; i < shift; i++) {
        other.register("s" + i, new SchemaText("JSON", "{\"const\":%d}".formatted(i)));
      }

      assertThat(elsewhere(url).run("restore", file, copy.name()).failed(1))
          .contains("Nothing was sent", "--repartition", "--keep-partitions");
      elsewhere(url).run("restore", file, copy.name(), "--keep-partitions").ok();

      var before = source.read();
      var after = copy.read();
      assertThat(meaning(other, after.get(0).key()))
          .isEqualTo(meaning(cluster.registry(), before.get(0).key()));
      for (int i : List.of(0, 1, 3, 4, 7, 10)) {
        assertThat(after.get(i).value()).isNotEqualTo(before.get(i).value());
        assertThat(meaning(other, after.get(i).value()))
            .isEqualTo(meaning(cluster.registry(), before.get(i).value()));
      }
      assertThat(other.versions(copy.name() + "-value")).hasSize(4);
      assertThat(other.compatibility(copy.name() + "-value")).contains(Compatibility.NONE);
      assertThat(other.compatibility(copy.name() + "-key")).isEmpty();
    }
  }

  private static String meaning(SchemaRegistry registry, byte[] payload) {
    return registry.schema(ByteBuffer.wrap(payload).getInt(1)).orElseThrow()
        + hex(payload).substring(10);
  }

  @Test
  void referencesAndRecordNameSubjectsMoveToo() {
    var registry = cluster.registry();
    String type = "shop.Return" + source.name().replace("-", "");
    registry.register(type + "-part", new SchemaText("AVRO", KEY.toString()));
    var text =
        new SchemaText(
            "AVRO",
            "{'type':'record','name':'%s','fields':[{'name':'key','type':'shop.Key'}]}"
                .formatted(type)
                .replace('\'', '"'),
            List.of(new SchemaText.Reference("shop.Key", type + "-part", 1)));
    source.sendValues(framed(registry.register(type, text), new byte[] {6}));
    archive();
    String url = "mock://" + copy.name();
    try (SchemaRegistry other = SchemaRegistry.open(Map.of(SchemaRegistry.URL_CONFIG, url))) {
      other.setCompatibility(type + "-part", Compatibility.NONE);
      other.register(type + "-part", new SchemaText("AVRO", "\"int\""));

      elsewhere(url).run("restore", file, copy.name()).ok();

      var moved = other.latest(type).orElseThrow();
      assertThat(moved.schema().references())
          .containsExactly(new SchemaText.Reference("shop.Key", type + "-part", 2));
      assertThat(copy.read().get(0).value()).isEqualTo(framed(moved.id(), new byte[] {6}));
    }
  }

  @Test
  void aNumberThatLooksLikeASchemaIdStaysAsItIs() {
    int id = id("value", KEY);
    byte[] value = value(KEY, "{'id':1}");
    byte[] readable = framed(id, new byte[] {-128, -128, 1});
    source.send(
        Stream.of(readable, framed(id, new byte[3]), framed(0, new byte[3]))
            .map(key -> source.record(0, key, value))
            .toList());
    archive();

    elsewhere("mock://" + copy.name()).run("restore", file, copy.name()).ok();

    assertThat(copy.read().stream().map(record -> hex(record.key())))
        .isEqualTo(source.read().stream().map(record -> hex(record.key())).toList());
  }

  /** A long that begins like the id of a schema which reads the rest of it. */
  private long lookalike(String subject) {
    var text = new SchemaText("AVRO", "{\"type\":\"fixed\",\"name\":\"Three\",\"size\":3}");
    return ((long) cluster.registry().register(subject, text) << 24) + 2;
  }

  private void sendLongs(boolean asKeys, long... numbers) {
    source.send(
        Arrays.stream(numbers)
            .mapToObj(number -> ByteBuffer.allocate(8).putLong(number).array())
            .map(bytes -> source.record(0, asKeys ? bytes : null, asKeys ? null : bytes))
            .toList());
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void longsKeepTheirValuesInAnotherRegistry(boolean asKeys) {
    long number = lookalike(Cluster.uniqueName("other") + "-key");
    sendLongs(asKeys, number, number + 1, 7);
    archive();

    elsewhere("mock://" + copy.name()).run("restore", file, copy.name()).ok();

    assertThat(copy.dump()).isEqualTo(source.dump());
    if (asKeys) {
      assertThat(cluster.cli().run("consume", source.name(), "-e").ok())
          .doesNotContain("keySchema");
    }
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void longsThatMayAsWellBeRecordsAreNotGuessedAt(boolean underTheTopicsSubject) {
    long number = lookalike((underTheTopicsSubject ? source : copy).name() + "-value");
    sendLongs(false, underTheTopicsSubject ? new long[] {number, 1, 2} : new long[] {number});

    assertThat(cluster.cli().run("archive", source.name(), file).failed(1))
        .contains("64-bit numbers", "--without-schemas");
    archive("--without-schemas");
    elsewhere("mock://" + copy.name()).run("restore", file, copy.name()).ok();

    assertThat(copy.dump()).isEqualTo(source.dump());
  }

  @Test
  void recordsOfALongsSizeGetTheirNewId() throws IOException {
    source.sendValues(value(KEY, "{'id':100000}"));
    archive();

    elsewhere("mock://" + copy.name()).run("restore", file, copy.name()).ok();

    assertThat(values()).containsExactly("{'id': 100000}");
    assertThat(hex(copy.read().get(0).value())).isEqualTo("0000000001c09a0c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'long' | 9007199254740993 | 'double' | 0.5 | {'x': 9007199254740993}
          'string' | 'a' | 'int' | 1 | {'x': 'a'}
          {'type':'long','logicalType':'timestamp-millis'} | 7 | {'type':'long','logicalType':'timestamp-micros'} | 1 | {'x': 7000}
          {'type':'long','logicalType':'timestamp-millis'} | 9223372036854775807 | {'type':'long','logicalType':'timestamp-micros'} | 1 | {'value': {'x': 9223372036854775807}}
          {'type':'long','logicalType':'time-micros'} | 7 | {'type':'long','logicalType':'timestamp-micros'} | 1 | {'value': {'x': 7}}
          {'type':'bytes','logicalType':'decimal','precision':4,'scale':1} | '\\u0005' | {'type':'bytes','logicalType':'decimal','precision':4,'scale':2} | 'a' | {'x': '2'}
          {'type':'fixed','name':'F','size':1} | 'a' | {'type':'fixed','name':'F','size':2} | 'ab' | {'value': {'x': [97]}}
          {'type':'enum','name':'F','symbols':['A']} | 'A' | {'type':'record','name':'F','fields':[]} | {} | {'value': {'x': 'A'}}
          {'type':'map','values':'int'} | {'b':1} | {'type':'map','values':'string'} | {'a':'c'} | {'x': {'b': 1}}
          """)
  void versionsMergeExactlyOrStayApart(
      String oldType, String oldValue, String newType, String newValue, String archived)
      throws IOException {
    source.sendValues(
        value(order("{'name':'x','type':%s}".formatted(oldType)), "{'x':%s}".formatted(oldValue)),
        value(order("{'name':'x','type':%s}".formatted(newType)), "{'x':%s}".formatted(newValue)));

    String notes = archive();

    assertThat(values().get(0)).isEqualTo(archived);
    assertThat(notes.contains("apart")).isEqualTo(archived.startsWith("{'value'"));
    assertRestoresExactly();
  }

  @Test
  void valuesNeedNotBeRecords() throws IOException {
    Schema union = schema("['int','null',%s]".formatted(KEY));
    source.sendValues(
        value(schema("'string'"), "'a'"),
        framed(id("value", schema("'bytes'")), new byte[] {1, 2}),
        value(union, "null"),
        value(union, "{'shop.Key':{'id':3}}"),
        value(schema("{'type':'array','items':'long'}"), "[4]"),
        value(schema(KEY.toString().replace("shop", "bank")), "{'id':5}"));

    archive();

    assertThat(values())
        .containsExactly(
            "a", "null", "{'value': null}", "{'value': {'id': 3}}", "[4]", "{'id': 5}");
    assertRestoresExactly();
  }

  @Test
  void anEmptyTopicKeepsItsPartitions() throws IOException {
    archive();

    assertThat(entries()).isEmpty();
    assertRestoresExactly();
    copy.send(List.of(copy.record(2, null, null)));
  }

  @Test
  void noFileIsReplacedUnaskedOrByAFailedRun() throws IOException {
    Files.writeString(file, "mine");

    assertThat(cluster.cli().run("archive", source.name(), file).failed(1)).contains("--force");
    assertThat(cluster.cli().run("archive", "no-such-topic", file, "--force").failed(1))
        .contains("no-such-topic");

    assertThat(file).hasContent("mine");
    assertThat(folder.toFile().list()).hasSize(1);
    archive("--force");
    assertThat(entries()).isEmpty();
  }

  @Test
  void ctrlCLeavesNoFile() throws Exception {
    try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      silent.setSoTimeout(60_000);
      Process process =
          Cli.OFFLINE
              .with("--bootstrap-servers", "127.0.0.1:" + silent.getLocalPort())
              .startJar("archive", "orders", file, "--registry", "mock://unused");
      try {
        silent.accept().close();
        assertThat(folder).isNotEmptyDirectory();
        assertThat(file).doesNotExist();

        process.toHandle().destroy();

        assertThat(process.waitFor()).isEqualTo(143);
        assertThat(folder).isEmptyDirectory();
      } finally {
        process.destroyForcibly();
      }
    }
  }

  @Test
  void theWrongRegistryIsRefused() {
    source.sendValues(value(KEY, "{'id':1}"));
    Cli wrong = elsewhere("mock://" + copy.name());

    assertThat(wrong.run("archive", source.name(), file).failed(1)).contains("--without-schemas");
    assertThat(folder).isEmptyDirectory();

    wrong.run("archive", source.name(), file, "--without-schemas").ok();
    assertRestoresExactly();
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void aRegistryWithAnotherSchemaUnderTheIdIsRefused(boolean underTheTopicsSubject) {
    String subject = (underTheTopicsSubject ? source : copy).name() + "-value";
    int id = cluster.registry().register(subject, new SchemaText("AVRO", FIRST.toString()));
    source.sendValues(framed(id, avro(KEY, "{'id':1}")));

    assertThat(cluster.cli().run("archive", source.name(), file).failed(1))
        .contains("--without-schemas");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void whatAnOpenTransactionHidesIsNotLeftOutInSilence() {
    Cli cli = cluster.cli();
    Map<String, Object> config = cluster.config();
    config.put("transactional.id", source.name());
    var bytes = new ByteArraySerializer();
    try (var producer = new KafkaProducer<>(config, bytes, bytes)) {
      producer.initTransactions();
      producer.beginTransaction();
      RawTopic.await(producer.send(source.record(0, null, null)));
      source.sendValues(value(KEY, "{'id':1}"));

      assertThat(cli.run("archive", source.name(), file).failed(1))
          .contains("An open transaction hides partition 0");
      assertThat(folder).isEmptyDirectory();
      assertThat(cli.run("scan", source.name(), "--json").ok()).contains("\"whole\":false");
      assertThat(cli.run("archive", source.name(), file, "--skip-open-transactions").err())
          .startsWith("Archived 0 records");

      producer.commitTransaction();
      assertThat(cli.run("archive", source.name(), file, "--force").err())
          .startsWith("Archived 2 records");
    }
  }
}
