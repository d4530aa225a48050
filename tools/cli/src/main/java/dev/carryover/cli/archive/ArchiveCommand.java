package dev.carryover.cli.archive;

import static dev.carryover.cli.console.Words.count;
import static java.util.Objects.requireNonNullElse;

import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.cluster.RangeOptions;
import dev.carryover.cli.cluster.TopicReader;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Progress;
import dev.carryover.cli.console.Resources;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.parquet.ParquetArchive;
import dev.carryover.cli.parquet.Payloads;
import dev.carryover.cli.schema.WriterSchemas;
import dev.carryover.cli.schema.WriterSchemas.Match;
import dev.carryover.registry.SchemaRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import org.apache.avro.file.CodecFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "archive",
    description = {
      "Write a topic to an Avro container file or, if FILE ends in .parquet, to Parquet.",
      "One schema holds every version. Keys, headers, timestamps, tombstones and bad records are"
          + " kept, and 'restore' brings them back from Avro."
    },
    footer = {"%nExample:", "  carryover archive orders orders.avro --config app.properties"})
@SuppressWarnings("NullAway.Init") // picocli sets the parameters.
public final class ArchiveCommand implements Callable<Integer> {
  enum Codec {
    NONE,
    DEFLATE,
    SNAPPY,
    ZSTANDARD,
    BZIP2,
    XZ;

    CodecFactory factory() {
      return switch (this) {
        case NONE -> CodecFactory.nullCodec();
        case DEFLATE -> CodecFactory.deflateCodec(1);
        case SNAPPY -> CodecFactory.snappyCodec();
        case ZSTANDARD -> CodecFactory.zstandardCodec(3, true);
        case BZIP2 -> CodecFactory.bzip2Codec();
        case XZ -> CodecFactory.xzCodec(3);
      };
    }
  }

  @Parameters(index = "0", paramLabel = "TOPIC", description = "The topic to read.")
  String topic;

  @Parameters(index = "1", paramLabel = "FILE", description = "The file to write.")
  Path path;

  @Option(
      names = "--codec",
      paramLabel = "NAME",
      description =
          "deflate (the default), snappy (the default for Parquet), zstandard, bzip2, xz or none.")
  @Nullable Codec codec;

  @Option(names = "--force", description = "Replace the file if it exists.")
  boolean force;

  @Option(
      names = "--without-schemas",
      description = "Go on if no schema reads the values, or if they may be plain numbers.")
  boolean withoutSchemas;

  @Option(
      names = "--skip-open-transactions",
      description = "End a partition where a transaction that stays open begins.")
  boolean skipsOpenTransactions;

  @Mixin RangeOptions range = new RangeOptions();
  @Mixin Connection connection = new Connection();

  private final Terminal terminal;

  public ArchiveCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Keys and values may lie in different contexts. */
  private record Writers(WriterSchemas keys, WriterSchemas values) {}

  @Override
  public Integer call() {
    try (Connection opened = connection;
        Resources resources = new Resources()) {
      PendingFile file = resources.open(() -> new PendingFile(path, force));
      if (ParquetArchive.isFor(path)) {
        toParquet(file);
        return 0;
      }
      var writers =
          new Writers(
              new WriterSchemas(opened.registry(topic, true)),
              new WriterSchemas(opened.registry(topic, false)));
      try (Spool spool = new Spool(file.scratch())) {
        write(read(spool, writers, (key, value) -> {}), spool, writers, file);
      }
    } catch (IOException e) {
      throw new IllegalStateException("Cannot write " + path, e);
    }
    return 0;
  }

  private void toParquet(PendingFile file) throws IOException {
    var keys = new Payloads(connection.registry(topic, true), true);
    var values = new Payloads(connection.registry(topic, false), false);
    var archive = new ParquetArchive(keys, values, requireNonNullElse(codec, Codec.SNAPPY).name());
    try (Spool spool = new Spool(file.scratch())) {
      Manifest found = read(spool, new Writers(keys.writers, values.writers), archive::notice);
      for (int i = found.schemas().size() - 1; i >= 0; i--) {
        Manifest.Version each = found.schemas().get(i);
        (each.key() ? keys : values).addColumns(each.framing(), each.subject(), each.version());
      }
      archive.write(
          file.channel(),
          rows -> {
            try (Progress bar = progress(spool.count())) {
              spool.replay(
                  raw -> {
                    rows.add(
                        raw.partition(),
                        raw.offset(),
                        raw.timestamp(),
                        raw.headers(),
                        raw.key().bytes(),
                        raw.value().bytes());
                    bar.step();
                  });
            }
          });
      file.commit();
      report(spool.count(), found.schemas().size(), archive.notes(), values.untyped());
    }
  }

