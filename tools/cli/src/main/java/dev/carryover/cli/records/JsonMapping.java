package dev.carryover.cli.records;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.Fault;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Between one schema's generic values and plain JSON. What one direction prints, the other reads to
 * an equal value. Both throw a {@link Fault} for what they cannot do exactly.
 */
public interface JsonMapping {
  /** The format is a value of {@code carryover.format}. */
  static JsonMapping of(LoadedSchema schema, ParsedSchema parsed, String format) {
    return switch (schema.type()) {
      case "AVRO" -> new AvroJson(schema.avro());
      case "PROTOBUF" -> new ProtobufJson(parsed);
      case "THRIFT" -> new ThriftJson(parsed);
      default -> new TreeJson(format.equals("msgpack"));
    };
  }

  /** The formats that have schemas of this type, the usual one first. */
  static List<String> formats(String schemaType) {
    return switch (schemaType) {
      case "AVRO" -> List.of("avro");
      case "PROTOBUF" -> List.of("protobuf");
      case "THRIFT" -> List.of("thrift-compact", "thrift-binary");
      default -> List.of("json", "msgpack");
    };
  }

  /** The format of a body, by the first of its format's own bytes. */
  static String format(String schemaType, byte first) {
    boolean isSecond =
        schemaType.equals("JSON") ? first < 0 : schemaType.equals("THRIFT") && first == 0x10;
    return formats(schemaType).get(isSecond ? 1 : 0);
  }

  JsonNode toJson(Object value);

  /** The type is one that {@link #choose} gave. */
  Object fromJson(JsonNode json, @Nullable String type);

  /** Which of the file's types the value has, for formats whose files have several. */
  default @Nullable String typeOf(Object value) {
    return null;
  }

  /** The full name of the type that the user asked for or, for null, of the obvious one. */
  default @Nullable String choose(@Nullable String wanted) {
    return null;
  }

  /** The same, given a file's types and those that no other type uses. */
  static String choose(@Nullable String wanted, Map<String, ?> types, Collection<String> unused) {
    List<String> found =
        wanted == null
            ? List.copyOf(unused)
            : types.containsKey(wanted)
                ? List.of(wanted)
                : types.keySet().stream().filter(name -> name.endsWith("." + wanted)).toList();
    if (found.size() != 1) {
      throw new Fault(
          "the schema has %s. Name one of %s with --type, or with --key-type for a key"
              .formatted(
                  wanted == null ? "no single main type" : "no single type " + wanted,
                  types.keySet()));
    }
    return found.get(0);
  }
}
