package dev.carryover.avro;

import dev.carryover.UnknownFields;
import dev.carryover.bind.Places;
import dev.carryover.schema.FieldName;
import dev.carryover.spi.Origin;
import dev.carryover.spi.RecordView;
import dev.carryover.support.PerClass;
import java.lang.reflect.Constructor;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/** A generated or generic record, for core to copy or to remove fields from. */
final class AvroRecordView implements RecordView {
  private static final PerClass<Constructor<?>> CONSTRUCTORS =
      new PerClass<>(SchemaShapes::constructor);

  private final IndexedRecord record;
  private final boolean isGenerated;
  private final Schema schema;
  private @Nullable List<FieldName> fields;

  /** Set if the record has its writer's fields as values, after those that its reader knows. */
  private final View.@Nullable Lineage lineage;

  AvroRecordView(IndexedRecord record) {
    this.record = record;
    this.isGenerated = AvroFormat.isGenerated(record.getClass());
    this.schema = Shapes.schemaOf(record);
    this.lineage = isGenerated ? null : View.lineageOf(schema);
  }

  /** A blank instance of a generated class. */
  static Object newLike(Object generated) {
    return SchemaShapes.create(CONSTRUCTORS.get(generated.getClass()));
  }

  @Override
  public List<FieldName> fields() {
    if (fields == null) {
      fields = Pairing.names(schema.getFields());
    }
    return fields;
  }

  @Override
  public int knownCount() {
    return lineage == null ? schema.getFields().size() : lineage.known().getFields().size();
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
      return carrying.span();
    }
    return lineage == null ? UnknownFields.none() : lineage.spanOf(record);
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
    Object copy = newLike(record);
    Places.Place place = Places.of(record.getClass());
    if (place != null) {
      place.set(copy, fieldsOfCopy);
    }
    return (IndexedRecord) copy;
  }

  private IndexedRecord newGeneric(UnknownFields fieldsOfCopy) {
    Span span = Origin.as(Span.class, fieldsOfCopy);
    if (span != null && record instanceof CarryingRecord carrying) {
      return carrying.blankCopy(span);
    }
    if (span != null && lineage != null) {
      return CarryingRecord.forCopy(schema, span);
    }
    return new GenericData.Record(lineage == null ? schema : lineage.known());
  }
}
