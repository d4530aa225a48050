package dev.carryover.avro.random;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.Utf8;

/** Apache Avro, behind the five-byte header. */
final class Oracle {
  private static final GenericData MODEL =
      (GenericData) new GenericData().setFastReaderEnabled(false);

  private Oracle() {}

  /** With {@code blocked}, lists and maps come in several blocks that state their size. */
  static byte[] write(int id, Schema schema, Object value, boolean blocked) {
    try {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      out.write(ByteBuffer.allocate(5).put((byte) 0).putInt(id).array());
      EncoderFactory factory = new EncoderFactory().configureBlockSize(64);
      Encoder encoder =
          blocked ? factory.blockingBinaryEncoder(out, null) : factory.binaryEncoder(out, null);
      new GenericDatumWriter<>(schema, MODEL).write(value, encoder);
      encoder.flush();
      return out.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Any names will do, but defaults must be valid. */
  static Schema parse(String text) {
    return new Schema.Parser(NameValidator.NO_VALIDATION).parse(text);
  }

  static GenericRecord read(byte[] payload, Schema writer, Schema reader) {
    // Applying aliases copies the schema. Only the oracle may have this, or it would hide our
    // faults.
    NameValidator usual = Schema.getNameValidator();
    Schema.setNameValidator(NameValidator.NO_VALIDATION);
    try {
      // Given an array, Apache Avro refuses lists that it measures by the reader's wider types.
      InputStream in =
          new BufferedInputStream(new ByteArrayInputStream(payload, 5, payload.length - 5));
      BinaryDecoder decoder = DecoderFactory.get().directBinaryDecoder(in, null);
      GenericRecord value =
          new GenericDatumReader<GenericRecord>(writer, reader, MODEL).read(null, decoder);
      if (in.available() > 0) {
        throw new AssertionError("Bytes are left over");
      }
      return value;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      Schema.setNameValidator(usual);
    }
  }

  /**
   * A tree that is equal for equal data: numbers by their exact value and text by its bytes, since
   * a merged schema may have promoted them, and without the fields that a reader added.
   */
  static Object data(Object value) {
    if (value instanceof GenericRecord record) {
      Map<String, Object> fields = new TreeMap<>();
      record.getSchema().getFields().forEach(f -> fields.put(f.name(), data(record.get(f.pos()))));
      fields.remove("added");
      return Map.of(record.getSchema().getName(), fields);
    }
    if (value instanceof Collection<?> items) {
      return items.stream().map(Oracle::data).toList();
    }
    if (value instanceof Map<?, ?> entries) {
      Map<String, Object> sorted = new TreeMap<>();
      entries.forEach((key, item) -> sorted.put(key.toString(), data(item)));
      return sorted;
    }
    if (value instanceof Float || value instanceof Double) {
      double real = ((Number) value).doubleValue();
      return Double.isFinite(real) && Double.compare(real, -0.0) != 0
          ? new BigDecimal(real).toPlainString()
          : "" + real;
    }
    if (value instanceof Utf8 text) {
      return "x" + HexFormat.of().formatHex(text.getBytes(), 0, text.getByteLength());
    }
    if (value instanceof ByteBuffer bytes) {
      byte[] copy = new byte[bytes.remaining()];
      bytes.duplicate().get(copy);
      return "x" + HexFormat.of().formatHex(copy);
    }
    return value instanceof GenericFixed fixed
        ? HexFormat.of().formatHex(fixed.bytes())
        : String.valueOf(value);
  }
}
