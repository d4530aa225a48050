package dev.carryover.cli;

import static dev.carryover.cli.RawTopic.avro;
import static dev.carryover.cli.RawTopic.framed;
import static dev.carryover.cli.RawTopic.hex;
import static dev.carryover.cli.RawTopic.schema;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(Cluster.Shared.class)
class RestoreIT {
  private static final Schema NOTE =
      schema("{'type':'record','name':'Note','fields':[{'name':'text','type':'string'}]}");
  private static final List<byte[]> NOTES =
      IntStream.range(0, 3).mapToObj(i -> avro(NOTE, "{'text':'note %d'}".formatted(i))).toList();

  private final Cluster cluster;
  private final RawTopic copy;
  private final Path file;

  RestoreIT(Cluster cluster, @TempDir Path folder) {
    this.cluster = cluster;
    this.copy = new RawTopic(cluster, Cluster.uniqueName("restored"));
    this.file = folder.resolve("in.avro");
  }

  private Cli.Result restore(Object... options) {
    return cluster.cli().with(options).run("restore", file, copy.name());
  }

  /** Each record in a block of its own. */
  private void writeWithApache(Schema schema, String codec, List<byte[]> bodies)
      throws IOException {
    try (var out = new DataFileWriter<>(new GenericDatumWriter<>())) {
      out.setCodec(CodecFactory.fromString(codec)).create(schema, file.toFile());
      for (byte[] body : bodies) {
        out.appendEncoded(ByteBuffer.wrap(body));
        out.sync();
      }
    }
  }

  private void assertTopicHas(Schema schema, List<byte[]> bodies) {
    var registered = cluster.registry().latest(copy.name() + "-value").orElseThrow();
    assertThat(new Schema.Parser().parse(registered.schema().text())).isEqualTo(schema);
    assertThat(copy.read().stream().map(record -> hex(record.value())))
        .isEqualTo(bodies.stream().map(body -> hex(framed(registered.id(), body))).toList());
  }

  private void assertNothingWasDone() throws Exception {
    try (Admin admin = Admin.create(cluster.config())) {
      Set<String> topics = admin.listTopics().names().get();
      assertThat(topics).doesNotContain(copy.name());
    }
    assertThat(cluster.registry().versions(copy.name() + "-value")).isEmpty();
  }

  private void create(RawTopic topic, int partitions, Map<String, String> settings) {
    try (Admin admin = Admin.create(cluster.config())) {
      var wanted = new NewTopic(topic.name(), partitions, (short) 1).configs(settings);
      RawTopic.await(admin.createTopics(List.of(wanted)).all());
    }
  }

