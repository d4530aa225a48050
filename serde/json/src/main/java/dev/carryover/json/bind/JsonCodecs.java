package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.bind.DeclaredType;
import dev.carryover.bind.Dialect;
import dev.carryover.bind.EnumType;
import dev.carryover.bind.JavaType;
import dev.carryover.bind.Library;
import dev.carryover.bind.ListType;
import dev.carryover.bind.MapType;
import dev.carryover.bind.ObjectType;
import dev.carryover.bind.PerType;
import dev.carryover.bind.Scalar;
import dev.carryover.bind.ScalarType;
import dev.carryover.bind.UnionType;
import dev.carryover.json.schema.JsonSchema;
import org.apache.kafka.common.config.ConfigException;

/** Finds the codec of a Java type. */
public final class JsonCodecs {
  public static final Dialect DIALECT =
      new Dialect(Library.JACKSON, JsonNode.class::isAssignableFrom, Dialect::isText, false);

  private static final PerType<JsonCodec> DECLARED =
      new PerType<>(
          type ->
              type instanceof EnumType symbols
                  ? new JsonEnumCodec(symbols)
                  : new JsonObjectCodec((ObjectType) type));

  private JsonCodecs() {}

  /** Throws a {@link ConfigException} if JSON cannot hold some part of a top-level type. */
  public static void check(JavaType type) {
    UnionType.alternativesOf(type).forEach(JsonCodecs::ofWhole);
  }

  /** The schema of a fresh value of a top-level type. */
  public static JsonSchema schemaOf(JavaType type) {
    return JsonSchemaDeriver.closed(ofWhole(type));
  }

  /** The codec of a top-level type, once all of that has been checked. */
  static JsonCodec ofWhole(JavaType type) {
    JsonCodec codec = of(type, "The value");
    if (codec instanceof JsonObjectCodec object) {
      // Describing a type visits all of it.
      object.closedSchema();
    }
    return codec;
  }

  static JsonObjectCodec of(ObjectType type) {
    return (JsonObjectCodec) DECLARED.get(type);
  }

  /** The second argument names the member that has the type, for an error message. */
  static JsonCodec of(JavaType type, String where) {
    if (type instanceof ScalarType scalar) {
      return scalar.kind() == Scalar.BIG_DECIMAL
          ? new JsonDecimalCodec(scalar)
          : JsonTimeCodec.KINDS.contains(scalar.kind())
              ? new JsonTimeCodec(scalar)
              : JsonScalarCodec.of(scalar);
    }
    if (type instanceof ListType list) {
      return new JsonListCodec(of(list.element(), where), list.hasNulls());
    }
    if (type instanceof MapType map) {
      return new JsonMapCodec(of(map.value(), where), map.hasNulls());
    }
    if (type instanceof UnionType) {
      throw new ConfigException(
          ("%s: JSON can hold the sealed type %s only at the top level, where the schema's title says which class to read."
                  + " Use a JsonNode, or a Converter to one record with a property for the kind")
              .formatted(where, type));
    }
    if (type instanceof DeclaredType declared) {
      return DECLARED.get(declared);
    }
    if (DIALECT.owns().test(type.valueClass())) {
      return new JsonTreeCodec(type.valueClass());
    }
    if (type.valueClass() == Object.class) {
      return JsonUntypedCodec.INSTANCE;
    }
    throw new ConfigException(where + ": JSON cannot hold " + type.valueClass().getName());
  }

  /** The codec of what the lists and maps hold, or the codec itself if it is for neither. */
  static JsonCodec innermost(JsonCodec codec) {
    return codec instanceof JsonListCodec list
        ? innermost(list.element())
        : codec instanceof JsonMapCodec map ? innermost(map.element()) : codec;
  }
}
