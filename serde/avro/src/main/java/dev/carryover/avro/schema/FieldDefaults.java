package dev.carryover.avro.schema;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.Predicate;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.io.parsing.ResolvingGrammarGenerator;
import org.apache.avro.util.internal.Accessor;
import org.jspecify.annotations.Nullable;

/** Fields' defaults. Avro's public API re-parses and validates them, which stored schemas fail. */
public final class FieldDefaults {
  /** A record's default takes in those of its fields, so a short one can stand for any size. */
  private static final int MAX_IMPLIED_VALUES = 10_000;

  private FieldDefaults() {}

  /** The default's encoding, or null if there is none that is valid. */
  public static byte @Nullable [] bytes(Field field) {
    JsonNode json = Accessor.defaultValue(field);
    return json == null ? null : bytes(field.schema(), json);
  }

  public static byte @Nullable [] bytes(Schema type, JsonNode json) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Encoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
    try {
      countImplied(type, json, false, 0);
      ResolvingGrammarGenerator.encode(encoder, type, json);
      return bytes.toByteArray();
    } catch (IOException | RuntimeException | StackOverflowError invalid) {
      return null;
    }
  }

  /** Adds the values and padding that encoding would supply beyond what the JSON spells out. */
  private static long countImplied(Schema type, JsonNode json, boolean isImplied, long before) {
    Schema branch = branchFor(type, json);
    long count = before + (isImplied ? 1 : 0);
    switch (branch.getType()) {
      case FIXED -> count += Math.max(0, branch.getFixedSize() - json.asText().length());
      case ARRAY, MAP -> {
        for (JsonNode item : json) {
          count = countImplied(itemsOf(branch), item, isImplied, count);
        }
      }
      case RECORD -> {
        for (Field field : branch.getFields()) {
          JsonNode given = json.get(field.name());
          JsonNode value = given != null ? given : Accessor.defaultValue(field);
          if (value != null) {
            count = countImplied(field.schema(), value, isImplied || given == null, count);
          }
        }
      }
      default -> {}
    }
    if (count > MAX_IMPLIED_VALUES) {
      throw new IllegalArgumentException("The default stands for too many values");
    }
    return count;
  }

  /** The branch that Avro takes a default for. It goes by the kind of JSON only for primitives. */
  private static Schema branchFor(Schema type, JsonNode json) {
    return SchemaTypes.branches(type).stream()
        .filter(
            branch ->
                switch (branch.getType()) {
                  case INT, LONG -> json.isNumber();
                  case RECORD, ENUM, ARRAY, MAP -> true;
                  default -> branch.isValidDefault(json);
                })
        .findFirst()
        .orElse(type);
  }

  private static Schema itemsOf(Schema container) {
    return container.getType() == Schema.Type.MAP
        ? container.getValueType()
        : container.getElementType();
  }

  /** The JSON that means under a widened type what this means under its own. */
  private static JsonNode respelled(JsonNode json, Schema own, Schema widened) {
    Schema from = branchFor(own, json);
    Schema to = branchFor(widened, json);
    if (json.isContainerNode() && from != to && from.getType() == to.getType()) {
      return partsRespelled(json, from, to);
    }
    if (json.isTextual()
        && from.getType() == Schema.Type.STRING
        && to.getType() == Schema.Type.BYTES) {
      return ofBytes(json.textValue().getBytes(UTF_8));
    }
    LogicalCodec before = LogicalCodec.of(from);
    LogicalCodec after = LogicalCodec.of(to);
    if (before == null || after == null || before.equals(after)) {
      return json;
    }
    Object given =
        json.isTextual() ? json.textValue().getBytes(ISO_8859_1) : (Object) json.longValue();
    Object raw = after.toRaw(before.toJava(given));
    return raw instanceof byte[] bytes
        ? ofBytes(bytes)
        : LongNode.valueOf(((Number) raw).longValue());
  }

  private static JsonNode partsRespelled(JsonNode json, Schema from, Schema to) {
    JsonNode copy = json.deepCopy();
    if (copy instanceof ArrayNode items && from.getType() == Schema.Type.ARRAY) {
      for (int i = 0; i < items.size(); i++) {
        items.set(i, respelled(items.get(i), itemsOf(from), itemsOf(to)));
      }
    } else if (copy instanceof ObjectNode entries && from.getType() == Schema.Type.MAP) {
      json.forEachEntry(
          (key, item) -> entries.set(key, respelled(item, itemsOf(from), itemsOf(to))));
    } else if (copy instanceof ObjectNode values
        && to.getType() == Schema.Type.RECORD
        && to.hasFields()) {
      json.forEachEntry(
          (name, value) -> {
            if (from.getField(name) != null && to.getField(name) != null) {
              values.set(
                  name, respelled(value, from.getField(name).schema(), to.getField(name).schema()));
            }
          });
    }
    return copy;
  }

  private static JsonNode ofBytes(byte[] bytes) {
    return TextNode.valueOf(new String(bytes, ISO_8859_1));
  }

  /** The field's default under a widened type, or null if that cannot state it. */
  private static @Nullable JsonNode defaultUnder(Field field, Schema type) {
    JsonNode json = Accessor.defaultValue(field);
    if (json == null || type == field.schema()) {
      return json;
    }
    // These print as texts, which Avro takes for numbers only outside a union.
    if (json.isDouble() && !Double.isFinite(json.doubleValue()) && type.isUnion()) {
      return null;
    }
    try {
      return respelled(json, field.schema(), type);
    } catch (RuntimeException outOfRange) {
      return null;
    }
  }

  /** A field like the given one, of another type. */
  public static Field retyped(Field field, Schema type) {
    return retyped(field, type, any -> true);
  }

  public static Field retyped(Field field, Schema type, Predicate<String> keepsAlias) {
    return like(field, type, defaultUnder(field, type), keepsAlias);
  }

  /** A field like the given one, for a type that will begin with null. */
  public static Field nullByDefault(Field field) {
    return like(field, Schema.create(Schema.Type.NULL), NullNode.getInstance(), any -> true);
  }

  private static Field like(
      Field field, Schema type, @Nullable JsonNode json, Predicate<String> keepsAlias) {
    Field copy =
        SchemaCopies.withAnyNames(
            () ->
                Accessor.createField(field.name(), type, field.doc(), json, false, field.order()));
    copy.putAll(field);
    field.aliases().stream().filter(keepsAlias).forEach(copy::addAlias);
    return copy;
  }

  public static Field field(String name, Schema type, @Nullable JsonNode json) {
    return Accessor.createField(name, type, null, json, false, Field.Order.ASCENDING);
  }
}
