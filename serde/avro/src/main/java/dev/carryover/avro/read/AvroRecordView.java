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

  private final IndexedRecord record;
  private final boolean isGenerated;
  private final Schema schema;
  private @Nullable List<FieldName> fields;

  /** Set if the record has its writer's fields as values, after those that its reader knows. */
  private final @Nullable ExtendedSchema extended;

  public AvroRecordView(IndexedRecord record) {
    this.record = record;
    this.isGenerated = record instanceof SpecificRecord;
    this.schema = CarryingRecord.schemaOf(record);
    this.extended = isGenerated ? null : ExtendedSchema.of(schema);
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
    if (isGenerated) {
      Places.Place place = Places.of(record.getClass());
      return place == null ? null : place.get(record);
    }
    if (record instanceof CarryingRecord carrying) {
      return carrying.currentSpan();
    }
    return extended == null ? UnknownFields.none() : DecodedSpans.of(record, extended);
  }

  @Override
  public Object with(List<@Nullable Object> values, UnknownFields fieldsOfCopy) {
    IndexedRecord copy = isGenerated ? newGenerated(fieldsOfCopy) : newGeneric(fieldsOfCopy);
    int count = Math.min(values.size(), copy.getSchema().getFields().size());
    for (int i = 0; i < count; i++) {
      copy.put(i, values.get(i));
    }
    return copy;
  }

  private IndexedRecord newGenerated(UnknownFields fieldsOfCopy) {
    Object copy = GeneratedClasses.newInstance(record.getClass());
    Places.Place place = Places.of(record.getClass());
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
