package dev.carryover.cli.archive;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka record in an archive. This is stored data: a change to the layout needs a new version in
 * {@link Manifest} and in docs/wire-format.md.
 *
 * @param timestamp negative if the record has none
 */
record ArchiveEntry(
    int partition, long offset, long timestamp, Headers headers, Cell key, Cell value) {
  static final String NAMESPACE = "carryover.archive";

  /**
   * A key or a value.
   *
   * @param typed its encoding under the union of its side, which begins with null
   * @param schema the position of its schema in the manifest
   * @param bytes its body if it has a schema, else all of it; null if {@code typed} says it all
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Cell(byte[] typed, @Nullable Integer schema, byte @Nullable [] bytes) {
    private static final byte[] NULL_BRANCH = {0};

    static Cell untyped(@Nullable Integer schema, byte @Nullable [] bytes) {
      return new Cell(NULL_BRANCH, schema, bytes);
    }

    boolean isTyped() {
      return typed[0] != 0;
    }
  }

  /** The layout, given the unions that hold the keys and the values. */
  static Schema schema(Schema keys, Schema values) {
    Schema header =
        SchemaBuilder.record(NAMESPACE + ".Header")
            .fields()
            .requiredString("key")
            .optionalBytes("value")
            .endRecord();
    Schema time = LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG));
    return Schema.createRecord(
        "Entry",
        null,
        NAMESPACE,
        false,
        List.of(
            new Schema.Field("partition", Schema.create(Schema.Type.INT)),
            new Schema.Field("offset", Schema.create(Schema.Type.LONG)),
            new Schema.Field("timestamp", nullable(time)),
            new Schema.Field("headers", Schema.createArray(header)),
            new Schema.Field("key", keys),
            new Schema.Field("key_schema", nullable(Schema.create(Schema.Type.INT))),
            new Schema.Field("key_bytes", nullable(Schema.create(Schema.Type.BYTES))),
            new Schema.Field("value", values),
            new Schema.Field("value_schema", nullable(Schema.create(Schema.Type.INT))),
            new Schema.Field("value_bytes", nullable(Schema.create(Schema.Type.BYTES)))));
  }

  private static Schema nullable(Schema type) {
    return Schema.createUnion(Schema.create(Schema.Type.NULL), type);
  }

  /** The union that holds one side in a layout. */
  static Schema union(Schema layout, boolean isKey) {
    return layout.getField(isKey ? "key" : "value").schema();
  }

  ArchiveEntry with(Cell newKey, Cell newValue) {
    return new ArchiveEntry(partition, offset, timestamp, headers, newKey, newValue);
  }

  byte[] encoded() throws IOException {
    var bytes = new ByteArrayOutputStream(256);
    Encoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
    out.writeInt(partition);
    out.writeLong(offset);
    out.writeIndex(timestamp < 0 ? 0 : 1);
    if (timestamp >= 0) {
      out.writeLong(timestamp);
    }
    Header[] all = headers.toArray();
    out.writeArrayStart();
    out.setItemCount(all.length);
    for (Header header : all) {
      out.startItem();
      out.writeString(header.key());
      write(out, header.value());
    }
    out.writeArrayEnd();
    write(out, key);
    write(out, value);
    return bytes.toByteArray();
  }

  private static void write(Encoder out, Cell cell) throws IOException {
    out.writeFixed(cell.typed());
    out.writeIndex(cell.schema() == null ? 0 : 1);
    if (cell.schema() != null) {
      out.writeInt(cell.schema());
    }
    write(out, cell.bytes());
  }

  private static void write(Encoder out, byte @Nullable [] bytes) throws IOException {
    out.writeIndex(bytes == null ? 0 : 1);
    if (bytes != null) {
      out.writeBytes(bytes);
    }
  }

  static ArchiveEntry read(byte[] encoded, Schema layout) throws IOException {
    BinaryDecoder in = DecoderFactory.get().binaryDecoder(encoded, null);
    int partition = in.readInt();
    long offset = in.readLong();
    long timestamp = in.readIndex() == 0 ? -1 : in.readLong();
    Headers headers = new RecordHeaders();
    for (long left = in.readArrayStart(); left > 0; left = left > 1 ? left - 1 : in.arrayNext()) {
      headers.add(in.readString(), readBytes(in));
    }
    Cell key = readCell(in, encoded, union(layout, true));
    Cell value = readCell(in, encoded, union(layout, false));
    return new ArchiveEntry(partition, offset, timestamp, headers, key, value);
  }

  private static Cell readCell(BinaryDecoder in, byte[] encoded, Schema union) throws IOException {
    int start = encoded.length - in.remainingBytes();
    GenericDatumReader.skip(union, in);
    byte[] typed = Arrays.copyOfRange(encoded, start, encoded.length - in.remainingBytes());
    Integer schema = in.readIndex() == 0 ? null : in.readInt();
    return new Cell(typed, schema, readBytes(in));
  }

  private static byte @Nullable [] readBytes(BinaryDecoder in) throws IOException {
    return in.readIndex() == 0 ? null : in.readBytes(null).array();
  }
}
