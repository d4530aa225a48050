package dev.carryover.cli.records;

import dev.carryover.cli.records.ScanReport.Problem;
import dev.carryover.cli.records.ScanReport.Row;
import dev.carryover.cli.schema.Framing;
import dev.carryover.cli.schema.SchemaNames;
import dev.carryover.cli.schema.WriterSchemas;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.support.Fault;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Reads each value of a topic, and counts. Its memory is bounded whatever the data. */
final class Scan {
  private static final int MAX_PROBLEMS = 10;
  private static final int MAX_FIELDS = 500;

  private final SchemaRegistry registry;
  private final String topic;
  private final @Nullable ReaderSchema reader;
  private final WriterSchemas writers;
  private final Map<Object, Tally> bySchema = new HashMap<>();

  /** Noise may name any number of ids that the registry lacks, so they share one. */
  private final Tally withoutSchema = new Tally(null, Optional.empty());

  private long tombstones;

  Scan(SchemaRegistry registry, String topic, @Nullable ReaderSchema reader) {
    this.registry = registry;
    this.topic = topic;
    this.reader = reader;
    this.writers =
        reader == null
            ? new WriterSchemas(registry)
            : new WriterSchemas(registry, reader::carrying);
  }

  void add(ConsumerRecord<byte[], byte[]> record) {
    if (record.value() == null) {
      tombstones++;
      return;
    }
    WriterSchemas.Match match = writers.match(record.value(), record.headers(), false);
    if (match == null) {
      withoutSchema.fail(record, "the value does not start with a schema id");
      return;
    }
    Framing framing = match.framing();
    WriterSchemas.Writer writer = match.writer();
    if (writer == null) {
      withoutSchema.fail(record, "the registry has no " + framing);
      return;
    }
    Tally tally =
        bySchema.computeIfAbsent(
            framing.name(),
            unused ->
                new Tally(
                    framing,
                    SchemaNames.version(
                        registry, framing, writer.schema().text(), topic + "-value")));
    if (match.fault() != null) {
      tally.fail(record, general(match.fault()));
      return;
    }
    tally.records++;
    if (match.value() instanceof ReaderSchema.Carrying carrying) {
      carrying.fields().forEach(tally::carry);
    }
  }

  /** Without the positions that differ from record to record. */
  private static String general(Fault fault) {
    return fault.describe().replaceAll("\\[\\d+]| \\(byte \\d+\\)", "").replaceFirst("^:? ", "");
  }

  ScanReport report(boolean whole) {
    List<Row> rows =
        Stream.concat(
                bySchema.values().stream()
                    .sorted(
                        Comparator.comparing(
                                (Tally tally) ->
                                    tally.version.map(SchemaVersion::subject).orElse("~"))
                            .thenComparing(
                                tally -> tally.version.map(SchemaVersion::version).orElse(0))
                            .thenComparing(tally -> String.valueOf(tally.framing))),
                Stream.of(withoutSchema).filter(tally -> tally.records > 0))
            .map(Tally::row)
            .toList();
    return new ScanReport(
        topic, whole, reader == null ? null : reader.schema.name(), rows, tombstones);
  }

  private static final class Tally {
    final @Nullable Framing framing;
    final Optional<SchemaVersion> version;
    final Map<String, Long> carried = new TreeMap<>();
    final Map<String, Problem> problems = new LinkedHashMap<>();
    long records;

    Tally(@Nullable Framing framing, Optional<SchemaVersion> version) {
      this.framing = framing;
      this.version = version;
    }

    void carry(String field) {
      carried.merge(bounded(field, carried, MAX_FIELDS, "(other fields)"), 1L, Long::sum);
    }

    void fail(ConsumerRecord<?, ?> record, String reason) {
      records++;
      String key = bounded(reason, problems, MAX_PROBLEMS, "for other reasons");
      problems.merge(
          key,
          new Problem(key, 1, record.partition(), record.offset()),
          (first, next) ->
              new Problem(key, first.records() + 1, first.partition(), first.offset()));
    }

    private static String bounded(String key, Map<String, ?> map, int limit, String rest) {
      return map.size() < limit || map.containsKey(key) ? key : rest;
    }

    Row row() {
      return new Row(
          version.map(SchemaNames::of).orElse(null),
          framing == null ? null : framing.name(),
          records,
          carried,
          List.copyOf(problems.values()));
    }
  }
}
