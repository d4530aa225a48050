package dev.carryover.avro.write;

import dev.carryover.avro.bind.AvroArray;
import dev.carryover.avro.bind.AvroMap;
import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.avro.bind.AvroScalar;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.bind.DerivedShapes;
import dev.carryover.avro.bind.EqualSchemas;
import dev.carryover.avro.bind.GeneratedClasses;
import dev.carryover.avro.bind.SchemaShapes;
import dev.carryover.avro.read.AvroSpan;
import dev.carryover.avro.read.CarryingRecord;
import dev.carryover.avro.wire.AvroOutput;
import dev.carryover.bind.DeclaredType;
import dev.carryover.bind.JavaTypes;
import dev.carryover.spi.Origin;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
import dev.carryover.support.IdentityKey;
import dev.carryover.support.Shared;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericContainer;
import org.apache.avro.generic.GenericData;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Finds the shapes of the values that one serializer is given. */
final class ValueShapes {
  /** The shape is that of an equal schema if the token is a twin. */
  private record Known(Object token, AvroShape shape, boolean isTwin) {}

  private static final Shared<AvroShape> SHARED = new Shared<>();

  private final JavaTypes types;

  /** Whether generic records lose the fields that only their writer had. */
  private final boolean strips;

  private final BoundedCache<IdentityKey, AvroShape> byToken = new BoundedCache<>();

  /** Most serializers see one type, and the person benchmark shows what making a key costs. */
  private @Nullable Known first;

  ValueShapes(JavaTypes types, boolean strips) {
    this.types = types;
    this.strips = strips;
  }

  AvroShape of(@Nullable Object value) {
    Object token = tokenOf(value);
    return token == Collection.class || token == Map.class
        ? ofContainer(Objects.requireNonNull(value))
        : find(token, value);
  }

  /** The shape of a class, or of generic values with this very schema. */
  AvroShape ofToken(Object token) {
    return find(token, null);
  }

  private AvroShape find(Object token, @Nullable Object value) {
    Known usual = first;
    if (usual != null && usual.token == token && (!usual.isTwin || takesEqualSchema(value))) {
      return usual.shape;
    }
    AvroShape known = byToken.find(new IdentityKey(token));
    Object shared =
        known == null && token instanceof Schema schema && takesEqualSchema(value)
            ? EqualSchemas.first(schema)
            : token;
    AvroShape shape =
        known != null ? known : byToken.get(new IdentityKey(shared), unused -> derive(shared));
    if (usual == null) {
      first = new Known(token, shape, shared != token);
    }
    return shape;
  }

  /**
   * A record that was read is told by its schema's identity to be of the type that it was read as.
   */
  private static boolean takesEqualSchema(@Nullable Object value) {
    return value != null && !(value instanceof CarryingRecord);
  }

  /** A generic record brings its own schema. Any other is of the type that its holder declares. */
  AvroRecord ofRecord(Object value, AvroRecord declared) {
    if (declared.type != null) {
      return declared;
    }
    if (!(of(value) instanceof AvroRecord record)) {
      throw AvroOutput.mismatch(value, "a record");
    }
    return record;
  }

  /** What decides a value's shape: its schema if it is generic, or else its class. */
  private Object tokenOf(@Nullable Object value) {
    // Classes first, since a test for an interface is slow when it fails.
    if (value instanceof GenericData.Record record) {
      return CarryingRecord.schemaOf(record);
    }
    if (value != null
        && (value instanceof Record
            || value instanceof SpecificRecordBase
            || isUsualClass(value))) {
      return value.getClass();
    }
    if (value instanceof Enum<?> constant) {
      return constant.getDeclaringClass();
    }
    if (value instanceof GenericContainer container
        && !GeneratedClasses.isGenerated(value.getClass())) {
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

  /** Spares a plain class the tests for interfaces. */
  private boolean isUsualClass(Object value) {
    Known usual = first;
    return usual != null && usual.token == value.getClass();
  }

  static @Nullable AvroSpan ownSpan(@Nullable Object value, AvroShape shape) {
    if (value instanceof CarryingRecord record) {
      return record.span();
    }
    return value != null && shape instanceof AvroRecord record && record.place != null
        ? Origin.as(AvroSpan.class, Handles.read(record.place, value))
        : null;
  }

  private AvroShape derive(Object token) {
    if (token instanceof Schema schema) {
      return SHARED.get(
          List.of(Shared.same(schema), strips, SchemaShapes.conversions()),
          () -> strips ? SchemaShapes.stripped(schema) : SchemaShapes.generic(schema));
    }
    try {
      Class<?> type = (Class<?>) token;
      // A generic class means another type in a serde that gives it other arguments.
      Object meaning =
          types.of(type, DerivedShapes.DIALECT) instanceof DeclaredType own ? own : type;
      return SHARED.get(List.of(Shared.same(meaning)), () -> DerivedShapes.of(type, types));
    } catch (ConfigException e) {
      throw new Fault(String.valueOf(e.getMessage()));
    }
  }

  /** A list or map brings no schema, so it is taken to hold what it begins with. */
  private AvroShape ofContainer(Object value) {
    boolean isMap = value instanceof Map;
    Collection<?> items = value instanceof Map<?, ?> map ? map.values() : (Collection<?>) value;
    AvroShape item = of(items.stream().filter(Objects::nonNull).findFirst().orElse(null));
    return byToken.get(
        new IdentityKey(item, isMap),
        unused -> SHARED.get(List.of(Shared.same(item), isMap), () -> holding(item, isMap)));
  }

  private AvroShape holding(AvroShape item, boolean isMap) {
    return isMap
        ? new AvroMap(Schema.createMap(item.schema()), item.kind(), (AvroScalar) of(""), item)
        : new AvroArray(Schema.createArray(item.schema()), item.kind(), item);
  }
}