  /** The observer is given what each key and value turned out to be. */
  private Manifest read(
      Spool spool, Writers writers, BiConsumer<@Nullable Match, @Nullable Match> observer)
      throws IOException {
    SchemaRegistry registry = connection.registry();
    Census keys = new Census(registry, writers.keys(), topic, true);
    Census values = new Census(registry, writers.values(), topic, false);
    try (TopicReader reader = TopicReader.open(connection.kafkaConfig(), topic, range);
        Progress bar = progress(reader.total())) {
      String heldBack = reader.heldBack();
      if (heldBack != null && !skipsOpenTransactions) {
        throw new Failure(heldBack)
            .advising("Wait for it to end, or leave that part out with --skip-open-transactions.");
      }
      for (var record = reader.next(); record != null; record = reader.next()) {
        observer.accept(
            keys.count(record.key(), record.headers()),
            values.count(record.value(), record.headers()));
        spool.add(record);
        bar.step();
      }
      List<Manifest.Version> versions = new ArrayList<>(values.versions());
      boolean noneFits = values.readable() == 0 || (versions.isEmpty() && !values.mayBeNumbers());
      if (noneFits && values.unread() != null && !withoutSchemas) {
        throw new Failure(
                "The registry has no schema that reads the values of topic \"%s\", which name %s"
                    .formatted(topic, values.unread()))
            .advising("Name the writers' registry, or keep bytes only with --without-schemas.");
      }
      versions.addAll(0, keys.versions());
      requireCertain(keys, "key");
      requireCertain(values, "value");
      return new Manifest(topic, reader.partitions(), spool.count(), spool.checksum(), versions);
    }
  }

  private void requireCertain(Census census, String side) {
    if (census.doubtful() != null && !withoutSchemas) {
      throw new Failure(
              "Cannot tell whether the %ss of topic \"%s\" are 64-bit numbers, or name %s"
                  .formatted(side, topic, census.doubtful()))
          .advising(
              "For numbers, give --without-schemas. Otherwise, subject \"%s-%s\" must have the schema."
                  .formatted(topic, side));
    }
  }

  /** Only the values tell whether a merge holds them all, so one that fails is made again. */
  private void write(Manifest found, Spool spool, Writers writers, PendingFile file)
      throws IOException {
    Set<Integer> misfits = new HashSet<>();
    while (true) {
      ArchiveLayout layout = ArchiveLayout.of(found.schemas(), misfits);
      ArchiveWriter writer = new ArchiveWriter(layout, writers.keys(), writers.values());
      try (Progress bar = progress(spool.count())) {
        writer.write(
            spool,
            found.with(layout.versions()),
            requireNonNullElse(codec, Codec.DEFLATE).factory(),
            file.channel(),
            bar);
      } catch (ArchiveWriter.Unmergeable e) {
        misfits.add(e.version);
        continue;
      }
      file.commit();
      List<String> apart =
          layout.apart().stream()
              .map(
                  position ->
                      "Kept %s apart as Schema%d: it does not merge exactly with the others."
                          .formatted(layout.versions().get(position).framing(), position))
              .toList();
      report(spool.count(), layout.versions().size(), apart, writer.untypedValues());
      return;
    }
  }

  private void report(long records, int schemas, List<String> notes, long untyped) {
    terminal.note(
        "Archived %s with %s to %s."
            .formatted(count(records, "record"), count(schemas, "schema"), path));
    notes.forEach(terminal::note);
    if (untyped > 0) {
      terminal.note("Kept %s as bytes, in value_bytes.".formatted(count(untyped, "value")));
    }
  }

  private Progress progress(long total) {
    return new Progress(terminal.err(), terminal.errIsTerminal(), total);
  }
}
