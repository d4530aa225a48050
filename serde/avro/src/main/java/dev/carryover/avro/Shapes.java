package dev.carryover.avro;

import dev.carryover.spi.Origin;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericContainer;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Finds the shapes of the values that one serializer is given. */
final class Shapes {
  private record Known(Object token, Shape shape) {}

  private final boolean strips;
  private final BoundedCache<Key, Shape> byToken = new BoundedCache<>();

  /** Most serializers see one type, and the person benchmark shows what making a key costs. */
  private @Nullable Known first;

  Shapes(boolean strips) {
    this.strips = strips;
  }

  Shape of(@Nullable Object value) {
    Object token = tokenOf(value);
    return token == Collection.class || token == Map.class
        ? ofContainer(Objects.requireNonNull(value))
        : ofToken(token);
  }

  /** The shape of a class, or of generic values with a schema. */
  Shape ofToken(Object token) {
    Known usual = first;
    if (usual != null && usual.token == token) {
      return usual.shape;
    }
    Shape known = byToken.find(new Key(token));
    Shape shape = known != null ? known : byToken.get(new Key(token), unused -> derive(token));
    if (usual == null) {
      first = new Known(token, shape);
    }
    return shape;
  }

  RecordShape ofRecord(Object value) {
    if (!(of(value) instanceof RecordShape record)) {
      throw Output.mismatch(value, "a record");
    }
    return record;
  }

  /** What decides a value's shape: its schema if it is generic, or else its class. */
  private static Object tokenOf(@Nullable Object value) {
    // Classes first, since a test for an interface is slow when it fails.
    if (value instanceof GenericData.Record record) {
      return schemaOf(record);
    }
    if (value instanceof Record || value instanceof SpecificRecordBase) {
      return value.getClass();
    }
    if (value instanceof Enum<?> constant) {
      return constant.getDeclaringClass();
    }
    if (value instanceof GenericContainer container && !AvroFormat.isGenerated(value.getClass())) {
      return container.getSchema();
    }
    if (value instanceof CharSequence) {
      return String.class;
    }
    return value == null
        ? Void.class
        : value instanceof Collection
            ? Collection.class
            : value instanceof Map ? Map.class : value.getClass();
  }

  /** The schema of those fields of a generic record that hold values. */
  static Schema schemaOf(Object record) {
    return record instanceof CarryingRecord carrying
        ? carrying.filledSchema()
        : ((IndexedRecord) record).getSchema();
  }

  /** Called by generated code. */
  static boolean hasSchema(Object record, Schema schema) {
    return schemaOf(record) == schema;
  }

  static @Nullable Span ownSpan(@Nullable Object value, Shape shape) {
    if (value instanceof CarryingRecord record) {
      return record.span();
    }
    return value != null && shape instanceof RecordShape record && record.place != null
        ? Origin.as(Span.class, Handles.read(record.place, value))
        : null;
  }

  private Shape derive(Object token) {
    if (token instanceof Schema schema) {
      return strips ? SchemaShapes.stripped(schema) : SchemaShapes.generic(schema);
    }
    try {
      return JavaShapes.of((Class<?>) token);
    } catch (ConfigException e) {
      throw new Fault(String.valueOf(e.getMessage()));
    }
  }

  /** A list or map brings no schema, so it is taken to hold what it begins with. */
  private Shape ofContainer(Object value) {
    boolean isMap = value instanceof Map;
    Collection<?> items = value instanceof Map<?, ?> map ? map.values() : (Collection<?>) value;
    Shape item = of(items.stream().filter(Objects::nonNull).findFirst().orElse(null));
    return byToken.get(
        new Key(item, isMap),
        unused ->
            isMap
                ? new Shape.Dictionary(
                    Schema.createMap(item.schema()), item.kind(), (Shape.Scalar) of(""), item)
                : new Shape.Sequence(Schema.createArray(item.schema()), item.kind(), item));
  }
}