  /** Archives one record from 1970, in the second of two partitions. */
  private RawTopic archive(byte[] body) {
    RawTopic source = new RawTopic(cluster, Cluster.uniqueName("source"));
    create(source, 2, Map.of("retention.ms", "-1", "max.message.bytes", "8000000"));
    var text = new SchemaText("AVRO", NOTE.toString());
    int id = cluster.registry().register(source.name() + "-value", text);
    source.send(List.of(new ProducerRecord<>(source.name(), 1, 5L, null, framed(id, body))));
    cluster.cli().run("archive", source.name(), file, "--codec", "none").ok();
    return source;
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2", "xz"})
  void loadsWhatApacheAvroWrote(String codec) throws IOException {
    writeWithApache(NOTE, codec, NOTES);

    restore().ok();

    assertTopicHas(NOTE, NOTES);
  }

  /** Never regenerate these files: they stand for the archives that users have. */
  @Test
  void anArchiveOfLayout1StillRestores() throws IOException {
    Path golden = Path.of("src/test/resources/archives");

    Cli.OFFLINE
        .with("--bootstrap-servers", cluster.bootstrapServers(), "--registry", "mock://golden")
        .run("restore", golden.resolve("layout-1.avro"), copy.name())
        .ok();

    assertThat(copy.dump()).isEqualTo(Files.readAllLines(golden.resolve("layout-1.txt")));
  }

  @Test
  void loadsValuesThatAreNoRecords() throws IOException {
    Schema union = schema("['string','long']");
    List<byte[]> bodies = List.of(avro(union, "{'long':1}"), avro(union, "{'string':'a'}"));
    writeWithApache(union, "null", bodies);

    restore().ok();

    assertTopicHas(union, bodies);
  }

  @Test
  void aNullRecordDoesNotBecomeATombstone() throws Exception {
    writeWithApache(schema("['null','long']"), "null", List.of(new byte[1]));

    assertThat(restore().failed(1)).contains("Record 1", "tombstone");
    assertNothingWasDone();
  }

  @Test
  void anEmptyBlockEndsNothing() throws IOException {
    writeWithApache(NOTE, "null", NOTES);
    String bytes = Files.readString(file, ISO_8859_1);
    String sync = bytes.substring(bytes.length() - 16);
    Files.writeString(file, bytes.replace(sync, sync + "\0\0" + sync), ISO_8859_1);

    restore().ok();

    assertTopicHas(NOTE, NOTES);
  }

  @Test
  void aFileThatIsCutInsideABlockIsRefused() throws Exception {
    writeWithApache(NOTE, "deflate", NOTES);
    byte[] whole = Files.readAllBytes(file);

    for (int size : List.of(0, 2, 30, whole.length - 20, whole.length - 16, whole.length - 1)) {
      Files.write(file, Arrays.copyOf(whole, size));
      assertThat(restore().failed(1)).contains("truncated");
    }
    Files.writeString(file, "{\"text\":\"a\"}");
    assertThat(restore().failed(1)).contains("not an Avro container file");
    assertNothingWasDone();
  }

  @Test
  void anArchiveThatIsCutBetweenBlocksOrAlteredOrNewerIsRefused() throws Exception {
    archive(NOTES.get(0));
    String whole = Files.readString(file, ISO_8859_1);
    String sync = whole.substring(whole.length() - 16);

    Files.writeString(file, whole.substring(0, whole.indexOf(sync) + 16), ISO_8859_1);
    assertThat(restore().failed(1)).contains("truncated", "has 0 records and should have 1");
    Files.writeString(file, whole.replace("note 0", "note 1"), ISO_8859_1);
    assertThat(restore().failed(1)).contains("checksum");
    Files.writeString(file, whole.replace("version\0021", "version\0022"), ISO_8859_1);
    assertThat(restore().failed(1)).contains("layout 2");
    assertNothingWasDone();
  }

  @Test
  void aTopicThatWouldMoveOrDeleteRecordsIsRefused() {
    archive(NOTES.get(0));
    create(copy, 1, Map.of("retention.ms", "86400000"));

    assertThat(restore().failed(1)).contains("1 partition", "--repartition");
    assertThat(restore("--repartition").failed(1)).contains("retention.ms", "--new-timestamps");
    restore("--repartition", "--new-timestamps").ok();

    assertThat(copy.read()).extracting(ConsumerRecord::timestamp).singleElement().isNotEqualTo(5L);
  }

  @Test
  void aTopicThatWouldReplaceTimestampsIsRefused() {
    archive(NOTES.get(0));
    create(copy, 2, Map.of("retention.ms", "-1", "message.timestamp.type", "LogAppendTime"));

    assertThat(restore().failed(1)).contains("LogAppendTime");
  }

  @Test
  void aSubjectThatWasThereKeepsItsRules() {
    archive(NOTES.get(0));
    String subject = copy.name() + "-value";
    cluster.registry().register(subject, new SchemaText("AVRO", "\"int\""));

    assertThat(restore().failed(1)).contains(subject, "Nothing was sent");
    assertThat(cluster.registry().versions(subject)).hasSize(1);
  }

  @Test
  void aLargeRecordFitsANewTopicAndIsAccountedForInAnother() {
    char[] text = new char[2_000_000];
    Random random = new Random(1);
    IntStream.range(0, text.length).forEach(i -> text[i] = (char) ('a' + random.nextInt(26)));
    RawTopic source = archive(avro(NOTE, "{'text':'%s'}".formatted(new String(text))));
    RawTopic small = new RawTopic(cluster, Cluster.uniqueName("small"));
    create(small, 2, Map.of("retention.ms", "-1"));

    restore().ok();

    assertThat(copy.dump()).isEqualTo(source.dump());
    assertThat(cluster.cli().run("restore", file, small.name()).failed(1))
        .contains("record 1", "Nothing was sent");
  }

  /** It lists a schema because the second of its three longs begins like that schema's id. */
  @Test
  void anArchiveThatTookALongForARecordRestoresTheLong() {
    Path golden = Path.of("src/test/resources/archives/layout-1-longs.avro");

    Cli.OFFLINE
        .with("--bootstrap-servers", cluster.bootstrapServers(), "--registry", "mock://longs")
        .run("restore", golden, copy.name())
        .ok();

    assertThat(copy.read())
        .extracting(record -> ByteBuffer.wrap(record.value()).getLong())
        .containsExactly(1L, 33554434L, 3L);
  }
}
