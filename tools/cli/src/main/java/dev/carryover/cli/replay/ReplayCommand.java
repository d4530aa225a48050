package dev.carryover.cli.replay;

import static dev.carryover.cli.console.Words.count;

import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.cluster.Destination;
import dev.carryover.cli.cluster.RangeOptions;
import dev.carryover.cli.cluster.Retention;
import dev.carryover.cli.cluster.TopicReader;
import dev.carryover.cli.cluster.TopicWriter;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Progress;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.console.Words;
import dev.carryover.support.Fault;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "replay",
    description = {
      "Send dead letters back to the topics that they came from.",
      "It asks first, and remembers what it sent in the topic DEAD_LETTERS-replayed, so a second"
          + " run sends only new ones."
    },
    footer = {"%nExample:", "  carryover replay dead-letters --config app.properties"})
@SuppressWarnings("NullAway.Init") // picocli sets the parameter.
public final class ReplayCommand implements Callable<Integer> {
  private static final long NANOS_PER_TRANSACTION = Duration.ofSeconds(1).toNanos();

  private record Origin(int partitions, Retention retention) {}

  @Parameters(paramLabel = "DEAD_LETTERS", description = "The dead-letter topic.")
  String topic;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask.")
  boolean yes;

  @Option(names = "--new-timestamps", description = "Give the records the present time.")
  boolean newTimestamps;

  @Option(
      names = "--skip-bad",
      description = "Pass over, for good, each record that has no place to go back to.")
  boolean skipsBad;

  @Mixin Connection connection = new Connection();

  private final Terminal terminal;
  private final Map<String, Origin> origins = new HashMap<>();
  private long committed;

  public ReplayCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    Map<String, Object> config = connection.kafkaConfig();
    try (TopicReader reader = TopicReader.open(config, topic, new RangeOptions())) {
      Optional.ofNullable(reader.heldBack()).ifPresent(terminal::note);
      var bookmarks = new Bookmarks(config, topic);
      long waiting = survey(new Backlog(reader, bookmarks.read()), reader);
      if (waiting == 0) {
        terminal.note("Topic \"%s\" has nothing to replay.".formatted(topic));
        return ExitCode.OK;
      } else if (!yes && !terminal.confirm("Send %s back?".formatted(count(waiting, "record")))) {
        throw new Failure("Nothing was sent").advising("Answer y, or give --yes.");
      }
      bookmarks.createTopicIfMissing();
      terminal.onInterrupt(reader::stop);
      try (var writer = TopicWriter.transactional(config, bookmarks.topic, "dead letter")) {
        // Read again: another replay may have run meanwhile, and from now on none can commit.
        send(new Backlog(reader, bookmarks.read()), bookmarks, writer, waiting);
      } catch (RuntimeException e) {
        throw new Failure(Failure.describe(e), e)
            .advising(
                "At least %s went back. Run it again for the rest."
                    .formatted(count(committed, "record")));
      }
    }
    String ending = terminal.isInterrupted() ? " Run it again for the rest." : "";
    terminal.note("Replayed %s.%s".formatted(count(committed, "record"), ending));
    return ExitCode.OK;
  }

  /** Checks every letter before any is sent, says where they will go, and counts them. */
  private long survey(Backlog backlog, TopicReader reader) {
    Map<String, Long> byTopic = new TreeMap<>();
    long passedOver = 0;
    try (Progress bar = new Progress(terminal.err(), terminal.errIsTerminal(), reader.total())) {
      for (var record = backlog.next(); record != null; record = backlog.next()) {
        var original = original(record, backlog);
        if (original == null) {
          passedOver++;
        } else {
          byTopic.merge(original.topic(), 1L, Long::sum);
        }
        bar.step();
      }
    }
    byTopic.forEach(
        (name, number) ->
            terminal.note("%s for topic \"%s\"".formatted(count(number, "record"), name)));
    if (passedOver > 0) {
      terminal.note(count(passedOver, "repeated or bad record") + " to pass over");
    }
    return byTopic.values().stream().mapToLong(Long::longValue).sum();
  }

  private void send(Backlog backlog, Bookmarks bookmarks, TopicWriter writer, long total) {
    Map<Integer, Long> reached = new HashMap<>();
    long sent = 0;
    try (Progress bar = new Progress(terminal.err(), terminal.errIsTerminal(), total)) {
      var record = backlog.next();
      while (record != null) {
        // Records and their bookmarks are stored together or not at all.
        writer.begin();
        long started = System.nanoTime();
        do {
          var original = original(record, backlog);
          if (original != null) {
            writer.send(++sent, original);
            bar.step();
          }
          reached.put(record.partition(), record.offset() + 1);
          record = backlog.next();
        } while (record != null && System.nanoTime() - started < NANOS_PER_TRANSACTION);
        for (var next : reached.entrySet()) {
          writer.send(sent, bookmarks.record(next.getKey(), next.getValue()));
        }
        writer.commit();
        committed = sent;
        reached.clear();
      }
    }
  }

  /** What to send for a record of the dead-letter topic, or null to pass over it. */
  private @Nullable ProducerRecord<byte[], byte[]> original(
      ConsumerRecord<byte[], byte[]> record, Backlog backlog) {
    DeadLetter letter;
    Origin origin;
    try {
      letter = DeadLetter.of(record);
      origin = originOf(letter.origin());
    } catch (Fault fault) {
      if (skipsBad) {
        return null;
      }
      String place = "partition %d, offset %d".formatted(record.partition(), record.offset());
      throw new Failure("Cannot replay " + Words.at(place, fault), fault)
          .advising("Nothing was sent. --skip-bad passes over such records.");
    }
    // A topic that sets its own timestamps set the first one too.
    var original = letter.original(!newTimestamps && !origin.retention().replacesTimestamps());
    String objection =
        original.timestamp() == null ? null : origin.retention().objection(original.timestamp());
    if (objection != null) {
      throw new Failure(objection).advising("Change that, or give --new-timestamps.");
    }
    return backlog.isFirst(letter) ? original : null;
  }

  private Origin originOf(TopicPartition place) {
    Origin origin = origins.computeIfAbsent(place.topic(), this::describe);
    if (place.topic().equals(topic)) {
      throw new Fault("it names the dead-letter topic itself");
    } else if (place.partition() < 0 || place.partition() >= origin.partitions()) {
      throw new Fault(
          "it came from partition %d of topic \"%s\", which does not exist"
              .formatted(place.partition(), place.topic()));
    }
    return origin;
  }

  private Origin describe(String name) {
    try (var destination = new Destination(connection.kafkaConfig(), name)) {
      int partitions = destination.partitions();
      var none = new Retention(name, Retention.FOR_EVER, false);
      return new Origin(partitions, partitions == 0 ? none : destination.retention());
    }
  }
}
