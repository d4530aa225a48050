package dev.carryover.cli.archive;

import static dev.carryover.cli.console.Words.count;

import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.cluster.Destination;
import dev.carryover.cli.cluster.TopicWriter;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Progress;
import dev.carryover.cli.console.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "restore",
    description = {
      "Load an archive, or any Avro container file, into a topic.",
      "The whole file is checked before anything is sent. Schemas are registered, and the topic is"
          + " created if it is missing."
    },
    footer = {"%nExample:", "  carryover restore orders.avro orders-copy --config app.properties"})
@SuppressWarnings("NullAway.Init") // picocli sets the parameters.
public final class RestoreCommand implements Callable<Integer> {
  /** More than a batch's header and a record's take beside its content. */
  private static final int BATCH_OVERHEAD = 1024;

  /** What clients and brokers allow a batch unless told otherwise, or a little less. */
  private static final int USUAL_LIMIT = 1_000_000;

  private static final long PRODUCER_BUFFER = 32 << 20;

  @Parameters(index = "0", paramLabel = "FILE", description = "The file to read.")
  Path path;

  @Parameters(index = "1", paramLabel = "TOPIC", description = "The topic to append to.")
  String topic;

  @Option(
      names = "--repartition",
      description = "Place records by their keys, and not in the partitions that they came from.")
  boolean repartition;

  @Option(
      names = "--keep-partitions",
      description = "Keep records in their partitions even if their keys get other schema ids.")
  boolean keepPartitions;

  @Option(names = "--new-timestamps", description = "Give the records the present time.")
  boolean newTimestamps;

  @Mixin Connection connection = new Connection();

  private final Terminal terminal;
  private volatile @Nullable TopicWriter sending;

  public RestoreCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (repartition && keepPartitions) {
      throw Failure.misuse("Give --repartition or --keep-partitions, not both");
    }
    try (Connection opened = connection;
        ContainerFile file = new ContainerFile(path);
        Restorable records = Restorable.of(file, opened, topic)) {
      Map<String, Object> config = opened.kafkaConfig();
      Restorable.Needs needs;
      try (Progress bar = progress(file)) {
        needs = records.verify(bar);
      }
      file.rewind();
      int batchLimit = needs.largest() + BATCH_OVERHEAD;
      // From here on, Ctrl-C waits for a subject's level to be put back, and for the account.
      terminal.onInterrupt(() -> Optional.ofNullable(sending).ifPresent(TopicWriter::abandon));
      prepare(config, records, needs, batchLimit);
      if (batchLimit > USUAL_LIMIT) {
        config.put("max.request.size", batchLimit);
        config.put("buffer.memory", Math.max(PRODUCER_BUFFER, batchLimit));
      }
      long sent = send(config, file, records);
      terminal.note("Restored %s to topic \"%s\".".formatted(count(sent, "record"), topic));
    }
    return 0;
  }

  private void prepare(
      Map<String, Object> config, Restorable records, Restorable.Needs needs, int batchLimit) {
    try (Destination destination = new Destination(config, topic)) {
      int partitions = destination.partitions();
      if (partitions > 0 && partitions < needs.usedPartitions() && !repartition) {
        throw new Failure(
                "Topic \"%s\" has %s, and the archive has records of partition %d"
                    .formatted(topic, count(partitions, "partition"), needs.usedPartitions() - 1))
            .advising("Restore to a new topic, or give --repartition.");
      }
      if (partitions > 0 && needs.oldest() != Long.MAX_VALUE && !newTimestamps) {
        String objection = destination.retention().objection(needs.oldest());
        if (objection != null) {
          throw new Failure(objection)
              .advising("Change that, restore to a new topic, or give --new-timestamps.");
        }
      }
      records.register();
      boolean hasChoice = (partitions > 0 ? partitions : needs.partitions()) > 1;
      if (records.changesKeys() && hasChoice && !repartition && !keepPartitions) {
        // A key in two partitions keeps an old value through compaction, and misses its joins.
        throw new Failure(
                "The keys have other schema ids here, so producers will choose other partitions for them")
            .advising(
                "Nothing was sent. Give --repartition if the topic will take new records, and otherwise --keep-partitions.");
      }
      if (partitions == 0) {
        destination.create(
            Optional.of(needs.partitions()).filter(n -> n > 0), settings(batchLimit));
        terminal.note("Created topic \"%s\" with retention.ms=-1.".formatted(topic));
      }
    }
  }

  /** Those of a topic that keeps records of any age, and of this size. */
  private static Map<String, String> settings(int batchLimit) {
    Map<String, String> settings = new HashMap<>();
    settings.put(TopicConfig.RETENTION_MS_CONFIG, "-1");
    settings.put(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "CreateTime");
    if (batchLimit > USUAL_LIMIT) {
      settings.put(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(batchLimit));
    }
    return settings;
  }

  private long send(Map<String, Object> config, ContainerFile file, Restorable records) {
    try (TopicWriter writer = TopicWriter.open(config, topic, "record")) {
      sending = writer;
      try (Progress bar = progress(file)) {
        for (var record = records.next(); record != null; record = records.next()) {
          if (terminal.isInterrupted()) {
            throw new Failure("Interrupted");
          }
          writer.send(
              file.count(),
              new ProducerRecord<>(
                  topic,
                  repartition ? null : record.partition(),
                  newTimestamps ? null : record.timestamp(),
                  record.key(),
                  record.value(),
                  record.headers()));
          bar.step(file.position());
        }
        writer.flush();
        return writer.sent();
      } catch (RuntimeException e) {
        throw new Failure(terminal.isInterrupted() ? "Interrupted" : Failure.describe(e), e)
            .advising(writer.account());
      }
    }
  }

  private Progress progress(ContainerFile file) {
    return new Progress(terminal.err(), terminal.errIsTerminal(), file.size());
  }
}
