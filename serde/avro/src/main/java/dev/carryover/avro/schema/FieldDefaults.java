package dev.carryover.avro.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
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
      ResolvingGrammarGenerator.encode(encoder, type, json);
      return bytes.toByteArray();
    } catch (IOException | RuntimeException invalid) {
      return null;
    }
  }

  /** A field like the given one, of another type. */
  public static Field retyped(Field field, Schema type) {
    return retyped(field, type, any -> true);
  }

  public static Field retyped(Field field, Schema type, Predicate<String> keepsAlias) {
    return like(field, type, Accessor.defaultValue(field), keepsAlias);
  }

  /** A field like the given one, for a type that will begin with null. */
  public static Field nullByDefault(Field field) {
    return like(field, Schema.create(Schema.Type.NULL), NullNode.getInstance(), any -> true);
  }

  private static Field like(
      Field field, Schema type, @Nullable JsonNode json, Predicate<String> keepsAlias) {
    Field copy = Accessor.createField(field.name(), type, field.doc(), json, false, field.order());
    copy.putAll(field);
    field.aliases().stream().filter(keepsAlias).forEach(copy::addAlias);
    return copy;
  }

  public static Field field(String name, Schema type, @Nullable JsonNode json) {
    return Accessor.createField(name, type, null, json, false, Field.Order.ASCENDING);
  }
}
