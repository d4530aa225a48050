package dev.carryover.avro;

import dev.carryover.avro.RecordShape.Member;
import dev.carryover.avro.Shape.Form;
import dev.carryover.avro.Shape.Kind;
import dev.carryover.avro.Shape.Scalar;
import dev.carryover.support.Fault;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.avro.Conversion;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalType;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericContainer;
import org.apache.avro.generic.GenericData;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificFixed;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * The shapes of values that have a schema: generic ones, and generated classes. Classes are found
 * by the reader's schema alone and through the given class's own loader, so that Avro's JVM-wide
 * list of trusted classes is neither needed nor widened.
 */
final class SchemaShapes {
  private enum Flavour {
    /** Generic, with Java types such as {@code Instant}. */
    LOGICAL,
    /** Generic, with the numbers and bytes beneath logical types. */
    UNCONVERTED,
    /** Generic, and able to hold exactly what is on the wire. */
    EXACT,
    /** Generic, without the fields that a carrying record has only from its writer. */
    STRIPPED,
    GENERATED
  }

  /** The conversion that a generated field's Java type calls for, if any. */
  private interface Converters {
    @Nullable Conversion<?> of(LogicalType type);
  }

  private static final Converters NONE = type -> null;

  private final Flavour flavour;
  private final Kind kind;
  private final @Nullable ClassLoader loader;
  private final Map<Schema, RecordShape> records = new IdentityHashMap<>();

  private SchemaShapes(Flavour flavour, @Nullable ClassLoader loader) {
    this.flavour = flavour;
    this.kind = flavour == Flavour.GENERATED ? Kind.GENERATED : Kind.GENERIC;
    this.loader = loader;
  }

  static Shape generic(Schema schema) {
    return new SchemaShapes(Flavour.LOGICAL, null).of(schema, NONE);
  }

  static Shape unconverted(Schema schema) {
    return new SchemaShapes(Flavour.UNCONVERTED, null).of(schema, NONE);
  }

  static Shape exact(Schema schema) {
    return new SchemaShapes(Flavour.EXACT, null).of(schema, NONE);
  }

  static Shape stripped(Schema schema) {
    return new SchemaShapes(Flavour.STRIPPED, null).of(schema, NONE);
  }

  static Shape generated(Class<?> type) {
    Object sample = type.isEnum() ? type.getEnumConstants()[0] : create(constructor(type));
    Schema schema = ((GenericContainer) sample).getSchema();
    SchemaShapes shapes = new SchemaShapes(Flavour.GENERATED, type.getClassLoader());
    return schema.getType() == Schema.Type.RECORD
        ? shapes.generatedRecord(schema, type)
        : shapes.of(schema, NONE);
  }

  /**
   * The classes of the records that a generated record's fields hold, directly or in containers.
   */
  static List<Class<?>> recordClassesIn(Class<?> type) {
    SchemaShapes shapes = new SchemaShapes(Flavour.GENERATED, type.getClassLoader());
    return ((GenericContainer) create(constructor(type)))
        .getSchema().getFields().stream()
            .flatMap(field -> recordsIn(field.schema()))
            .<Class<?>>map(record -> shapes.load(SpecificData.getClassName(record)))
            .toList();
  }

  private static Stream<Schema> recordsIn(Schema type) {
    return switch (type.getType()) {
      case RECORD -> Stream.of(type);
      case UNION -> type.getTypes().stream().flatMap(SchemaShapes::recordsIn);
      case ARRAY -> recordsIn(type.getElementType());
      case MAP -> recordsIn(type.getValueType());
      default -> Stream.empty();
    };
  }

  private Shape of(Schema schema, Converters converters) {
    return switch (schema.getType()) {
      case RECORD -> record(schema);
      case ENUM -> symbols(schema);
      case ARRAY -> new Shape.Sequence(schema, kind, of(schema.getElementType(), converters));
      case MAP ->
          new Shape.Dictionary(
              schema,
              kind,
              text(Schema.create(Schema.Type.STRING), schema, SpecificData.KEY_CLASS_PROP),
              of(schema.getValueType(), converters));
      case UNION ->
          new Shape.Choice(
              schema, kind, schema.getTypes().stream().map(t -> of(t, converters)).toList());
      default -> scalar(schema, converters);
    };
  }

  private RecordShape record(Schema given) {
    View.Lineage lineage = flavour == Flavour.STRIPPED ? View.lineageOf(given) : null;
    Schema schema = lineage == null ? given : lineage.known();
    RecordShape known = records.get(schema);
    if (known != null) {
      return known;
    }
    return flavour == Flavour.GENERATED
        ? generatedRecord(schema, load(SpecificData.getClassName(schema)))
        : define(RecordShape.generic(schema), field -> NONE);
  }

