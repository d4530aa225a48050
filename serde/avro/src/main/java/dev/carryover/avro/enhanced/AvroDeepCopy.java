package dev.carryover.avro.enhanced;

import dev.carryover.avro.read.LazyPart;
import dev.carryover.avro.read.NumberList;
import dev.carryover.avro.read.TextMap;
import dev.carryover.bind.Places;
import dev.carryover.support.Handles;
import dev.carryover.support.PerClass;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericContainer;
import org.apache.avro.generic.GenericData;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificExceptionBase;
import org.apache.avro.specific.SpecificFixed;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Avro's {@code deepCopy} for the values of generated classes. Unlike Avro's, it keeps each
 * record's unknown fields and each map's order, shares what cannot change, and looks up no class by
 * name. Anything unusual, such as a generic record that is to become a generated one, is left to
 * Avro.
 */
public final class AvroDeepCopy {
  private static final Schema KEY = Schema.create(Schema.Type.STRING);
  private static final PerClass<RecordPlan> PLANS = new PerClass<>(RecordPlan::new);

  private AvroDeepCopy() {}

  public static @Nullable Object of(GenericData model, Schema schema, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    Object copy =
        switch (schema.getType()) {
          case NULL -> null;
          case BOOLEAN, INT, LONG, FLOAT, DOUBLE ->
              schema.getLogicalType() == null ? value : shared(value);
          case STRING ->
              value instanceof Utf8 text
                  ? new Utf8(text)
                  : value instanceof String ? value : shared(value);
          case BYTES -> shared(value);
          case ENUM -> value instanceof Enum<?> && isOfType(value, schema) ? value : null;
          case FIXED ->
              value instanceof SpecificFixed fixed && isOfType(fixed, schema)
                  ? copyFixed(fixed)
                  : shared(value);
          case ARRAY -> isPlain(schema) ? copyList(model, schema, value) : null;
          case MAP -> isPlain(schema) ? copyMap(model, schema, value) : null;
          case UNION -> of(model, branch(model, schema, value), value);
          case RECORD ->
              value instanceof SpecificRecord record && isOfType(record, schema)
                  ? PLANS.get(record.getClass()).copy(model, record)
                  : null;
        };
    return copy != null ? copy : avroCopy(model, schema, value);
  }

  /** The value, if it is a logical type's that cannot change. */
  private static @Nullable Object shared(Object value) {
    boolean immutable =
        value instanceof Instant
            || value instanceof LocalDate
            || value instanceof BigDecimal
            || value instanceof UUID
            || value instanceof LocalDateTime
            || value instanceof LocalTime;
    return immutable ? value : null;
  }

  private static boolean isPlain(Schema schema) {
    return schema.getLogicalType() == null;
  }

  private static boolean isOfType(Object value, Schema schema) {
    return value instanceof GenericContainer named
        && named.getSchema().getFullName().equals(schema.getFullName());
  }

  private static Schema branch(GenericData model, Schema union, Object value) {
    List<Schema> branches = union.getTypes();
    if (branches.size() == 2 && branches.get(0).getType() == Schema.Type.NULL) {
      return branches.get(1);
    }
    if (branches.size() == 2 && branches.get(1).getType() == Schema.Type.NULL) {
      return branches.get(0);
    }
    return branches.get(model.resolveUnion(union, value));
  }

  private static SpecificFixed copyFixed(SpecificFixed fixed) {
    var copy = (SpecificFixed) SpecificData.newInstance(fixed.getClass(), fixed.getSchema());
    copy.bytes(fixed.bytes().clone());
    return copy;
  }

  private static Object copyList(GenericData model, Schema schema, Object value) {
    Object undecoded = value instanceof NumberList list ? list.copy() : LazyPart.copyOf(value);
    if (undecoded != null) {
      return undecoded;
    }
    List<?> items = (List<?>) value;
    Schema element = schema.getElementType();
    // Avro's list, since equals relies on it to find a String equal to a Utf8.
    List<@Nullable Object> copy = new GenericData.Array<>(items.size(), schema);
    for (Object item : items) {
      copy.add(of(model, element, item));
    }
    return copy;
  }

  private static Object copyMap(GenericData model, Schema schema, Object value) {
    Object undecoded = LazyPart.copyOf(value);
    if (undecoded != null) {
      return undecoded;
    }
    Map<?, ?> entries = (Map<?, ?>) value;
    TextMap copy = new TextMap(entries.size());
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      copy.fill(of(model, KEY, entry.getKey()), of(model, schema.getValueType(), entry.getValue()));
    }
    return copy;
  }

  /** What copying needs to know of one record class. */
  private static final class RecordPlan {
    private final MethodHandle constructor;
    private final Places.@Nullable Place place;
    private final Schema[] fields;

    /** The class's own model, if it is enhanced. That knows its conversions and nested classes. */
    private final @Nullable GenericData ownModel;

    RecordPlan(Class<?> given) {
      Class<?> type = generatedClass(given);
      try {
        Constructor<?> empty = type.getDeclaredConstructor();
        empty.setAccessible(true);
        constructor =
            MethodHandles.lookup()
                .unreflectConstructor(empty)
                .asType(MethodType.methodType(SpecificRecord.class));
        SpecificRecord sample = (SpecificRecord) empty.newInstance();
        fields =
            sample.getSchema().getFields().stream()
                .map(Schema.Field::schema)
                .toArray(Schema[]::new);
        ownModel = modelOf(sample) instanceof EnhancedModel model ? model : null;
      } catch (ReflectiveOperationException e) {
        throw new AvroRuntimeException("Cannot make a " + type.getName() + " to copy into", e);
      }
      place = Places.of(type);
    }

    /** As in Avro, an application's subclass is copied into the generated class. */
    private static Class<?> generatedClass(Class<?> given) {
      for (Class<?> type = given; type != null; type = type.getSuperclass()) {
        if (Arrays.stream(type.getDeclaredFields()).anyMatch(f -> f.getName().equals("SCHEMA$"))) {
          return type;
        }
      }
      return given;
    }

    private static @Nullable SpecificData modelOf(SpecificRecord sample) {
      return sample instanceof SpecificRecordBase record
          ? record.getSpecificData()
          : sample instanceof SpecificExceptionBase error ? error.getSpecificData() : null;
    }

    SpecificRecord copy(GenericData callersModel, SpecificRecord record) {
      GenericData model = ownModel != null ? ownModel : callersModel;
      try {
        SpecificRecord copy = (SpecificRecord) constructor.invokeExact();
        for (int i = 0; i < fields.length; i++) {
          copy.put(i, of(model, fields[i], record.get(i)));
        }
        if (place != null) {
          place.setter().invokeExact((Object) copy, place.getter().invokeExact((Object) record));
        }
        return copy;
      } catch (Throwable e) {
        throw Handles.unchecked(e);
      }
    }
  }

  /** Avro's own copy of a value, for what this class has no quicker way to copy. */
  private static Object avroCopy(GenericData model, Schema schema, Object value) {
    return model instanceof EnhancedModel enhanced
        ? enhanced.inheritedCopy(schema, value)
        : model.deepCopy(schema, value);
  }
}
