package dev.carryover.cli;

import static dev.carryover.cli.Topics.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.LogAndContinueExceptionHandler;
import org.apache.kafka.streams.kstream.Consumed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(Cluster.Shared.class)
final class ReplayIT {
  private final Cluster cluster;
  private final Cli cli;
  private final Topics topics;
  private final String origin;
  private final String letters;

  ReplayIT(Cluster cluster) {
    this.cluster = cluster;
    this.cli = cluster.cli();
    this.topics = new Topics(cluster);
    this.origin = cluster.newTopic(2);
    this.letters = topics.keeping(2);
  }

  private ProducerRecord<byte[], byte[]> letter(String from, long offset, long time, String value) {
    var record = new ProducerRecord<byte[], byte[]>(letters, 0, time, null, utf8(value));
    record.headers().add("__streams.errors.topic", utf8(from));
    record.headers().add("__streams.errors.partition", utf8("1"));
    record.headers().add("__streams.errors.offset", utf8("" + offset));
    return record;
  }

  /** The committed records of a topic, less their offsets. */
  private List<String> envelopes(String topic) {
    String lines = cli.run("consume", topic, "--raw", "-e").ok();
    return lines.replaceAll("\"offset\":\\d+,", "").lines().toList();
  }

  private List<String> values(String topic) {
    return cli.run("consume", topic, "--raw").ok().replace("\"", "").lines().toList();
  }

  @Test
  void topicOfTheUsersOwnGetsNoBookmarks() throws Exception {
    String taken = letters + "-replayed";
    try (Admin admin = Admin.create(cluster.config())) {
      var compacted =
          new NewTopic(taken, 1, (short) 1).configs(Map.of("cleanup.policy", "compact"));
      admin.createTopics(List.of(compacted)).all().get();
    }
    topics.send(List.of(new ProducerRecord<>(taken, utf8("order-1"), utf8("paid"))));
    topics.send(List.of(letter(origin, 0, System.currentTimeMillis(), "a")));

    assertThat(cli.run("replay", letters, "--yes").err()).contains("no bookmarks");
    assertThat(values(taken)).containsExactly("paid");
    assertThat(topics.read(origin)).isEmpty();
  }

  @Test
  void whatStreamsSetAsideGoesBackAsItWasAndOnlyOnce(@TempDir Path state) {
    List<Header> own = List.of(new RecordHeader("h", utf8("1")), new RecordHeader("h", null));
    topics.send(List.of(new ProducerRecord<>(origin, 1, utf8("k"), utf8("no long"), own)));
    var builder = new StreamsBuilder();
    builder.stream(origin, Consumed.with(Serdes.ByteArray(), Serdes.Long())).foreach((k, v) -> {});
    Map<String, Object> config = cluster.config();
    config.put("application.id", origin);
    config.put("state.dir", state.toString());
    config.put("deserialization.exception.handler", LogAndContinueExceptionHandler.class);
    config.put("errors.dead.letter.queue.topic.name", letters);
    try (var streams = new KafkaStreams(builder.build(), new StreamsConfig(config))) {
      streams.start();
      assertThat(cli.run("consume", letters, "--raw", "-e", "--follow", "-n", 1).ok())
          .contains("__streams.errors.stacktrace");
    }
    String first = envelopes(origin).get(0);

    var declined = cli.reading("n\n").run("replay", letters);
    assertThat(declined.status()).isEqualTo(1);
    assertThat(declined.err()).contains("1 record for topic \"" + origin, "Nothing was sent");
    assertThat(envelopes(origin)).containsExactly(first);

    assertThat(cli.reading("y\n").run("replay", letters).err()).contains("Replayed 1 record.");
    assertThat(cli.run("replay", letters, "--yes").err()).contains("nothing to replay");
    assertThat(envelopes(origin)).containsExactly(first, first);
  }

