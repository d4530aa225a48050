package dev.carryover.generator;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.carryover.Default;
import dev.carryover.bind.Digits;
import dev.carryover.bind.Epoch;
import dev.carryover.bind.Scalar;
import dev.carryover.schema.TypeView.ScalarView;
import dev.carryover.support.Fault;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns the default in a schema, which is of the stored type, into that of a member. The default
 * 19753 of a date becomes {@code 2024-01-31}.
 */
final class Defaults {
  /** A class file holds a string of 65,535 bytes, and a character may take three. */
  private static final int MAX_LENGTH = 20_000;

  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

  private Defaults() {}

  /** Null if {@code @Default} cannot state it, or it does not suit its type. */
  static @Nullable JsonNode convert(String json, TypeRef type) {
    try {
      // As a decimal, this zero would lose its sign.
      JsonNode given =
          json.equals("-0.0") ? JSON.getNodeFactory().numberNode(-0.0) : JSON.readTree(json);
      JsonNode converted = convert(given, type);
      return converted.toString().length() > MAX_LENGTH ? null : converted;
    } catch (JsonProcessingException | Fault unsuitable) {
      return null;
    }
  }

  /** With plain text wherever that cannot be taken for JSON. */
  static Marker marker(JsonNode value) {
    String text = value.asText();
    boolean isPlain = value.isTextual() && !text.contains("\"") && !text.strip().equals("null");
    return Marker.of(Default.class, isPlain ? text : value.toString());
  }

  private static JsonNode convert(JsonNode json, TypeRef type) {
    if (type instanceof TypeRef.OrNull orNull) {
      return json.isNull() ? json : convert(json, orNull.type());
    } else if (type instanceof TypeRef.Value value && json.isValueNode() && !json.isNull()) {
      return scalar(json, value);
    } else if (type instanceof TypeRef.Container map && map.raw() == Map.class && json.isObject()) {
      ObjectNode entries = JSON.createObjectNode();
      json.forEachEntry(
          (key, value) ->
              entries.set(
                  key(key, map.arguments().get(0)), convert(value, map.arguments().get(1))));
      return entries;
    } else if (type instanceof TypeRef.Container list
        && list.raw() != Map.class
        && json.isArray()) {
      return JSON.createArrayNode()
          .addAll(json.valueStream().map(item -> convert(item, list.arguments().get(0))).toList());
    } else if (type instanceof TypeRef.Generated generated) {
      SourceType named = generated.type();
      if (named.kind == SourceType.Kind.RECORD && json.isObject()) {
        return record(json, named);
      } else if (named.constants.stream()
          .anyMatch(each -> each.symbol().equals(json.textValue()))) {
        return json;
      }
    }
    throw unsuitable();
  }

  private static String key(String text, TypeRef type) {
    if (type instanceof TypeRef.Value value && value.kind().hasText()) {
      return value.kind().print(value.kind().parse(text));
    }
    return convert(TextNode.valueOf(text), type).asText();
  }

  private static JsonNode record(JsonNode json, SourceType type) {
    ObjectNode fields = JSON.createObjectNode();
    for (SourceType.Member member : type.members) {
      JsonNode given = json.get(member.field.name());
      if (given != null) {
        fields.set(member.field.name(), convert(given, member.type));
      } else if (!member.field.nullable()
          || !Objects.toString(member.field.defaultJson(), "null").equals("null")) {
        // The member's own default would count, and that may hold this record again.
        throw unsuitable();
      }
    }
    return fields;
  }

  private static JsonNode scalar(JsonNode json, TypeRef.Value value) {
    ScalarView scalar = value.scalar();
    Scalar kind = value.kind();
    ChronoUnit unit = scalar.unit();
    Digits digits = scalar.digits();
    if (unit != null && json.isIntegralNumber() && json.canConvertToLong()) {
      return TextNode.valueOf(kind.print(new Epoch(kind, unit).toTime(json.longValue())));
    } else if (digits != null && json.isTextual() && !json.asText().isEmpty()) {
      var unscaled = new BigInteger(json.asText().getBytes(ISO_8859_1));
      return JSON.getNodeFactory().numberNode(digits.fit(new BigDecimal(unscaled, digits.scale())));
    } else if (scalar.unsigned() && json.isIntegralNumber()) {
      return LongNode.valueOf(json.longValue());
    }
    boolean suits =
        switch (kind) {
          case BYTES -> json.isTextual() && json.asText().isEmpty();
          case BOOLEAN -> json.isBoolean();
          case BYTE, SHORT, INT, LONG, BIG_INTEGER, BIG_DECIMAL -> json.isNumber();
          case FLOAT, DOUBLE -> json.isNumber() || json.asText().matches("NaN|-?Infinity");
          default -> json.isTextual();
        };
    if (!suits) {
      throw unsuitable();
    }
    if (kind.hasText()) {
      var unused = kind.parse(json.asText());
    }
    return json;
  }

  private static Fault unsuitable() {
    return new Fault("the default does not suit its member");
  }
}
