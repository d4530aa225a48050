package dev.carryover.avro.bind;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.Decimal;
import dev.carryover.Precision;
import dev.carryover.avro.bind.AvroScalar.Form;
import dev.carryover.avro.bind.AvroShape.Kind;
import dev.carryover.avro.schema.FieldDefaults;
import dev.carryover.avro.schema.LogicalCodec;
import dev.carryover.spi.Binding;
import dev.carryover.support.Fault;
import java.lang.invoke.MethodType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.util.Utf8;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Derives shapes, and so schemas, from plain Java types. */
public final class DerivedShapes {
  private static final AvroScalar NULL = scalar(Schema.Type.NULL, Form.PRIMITIVE);

  private final Map<Class<?>, AvroShape> named = new HashMap<>();
  private final Map<String, Class<?>> classesByName = new HashMap<>();

  private DerivedShapes() {}

  public static AvroShape of(Class<?> type) {
    try {
      return new DerivedShapes().derive(type, null, "a value");
    } catch (AvroRuntimeException | IllegalArgumentException e) {
      throw new ConfigException(
          "Cannot derive a schema from " + type.getName() + ": " + e.getMessage());
    }
  }

  private AvroShape derive(AnnotatedType use, boolean nullable, String where) {
    java.lang.reflect.Type type = use.getType();
    if (!((type instanceof ParameterizedType p ? p.getRawType() : type) instanceof Class<?> raw)) {
      throw unsupported(type.getTypeName(), where);
    }
    AvroShape shape = derive(raw, use, where);
    return nullable || Binding.isNullable(use)
        ? choice(Stream.concat(Stream.of(NULL), shape.alternatives().stream()).toList())
        : shape;
  }

  private AvroShape derive(Class<?> type, @Nullable AnnotatedType use, String where) {
    AvroShape known = named.get(type);
    if (known != null) {
      return known;
    }
    if (GeneratedClasses.isGenerated(type)) {
      return remember(type, SchemaShapes.generated(type));
    }
    if (type.isRecord()) {
      return record(type);
    }
    if (type.isEnum()) {
      return symbols(type);
    }
    if (type.isInterface() && type.isSealed()) {
      return sealed(type, where);
    }
    if (use instanceof AnnotatedParameterizedType generic) {
      return container(type, generic.getAnnotatedActualTypeArguments(), where);
    }
    AvroScalar scalar = plain(MethodType.methodType(type).wrap().returnType());
    return scalar != null ? scalar : logical(type, use, where);
  }

  private AvroShape container(Class<?> type, AnnotatedType[] arguments, String where) {
    if (type == List.class || type == Collection.class) {
      AvroShape element = derive(arguments[0], false, where);
      return new AvroArray(Schema.createArray(element.schema()), Kind.DERIVED, element);
    }
    if (type == Map.class && arguments[0].getType() == String.class) {
      AvroShape value = derive(arguments[1], false, where);
      return new AvroMap(
          Schema.createMap(value.schema()),
          Kind.DERIVED,
          scalar(Schema.Type.STRING, Form.STRING),
          value);
    }
    throw unsupported(
        type == Map.class ? "a Map whose keys are not String" : type.getName(), where);
  }

  private AvroShape record(Class<?> type) {
    Binding binding = Binding.of(type);
    Schema schema = Schema.createRecord(nameOf(type), null, null, false);
    Binding.aliases(type).forEach(schema::addAlias);
    AvroRecord shape = AvroRecord.derived(schema, type, binding, Binding.isFallback(type));
    remember(type, shape);
    List<AvroMember> members = new ArrayList<>();
    for (Binding.Component component : binding.components()) {
      String where = type.getSimpleName() + "." + component.name();
      AvroShape content = derive(component.type(), component.nullable(), where);
      JsonNode json = FieldDefaults.parse(component.defaultText(), content.schema(), where);
      if (json != null && content instanceof AvroUnion) {
        // Avro before 1.12 takes a union's default to be of its first branch.
        content =
            choice(
                content.alternatives().stream()
                    .sorted(Comparator.comparing(each -> !FieldDefaults.fits(each.schema(), json)))
                    .toList());
      }
      Schema.Field field = FieldDefaults.field(component.name(), content.schema(), json);
      component.aliases().forEach(field::addAlias);
      members.add(new AvroMember(field, content, component.accessor()));
    }
    schema.setFields(members.stream().map(AvroMember::field).toList());
    return shape.define(members);
  }

  private AvroShape symbols(Class<?> type) {
    List<?> constants = List.of(type.getEnumConstants());
    List<String> names = constants.stream().map(constant -> ((Enum<?>) constant).name()).toList();
    Schema schema = Schema.createEnum(nameOf(type), null, null, names, Binding.defaultText(type));
    Binding.aliases(type).forEach(schema::addAlias);
    return remember(type, new AvroEnum(schema, Kind.DERIVED, constants, type));
  }

