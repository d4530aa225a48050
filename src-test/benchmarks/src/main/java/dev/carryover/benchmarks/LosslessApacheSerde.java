package dev.carryover.benchmarks;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;

/**
 * Apache Avro loses nothing only by decoding all of the writer's schema. This does so at its best:
 * the fast reader, everything reused, one schema, one thread and no registry.
 */
final class LosslessApacheSerde implements Serde<GenericRecord> {
  private final byte[] prefix;
  private final DatumReader<GenericRecord> reader;
  private final DatumWriter<GenericRecord> writer;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(bytes, null);
  private final BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(new byte[0], null);

  LosslessApacheSerde(int id, Schema schema) {
    GenericData model = new GenericData().setFastReaderEnabled(true);
    prefix = Data.framed(id, new byte[0]);
    reader = new GenericDatumReader<>(schema, schema, model);
    writer = new GenericDatumWriter<>(schema, model);
  }

  @Override
  public Serializer<GenericRecord> serializer() {
    return (topic, value) -> {
      try {
        bytes.reset();
        bytes.writeBytes(prefix);
        writer.write(value, encoder);
        encoder.flush();
        return bytes.toByteArray();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  @Override
  public Deserializer<GenericRecord> deserializer() {
    return (topic, payload) -> {
      int start = prefix.length;
      try {
        return reader.read(
            null,
            DecoderFactory.get().binaryDecoder(payload, start, payload.length - start, decoder));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }
}
