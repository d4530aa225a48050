package dev.carryover.cli.format.avro;

import static dev.carryover.cli.format.JsonText.NODES;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.cli.format.JsonMapping;
import dev.carryover.cli.format.JsonText;
import dev.carryover.cli.format.Plain;
import dev.carryover.support.Fault;
import dev.carryover.support.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * Avro's generic values, without logical conversions, in plain JSON. Avro's own JSON encoding wraps
 * every union and prints times and decimals raw. Here a union's value names its branch, as in
 * <code>{"@long": 5}</code>, only if it would otherwise be read as another.
 */
record AvroJson(Schema schema) implements JsonMapping {
  private static final String RAW = "@raw";

  /** How well a JSON value suits a branch at first sight. The best is first. */
  private enum Fit {
    EXACT,
    NATURAL,
    POSSIBLE,
    DOUBTFUL,
    NONE
  }

  private record Choice(Schema branch, @Nullable Object value) {}

  @Override
  public JsonNode toJson(Object value) {
    return print(schema, value);
  }

  @Override
  public Object fromJson(JsonNode json, @Nullable String type) {
    return Objects.requireNonNull(read(schema, json), "only a tombstone is null");
  }

  /** A value that is no record brings no schema of its own. */
  @Override
  public String serializerSchema() {
    return schema.toString();
  }

  private static JsonNode print(Schema type, @Nullable Object value) {
    if (value == null) {
      return NODES.nullNode();
    }
    if (type.getLogicalType() == null) {
      return printRaw(type, value);
    }
    try {
      JsonNode logical = AvroLogicalJson.print(type, value);
      return logical != null ? logical : printRaw(type, value);
    } catch (Fault notOfThatType) {
      return Plain.tagged(RAW, printRaw(type, value));
    }
  }

  private static JsonNode printRaw(Schema type, Object value) {
    return switch (type.getType()) {
      case NULL -> NODES.nullNode();
      case BOOLEAN -> NODES.booleanNode((Boolean) value);
      case INT, LONG -> NODES.numberNode(((Number) value).longValue());
      case FLOAT -> Plain.of((float) (Float) value);
      case DOUBLE -> Plain.of((double) (Double) value);
      case STRING, ENUM -> NODES.textNode(value.toString());
      case BYTES, FIXED -> Plain.of(bytesOf(value));
      case ARRAY -> Plain.of(value, element -> print(type.getElementType(), element));
      case MAP -> {
        ObjectNode object = NODES.objectNode();
        ((Map<?, ?>) value)
            .forEach((key, entry) -> object.set(key.toString(), print(type.getValueType(), entry)));
        yield object;
      }
      case RECORD -> {
        ObjectNode object = NODES.objectNode();
        for (Field field : type.getFields()) {
          object.set(field.name(), print(field.schema(), ((IndexedRecord) value).get(field.pos())));
        }
        yield object;
      }
      case UNION -> printUnion(type, value);
    };
  }

  static byte[] bytesOf(Object value) {
    return value instanceof GenericFixed fixed
        ? fixed.bytes()
        : value instanceof ByteBuffer buffer ? Values.bytes(buffer) : (byte[]) value;
  }

  private static JsonNode printUnion(Schema union, Object value) {
    Schema only = onlyBranch(union);
    if (only != null) {
      return print(only, value);
    }
    Schema branch = union.getTypes().get(GenericData.get().resolveUnion(union, value));
    JsonNode plain = print(branch, value);
    try {
      if (Plain.untagged(tag(branch), plain) == null
          && choose(union, JsonText.reparsed(plain)).branch().equals(branch)) {
        return plain;
      }
    } catch (Fault takenForATag) {
      // A map's only key may look like one.
    }
    return Plain.tagged(tag(branch), plain);
  }

  /** The one branch other than null, if there is just one. */
  private static @Nullable Schema onlyBranch(Schema union) {
    List<Schema> branches = union.getTypes();
    if (branches.size() == 2 && branches.get(0).getType() == Schema.Type.NULL) {
      return branches.get(1);
    }
    boolean first = branches.size() == 1 || (branches.size() == 2 && union.isNullable());
    return first ? branches.get(0) : null;
  }

  private static String tag(Schema branch) {
    return "@" + branch.getFullName();
  }

  private static @Nullable Object read(Schema type, JsonNode json) {
    if (type.getLogicalType() == null) {
      return readRaw(type, json);
    }
    JsonNode raw = Plain.untagged(RAW, json);
    Object logical = raw != null ? null : AvroLogicalJson.read(type, json);
    return logical != null ? logical : readRaw(type, raw != null ? raw : json);
  }

