package dev.carryover.cli.parquet;

import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Words;
import dev.carryover.cli.schema.WriterSchemas.Match;
import dev.carryover.support.Fault;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * A row for each record of a topic. Each record is first {@linkplain #notice noticed}, then the
 * schemas {@linkplain Payloads#addColumns get their columns}, and then the file is written.
 */
public final class ParquetArchive {
  private static final MessageType ENVELOPE =
      MessageTypeParser.parseMessageType(
          """
          message record {
            required int32 partition;
            required int64 offset;
            optional int64 timestamp (TIMESTAMP(MILLIS, true));
            required group headers (LIST) {
              repeated group list {
                required group element {
                  required binary key (STRING);
                  optional binary value;
                }
              }
            }
          }
          """);

  static final ColumnMapper.Writer BYTES = Primitive.BYTES::write;

  private static final ColumnMapper.Writer HEADER =
      (header, out) -> {
        out.startGroup();
        out.field("key", 0, Primitive.STRING::write, ((Header) header).key());
        out.field("value", 1, BYTES, ((Header) header).value());
        out.endGroup();
      };
  private static final ColumnMapper.Writer HEADERS =
      (headers, out) ->
          out.repeated(
              "list", (Headers) headers, (each, to) -> to.field("element", 0, HEADER, each));

  /** Takes records. A negative timestamp is none. */
  public interface Rows {
    void add(
        int partition,
        long offset,
        long timestamp,
        Headers headers,
        byte @Nullable [] key,
        byte @Nullable [] value)
        throws IOException;
  }

  /** Gives all the records, each time that it is asked. */
  public interface Source {
    void replay(Rows rows) throws IOException;
  }

  private final Payloads keys;
  private final Payloads values;
  private final PageCodec codec;
  private final List<String> notes = new ArrayList<>();

  public ParquetArchive(Payloads keys, Payloads values, String codec) {
    this.keys = keys;
    this.values = values;
    this.codec = PageCodec.named(codec);
  }

  public static boolean isFor(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".parquet");
  }

  public void notice(@Nullable Match key, @Nullable Match value) {
    keys.notice(key);
    values.notice(value);
  }

  /**
   * Replaces what the file holds. Only the values tell whether the columns' types are wide enough.
   */
  public void write(FileChannel channel, Source source) throws IOException {
    while (true) {
      List<Type> columns = new ArrayList<>(ENVELOPE.getFields());
      columns.addAll(keys.types());
      columns.addAll(values.types());
      keys.start();
      values.start();
      var file =
          new ParquetFile(channel.truncate(0), new MessageType(ENVELOPE.getName(), columns), codec);
      try {
        source.replay(rowsOf(file));
        file.finish();
        return;
      } catch (ColumnMapper.Widened widened) {
        if (widened.isText) {
          notes.add(
              "Wrote %s as text: no other type holds all its values exactly."
                  .formatted(widened.path().replaceAll("\\[\\d+]", "[]")));
        }
      }
    }
  }

  private Rows rowsOf(ParquetFile file) {
    return (partition, offset, timestamp, headers, key, value) -> {
      RowWriter out = file.startRow();
      try {
        out.field("partition", 0, Primitive.INT::write, partition);
        out.field("offset", 1, Primitive.LONG::write, offset);
        out.field("timestamp", 2, Primitive.LONG::write, timestamp < 0 ? null : timestamp);
        out.field("headers", 3, HEADERS, headers);
        int next = keys.write(key, headers, ENVELOPE.getFieldCount(), out);
        values.write(value, headers, next, out);
      } catch (ColumnMapper.Widened widened) {
        throw widened;
      } catch (Fault fault) {
        throw refusal("partition %d, offset %d".formatted(partition, offset), fault);
      }
      out.endRow();
    };
  }

  /** What the user should know of the file that was written. */
  public List<String> notes() {
    return notes;
  }

  static Failure refusal(String what, Fault fault) {
    return new Failure(Words.at("Parquet cannot hold " + what, fault), fault)
        .advising("An archive whose name does not end in .parquet holds every record.");
  }
}
