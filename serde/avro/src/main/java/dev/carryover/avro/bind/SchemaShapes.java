package dev.carryover.avro.bind;

import dev.carryover.avro.bind.AvroScalar.Form;
import dev.carryover.avro.bind.AvroShape.Kind;
import dev.carryover.avro.schema.LogicalCodec;
import dev.carryover.support.Shared;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.Conversion;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalType;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericContainer;
import org.apache.avro.generic.GenericData;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificFixed;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/**
 * The shapes of values that have a schema: generic ones, and generated classes. Classes are found
 * by the reader's schema alone and through the given class's own loader, so that Avro's JVM-wide
 * list of trusted classes is neither needed nor widened.
 */
public final class SchemaShapes {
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
  private final Map<Schema, AvroRecord> records = new IdentityHashMap<>();

  private SchemaShapes(Flavour flavour, @Nullable ClassLoader loader) {
    this.flavour = flavour;
    this.kind = flavour == Flavour.GENERATED ? Kind.GENERATED : Kind.GENERIC;
    this.loader = loader;
  }

  public static AvroShape generic(Schema schema) {
    return new SchemaShapes(Flavour.LOGICAL, null).of(schema, NONE);
  }

  static AvroShape unconverted(Schema schema) {
    return new SchemaShapes(Flavour.UNCONVERTED, null).of(schema, NONE);
  }

  public static AvroShape exact(Schema schema) {
    return new SchemaShapes(Flavour.EXACT, null).of(schema, NONE);
  }

  public static AvroShape stripped(Schema schema) {
    return new SchemaShapes(Flavour.STRIPPED, null).of(schema, NONE);
  }

  static AvroShape generated(Class<?> type) {
    Object sample =
        type.isEnum()
            ? type.getEnumConstants()[0]
            : GeneratedClasses.create(GeneratedClasses.constructor(type));
    Schema schema = ((GenericContainer) sample).getSchema();
    SchemaShapes shapes = new SchemaShapes(Flavour.GENERATED, type.getClassLoader());
    return schema.getType() == Schema.Type.RECORD
        ? shapes.generatedRecord(schema, type)
        : shapes.of(schema, NONE);
  }

  private AvroShape of(Schema schema, Converters converters) {
    return switch (schema.getType()) {
      case RECORD -> record(schema);
      case ENUM -> symbols(schema);
      case ARRAY -> new AvroArray(schema, kind, of(schema.getElementType(), converters));
      case MAP ->
          new AvroMap(
              schema,
              kind,
              text(Schema.create(Schema.Type.STRING), schema, SpecificData.KEY_CLASS_PROP),
              of(schema.getValueType(), converters));
      case UNION ->
          new AvroUnion(
              schema, kind, schema.getTypes().stream().map(t -> of(t, converters)).toList());
      default -> scalar(schema, converters);
    };
  }

  private AvroRecord record(Schema given) {
    ExtendedSchema extended = flavour == Flavour.STRIPPED ? ExtendedSchema.of(given) : null;
    Schema schema = extended == null ? given : extended.known();
    AvroRecord known = records.get(schema);
    if (known != null) {
      return known;
    }
    return flavour == Flavour.GENERATED
        ? generatedRecord(schema, GeneratedClasses.load(schema, loader))
        : define(AvroRecord.generic(schema), field -> NONE);
  }

