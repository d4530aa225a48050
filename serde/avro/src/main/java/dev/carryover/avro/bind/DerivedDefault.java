package dev.carryover.avro.bind;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.carryover.avro.schema.FieldDefaults;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.avro.wire.AvroOutput;
import dev.carryover.bind.Constant;
import dev.carryover.bind.EnumType;
import dev.carryover.bind.JavaType;
import dev.carryover.bind.ListType;
import dev.carryover.bind.MapType;
import dev.carryover.bind.ObjectType;
import dev.carryover.bind.OpaqueType;
import dev.carryover.bind.Property;
import dev.carryover.bind.ScalarType;
import dev.carryover.bind.UnionType;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * A property's default as its field states it. Avro's JSON is not always the author's: the default
 * {@code 2024-01-31} of a {@code LocalDate} is 19753 there. The author's spelling is kept wherever
 * it means the same to Avro, since a schema's text decides its id.
 *
 * @param alternative the one that the default is of, where that is known
 */
record DerivedDefault(JsonNode json, @Nullable AvroShape alternative) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Null if the field has no default. */
  static @Nullable DerivedDefault of(Property property, AvroShape shape, String where) {
    Constant constant = property.defaultValue();
    String text = constant == null ? null : constant.json();
    if (constant == null || text == null) {
      return shape.schema().isNullable() ? new DerivedDefault(NullNode.getInstance(), null) : null;
    }
    JsonNode spelled = parse(text);
    // Core cannot make a generated class, so such a default is in Avro's JSON already.
    if (property.type().reachable().stream().anyMatch(OpaqueType.class::isInstance)) {
      if (shape.alternatives().stream().noneMatch(each -> fits(each.schema(), spelled))) {
        throw new ConfigException(
            "The @Default of " + where + " is not a valid " + SchemaTypes.describe(shape.schema()));
      }
      return new DerivedDefault(spelled, null);
    }
    Object value = constant.value();
    AvroShape alternative = value == null ? null : shape.alternativeFor(value);
    Schema type = (alternative == null ? shape : alternative).schema();
    JsonNode meant = toJson(value, property.type());
    byte[] encoded = fits(type, spelled) ? FieldDefaults.bytes(type, spelled) : null;
    boolean meansTheSame =
        encoded != null && Arrays.equals(encoded, FieldDefaults.bytes(type, meant));
    return new DerivedDefault(meansTheSame ? spelled : meant, alternative);
  }

  /** Avro before 1.12 takes a union's default to be of its first branch. */
  List<AvroShape> inOrder(List<AvroShape> alternatives) {
    return alternatives.stream()
        .sorted(
            Comparator.comparing((AvroShape each) -> each != alternative)
                .thenComparing(each -> !fits(each.schema(), json)))
        .toList();
  }

  private static boolean fits(Schema type, JsonNode json) {
    return type.getType() == Schema.Type.ENUM
        ? json.isTextual() && type.hasEnumSymbol(json.textValue())
        : type.isValidDefault(json);
  }

  private static JsonNode parse(String text) {
    try {
      return JSON.readTree(text);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonNode toJson(@Nullable Object value, JavaType declared) {
    if (value == null) {
      return NullNode.getInstance();
    }
    JavaType type =
        UnionType.alternativesOf(declared).stream()
            .filter(each -> each.valueClass().isInstance(value))
            .findFirst()
            .orElseThrow();
    if (type instanceof ScalarType scalar) {
      return toJson(value, DerivedScalars.of(scalar));
    } else if (type instanceof EnumType symbols) {
      return TextNode.valueOf(symbols.symbolOf(value).name());
    } else if (type instanceof ListType list) {
      return JSON.createArrayNode()
          .addAll(
              ((Collection<?>) value).stream().map(each -> toJson(each, list.element())).toList());
    }
    ObjectNode fields = JSON.createObjectNode();
    if (type instanceof MapType map) {
      ((Map<?, ?>) value)
          .forEach((key, each) -> fields.set((String) key, toJson(each, map.value())));
    } else {
      ((ObjectType) type)
          .properties()
          .forEach(each -> fields.set(each.name(), toJson(each.get(value), each.type())));
    }
    return fields;
  }

  private static JsonNode toJson(Object value, AvroScalar shape) {
    Object raw = shape.logical() == null ? value : shape.logical().toRaw(value);
    return switch (shape.schema().getType()) {
      case BOOLEAN -> BooleanNode.valueOf((Boolean) raw);
      case INT, LONG -> LongNode.valueOf(((Number) raw).longValue());
      case FLOAT, DOUBLE -> DoubleNode.valueOf(((Number) raw).doubleValue());
      case BYTES -> TextNode.valueOf(new String(AvroOutput.bytesOf(raw, "bytes"), ISO_8859_1));
      default -> TextNode.valueOf((String) raw);
    };
  }
}
