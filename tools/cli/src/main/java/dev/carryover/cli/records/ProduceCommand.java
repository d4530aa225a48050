package dev.carryover.cli.records;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.cluster.Destination;
import dev.carryover.cli.cluster.Retention;
import dev.carryover.cli.cluster.TopicWriter;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Progress;
import dev.carryover.cli.console.Resources;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.console.Words;
import dev.carryover.cli.format.Plain;
import dev.carryover.cli.jdbc.TableOptions;
import dev.carryover.cli.records.Envelope.Side;
import dev.carryover.cli.records.PayloadWriter.Choices;
import dev.carryover.cli.records.PayloadWriter.Hints;
import dev.carryover.cli.records.csv.CsvOptions;
import dev.carryover.cli.records.csv.CsvRows;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.cli.schema.SubjectVersion;
import dev.carryover.spi.Body;
import dev.carryover.support.Fault;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "produce",
    description = {
      "Send JSON Lines, CSV or a database table to a topic.",
      "It stops at the first bad line, and says what was sent. A line of null is a tombstone."
    },
    footer = {
      "%nExamples:",
      "  carryover produce orders orders.jsonl --schema order.avsc --key-field id \\",
      "      --config app.properties",
      "  carryover consume orders -e --config app.properties |",
      "      carryover produce copy -e --config app.properties"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the parameter.
public final class ProduceCommand implements Callable<Integer> {
  enum Ignored {
    PARTITION,
    TIMESTAMP
  }

  @Parameters(index = "0", paramLabel = "TOPIC", description = "The topic to send to.")
  String topic;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE",
      description = "The lines. Without it, or for -, they come from stdin.")
  File file = new File("-");

  @Option(
      names = "--schema",
      paramLabel = "SCHEMA",
      description =
          "A file, or SUBJECT:VERSION. Repeat it, oldest first, for lines of several versions."
              + " The default is the one that a line names, else the topic's latest.")
  List<String> schemas = new ArrayList<>();

  @Option(
      names = "--subject",
      paramLabel = "NAME",
      description = "The same as --schema with each of this subject's versions.")
  @Nullable String subject;

  @Option(
      names = "--format",
      paramLabel = "NAME",
      description = "msgpack in place of json, or thrift-binary in place of thrift-compact.")
  @Nullable String format;

  @Option(
      names = "--allow-undeclared",
      description = "Take properties that an open JSON Schema allows and does not declare.")
  boolean allowUndeclared;

  @Option(
      names = {"-e", "--envelope"},
      description = "Each line has \"value\", and perhaps \"key\", \"headers\" and more.")
  boolean envelope;

  @Option(
      names = "--ignore",
      paramLabel = "NAME",
      split = ",",
      description = "Leave out the envelopes' partition, timestamp or both.")
  List<Ignored> ignored = new ArrayList<>();

  @Option(
      names = "--key-field",
      paramLabel = "NAME",
      description = "Take each key from this top-level field of the value.")
  @Nullable String keyField;

  @Option(
      names = "--key-schema",
      paramLabel = "SCHEMA",
      description = "Write keys with this schema, and not as plain strings.")
  @Nullable String keySchema;

  @Option(names = "--key-type", paramLabel = "NAME", description = "As --type, for keys.")
  @Nullable String keyType;

  @Option(names = "--raw", description = "Use no schemas: keys and values are text or Base64.")
  boolean raw;

  @ArgGroup(exclusive = false)
  @Nullable TableOptions table;

  @Option(names = "--csv", description = "Read CSV. A FILE named .csv or .tsv needs no option.")
  boolean csv;

  @Mixin CsvOptions csvOptions = new CsvOptions();
  @Mixin Connection connection = new Connection();

  private final Terminal terminal;
  private PayloadWriter keys;
  private PayloadWriter values;
  private @Nullable Retention retention;

  public ProduceCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    checkOptions();
    try (Connection opened = connection;
        PayloadWriter keyWriter = keyWriter();
        Rows rows = rows();
        PayloadWriter valueWriter = valueWriter(rows.schema());
        Resources resources = new Resources()) {
      keys = keyWriter;
      values = valueWriter;
      TopicWriter writer = TopicWriter.open(opened.kafkaConfig(), topic, rows.unit());
      // Ctrl-C may find this thread waiting for input, so the account is given from the other one.
      resources.open(() -> () -> close(writer));
      boolean showsBar = terminal.errIsTerminal() && !(isStdin() && terminal.inIsTerminal());
      try (Progress bar = new Progress(terminal.err(), showsBar, rows.total())) {
        resources.open(() -> bar);
        sendAll(rows, writer, bar);
      } catch (RuntimeException | IOException | OutOfMemoryError | StackOverflowError e) {
        if (Resources.isShuttingDown()) {
          return ExitCode.SOFTWARE;
        }
        throw new Failure(Failure.describe(e), e).advising(writer.account());
      }
      terminal.note(
          "Sent %s to topic \"%s\".".formatted(Words.count(writer.sent(), "record"), topic));
    }
    return ExitCode.OK;
  }

  private boolean isStdin() {
    return table == null && file.getPath().equals("-");
  }

  private boolean isCsv() {
    return csv || file.getName().matches("(?i).*\\.[ct]sv");
  }

  private Rows rows() throws IOException {
    if (table != null) {
      return table.open(terminal);
    }
    BufferedReader text = TextInput.open(isStdin() ? terminal.in() : new FileInputStream(file));
    long size = isStdin() ? 0 : file.length();
    return isCsv()
        ? new CsvRows(text, size, () -> values.fields(), csvOptions)
        : new JsonLines(text, size);
  }

  private void close(TopicWriter writer) {
    writer.close();
    if (Resources.isShuttingDown()) {
      terminal.note("Interrupted. " + writer.account());
    }
  }

  private void checkOptions() {
    boolean namesSchema = !schemas.isEmpty() || subject != null || keySchema != null;
    boolean namesLines = !file.getPath().equals("-") || !schemas.isEmpty() || subject != null;
    if (file.getPath().startsWith("jdbc:")) {
      // "No such file" would repeat the URL, with its password.
      throw Failure.misuse("A database is no FILE. Give --jdbc URL --table NAME");
    } else if (table != null && (namesLines || csv || envelope || raw)) {
      throw Failure.misuse("--jdbc takes no FILE, --schema, --subject, --csv, --envelope or --raw");
    } else if (raw && (namesSchema || keyField != null)) {
      throw Failure.misuse("--raw uses no schema, so it takes none and no --key-field");
    } else if (isCsv() && (raw || envelope)) {
      throw Failure.misuse("CSV holds the fields of values, so it takes no --raw or --envelope");
    } else if (subject != null && !schemas.isEmpty()) {
      throw Failure.misuse("Give --schema or --subject, not both");
    } else if (envelope && keyField != null) {
      throw Failure.misuse("An envelope has its own \"key\", so --key-field cannot go with it");
    } else if (keySchema != null && !envelope && keyField == null) {
      throw Failure.misuse("--key-schema needs keys: give --envelope or --key-field");
    } else if (!raw) {
      var unused = connection.registry(); // Says what to do if none is named.
    }
  }

  private PayloadWriter keyWriter() {
    List<LoadedSchema> given =
        keySchema == null ? List.of() : List.of(connection.schema(keySchema, keyType));
    var target = new Encoding.Target(connection, topic, true);
    return new PayloadWriter(target, new Choices(given, keyType, null, allowUndeclared));
  }

  private PayloadWriter valueWriter(@Nullable LoadedSchema own) {
    List<LoadedSchema> given =
        own != null
            ? List.of(own)
            : subject == null
                ? schemas.stream().map(connection::schema).toList()
                : PayloadWriter.versions(connection.registry(), subject);
    if (subject != null && given.isEmpty()) {
      throw new SubjectVersion(subject, null).missing(List.of());
    }
    var target = new Encoding.Target(connection, topic, false);
    return new PayloadWriter(
        target, new Choices(given, connection.type(), format, allowUndeclared));
  }

  private void sendAll(Rows rows, TopicWriter writer, Progress bar) throws IOException {
    for (var record = next(rows); record != null; record = next(rows)) {
      writer.send(rows.number(), record);
      bar.step(rows.position());
    }
    writer.flush();
  }

  private @Nullable ProducerRecord<byte[], byte[]> next(Rows rows) throws IOException {
    JsonNode line = null;
    try {
      line = rows.next();
      return line == null ? null : envelope ? whole(Envelope.of(line)) : bare(line);
    } catch (RuntimeException e) {
      Fault fault = e instanceof Fault known ? known : new Fault(Failure.describe(e));
      String problem = Words.at("Cannot send %s %d".formatted(rows.unit(), rows.number()), fault);
      boolean hint = !envelope && line != null && line.size() > 1 && Envelope.looksLikeOne(line);
      throw new Failure(problem + (hint ? ". Is --envelope missing?" : ""), e);
    }
  }

  private ProducerRecord<byte[], byte[]> bare(JsonNode line) {
    Headers headers = new RecordHeaders();
    byte[] value =
        line.isNull() || raw ? Envelope.bytes(line) : values.write(line, Hints.NONE, headers);
    byte[] key = keyField == null ? null : keyFrom(line, keyField, headers);
    return new ProducerRecord<>(topic, null, null, key, value, headers);
  }

  private byte[] keyFrom(JsonNode value, String field, Headers headers) {
    JsonNode key = value.path(field);
    try {
      if (key.isMissingNode() || key.isNull()) {
        throw new Fault("--key-field needs a value here");
      } else if (keys.hasSchema() || key.isContainerNode()) {
        return keys.write(key, Hints.NONE, headers);
      }
      return Body.utf8(key.asText());
    } catch (Fault fault) {
      throw fault.in(field);
    }
  }

  private ProducerRecord<byte[], byte[]> whole(Envelope line) {
    Headers headers = line.headers();
    Integer partition = ignored.contains(Ignored.PARTITION) ? null : line.partition();
    Long timestamp = ignored.contains(Ignored.TIMESTAMP) ? null : line.timestamp();
    String objection = timestamp == null ? null : retention().objection(timestamp);
    if (objection != null) {
      throw new Fault(objection + ". Change that, or give --ignore timestamp");
    }
    Hints ofKey = hints(line, Side.KEY);
    Hints ofValue = hints(line, Side.VALUE);
    byte[] key =
        line.read(
            Side.KEY.payload,
            json -> isPlain(json, ofKey) ? Envelope.bytes(json) : keys.write(json, ofKey, headers));
    byte[] value =
        line.read(
            Side.VALUE.payload,
            json -> raw ? Envelope.bytes(json) : values.write(json, ofValue, headers));
    return new ProducerRecord<>(topic, partition, timestamp, key, value, headers);
  }

  private Retention retention() {
    if (retention == null) {
      try (var destination = new Destination(connection.kafkaConfig(), topic)) {
        retention = destination.retention();
      } catch (Failure e) {
        // The right to write to a topic does not include the right to read its settings.
        if (!(e.getCause() instanceof AuthorizationException)) {
          throw e;
        }
        terminal.note(e.getMessage() + " It may delete records at once for their timestamps.");
        retention = new Retention(topic, Retention.FOR_EVER, false);
      }
    }
    return retention;
  }

  /** Whether a key is bytes, and not a value of some schema. */
  private boolean isPlain(JsonNode key, Hints hints) {
    return raw
        || (hints.schema() == null
            && (Envelope.isBinary(key) || (key.isTextual() && !keys.hasSchema())));
  }

  private static Hints hints(Envelope line, Side side) {
    return new Hints(
        line.read(side.schema, name -> name),
        line.read(side.type, Plain::text),
        line.read(side.format, Plain::text));
  }
}
