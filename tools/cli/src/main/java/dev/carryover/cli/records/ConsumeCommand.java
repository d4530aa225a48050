package dev.carryover.cli.records;

import static dev.carryover.cli.format.JsonText.NODES;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.cluster.RangeOptions;
import dev.carryover.cli.cluster.TopicReader;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Progress;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.console.Words;
import dev.carryover.cli.format.JsonText;
import dev.carryover.cli.records.Envelope.Side;
import dev.carryover.cli.records.PayloadPrinter.Printed;
import dev.carryover.cli.records.csv.CsvPrinter;
import dev.carryover.cli.schema.Framing;
import dev.carryover.cli.schema.SchemaNames;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Contexts;
import dev.carryover.support.Fault;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "consume",
    description = {
      "Print a topic as JSON Lines or CSV.",
      "It reads committed records from the start to the present end, and joins no group."
    },
    footer = {
      "%nExamples:",
      "  carryover consume orders --config app.properties",
      "  carryover consume orders --envelope -p 0 -o -10 --config app.properties"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the parameter.
public final class ConsumeCommand implements Callable<Integer> {
  /** A few bytes can print as many, so lines that wait for their turn are limited by their size. */
  private static final int MAX_WAITING_BYTES = 16 << 20;

  private record Line(ByteArrayOutputStream text, @Nullable Failure failure) {}

  @Parameters(paramLabel = "TOPIC", description = "The topic to read.")
  String topic;

  @Option(
      names = {"-e", "--envelope"},
      description = "Print each value with its key, headers, timestamp, place and schema.")
  boolean envelope;

  @Option(
      names = "--reader",
      paramLabel = "SCHEMA",
      description = "Print values as this schema reads them: a file, or SUBJECT:VERSION.")
  @Nullable String readerSchema;

  @Option(names = "--csv", description = "Print values as CSV, with a column for each field.")
  boolean csv;

  @Option(names = "--raw", description = "Use no schemas: print keys and values as text or Base64.")
  boolean raw;

  @Option(
      names = {"-f", "--follow"},
      description = "Wait for more records, until Ctrl-C.")
  boolean follow;

  @Option(
      names = "--keep-going",
      description = "Report a bad record and go on. The status is still 1.")
  boolean keepGoing;

  @Mixin RangeOptions range = new RangeOptions();
  @Mixin Connection connection = new Connection();

  private final Terminal terminal;

  // Both are null under --raw.
  private @Nullable PayloadPrinter keys;
  private @Nullable PayloadPrinter values;

  /** Made from the first record that can be read, before any line is made in parallel. */
  private @Nullable CsvPrinter table;

  public ConsumeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (raw && readerSchema != null) {
      throw Failure.misuse("--raw uses no schema, so it cannot take --reader");
    } else if (csv && (raw || envelope)) {
      throw Failure.misuse("CSV holds the fields of values, so it takes no --raw or --envelope");
    }
    try (Connection opened = connection) {
      if (!raw) {
        var reader = readerSchema == null ? null : new ReaderSchema(opened.schema(readerSchema));
        values = new PayloadPrinter(opened.registry(topic, false), topic, false, reader);
        keys = new PayloadPrinter(opened.registry(topic, true), topic, true, null);
      }
      try (TopicReader records =
          follow
              ? TopicReader.follow(opened.kafkaConfig(), topic, range, terminal::flush)
              : TopicReader.open(opened.kafkaConfig(), topic, range)) {
        Optional.ofNullable(records.heldBack()).ifPresent(terminal::note);
        terminal.onInterrupt(records::stop);
        printAll(records);
      }
    }
    return ExitCode.OK;
  }

  private void printAll(TopicReader records) throws IOException {
    long skipped = 0;
    boolean showsBar = terminal.errIsTerminal() && !terminal.outIsTerminal() && !follow;
    try (Progress bar = new Progress(terminal.err(), showsBar, records.total())) {
      for (var batch = records.nextBatch(); !batch.isEmpty(); batch = records.nextBatch()) {
        List<Optional<Line>> ready = inParallel(batch);
        for (int i = 0; i < batch.size(); i++) {
          Line line = ready.get(i).isPresent() ? ready.get(i).get() : line(batch.get(i));
          Failure failure = line.failure();
          if (failure == null) {
            line.text().writeTo(terminal.out());
          } else if (keepGoing) {
            terminal.flush();
            bar.above(() -> terminal.note(Failure.describe(failure)));
            skipped++;
          } else {
            terminal.flush();
            throw failure.advising(
                "'explain' shows its bytes, --keep-going passes over it, and --raw needs no schema.");
          }
          bar.step();
        }
      }
    }
    if (skipped > 0) {
      terminal.flush();
      throw new Failure("Left out " + Words.count(skipped, "bad record"));
    }
  }

  /** Making lines is most of the work, and needs no order. Those that find no room are empty. */
  private List<Optional<Line>> inParallel(List<ConsumerRecord<byte[], byte[]>> batch) {
    var room = new AtomicLong(MAX_WAITING_BYTES);
    return batch.parallelStream()
        .map(
            record -> {
              if (room.get() < 0 || (csv && table == null)) {
                return Optional.<Line>empty();
              }
              Line line = line(record);
              room.addAndGet(-line.text().size());
              return Optional.of(line);
            })
        .toList();
  }

  private Line line(ConsumerRecord<byte[], byte[]> record) {
    var text = new ByteArrayOutputStream(0);
    try {
      if (csv) {
        printRow(record, text);
      } else {
        JsonText.println(envelope ? envelope(record) : value(record, null), text);
      }
      return new Line(text, null);
    } catch (Fault fault) {
      String place = "partition %d, offset %d".formatted(record.partition(), record.offset());
      return new Line(text, new Failure("Cannot read " + Words.at(place, fault), fault));
    }
  }

  private void printRow(ConsumerRecord<byte[], byte[]> record, ByteArrayOutputStream text) {
    if (record.value() == null) {
      throw new Fault("it is a tombstone, which CSV has no row for");
    }
    PayloadPrinter printer = Objects.requireNonNull(values);
    Printed value = printed(printer, record);
    if (table == null) {
      table = new CsvPrinter(printer.fieldsLike(value), terminal.outIsTerminal());
      table.printHeader(terminal.out());
    }
    table.print(value.json(), printer.recordOf(value), text);
  }

  private static Printed printed(PayloadPrinter printer, ConsumerRecord<byte[], byte[]> record) {
    Printed value = printer.print(record.value(), record.headers());
    if (value == null) {
      throw new Fault("the value does not start with a schema id");
    }
    return value;
  }

  private JsonNode envelope(ConsumerRecord<byte[], byte[]> record) {
    ObjectNode line = NODES.objectNode();
    line.put(Envelope.PARTITION, record.partition()).put(Envelope.OFFSET, record.offset());
    if (record.timestamp() >= 0) {
      line.put(Envelope.TIMESTAMP, Instant.ofEpochMilli(record.timestamp()).toString());
    }
    List<Header> headers = new ArrayList<>(List.of(record.headers().toArray()));
    line.set(Side.KEY.payload, key(record, line));
    line.set(Side.VALUE.payload, value(record, line));
    // A header that names a schema is framing, and the line names the schema already.
    if (line.has(Side.KEY.schema)) {
      headers.removeIf(header -> header.key().equals(Framing.headerName(true)));
    }
    if (values != null && record.value() != null) {
      headers.removeIf(header -> header.key().equals(Framing.headerName(false)));
    }
    return headers.isEmpty() ? line : line.set(Envelope.HEADERS, Envelope.print(headers));
  }

  private JsonNode key(ConsumerRecord<byte[], byte[]> record, ObjectNode line) {
    if (keys != null && record.key() != null) {
      try {
        Printed key = keys.print(record.key(), record.headers());
        if (key != null && isMeant(keys, key, record.key())) {
          describe(keys, key, Side.KEY, Side.KEY.schema, line);
          return key.json();
        }
      } catch (Fault onlyLooksFramed) {
        // Its bytes are printed, so nothing is lost.
      }
    }
    return Envelope.print(record.key());
  }

  /** A big-endian number starts as a schema id does, and may happen to read as some value. */
  private boolean isMeant(PayloadPrinter printer, Printed key, byte[] bytes) {
    if (key.framing().inHeader()) {
      return true;
    }
    String subject = printer.version(key).map(found -> Contexts.bare(found.subject())).orElse("");
    boolean isOfOtherKeys =
        subject.endsWith("-key") && !subject.equals(SchemaNames.subject(topic, true));
    return !subject.endsWith("-value") && !(isOfOtherKeys && key.framing().mayBeNumber(bytes));
  }

  private JsonNode value(ConsumerRecord<byte[], byte[]> record, @Nullable ObjectNode line) {
    if (values == null || record.value() == null) {
      return Envelope.print(record.value());
    }
    Printed value = printed(values, record);
    if (line != null) {
      String name = readerSchema == null ? Side.VALUE.schema : Envelope.WRITER_SCHEMA;
      describe(values, value, Side.VALUE, name, line);
    }
    return value.json();
  }

  private static void describe(
      PayloadPrinter printer, Printed printed, Side side, String schemaMember, ObjectNode line) {
    line.set(schemaMember, schemaName(printed.framing(), printer.version(printed)));
    if (printed.type() != null) {
      line.put(side.type, printed.type());
    }
    if (printed.format() != null) {
      line.put(side.format, printed.format());
    }
  }

  private static JsonNode schemaName(Framing framing, Optional<SchemaVersion> version) {
    if (version.isPresent()) {
      return NODES.textNode(SchemaNames.of(version.get()));
    }
    return framing.name() instanceof Integer id
        ? NODES.numberNode(id)
        : NODES.textNode(framing.name().toString());
  }
}
