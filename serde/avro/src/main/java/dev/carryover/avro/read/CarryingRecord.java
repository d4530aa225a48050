package dev.carryover.avro.read;

import dev.carryover.avro.bind.EqualSchemas;
import dev.carryover.avro.schema.LogicalCodec;
import dev.carryover.bind.Places;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * A generic record that knows its span. The fields that only its writer had are decoded when one is
 * first asked for; until then the record is closed, and they are written by copying their bytes.
 *
 * <p>{@code GenericData.Record}'s copy constructor reads the slots directly, and a shallow copy
 * then shares their values. So one that nobody asked this record for may still have been changed.
 */
public final class CarryingRecord extends GenericData.Record {
  private static final Model MODEL = new Model();

  private CarryingRecordType genericType;
  private AvroSpan span;
  private int knownCount;
  private volatile boolean open;

  CarryingRecord(CarryingRecordType genericType, AvroSpan span) {
    super(genericType.schema());
    this.genericType = genericType;
    this.span = span;
    this.knownCount = genericType.knownCount();
    if (genericType.marker() != null) {
      super.put(genericType.witness(), genericType.marker());
    }
  }

  /** Called by generated code. What the place holds of any record in a generic value. */
  public static @Nullable Object placeOf(Object record) {
    if (record instanceof GenericData.Record) {
      return record instanceof CarryingRecord carrying ? carrying.span : null;
    }
    Places.Place place = Places.of(record.getClass());
    return place == null ? null : place.get(record);
  }

  public AvroSpan span() {
    return span;
  }

  /** The span, with what the application may have made of the writer's own fields. */
  AvroSpan currentSpan() {
    if (!open) {
      return span;
    }
    IndexedRecord before = (IndexedRecord) Objects.requireNonNull(span.exact());
    IndexedRecord now = new GenericData.Record(span.layout.wire);
    span.layout.fields().forEach(field -> now.put(field.pos(), before.get(field.pos())));
    List<Field> unknown = span.layout.unknown;
    for (int i = 0; i < unknown.size(); i++) {
      now.put(unknown.get(i).pos(), super.get(knownCount + i));
    }
    return span.withValues(now);
  }

  /** The schema of the fields that hold values. */
  Schema filledSchema() {
    return open ? genericType.schema() : genericType.known();
  }

  synchronized void open() {
    List<Field> unknown = span.layout.unknown;
    if (!open && !unknown.isEmpty()) {
      IndexedRecord exact =
          (IndexedRecord)
              Objects.requireNonNull(genericType.rest().read(span.source.bytes, span.start));
      for (int i = 0; i < unknown.size(); i++) {
        super.put(knownCount + i, exact.get(unknown.get(i).pos()));
      }
      blankRemoved();
      open = true;
    }
  }

  /** What was removed must not show, since Avro's own copies would take it along. */
  private void blankRemoved() {
    Set<String> hidden = span.carried().hidden;
    List<Field> fields = getSchema().getFields();
    for (int i = knownCount; !hidden.isEmpty() && i < fields.size(); i++) {
      super.put(i, Blanks.less(fields.get(i), super.get(i), hidden, Blanks::defaultOrBlank));
    }
  }

  /** Comes after the caller has filled a copy. */
  void finishCopy() {
    if (open) {
      blankRemoved();
    }
  }

  @Override
  public @Nullable Object get(int position) {
    return LazyPart.resolved(slot(position));
  }

  /** Called by generated code. A record's field, which may still be {@link LazyPart}. */
  public static @Nullable Object peek(Object record, int position) {
    return record instanceof CarryingRecord carrying
        ? carrying.slot(position)
        : ((IndexedRecord) record).get(position);
  }

  private @Nullable Object slot(int position) {
    if (position >= knownCount && !open) {
      open();
    }
    return super.get(position);
  }

  /** Called by generated code, for a known field. */
  void fill(int position, @Nullable Object value) {
    super.put(position, value);
  }

  @Override
  public void put(int position, @Nullable Object value) {
    if (position >= knownCount && !open) {
      open();
    }
    super.put(position, value);
  }

  @Override
  public @Nullable Object get(String name) {
    return get(positionOf(name));
  }

  @Override
  public void put(String name, @Nullable Object value) {
    put(positionOf(name), value);
  }

  private int positionOf(String name) {
    Field field = getSchema().getField(name);
    if (field == null) {
      throw new AvroRuntimeException("Not a valid schema field: " + name);
    }
    return field.pos();
  }

  /** A record like this one for the caller to fill, with the writer's fields too if it is open. */
  CarryingRecord blankCopy(AvroSpan of) {
    CarryingRecord copy = new CarryingRecord(genericType, of);
    copy.open = open;
    return copy;
  }

  /** An open record for the caller to fill, in place of one that Avro copied. */
  static CarryingRecord forCopy(Schema schema, AvroSpan span) {
    CarryingRecord copy =
        new CarryingRecord(Objects.requireNonNull(span.layout.genericType).under(schema), span);
    copy.open = true;
    return copy;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof GenericData.Record that
        && getSchema().equals(that.getSchema())
        && MODEL.equal(this, that);
  }

  @Override
  public int hashCode() {
    return MODEL.hashCode(this, getSchema());
  }

  /** Avro's comparison, which by itself cannot find a logical type's Java value in a union. */
  private static final class Model extends GenericData {
    boolean equal(Record one, Record other) {
      return compare(one, other, one.getSchema(), true) == 0;
    }

    @Override
    public int resolveUnion(Schema union, @Nullable Object value) {
      for (int i = 0; i < union.getTypes().size(); i++) {
        LogicalCodec logical = LogicalCodec.of(union.getTypes().get(i));
        if (logical != null && logical.type().isInstance(value)) {
          return i;
        }
      }
      return GenericData.get().resolveUnion(union, value);
    }

    @Override
    protected int compare(Object one, Object other, Schema schema, boolean equals) {
      return equals && schema.getLogicalType() != null && !(one instanceof CharSequence)
          ? (Objects.equals(one, other) ? 0 : 1)
          : super.compare(one, other, schema, equals);
    }
  }

  /** The schema of those fields of a generic record that hold values. */
  public static Schema schemaOf(Object record) {
    return record instanceof CarryingRecord carrying
        ? carrying.filledSchema()
        : ((IndexedRecord) record).getSchema();
  }

  /** Called by generated code. */
  public static boolean hasSchema(Object record, Schema schema) {
    Schema own = schemaOf(record);
    return own == schema
        || (record instanceof GenericData.Record && EqualSchemas.isTwin(own, schema));
  }
}
