package dev.carryover.cli;

import static dev.carryover.cli.RawTopic.avro;
import static dev.carryover.cli.RawTopic.framed;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A few hundred kilobytes of a topic unpack to more than the command's heap. */
@ExtendWith(Cluster.Shared.class)
final class MemoryIT {
  private static final int RECORDS = 1_000;

  @Test
  void compressedRecordsAreUnpackedAFewAtATime(Cluster cluster, @TempDir Path folder)
      throws Exception {
    String topic = cluster.newTopic(2);
    int id = new Topics(cluster).register(topic, "AVRO", "\"string\"");
    byte[] value = framed(id, avro(RawTopic.schema("'string'"), "'" + "x".repeat(100_000) + "'"));
    Map<String, Object> config = cluster.config();
    config.put("compression.type", "zstd");
    var bytes = new ByteArraySerializer();
    try (var producer = new KafkaProducer<>(config, bytes, bytes)) {
      for (int i = 0; i < RECORDS; i++) {
        byte[] key = Topics.utf8("key " + i);
        var unused = producer.send(new ProducerRecord<>(topic, i / 900, key, value));
      }
    }
    Cli cli = cluster.cli();

    assertThat(cli.runInHeap("48m", "archive", topic, folder.resolve("all.avro")).err())
        .contains("Archived 1,000 records");
    cli.runInHeap("48m", "consume", topic).ok();

    // The first poll ends among these.
    assertThat(cli.run("consume", topic, "-e", "-p", 0, "-n", 50).ok().lines())
        .map(line -> line.substring(line.indexOf("key "), line.indexOf("\",\"schema")))
        .isEqualTo(IntStream.range(0, 50).mapToObj(i -> "key " + i).toList());
  }
}