  private AvroShape sealed(Class<?> type, String where) {
    return choice(
        Binding.alternatives(type).stream().map(each -> derive(each, null, where)).toList());
  }

  static AvroShape choice(List<AvroShape> alternatives) {
    List<Schema> branches =
        alternatives.stream()
            .filter(each -> !SchemaResolution.isCatchAll(each))
            .map(AvroShape::schema)
            .toList();
    return new AvroUnion(Schema.createUnion(branches), Kind.DERIVED, alternatives);
  }

  private String nameOf(Class<?> type) {
    String name = Binding.schemaName(type);
    Class<?> other = classesByName.put(name, type);
    if (other != null) {
      throw new ConfigException(
          "%s and %s have the same name in a schema; give one a @SchemaName"
              .formatted(other.getName(), type.getName()));
    }
    return name;
  }

  private AvroShape remember(Class<?> type, AvroShape shape) {
    named.put(type, shape);
    return shape;
  }

  private static @Nullable AvroScalar plain(Class<?> type) {
    if (type == Short.class) {
      return scalar(Schema.Type.INT, Form.PRIMITIVE)
          .adapted(type, n -> (short) within(n, Short.MAX_VALUE), n -> n);
    }
    if (type == Byte.class) {
      return scalar(Schema.Type.INT, Form.PRIMITIVE)
          .adapted(type, n -> (byte) within(n, Byte.MAX_VALUE), n -> n);
    }
    if (ByteBuffer.class.isAssignableFrom(type) || type == byte[].class) {
      return scalar(Schema.Type.BYTES, type == byte[].class ? Form.BYTE_ARRAY : Form.BUFFER);
    }
    if (type == String.class || type == CharSequence.class || type == Utf8.class) {
      return scalar(Schema.Type.STRING, type == Utf8.class ? Form.UTF8 : Form.STRING);
    }
    Schema.Type primitive =
        Map.<Class<?>, Schema.Type>of(
                Void.class, Schema.Type.NULL,
                Boolean.class, Schema.Type.BOOLEAN,
                Integer.class, Schema.Type.INT,
                Long.class, Schema.Type.LONG,
                Float.class, Schema.Type.FLOAT,
                Double.class, Schema.Type.DOUBLE)
            .get(type);
    return primitive == null ? null : scalar(primitive, Form.PRIMITIVE);
  }

  private static int within(Object number, int max) {
    int value = (Integer) number;
    if (value > max || value < -max - 1) {
      throw new Fault("the number does not fit the reader's type");
    }
    return value;
  }

  private static AvroScalar scalar(Schema.Type type, Form form) {
    return new AvroScalar(Schema.create(type), Kind.DERIVED, form);
  }

  private static AvroScalar logical(Class<?> type, @Nullable AnnotatedType use, String where) {
    if (type == UUID.class) {
      return logical(LogicalTypes.uuid(), Schema.Type.STRING, false);
    }
    if (type == LocalDate.class) {
      return logical(LogicalTypes.date(), Schema.Type.INT, false);
    }
    if (type == BigDecimal.class) {
      Decimal given = use == null ? null : use.getAnnotation(Decimal.class);
      return given == null
          ? logical(LogicalTypes.bigDecimal(), Schema.Type.BYTES, true)
          : logical(
              LogicalTypes.decimal(given.precision(), given.scale()), Schema.Type.BYTES, false);
    }
    String family =
        Map.<Class<?>, String>of(
                Instant.class,
                "timestamp",
                LocalDateTime.class,
                "local-timestamp",
                LocalTime.class,
                "time")
            .get(type);
    if (family == null) {
      throw unsupported(type.getName(), where);
    }
    Precision given = use == null ? null : use.getAnnotation(Precision.class);
    ChronoUnit finest = type == LocalTime.class ? ChronoUnit.MICROS : ChronoUnit.NANOS;
    String name =
        family + "-" + (given == null ? finest : given.value()).name().toLowerCase(Locale.ROOT);
    Schema schema = Schema.create(name.equals("time-millis") ? Schema.Type.INT : Schema.Type.LONG);
    schema.addProp(LogicalType.LOGICAL_TYPE_PROP, name);
    LogicalType logical = LogicalTypes.fromSchema(schema);
    if (logical == null) {
      throw new ConfigException(where + ": Avro has no " + name);
    }
    return logical(logical, schema.getType(), given == null);
  }

  private static AvroScalar logical(LogicalType logical, Schema.Type type, boolean guessed) {
    Schema schema = logical.addToSchema(Schema.create(type));
    return new AvroScalar(
        schema, Kind.DERIVED, Form.LOGICAL, LogicalCodec.of(schema), guessed, null);
  }

  private static ConfigException unsupported(String type, String where) {
    return new ConfigException(
        ("Cannot use %s as %s. Supported are records, enums, sealed interfaces, generated classes, List, Map<String, ?>,"
                + " primitives, String, byte[], ByteBuffer, UUID, BigDecimal, Instant, LocalDate, LocalTime and LocalDateTime")
            .formatted(type, where));
  }
}