  private static @Nullable Object readRaw(Schema type, JsonNode json) {
    return switch (type.getType()) {
      case NULL -> {
        if (!json.isNull()) {
          throw Plain.expected("null", json);
        }
        yield null;
      }
      case BOOLEAN -> Plain.bool(json);
      case INT -> (int) Plain.signed(json, Integer.SIZE);
      case LONG -> Plain.signed(json, Long.SIZE);
      case FLOAT -> (float) Plain.real(json, true);
      case DOUBLE -> Plain.real(json, false);
      case STRING -> Plain.text(json);
      case BYTES -> ByteBuffer.wrap(Plain.bytes(json));
      case FIXED -> {
        byte[] bytes = Plain.bytes(json);
        if (bytes.length != type.getFixedSize()) {
          throw new Fault(
              "expected %d bytes, and found %d".formatted(type.getFixedSize(), bytes.length));
        }
        yield new GenericData.Fixed(type, bytes);
      }
      case ENUM -> {
        if (!type.hasEnumSymbol(Plain.text(json))) {
          throw Plain.noSuchSymbol(type.getName(), type.getEnumSymbols());
        }
        yield new GenericData.EnumSymbol(type, json.textValue());
      }
      case ARRAY ->
          Plain.<@Nullable Object>elements(json, element -> read(type.getElementType(), element));
      case MAP -> {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        Plain.members(json, (key, entry) -> map.put(key, read(type.getValueType(), entry)));
        yield map;
      }
      case RECORD -> readRecord(type, json);
      case UNION -> {
        if (json.isNull() && type.isNullable()) {
          yield null;
        }
        Schema only = onlyBranch(type);
        yield only != null ? read(only, json) : choose(type, json).value();
      }
    };
  }

  private static Object readRecord(Schema type, JsonNode json) {
    var record = new GenericData.Record(type);
    Plain.members(
        json,
        (name, member) -> {
          Field field = type.getField(name);
          if (field == null) {
            throw Plain.noSuchField(
                type.getName(), type.getFields().stream().map(Field::name).toList());
          }
          record.put(field.pos(), read(field.schema(), member));
        });
    if (json.size() < type.getFields().size()) {
      for (Field field : type.getFields()) {
        if (!json.has(field.name())) {
          record.put(field.pos(), whenMissing(field));
        }
      }
    }
    return record;
  }

  private static @Nullable Object whenMissing(Field field) {
    if (!field.hasDefaultValue() && !field.schema().isNullable()) {
      throw new Fault("the field is missing, and has no default").in(field.name());
    }
    try {
      return field.hasDefaultValue() ? GenericData.get().getDefaultValue(field) : null;
    } catch (AvroRuntimeException e) {
      throw new Fault("the field is missing, and its default is not valid", e).in(field.name());
    }
  }

  private static Choice choose(Schema union, JsonNode json) {
    for (Schema branch : union.getTypes()) {
      JsonNode inner = Plain.untagged(tag(branch), json);
      if (inner != null) {
        return new Choice(branch, read(branch, inner));
      }
    }
    List<Schema> likeliestFirst =
        union.getTypes().stream()
            .filter(branch -> fit(branch, json) != Fit.NONE)
            .sorted(Comparator.comparing(branch -> fit(branch, json)))
            .toList();
    Fault first = null;
    for (Schema branch : likeliestFirst) {
      try {
        return new Choice(branch, read(branch, json));
      } catch (Fault fault) {
        first = first == null ? fault : first;
      }
    }
    throw first != null
        ? first
        : Plain.expected("one of " + union.getTypes().stream().map(Schema::getName).toList(), json);
  }

  private static Fit fit(Schema branch, JsonNode json) {
    boolean fraction = json.isFloatingPointNumber();
    if (branch.getLogicalType() != null) {
      boolean isDecimal = branch.getLogicalType().getName().endsWith("decimal");
      return (isDecimal ? fraction : json.isTextual()) ? Fit.EXACT : Fit.POSSIBLE;
    }
    return switch (branch.getType()) {
      case BOOLEAN -> json.isBoolean() ? Fit.EXACT : Fit.NONE;
      case INT, LONG -> !json.isNumber() ? Fit.NONE : fraction ? Fit.POSSIBLE : Fit.EXACT;
      case FLOAT, DOUBLE -> {
        if (!json.isNumber()) {
          yield Plain.isNotFinite(json) ? Fit.POSSIBLE : Fit.NONE;
        }
        yield branch.getType() == Schema.Type.DOUBLE || floatHolds(json)
            ? Fit.NATURAL
            : Fit.DOUBTFUL;
      }
      case ENUM -> json.isTextual() ? Fit.EXACT : Fit.NONE;
      case STRING -> json.isTextual() ? Fit.NATURAL : Fit.NONE;
      case BYTES, FIXED -> json.isTextual() ? Fit.DOUBTFUL : Fit.NONE;
      case ARRAY -> json.isArray() ? Fit.EXACT : Fit.NONE;
      case MAP -> json.isObject() ? Fit.POSSIBLE : Fit.NONE;
      case RECORD -> json.isObject() ? fitOfRecord(branch, json) : Fit.NONE;
      case NULL, UNION -> Fit.NONE;
    };
  }

  private static boolean floatHolds(JsonNode number) {
    float nearest = Float.parseFloat(number.asText());
    return Float.isFinite(nearest)
        && new BigDecimal(NumberOutput.toString(nearest, true)).compareTo(number.decimalValue())
            == 0;
  }

  /** An object that has most of a record's fields is still tried, for the sake of the error. */
  private static Fit fitOfRecord(Schema record, JsonNode object) {
    long known = record.getFields().stream().filter(field -> object.has(field.name())).count();
    if (known == object.size()) {
      return known == record.getFields().size() ? Fit.EXACT : Fit.NATURAL;
    }
    return 2 * known >= object.size() ? Fit.POSSIBLE : Fit.DOUBTFUL;
  }
}
