package dev.carryover.avro.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.carryover.UnknownFields;
import dev.carryover.avro.bind.ExtendedSchema;
import dev.carryover.avro.bind.GeneratedClasses;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.bind.Places;
import dev.carryover.spi.Origin;
import dev.carryover.spi.RecordView;
import dev.carryover.support.FieldName;
import dev.carryover.support.PerClass;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** A generated or generic record, for core to copy or to remove fields from. */
public final class AvroRecordView implements RecordView {
  private static final Cache<Schema, List<FieldName>> NAMES =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  /** What all records of one generated class share. */
  private record Generated(List<FieldName> names, Places.@Nullable Place place) {
    static Generated of(Class<?> type) {
      Schema schema = ((IndexedRecord) GeneratedClasses.newInstance(type)).getSchema();
      return new Generated(SchemaTypes.names(schema.getFields()), Places.of(type));
    }
  }

  private static final PerClass<Generated> GENERATED = new PerClass<>(Generated::of);

  // Never changed. Final fields would cost each view a memory fence.
  private IndexedRecord record;
  private @Nullable Generated generated;
  private Schema schema;
  private @Nullable List<FieldName> fields;

  /** Set if the record has its writer's fields as values, after those that its reader knows. */
  private @Nullable ExtendedSchema extended;

  public AvroRecordView(IndexedRecord record) {
    this.record = record;
    this.generated = record instanceof SpecificRecord ? GENERATED.get(record.getClass()) : null;
    this.fields = generated == null ? null : generated.names;
    this.schema = CarryingRecord.schemaOf(record);
    this.extended = generated != null ? null : ExtendedSchema.of(schema);
  }

  @Override
  public List<FieldName> fields() {
    if (fields == null) {
      fields = NAMES.get(schema, any -> SchemaTypes.names(any.getFields()));
    }
    return fields;
  }

  @Override
  public int size() {
    return schema.getFields().size();
  }

  @Override
  public int knownCount() {
    return extended == null ? schema.getFields().size() : extended.known().getFields().size();
  }

  @Override
  public @Nullable Object get(int field) {
    return record.get(field);
  }

  @Override
  public @Nullable UnknownFields place() {
    if (generated != null) {
      return generated.place == null ? null : generated.place.get(record);
    }
    if (record instanceof CarryingRecord carrying) {
      return carrying.currentSpan();
    }
    return extended == null ? UnknownFields.none() : DecodedSpans.of(record, extended);
  }

  @Override
  public Object with(List<@Nullable Object> values, UnknownFields fieldsOfCopy) {
    IndexedRecord copy =
        generated != null ? newGenerated(generated.place, fieldsOfCopy) : newGeneric(fieldsOfCopy);
    int count = Math.min(values.size(), copy.getSchema().getFields().size());
    for (int i = 0; i < count; i++) {
      copy.put(i, values.get(i));
    }
    if (copy instanceof CarryingRecord carrying) {
      carrying.finishCopy();
    }
    return copy;
  }

  private IndexedRecord newGenerated(Places.@Nullable Place place, UnknownFields fieldsOfCopy) {
    Object copy = GeneratedClasses.newInstance(record.getClass());
    if (place != null) {
      place.set(copy, fieldsOfCopy);
    }
    return (IndexedRecord) copy;
  }

  private IndexedRecord newGeneric(UnknownFields fieldsOfCopy) {
    AvroSpan span = Origin.as(AvroSpan.class, fieldsOfCopy);
    if (span != null && record instanceof CarryingRecord carrying) {
      return carrying.blankCopy(span);
    }
    if (span != null && extended != null) {
      return CarryingRecord.forCopy(schema, span);
    }
    return new GenericData.Record(extended == null ? schema : extended.known());
  }
}
