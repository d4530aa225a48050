package dev.carryover.benchmarks;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.reflect.ReflectData;
import org.apache.avro.reflect.ReflectDatumReader;
import org.apache.avro.reflect.ReflectDatumWriter;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.util.ClassSecurityValidator;

/**
 * Bare Apache Avro at its best: the fast reader, generated classes' own encoders, buffers reused,
 * no header and no registry. Each record is a new object, as it must be in a Kafka deserializer.
 */
final class Apache implements Codec {
  private final DatumReader<Object> reader;
  private final DatumWriter<Object> writer;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(bytes, null);
  private final BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(new byte[0], null);

  private Apache(DatumReader<Object> reader, DatumWriter<Object> writer) {
    this.reader = reader;
    this.writer = writer;
  }

  static Apache generic(Schema written, Schema read) {
    return generic(written, read, new GenericData());
  }

  /** With decimals as {@code BigDecimal} and timestamps as {@code Instant}. */
  static Apache converting(Schema schema) {
    GenericData model = new GenericData();
    model.addLogicalTypeConversion(new Conversions.DecimalConversion());
    model.addLogicalTypeConversion(new TimeConversions.TimestampMillisConversion());
    return generic(schema, schema, model);
  }

  private static Apache generic(Schema written, Schema read, GenericData model) {
    model.setFastReaderEnabled(true);
    return new Apache(
        new GenericDatumReader<>(written, read, model), new GenericDatumWriter<>(read, model));
  }

  /** Avro's specific reader needs this, and so does a generated builder. */
  private static void trustGeneratedClasses() {
    ClassSecurityValidator.setGlobal(type -> type.getName().startsWith("example.workload."));
  }

  static Apache specific(Schema written, Schema read) {
    trustGeneratedClasses();
    SpecificData model = new SpecificData();
    model.setCustomCoders(true);
    model.setFastReaderEnabled(true);
    return new Apache(
        new SpecificDatumReader<>(written, read, model), new SpecificDatumWriter<>(read, model));
  }

  static Apache reflect(Schema schema) {
    ClassSecurityValidator.setGlobal(
        type -> type.getName().startsWith("dev.carryover.benchmarks."));
    ReflectData model = new ReflectData();
    return new Apache(
        new ReflectDatumReader<>(schema, schema, model), new ReflectDatumWriter<>(schema, model));
  }

  @Override
  public Object decode(byte[] body) {
    try {
      return reader.read(null, DecoderFactory.get().binaryDecoder(body, decoder));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public byte[] encode(Object value) {
    try {
      bytes.reset();
      writer.write(value, encoder);
      encoder.flush();
      return bytes.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
