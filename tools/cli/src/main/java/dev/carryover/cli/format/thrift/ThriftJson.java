package dev.carryover.cli.format.thrift;

import static dev.carryover.cli.format.JsonText.NODES;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.cli.format.JsonMapping;
import dev.carryover.cli.format.Plain;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.Fault;
import dev.carryover.support.Names;
import dev.carryover.support.Values;
import dev.carryover.thrift.ThriftStruct;
import dev.carryover.thrift.ThriftType;
import dev.carryover.thrift.ThriftType.Kind;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Thrift structs in plain JSON. libthrift's protocol with field names can only be written. */
final class ThriftJson implements JsonMapping {
  /** A map with any other kind of key is an array of pairs. */
  private static final Set<Kind> KEYS_AS_NAMES =
      EnumSet.of(
          Kind.BOOL,
          Kind.I8,
          Kind.I16,
          Kind.I32,
          Kind.I64,
          Kind.STRING,
          Kind.BINARY,
          Kind.UUID,
          Kind.ENUM);

  private final String namespace;
  private final Map<String, ThriftType> structs = new LinkedHashMap<>();
  private final Set<String> unused = new LinkedHashSet<>();

  ThriftJson(ParsedSchema schema) {
    namespace = Names.namespace(requireNonNull(schema.typeName()));
    ThriftType.structs(schema).forEach(struct -> structs.put(struct.name(), struct));
    unused.addAll(structs.keySet());
    structs.values().forEach(struct -> noteUses(struct, struct));
  }

  private void noteUses(ThriftType type, ThriftType user) {
    for (ThriftType part : type.parts().values()) {
      if (part.kind() != Kind.STRUCT && part.kind() != Kind.UNION) {
        noteUses(part, user);
      } else if (!part.equals(user) && part.equals(structs.get(part.name()))) {
        unused.remove(part.name());
      }
    }
  }

  @Override
  public String choose(@Nullable String wanted) {
    String simple = wanted == null ? null : Names.simple(wanted);
    return JsonMapping.choose(simple, structs, unused);
  }

  /** Structs go by their simple names, and share the file's namespace. */
  @Override
  public String fullName(String type) {
    return namespace.isEmpty() ? type : namespace + "." + type;
  }

  @Override
  public String typeOf(Object value) {
    return ((ThriftStruct) value).name();
  }

  @Override
  public JsonNode toJson(Object value) {
    return print(requireNonNull(structs.get(typeOf(value))), value);
  }

  @Override
  public Object fromJson(JsonNode json, @Nullable String type) {
    return read(requireNonNull(structs.get(type)), json);
  }

  private static ThriftType part(ThriftType type, String name) {
    return requireNonNull(type.parts().get(name));
  }

  private static JsonNode print(ThriftType type, Object value) {
    return switch (type.kind()) {
      case BOOL -> NODES.booleanNode((Boolean) value);
      case I8, I16, I32, I64 -> NODES.numberNode(((Number) value).longValue());
      case DOUBLE -> Plain.of((double) (Double) value);
      case STRING, UUID -> NODES.textNode(value.toString());
      case BINARY -> Plain.of(Values.bytes((ByteBuffer) value));
      case ENUM ->
          value instanceof Integer number
              ? NODES.numberNode(number)
              : NODES.textNode((String) value);
      case LIST, SET -> Plain.of(value, element -> print(part(type, "element"), element));
      case MAP -> printMap(part(type, "key"), part(type, "value"), (Map<?, ?>) value);
      case STRUCT, UNION -> {
        var struct = (ThriftStruct) value;
        if (!struct.unknown().isEmpty()) {
          throw new Fault(
              "%s has the fields %s, which its own schema does not declare"
                  .formatted(type.name(), struct.unknown().names()));
        }
        ObjectNode object = NODES.objectNode();
        struct.fields().forEach((name, field) -> object.set(name, print(part(type, name), field)));
        yield object;
      }
    };
  }

  private static JsonNode printMap(ThriftType keys, ThriftType values, Map<?, ?> map) {
    if (KEYS_AS_NAMES.contains(keys.kind())) {
      ObjectNode object = NODES.objectNode();
      map.forEach((key, value) -> object.set(print(keys, key).asText(), print(values, value)));
      return object;
    }
    var pairs = NODES.arrayNode();
    map.forEach((key, value) -> pairs.addArray().add(print(keys, key)).add(print(values, value)));
    return pairs;
  }

  private static Object read(ThriftType type, JsonNode json) {
    return switch (type.kind()) {
      case BOOL -> Plain.bool(json);
      case I8 -> (byte) Plain.signed(json, Byte.SIZE);
      case I16 -> (short) Plain.signed(json, Short.SIZE);
      case I32 -> (int) Plain.signed(json, Integer.SIZE);
      case I64 -> Plain.signed(json, Long.SIZE);
      case DOUBLE -> Plain.real(json, false);
      case STRING -> Plain.text(json);
      case BINARY -> ByteBuffer.wrap(Plain.bytes(json));
      case UUID -> Plain.uuid(json);
      case ENUM -> {
        if (json.isNumber()) {
          yield (int) Plain.signed(json, Integer.SIZE);
        } else if (!type.symbols().containsKey(Plain.text(json))) {
          throw Plain.noSuchSymbol(type.name(), type.symbols().keySet());
        }
        yield json.textValue();
      }
      case LIST -> Plain.elements(json, element -> read(part(type, "element"), element));
      case SET -> {
        Set<Object> set =
            new LinkedHashSet<>(
                Plain.elements(json, element -> read(part(type, "element"), element)));
        if (set.size() < json.size()) {
          throw new Fault("the set has an element twice");
        }
        yield set;
      }
      case MAP -> readMap(part(type, "key"), part(type, "value"), json);
      case STRUCT, UNION -> readStruct(type, json);
    };
  }

  private static Object readMap(ThriftType keys, ThriftType values, JsonNode json) {
    Map<Object, Object> map = new LinkedHashMap<>();
    if (KEYS_AS_NAMES.contains(keys.kind())) {
      boolean isText = keys.kind() == Kind.STRING || keys.kind() == Kind.BINARY;
      Plain.members(
          json,
          (name, value) ->
              map.put(
                  read(keys, isText ? NODES.textNode(name) : Plain.key(name)),
                  read(values, value)));
    } else {
      List<Map.Entry<Object, Object>> pairs =
          Plain.elements(
              json,
              pair -> {
                if (!pair.isArray() || pair.size() != 2) {
                  throw Plain.expected("an array of a key and its value", pair);
                }
                return Map.entry(read(keys, pair.get(0)), read(values, pair.get(1)));
              });
      pairs.forEach(pair -> map.put(pair.getKey(), pair.getValue()));
    }
    if (map.size() < json.size()) {
      throw new Fault("the map has a key twice");
    }
    return map;
  }

  private static Object readStruct(ThriftType type, JsonNode json) {
    Map<String, Object> fields = new LinkedHashMap<>();
    Plain.members(
        json,
        (name, member) -> {
          if (!type.parts().containsKey(name)) {
            throw Plain.noSuchField(type.name(), type.parts().keySet());
          }
          if (!member.isNull()) {
            fields.put(name, read(part(type, name), member));
          }
        });
    if (type.kind() == Kind.UNION && fields.size() > 1) {
      throw new Fault(
          "the union %s takes one member, not %s".formatted(type.name(), fields.keySet()));
    }
    ThriftStruct struct = type.empty();
    for (Map.Entry<String, Object> field : fields.entrySet()) {
      struct = struct.with(field.getKey(), field.getValue());
    }
    return struct;
  }
}
