package dev.carryover.avro.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.carryover.avro.bind.ExtendedSchema;
import dev.carryover.avro.bind.SchemaShapes;
import dev.carryover.avro.schema.AvroSchema;
import dev.carryover.registry.SchemaText;
import dev.carryover.spi.Mode;
import java.util.List;
import org.apache.avro.Schema.Field;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;

/** Makes the place of a generic record that has its writer's fields as values and not as bytes. */
final class DecodedSpans {
  /** The record's own decoder holds its schema, so keeping that one would never free the entry. */
  private static final Cache<ExtendedSchema, AvroDecoder> DECODERS =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  private DecodedSpans() {}

  static AvroSpan of(IndexedRecord record, ExtendedSchema type) {
    type.check(record);
    IndexedRecord written = new GenericData.Record(type.wire());
    List<Field> fields = record.getSchema().getFields();
    for (Field field : fields.subList(type.known().getFields().size(), fields.size())) {
      written.put(type.wire().getField(field.name()).pos(), record.get(field.pos()));
    }
    return AvroSpan.ofCopy(DECODERS.get(type, DecodedSpans::newDecoder), record, written);
  }

  private static AvroDecoder newDecoder(ExtendedSchema type) {
    AvroSchema writer = type.writer();
    if (type.wire() != writer.schema) {
      SchemaText text = new SchemaText(writer.text().type(), type.wire().toString());
      writer = new AvroSchema(writer.format(), type.wire(), text, null);
    }
    return new AvroDecoder(writer, SchemaShapes.generic(type.known()), Mode.CARRY, any -> false);
  }
}
