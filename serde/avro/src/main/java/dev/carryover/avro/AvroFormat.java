package dev.carryover.avro;

import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.avro.bind.DerivedShapes;
import dev.carryover.avro.bind.GeneratedClasses;
import dev.carryover.avro.bind.ReaderShapes;
import dev.carryover.avro.read.AvroDecoder;
import dev.carryover.avro.read.AvroRecordView;
import dev.carryover.avro.read.StoredSpans;
import dev.carryover.avro.schema.AvroRules;
import dev.carryover.avro.schema.AvroSchema;
import dev.carryover.avro.schema.AvroSchemaParser;
import dev.carryover.avro.write.AvroEncoder;
import dev.carryover.bind.Dialect;
import dev.carryover.bind.JavaTypes;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.limits.GuardedRules;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Extract;
import dev.carryover.spi.Format;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.Provenance;
import dev.carryover.spi.RecordView;
import dev.carryover.spi.TestSupport;
import dev.carryover.support.Fault;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** Avro, as core finds it. */
public final class AvroFormat implements Format {

  @Override
  public String name() {
    return "avro";
  }

  @Override
  public SchemaRules rules() {
    return new GuardedRules(new AvroRules());
  }

  @Override
  public Dialect dialect() {
    return DerivedShapes.DIALECT;
  }

  @Override
  public boolean owns(Class<?> type) {
    return dialect().owns().test(type);
  }

  @Override
  public void check(Class<?> type, JavaTypes types) {
    if (!ReaderShapes.isGeneric(type)) {
      DerivedShapes.of(type, types);
    }
  }

  @Override
  public @Nullable List<Class<?>> recordClassesIn(Class<?> type) {
    return GeneratedClasses.isGenerated(type) && SpecificRecord.class.isAssignableFrom(type)
        ? GeneratedClasses.recordClassesIn(type)
        : null;
  }

  @Override
  public ParsedSchema schemaOf(Class<?> type, JavaTypes types) {
    Schema schema = DerivedShapes.of(type, types).schema();
    return new AvroSchema(this, schema, new SchemaText(schemaType(), schema.toString()), null);
  }

  @Override
  public ParsedSchema parse(
      SchemaText text, Map<String, SchemaText> referenced, @Nullable Provenance provenance) {
    try {
      return new AvroSchema(
          this, AvroSchemaParser.shared(text.text(), referenced), text, provenance);
    } catch (RuntimeException | StackOverflowError e) {
      throw Fault.ofSchema("Avro", e);
    }
  }

  @Override
  public Decoder decoder(ParsedSchema writer, Decoder.Options options) {
    return AvroDecoder.of((AvroSchema) writer, options);
  }

  @Override
  public List<String> classNames(String typeName) {
    return GeneratedClasses.namesOf(typeName);
  }

  @Override
  public Extract.Restorer restorer(
      ParsedSchema writer, List<String> layout, Class<?> type, JavaTypes types) {
    return StoredSpans.restorer(
        (AvroSchema) writer, layout, (AvroRecord) DerivedShapes.of(type, types));
  }

  @Override
  public TestSupport testSupport() {
    return new AvroTestSupport();
  }

  @Override
  public Encoder encoder(Encoder.Options options) {
    return new AvroEncoder(this, options);
  }

  @Override
  public @Nullable String typeName(Object value) {
    return value instanceof IndexedRecord record ? record.getSchema().getFullName() : null;
  }

  @Override
  public @Nullable RecordView view(Object value) {
    return value instanceof IndexedRecord record ? new AvroRecordView(record) : null;
  }

  @Override
  public Object copy(Object value) {
    if (value instanceof GenericFixed fixed) {
      GenericFixed copy =
          GeneratedClasses.isGenerated(value.getClass())
              ? (GenericFixed) GeneratedClasses.newInstance(value.getClass())
              : new GenericData.Fixed(fixed.getSchema());
      System.arraycopy(fixed.bytes(), 0, copy.bytes(), 0, copy.bytes().length);
      return copy;
    }
    return value instanceof Utf8 text ? new Utf8(text) : value;
  }
}
