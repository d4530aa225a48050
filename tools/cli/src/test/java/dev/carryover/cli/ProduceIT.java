package dev.carryover.cli;

import static dev.carryover.cli.Topics.utf8;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(Cluster.Shared.class)
final class ProduceIT {
  private static final String ORDER =
      """
      {"type": "record", "name": "Order", "fields": [
        {"name": "id", "type": "string"},
        {"name": "n", "type": "long", "default": 1},
        {"name": "note", "type": ["null", "string"], "default": null},
        {"name": "day", "type": ["null", {"type": "int", "logicalType": "date"}], "default": null},
        {"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}, "default": 0},
        {"name": "items", "default": [], "type": {"type": "array", "items":
          {"type": "record", "name": "Item", "fields": [
            {"name": "qty", "type": "int"},
            {"name": "price", "default": null, "type":
              ["null", {"type": "bytes", "logicalType": "decimal", "precision": 20, "scale": 2}]}]}}}]}
      """;

  private final Cluster cluster;
  private final Cli cli;
  private final Topics topics;
  private final String topic;
  private final Path folder;

  ProduceIT(Cluster cluster, @TempDir Path folder) {
    this.cluster = cluster;
    this.cli = cluster.cli();
    this.topics = new Topics(cluster);
    this.topic = cluster.newTopic(1);
    this.folder = folder;
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void theJarSendsPlainJsonThatApacheAvroReads() throws Exception {
    String line =
        """
        {"id": "Zoë", "n": 9007199254740993, "note": "gift", "day": "2026-03-01", \
        "at": "2026-03-01T10:30:00.5+01:00", "items": [{"qty": 2, "price": 123456789012345678.1}]}
        """;

    var run =
        cli.reading(line)
            .runJar("produce", topic, "--schema", file("order.avsc", ORDER), "--key-field", "id");

    assertThat(run.ok()).isEmpty();
    assertThat(run.err()).isEqualToIgnoringNewLines("Sent 1 record to topic \"" + topic + "\".");
    var record = topics.read(topic).get(0);
    assertThat(record.key()).isEqualTo(utf8("Zoë"));
    var model = new GenericData();
    model.addLogicalTypeConversion(new Conversions.DecimalConversion());
    model.addLogicalTypeConversion(new TimeConversions.DateConversion());
    model.addLogicalTypeConversion(new TimeConversions.TimestampMillisConversion());
    Schema schema = new Schema.Parser().parse(ORDER);
    var body =
        DecoderFactory.get().binaryDecoder(record.value(), 5, record.value().length - 5, null);
    GenericRecord order =
        new GenericDatumReader<GenericRecord>(schema, schema, model).read(null, body);
    assertThat(order.get("n")).isEqualTo(9007199254740993L);
    assertThat(order.get("note")).hasToString("gift");
    assertThat(order.get("day")).isEqualTo(LocalDate.of(2026, 3, 1));
    assertThat(order.get("at")).isEqualTo(Instant.parse("2026-03-01T09:30:00.500Z"));
    assertThat(((GenericRecord) ((List<?>) order.get("items")).get(0)).get("price"))
        .isEqualTo(new BigDecimal("123456789012345678.10"));
    assertThat(cluster.registry().versions(topic + "-value")).containsExactly(1);
  }

  @Test
  void protobufExtensionsGoByTheirFullNames() throws IOException {
    String line = "{\"label\":{\"text\":\"a\"},\"[shop.bonus]\":5}";
    Path schema = file("parcel.proto", ProtobufEditionsTest.PARCEL);

    cli.reading(line).run("produce", topic, "--schema", schema).ok();

    assertThat(topics.read(topic).get(0).value())
        .endsWith(HexFormat.of().parseHex("0b0a01610ca00605"));
    assertThat(cli.run("consume", topic).ok()).contains(line);
  }

  @Test
  void aTimeIsTheSameHoweverItIsSpelled() throws IOException {
    List<String> spellings =
        List.of(
            "2026-03-01T09:30:00Z",
            "2026-03-01 09:30:00Z",
            "2026-03-01t09:30z",
            "2026-03-01T09:30:00+0000",
            "2026-03-01 11:00:00.000 +0130",
            "2026-03-01 10:30:00+01",
            "2026-03-01T04:00:00-05:30");
    String lines =
        String.join(
            "", spellings.stream().map("{\"id\":\"a\",\"at\":\"%s\"}\n"::formatted).toList());

    cli.reading(lines).run("produce", topic, "--schema", file("order.avsc", ORDER)).ok();

    assertThat(cli.run("consume", topic).ok().lines())
        .hasSameSizeAs(spellings)
        .allMatch(line -> line.contains("\"at\":\"2026-03-01T09:30:00Z\""));
  }

  @Test
  void ctrlCWhileWaitingForInputGivesTheAccount() throws Exception {
    Process process = cli.startJar("produce", topic, "--raw");
    try {
      var err = Cli.drain(process.getErrorStream());
      process.getOutputStream().write(utf8("\"a\"\n\n\"b\"\n"));
      process.getOutputStream().flush();
      cli.run("consume", topic, "--raw", "--follow", "--limit", 2).ok();

      process.toHandle().destroy();

      assertThat(err.get())
          .isEqualToIgnoringNewLines(
              "Interrupted. Sent 2 records: everything up to line 3. Nothing after it was sent.");
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void filesAsPeopleSaveThemGiveTheSameRecords() throws IOException {
    topics.register(topic, "AVRO", ORDER);
    String clean = "{\"id\":\"Zoë\"}\n{\"id\":\"b\"}\n";
    String messy = "\uFEFF\r\n {\"id\": \"Zoë\"}\t\r\n  \r\n{\"id\":\"b\"}";
    Files.createDirectory(folder.resolve("my files"));

    cli.reading(clean).run("produce", topic).ok();
    cli.run("produce", topic, file("my files/new orders.jsonl", messy)).ok();
    cli.reading(messy.getBytes(UTF_16LE)).run("produce", topic, "-").ok();

    List<byte[]> values = topics.read(topic).stream().map(ConsumerRecord::value).toList();
    assertThat(values.subList(2, 4)).containsExactlyElementsOf(values.subList(0, 2));
    assertThat(values.subList(4, 6)).containsExactlyElementsOf(values.subList(0, 2));
    assertThat(cli.reading(("\n" + clean).getBytes(ISO_8859_1)).run("produce", topic).failed(1))
        .contains("line 2: it is not UTF-8 text", "Nothing was sent.");
  }

  @Test
  void aBadLineStopsTheRunAndTheAccountIsTrue() {
    topics.register(topic, "AVRO", ORDER);
    String lines =
        """
        {"id": "a"}

        {"id": "b"}
        {"id": "c", "items": [{"qty": 1}, {"qty": 1, "prize": 2}]}
        {"id": "d"}
        """;

    assertThat(cli.reading(lines).run("produce", topic).failed(1).lines())
        .containsExactly(
            "carryover: Cannot send line 4, at items[1].prize: Item has no such field. It has qty, price",
            "Sent 2 records: everything up to line 3. Nothing after it was sent.");
    assertThat(topics.read(topic)).hasSize(2);
  }

  @Test
  void aRecordThatTheBrokerRefusesIsAccountedFor() throws IOException {
    Path config =
        file("app.properties", "max.request.size=5000000\ntransactional.id=theirs\nacks=0");
    String lines = "\"a\"\n\"" + "x".repeat(2_000_000) + "\"\n\"c\"\n";

    String error = cli.reading(lines).run("produce", topic, "--raw", "--config", config).failed(1);

    assertThat(error).contains("Cannot send line 2: ", "Sent 1 record: everything up to line 1.");
    assertThat(topics.read(topic)).hasSize(1);
  }

  @Test
  void aTopicThatTakesOnlySmallBatchesGetsEveryLineInOrder() {
    String small = topics.create(1, Map.of("max.message.bytes", "20000"));
    String lines =
        IntStream.range(0, 500).mapToObj("\"%0999d\"\n"::formatted).collect(Collectors.joining());

    cli.reading(lines).run("produce", small, "--raw").ok();

    assertThat(cli.run("consume", small, "--raw").ok()).isEqualTo(lines);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          avsc   | {"n":1}                                  | at id: the field is missing
          avsc   | {"id":"a","id":"b"}                      | at id: the field is given twice
          avsc   | {"id":"a","n":1.5}                       | at n: expected a whole number
          avsc   | {"id":"a","n":9223372036854775808}       | at n: the number does not fit in 64 bits
          avsc   | {"id":"a","n":1e999999999}               | at n: expected a number, with an exponent
          avsc   | {"id":"a","day":"2026-02-30"}            | at day: expected a valid ISO 8601
          avsc   | {"id":"a","at":"2026-03-01T09:30:00"}    | at at: expected a valid ISO 8601
          avsc   | {"id":"a","at":"2026-03-01T09:30:00.0001Z"} | at at: the time is too fine
          avsc   | {"id":"a","items":[{"qty":1,"price":0.001}]} | at items[0].price: the number has more digits
          avsc   | {"id":"\\ud800"}                         | at Order.id: the text holds half of a surrogate
          avsc   | {"id":"a","day":20260301}                | at day: the number counts days since 1970, and so is in the year 57440
          avsc   | {"id":"a","day":260301}                  | in the year 2682
          avsc   | {"id":"a","at":1772357400}               | at at: the number counts millis since 1970, and so is in the year 1970
          avsc   | {"id":"a","at":1772357400000000}         | in the year 58133
          proto  | {"rate":16777217}                        | at rate: a float would round this whole number
          proto  | {"more":{"id":[9007199254740993]}}       | at more: a double would round this whole number
          proto  | {"wait":"1.0000000001s"}                 | at wait: expected a duration
          proto  | {"at":20260301}                          | at at: expected a string
          thrift | {"id":"a","rate":9007199254740993}       | at rate: a double would round this whole number
          avsc   | {"id":"a"},                              | it is not JSON at column 11
          avsc   | {"id":"a"} {"id":"b"}                    | more follows the value
          avsc   | {"id":                                   | the JSON is cut short
          avsc   | {"key":"a","value":{"id":"a"}}           | Is --envelope missing?
          proto  | {"items":[{"qti":1}]}                    | at items[0].qti: Item has no such field
          proto  | {"items":[{"qty":-1}]}                   | at items[0].qty: the number does not fit
          proto  | {"card":"a","bank":"b"}                  | at bank: the oneof pay has another member
          proto  | {"at":"2026-02-30T00:00:00Z"}            | at at: expected a valid ISO 8601
          proto  | {"rate":1e39}                            | at rate: the number is beyond the range of a float
          thrift | {"id":"a","state":"PAYED"}               | at state: the enum State has no such symbol
          thrift | {"id":"a","tags":[1,1]}                  | at tags: the set has an element twice
          thrift | {"id":"a","Id":"b"}                      | at Id: Order has no such field
          thrift | {}                                       | at Order.id
          json   | {"item":{"qti":1}}                       | at item.qti: the schema has no such property
          json   | {"item":{"qty":0}}                       | at item.qty: the value breaks the schema's "minimum"
          """)
  void aBadLineIsNamedWithItsPath(String extension, String line, String expected)
      throws IOException {
    String schema =
        switch (extension) {
          case "avsc" -> ORDER;
          case "proto" ->
              """
              syntax = "proto3";
              import "google/protobuf/duration.proto";
              import "google/protobuf/struct.proto";
              import "google/protobuf/timestamp.proto";
              message Item { uint32 qty = 1; }
              message Order {
                repeated Item items = 1; oneof pay { string card = 2; string bank = 3; }
                google.protobuf.Timestamp at = 4; float rate = 5;
                google.protobuf.Struct more = 6; google.protobuf.Duration wait = 7;
              }
              """;
          case "thrift" ->
              "enum State { PAID } struct Order { 1: required string id, 2: State state, 3: set<i32> tags, 4: double rate }";
          default -> "{\"properties\": {\"item\": {\"properties\": {\"qty\": {\"minimum\": 1}}}}}";
        };

    var run =
        cli.reading(line).run("produce", topic, "--schema", file("order." + extension, schema));

    assertThat(run.failed(1)).contains("Cannot send line 1", expected, "Nothing was sent.");
  }

  @Test
  void anEnvelopeSetsEveryPartOfARecord() throws IOException {
    String wide = topics.keeping(3);
    Path key = file("key.avsc", "\"long\"");
    String lines =
        """
        {"key": 7, "partition": 2, "timestamp": "2020-01-01T00:00:00.001Z", "headers": {"a": "é"}, "value": {"id": "a"}}
        {"key": {"@base64": "AP8="}, "partition": 2, "value": null}
        {"partition": 3, "value": null}
        """;

    var run =
        cli.reading(lines)
            .run("produce", wide, "-e", "--schema", file("o.avsc", ORDER), "--key-schema", key);

    assertThat(run.failed(1)).contains("line 3", "has no partition 3", "Sent 2 records");
    var records = topics.read(wide);
    assertThat(records).extracting(ConsumerRecord::partition).containsExactly(2, 2);
    int keyId = cluster.registry().latest(wide + "-key").orElseThrow().id();
    assertThat(records.get(0).key()).isEqualTo(Topics.framed(keyId, new byte[] {14}));
    assertThat(records.get(0).timestamp())
        .isEqualTo(Instant.parse("2020-01-01T00:00:00.001Z").toEpochMilli());
    assertThat(records.get(0).headers().lastHeader("a").value()).asString(UTF_8).isEqualTo("é");
    assertThat(records.get(1).key()).containsExactly(0, 0xFF);
    assertThat(records.get(1).value()).isNull();
    cli.reading("{\"partition\": 3, \"value\": null}")
        .run("produce", wide, "-e", "--ignore", "partition")
        .ok();
    assertThat(cli.reading("{\"kye\": 1, \"value\": null}").run("produce", wide, "-e").failed(1))
        .contains("at kye: an envelope has no such field");
  }

  @Test
  void theApplicationsPropertiesChooseSubjectFramingAndWhetherToRegister() throws IOException {
    file("money.proto", "syntax = \"proto3\"; message Money { int64 cents = 1; }");
    Path schema =
        file(
            "pay.proto",
            "syntax = \"proto3\"; package p; import \"money.proto\"; message Asked {} message Paid { Money total_due = 1; }");
    String settings =
        """
        value.subject.name.strategy=io.confluent.kafka.serializers.subject.TopicRecordNameStrategy
        value.schema.id.serializer=io.confluent.kafka.serializers.schema.id.HeaderSchemaIdSerializer
        """;
    Cli paying = cli.reading("{\"totalDue\": {\"cents\": \"5\"}}").with("--schema", schema);
    Path closed = file("closed.properties", settings + "auto.register.schemas=false");

    assertThat(paying.run("produce", topic).failed(1))
        .contains("Name one of [p.Asked, p.Paid] with --type");
    assertThat(paying.run("produce", topic, "--type", "Paid", "--config", closed).failed(1))
        .contains("auto.register.schemas is false");
    paying
        .run("produce", topic, "--type", "Paid", "--config", file("app.properties", settings))
        .ok();

    assertThat(cluster.registry().versions(topic + "-p.Paid")).containsExactly(1);
    assertThat(topics.read(topic).get(0).value()).containsExactly(0x0A, 2, 8, 5);
    assertThat(cli.run("consume", topic, "-e").ok())
        .endsWith("\"type\":\"p.Paid\",\"value\":{\"total_due\":{\"cents\":5}}}\n");
  }

  @Test
  void aSchemaThatTheSubjectRefusesSendsNothing() {
    topics.register(topic, "AVRO", ORDER);
    String other = Cluster.uniqueName("other");
    cluster.registry().register(other, new SchemaText("AVRO", "\"string\""));

    assertThat(cli.reading("\"a\"").run("produce", topic, "--schema", other + ":1").failed(1))
        .contains("refuses " + other + ":1", "Nothing was sent.");
  }

  @ParameterizedTest
  @CsvSource({"key, 50000", "value, 50000", "key, 300000"})
  void aRecordBeyondTheTopicsLimitIsRefusedBetweenTinyOnes(String part, int size) {
    String small = topics.create(1, Map.of("max.message.bytes", "20000"));
    String large = "{'key':'key','value':'value'}".replace(":'" + part, ":'" + "x".repeat(size));
    String lines = ("{'value':'a'}\n" + large + "\n{'value':'b'}").replace('\'', '"');

    assertThat(cli.reading(lines).run("produce", small, "--raw", "-e").failed(1))
        .contains("Cannot send line 2: ", "Sent 1 record: everything up to line 1.");
    assertThat(topics.read(small)).hasSize(1);
  }

  @Test
  void aTimeMayBeItsNumberWhereThatIsLikelyOrTagged() throws IOException {
    String lines =
        """
        {"id": "a", "day": 20513, "at": 1772357400000}
        {"id": "b", "day": {"@raw": 2932896}, "at": 0}
        """;

    cli.reading(lines).run("produce", topic, "--schema", file("order.avsc", ORDER)).ok();

    assertThat(cli.run("consume", topic).ok())
        .contains("\"2026-03-01\",\"at\":\"2026-03-01T09:30:00Z\"", "\"9999-12-31\"");
  }

  @ParameterizedTest
  @CsvSource({
    "retention.ms, 86400000, would delete records from 2020-01-01T00:00:00Z at once",
    "message.timestamp.type, LogAppendTime, would replace the timestamps"
  })
  void aTimestampThatTheTopicWouldNotKeepIsRefused(String key, String value, String problem) {
    String strict = topics.create(1, Map.of(key, value));
    Cli old =
        cli.reading("{\"value\":\"a\"}\n{\"timestamp\":\"2020-01-01T00:00:00Z\",\"value\":\"b\"}")
            .with("--raw", "-e");

    assertThat(old.run("produce", strict).failed(1))
        .contains("line 2", problem, "--ignore timestamp", "Sent 1 record");
    old.run("produce", strict, "--ignore", "timestamp").ok();

    assertThat(topics.read(strict)).hasSize(3);
  }

  @Test
  void keysAndValuesMayBeTwoRecordsOfOneIdlFile() throws IOException {
    Path idl = file("shop.avdl", "record Key { int n; } record Paid { string id; }");

    cli.reading("{\"key\": {\"n\": 1}, \"value\": {\"id\": \"a\"}}")
        .with("--schema", idl, "--type", "Paid", "--key-schema", idl, "--key-type", "Key")
        .run("produce", topic, "-e")
        .ok();

    assertThat(cli.run("consume", topic, "-e", "--reader", idl, "--type", "Paid").ok())
        .contains("\"key\":{\"n\":1}", "\"value\":{\"id\":\"a\"}");
  }
}
