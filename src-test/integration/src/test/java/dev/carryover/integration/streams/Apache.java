package dev.carryover.integration.streams;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** The oracle: Apache Avro writes every input and reads every output. */
public final class Apache {
  private Apache() {}

  /** A record of these values, in the order of the schema's fields. */
  public static GenericRecord record(Schema schema, Object... values) {
    GenericRecord record = new GenericData.Record(schema);
    for (int i = 0; i < values.length; i++) {
      record.put(i, values[i]);
    }
    return record;
  }

  /** A copy with one field changed. */
  static GenericRecord with(GenericRecord record, String field, Object value) {
    return new GenericRecordBuilder((GenericData.Record) record).set(field, value).build();
  }

  /** The record as a reader with this schema sees it. */
  public static GenericRecord as(Schema reader, Object value) {
    GenericRecord record = (GenericRecord) value;
    return decode(record.getSchema(), reader, encode(record));
  }

  public static byte[] encode(GenericRecord record) {
    try {
      var bytes = new ByteArrayOutputStream();
      new GenericDatumWriter<>(record.getSchema())
          .write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
      return bytes.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static GenericRecord decode(Schema writer, Schema reader, byte[] body) {
    try {
      var decoder = DecoderFactory.get().binaryDecoder(body, null);
      var record = new GenericDatumReader<GenericRecord>(writer, reader).read(null, decoder);
      if (!decoder.isEnd()) {
        throw new IOException("Bytes are left over after " + record);
      }
      return record;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