  private RecordShape generatedRecord(Schema schema, Class<?> type) {
    Constructor<?> constructor = constructor(type);
    SpecificData model =
        create(constructor) instanceof SpecificRecordBase base
            ? base.getSpecificData()
            : SpecificData.get();
    try {
      var handle = MethodHandles.lookup().unreflectConstructor(constructor);
      return define(
          RecordShape.generated(schema, type, handle.asType(MethodType.methodType(Object.class))),
          field -> converters(type, field, model));
    } catch (IllegalAccessException e) {
      throw unusable(type.getName(), e);
    }
  }

  /** The model has the decimal conversion even if the generator was told to keep bytes. */
  private static Converters converters(Class<?> type, Schema.Field field, SpecificData model) {
    String declared =
        Arrays.stream(type.getDeclaredFields())
            .filter(each -> each.getName().replace("$", "").equals(field.name()))
            .map(each -> each.getGenericType().getTypeName())
            .findFirst()
            .orElse(Object.class.getName());
    return logical -> {
      Conversion<?> conversion = model.getConversionFor(logical);
      boolean applies =
          conversion != null
              && (declared.contains(conversion.getConvertedType().getName())
                  || declared.contains(Object.class.getName()));
      return applies ? conversion : null;
    };
  }

  private RecordShape define(RecordShape shape, Function<Schema.Field, Converters> converters) {
    records.put(shape.schema(), shape);
    return shape.define(
        shape.schema().getFields().stream()
            .map(field -> new Member(field, of(field.schema(), converters.apply(field)), null))
            .toList());
  }

  private Shape symbols(Schema schema) {
    if (flavour == Flavour.GENERATED) {
      Class<?> type = load(SpecificData.getClassName(schema));
      return new Shape.Symbols(schema, kind, List.of(type.getEnumConstants()), type);
    }
    return new Shape.Symbols(
        schema,
        kind,
        schema.getEnumSymbols().stream().map(s -> new GenericData.EnumSymbol(schema, s)).toList(),
        null);
  }

  private Scalar scalar(Schema schema, Converters converters) {
    Logical logical = Logical.of(schema);
    if (flavour != Flavour.GENERATED) {
      boolean converts = flavour == Flavour.LOGICAL || flavour == Flavour.STRIPPED;
      return logical != null && converts ? new Scalar(schema, kind, Form.LOGICAL) : raw(schema);
    }

    LogicalType type = schema.getLogicalType();
    Conversion<?> conversion = type == null ? null : converters.of(type);
    if (conversion == null) {
      return schema.getType() == Schema.Type.FIXED ? generatedFixed(schema) : raw(schema);
    }
    if (logical != null && logical.type() == conversion.getConvertedType()) {
      return new Scalar(schema, kind, Form.LOGICAL);
    }
    return raw(schema)
        .adapted(
            conversion.getConvertedType(),
            value -> Conversions.convertToLogicalType(value, schema, type, conversion),
            value -> Conversions.convertToRawType(value, schema, type, conversion));
  }

  private Scalar raw(Schema schema) {
    return switch (schema.getType()) {
      case STRING -> text(schema, schema, SpecificData.CLASS_PROP);
      case BYTES -> new Scalar(schema, kind, Form.BUFFER);
      case FIXED -> new Scalar(schema, kind, Form.FIXED);
      default -> new Scalar(schema, kind, Form.PRIMITIVE);
    };
  }

  private Scalar text(Schema schema, Schema hints, String classProperty) {
    String className = flavour == Flavour.GENERATED ? hints.getProp(classProperty) : null;
    if (className != null) {
      Class<?> type = load(className);
      Constructor<?> parser = constructor(type, String.class);
      return new Scalar(schema, kind, Form.STRING)
          .adapted(type, text -> create(parser, text), Object::toString);
    }
    boolean string =
        flavour != Flavour.EXACT && "String".equals(hints.getProp(GenericData.STRING_PROP));
    return new Scalar(schema, kind, string ? Form.STRING : Form.UTF8);
  }

  private Scalar generatedFixed(Schema schema) {
    Class<?> type = load(SpecificData.getClassName(schema));
    Constructor<?> constructor = constructor(type);
    return new Scalar(schema, kind, Form.BYTE_ARRAY)
        .adapted(
            type,
            bytes -> {
              SpecificFixed fixed = (SpecificFixed) create(constructor);
              fixed.bytes((byte[]) bytes);
              return fixed;
            },
            fixed -> fixed);
  }

  private Class<?> load(String name) {
    try {
      return Class.forName(name, true, loader);
    } catch (ClassNotFoundException e) {
      throw unusable(name, e);
    }
  }

  static Constructor<?> constructor(Class<?> type, Class<?>... parameters) {
    try {
      Constructor<?> constructor = type.getDeclaredConstructor(parameters);
      constructor.trySetAccessible();
      return constructor;
    } catch (NoSuchMethodException e) {
      throw unusable(type.getName(), e);
    }
  }

  static Object create(Constructor<?> constructor, Object... arguments) {
    try {
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new Fault("cannot make a " + constructor.getName(), e);
    }
  }

  private static ConfigException unusable(String name, Exception cause) {
    return new ConfigException("Cannot use the class " + name + ": " + cause);
  }
}
