package dev.carryover.cli.explain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.cluster.TopicReader;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.console.Terminal.Style;
import dev.carryover.cli.console.Words;
import dev.carryover.cli.records.ReaderSchema;
import dev.carryover.cli.schema.Framing;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.cli.schema.SchemaNames;
import dev.carryover.cli.schema.WriterSchemas;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "explain",
    description = {
      "Show a record's bytes field by field, and where reading stops.",
      "The status is 0 if it can be read, 1 if it cannot, and 2 if it could not be explained."
    },
    exitCodeOnExecutionException = 2,
    footer = {
      "%nExample:",
      "  carryover explain orders 0 1742 --reader order.avsc --config app.properties",
      "  carryover explain --hex '00 00000007 06412d31' --schema order.avsc"
    })
public final class ExplainCommand implements Callable<Integer> {
  @Parameters(index = "0", arity = "0..1", paramLabel = "TOPIC", description = "The topic.")
  @Nullable String topic;

  @Parameters(index = "1", arity = "0..1", paramLabel = "PARTITION", description = "Its partition.")
  @Nullable Integer partition;

  @Parameters(index = "2", arity = "0..1", paramLabel = "OFFSET", description = "The offset there.")
  @Nullable Long offset;

  @Option(
      names = "--hex",
      paramLabel = "BYTES",
      description = "Explain these bytes, from the magic byte on. '-' reads them from stdin.")
  @Nullable String hex;

  @Option(names = "--key", description = "Explain the record's key, and not its value.")
  boolean isKey;

  @Option(
      names = "--reader",
      paramLabel = "SCHEMA",
      description = "Say what this schema reads, defaults and carries: a file, or SUBJECT:VERSION.")
  @Nullable String readerSchema;

  @Option(
      names = "--schema",
      paramLabel = "SCHEMA",
      description = "Take this as the writer's schema, whatever id the record has.")
  @Nullable String writerSchema;

  @Option(names = "--full", description = "Do not shorten long values.")
  boolean full;

  @Mixin Connection connection = new Connection();

  private final Terminal terminal;

  public ExplainCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    try (Connection opened = connection) {
      var reader = readerSchema == null ? null : new ReaderSchema(opened.schema(readerSchema));
      if (hex != null && topic == null) {
        String digits = hex.equals("-") ? new String(terminal.in().readAllBytes(), UTF_8) : hex;
        return explain("", parse(digits), new RecordHeaders(), reader);
      }
      if (hex != null || topic == null || partition == null || offset == null) {
        throw Failure.misuse("Give either TOPIC PARTITION OFFSET or --hex");
      }
      if (offset < 0) {
        throw Failure.misuse("An offset cannot be negative");
      }
      var record = TopicReader.one(opened.kafkaConfig(), topic, partition, offset);
      String place =
          "%s of %s, partition %d, offset %d, at %s: "
              .formatted(
                  isKey ? "Key" : "Value",
                  topic,
                  partition,
                  offset,
                  Instant.ofEpochMilli(record.timestamp()));
      return explain(place, isKey ? record.key() : record.value(), record.headers(), reader);
    }
  }

  /** Takes hex as tools print it: with spaces, commas or colons between, and 0x or \x before. */
  private static byte[] parse(String text) {
    try {
      var digits = new StringBuilder();
      for (String word : text.split("(?i)[\\s\\uFEFF,:]+|\\b0x|\\\\x", -1)) {
        if (word.length() % 2 != 0) {
          throw new IllegalArgumentException("a byte takes two digits");
        }
        digits.append(word);
      }
      return HexFormat.of().parseHex(digits);
    } catch (IllegalArgumentException e) {
      throw Failure.misuse("--hex takes pairs of hexadecimal digits: " + e.getMessage());
    }
  }

  private int explain(
      String place, byte @Nullable [] payload, Headers headers, @Nullable ReaderSchema reader) {
    if (payload == null) {
      terminal.println(terminal.paint(Style.BOLD, place + (isKey ? "null" : "null, a tombstone")));
      return 0;
    }
    String title = place + Words.count(payload.length, "byte");
    List<Framing> framings = Framing.candidates(payload, headers, isKey);
    if (framings.isEmpty()) {
      return print(List.of(title), Explanation.unframed(topic, payload, headers, isKey));
    }
    Framing framing = framings.get(0);
    LoadedSchema writer;
    if (writerSchema != null) {
      writer = connection.schema(writerSchema);
    } else {
      var match =
          new WriterSchemas(connection.registry(topic, isKey)).match(payload, headers, isKey);
      framing = requireNonNull(match).framing();
      writer = match.writer() == null ? null : match.writer().schema();
    }
    if (writer != null) {
      title += ", written with " + nameOf(writer, framing) + " (" + writer.type() + ")";
    }
    byte[] header = framing.inHeader() ? Framing.header(headers, isKey) : null;
    if (header == null) {
      return print(List.of(title), Explanation.framed(payload, framing, writer, reader));
    }
    byte[] both =
        ByteBuffer.allocate(header.length + payload.length).put(header).put(payload).array();
    String note =
        "The first %d bytes below are the record header %s."
            .formatted(header.length, Framing.headerName(isKey));
    return print(List.of(title, note), Explanation.framed(both, framing, writer, reader));
  }

  private String nameOf(LoadedSchema writer, Framing framing) {
    if (writerSchema != null) {
      return writer.name();
    }
    String subject = SchemaNames.subject(topic, isKey);
    return SchemaNames.version(connection.registry(topic, isKey), framing, writer.text(), subject)
        .map(SchemaNames::of)
        .orElse(framing.toString());
  }

  private int print(List<String> heading, Explanation explanation) {
    heading.forEach(line -> terminal.println(terminal.paint(Style.BOLD, line)));
    terminal.println("");
    explanation.print(terminal, full);
    return explanation.isReadable() ? 0 : 1;
  }
}