  @Test
  void aLaterRunSendsOnlyNewLettersAndNoRepeats() {
    long now = System.currentTimeMillis();
    String other = cluster.newTopic(1);
    var spring = new ProducerRecord<byte[], byte[]>(letters, 1, null, utf8("s"));
    spring
        .headers()
        .add("kafka_dlt-original-topic", utf8(other))
        .add("kafka_dlt-original-partition", new byte[4])
        .add("kafka_dlt-original-offset", new byte[8])
        .add("kafka_dlt-original-timestamp", ByteBuffer.allocate(8).putLong(now - 5).array())
        .add("kafka_dlt-exception-message", utf8("bad"));
    topics.send(List.of(letter(origin, 0, now, "a"), letter(origin, 0, now, "a"), spring));
    cli.run("replay", letters, "--yes").ok();

    topics.send(List.of(letter(origin, 0, now, "a"), letter(origin, 1, now, "b")));
    cli.run("replay", letters, "--yes").ok();

    assertThat(values(origin)).containsExactly("a", "b");
    assertThat(envelopes(other))
        .containsExactly(
            "{\"partition\":0,\"timestamp\":\"%s\",\"key\":null,\"value\":\"s\"}"
                .formatted(Instant.ofEpochMilli(now - 5)));
  }

  @Test
  void aRepeatIsKnownInAnotherPartitionAndUnderAnotherTime() {
    String stamping = topics.create(2, Map.of("message.timestamp.type", "LogAppendTime"));
    String ownTimes = topics.keeping(2);
    long now = System.currentTimeMillis();
    for (String topic : List.of(ownTimes, stamping)) {
      // Whichever partition is read first, one repeat comes before its original.
      for (int run = 0; run < 2; run++) {
        for (int offset = 0; offset < 2; offset++) {
          var letter = letter(origin, offset, now, topic + offset);
          int partition = (offset + run) % 2;
          topics.send(
              List.of(
                  new ProducerRecord<>(
                      topic, partition, now, null, letter.value(), letter.headers())));
        }
        cli.run("replay", topic, "--yes").ok();
      }
    }

    assertThat(values(origin))
        .containsExactlyInAnyOrder(ownTimes + 0, ownTimes + 1, stamping + 0, stamping + 1);
  }

  @Test
  void theLastErrorNamesTheOriginAndAnEarlierOnesHeadersAreTheRecordsOwn() {
    String earlier = cluster.newTopic(1);
    long now = System.currentTimeMillis();
    var letter = new ProducerRecord<byte[], byte[]>(letters, 0, now, null, utf8("a"));
    letter
        .headers()
        .add("__streams.errors.topic", utf8("first"))
        .add("kafka_dlt-original-topic", utf8(earlier))
        .add("kafka_dlt-original-partition", new byte[4])
        .add("kafka_dlt-original-offset", new byte[8])
        .add("kafka_dlt-original-timestamp", ByteBuffer.allocate(8).putLong(now).array());
    Header[] own = letter.headers().toArray();
    letter(origin, 0, now, "a").headers().forEach(letter.headers()::add);
    topics.send(List.of(letter));

    cli.run("replay", letters, "--yes").ok();

    assertThat(values(earlier)).isEmpty();
    assertThat(values(origin)).containsExactly("a");
    assertThat(envelopes(origin).get(0))
        .contains(Arrays.stream(own).map(Header::key).toList())
        .contains("first")
        .doesNotContain("__streams.errors.offset", origin);
  }

  @Test
  void nothingIsSentWhileALetterHasNoPlaceOrWouldBeDeleted() {
    topics.send(List.of(letter(origin + "-gone", 0, 5, "a"), letter(origin, 0, 5, "b")));
    topics.sendValues(letters, List.of(utf8("no letter")));
    Cli replay = cli.with("--yes");

    assertThat(replay.run("replay", letters, "--new-timestamps").failed(1)).contains("--skip-bad");
    assertThat(replay.run("replay", letters, "--skip-bad").failed(1))
        .contains("would delete records from 1970", "--new-timestamps");
    assertThat(values(origin)).isEmpty();

    replay.run("replay", letters, "--skip-bad", "--new-timestamps").ok();
    assertThat(values(origin)).containsExactly("b");
  }

  @Test
  void aRunThatFailsHalfWayLosesAndRepeatsNothing(@TempDir Path folder) throws Exception {
    long now = System.currentTimeMillis();
    String small = topics.create(2, Map.of("max.message.bytes", "2000"));
    topics.send(List.of(letter(origin, 0, now, "a"), letter(small, 0, now, "x".repeat(3000))));

    var failed = cli.run("replay", letters, "--yes");
    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.err()).contains("Cannot send dead letter 2", "Run it again");
    Path config = Files.writeString(folder.resolve("app.properties"), "compression.type=gzip");
    cli.run("replay", letters, "--yes", "--config", config).ok();

    assertThat(values(origin)).containsExactly("a");
    assertThat(values(small)).hasSize(1);
  }
}