  private AvroRecord generatedRecord(Schema schema, Class<?> type) {
    Constructor<?> constructor = GeneratedClasses.constructor(type);
    SpecificData model =
        GeneratedClasses.create(constructor) instanceof SpecificRecordBase base
            ? base.getSpecificData()
            : SpecificData.get();
    try {
      var handle = MethodHandles.lookup().unreflectConstructor(constructor);
      return define(
          AvroRecord.generated(schema, type, handle.asType(MethodType.methodType(Object.class))),
          field -> converters(type, field, model));
    } catch (IllegalAccessException e) {
      throw GeneratedClasses.unusable(type.getName(), e);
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

  private AvroRecord define(AvroRecord shape, Function<Schema.Field, Converters> converters) {
    records.put(shape.schema(), shape);
    return shape.define(
        shape.schema().getFields().stream()
            .map(field -> new AvroMember(field, of(field.schema(), converters.apply(field)), null))
            .toList());
  }

  private AvroShape symbols(Schema schema) {
    if (flavour == Flavour.GENERATED) {
      Class<?> type = GeneratedClasses.load(schema, loader);
      return new AvroEnum(schema, kind, List.of(type.getEnumConstants()), type);
    }
    return new AvroEnum(
        schema,
        kind,
        schema.getEnumSymbols().stream().map(s -> new GenericData.EnumSymbol(schema, s)).toList(),
        null);
  }

  private AvroScalar scalar(Schema schema, Converters converters) {
    LogicalType type = schema.getLogicalType();
    boolean convertsGeneric = flavour == Flavour.LOGICAL || flavour == Flavour.STRIPPED;
    Conversion<?> conversion =
        type == null
            ? null
            : convertsGeneric ? GenericData.get().getConversionFor(type) : converters.of(type);
    LogicalCodec ours = type == null ? null : LogicalCodec.of(schema);
    if (ours != null
        && (conversion == null ? convertsGeneric : conversion.getConvertedType() == ours.type())) {
      return new AvroScalar(schema, kind, Form.LOGICAL);
    }
    if (conversion == null) {
      return flavour == Flavour.GENERATED && schema.getType() == Schema.Type.FIXED
          ? generatedFixed(schema)
          : raw(schema);
    }
    Class<?> converted = conversion.getConvertedType();
    return raw(schema)
        .adapted(
            new AvroScalar.Adapter(
                converted,
                value -> Conversions.convertToLogicalType(value, schema, type, conversion),
                value ->
                    converted.isInstance(value)
                        ? Conversions.convertToRawType(value, schema, type, conversion)
                        : value,
                false));
  }

  private AvroScalar raw(Schema schema) {
    return switch (schema.getType()) {
      case STRING -> text(schema, schema, SpecificData.CLASS_PROP);
      case BYTES -> new AvroScalar(schema, kind, Form.BUFFER);
      case FIXED -> new AvroScalar(schema, kind, Form.FIXED);
      default -> new AvroScalar(schema, kind, Form.PRIMITIVE);
    };
  }

  private AvroScalar text(Schema schema, Schema hints, String classProperty) {
    String className = flavour == Flavour.GENERATED ? hints.getProp(classProperty) : null;
    if (className != null) {
      Class<?> type = GeneratedClasses.load(className, loader);
      Constructor<?> parser = GeneratedClasses.constructor(type, String.class);
      return new AvroScalar(schema, kind, Form.STRING)
          .adapted(
              new AvroScalar.Adapter(
                  type, text -> GeneratedClasses.create(parser, text), Object::toString, true));
    }
    boolean string =
        flavour != Flavour.EXACT && "String".equals(hints.getProp(GenericData.STRING_PROP));
    return new AvroScalar(schema, kind, string ? Form.STRING : Form.UTF8);
  }

  private AvroScalar generatedFixed(Schema schema) {
    Class<?> type = GeneratedClasses.load(schema, loader);
    Constructor<?> constructor = GeneratedClasses.constructor(type);
    return new AvroScalar(schema, kind, Form.BYTE_ARRAY)
        .adapted(
            new AvroScalar.Adapter(
                type,
                bytes -> {
                  SpecificFixed fixed = (SpecificFixed) GeneratedClasses.create(constructor);
                  fixed.bytes((byte[]) bytes);
                  return fixed;
                },
                fixed -> fixed,
                true));
  }

  /**
   * A part of a {@link Shared} key, since generic shapes depend on the conversions of the moment.
   */
  public static List<Object> conversions() {
    return GenericData.get().getConversions().stream().map(Shared::same).toList();
  }
}
