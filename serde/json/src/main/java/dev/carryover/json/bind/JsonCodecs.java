package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.spi.Binding;
import dev.carryover.support.PerClass;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Finds the shape of a Java type. */
public final class JsonCodecs {
  private static final PerClass<JsonCodec> BY_CLASS =
      new PerClass<>(
          type -> {
            if (JsonNode.class.isAssignableFrom(type)) {
              return new JsonTreeCodec(type);
            }
            if (type.isEnum()) {
              return new JsonEnumCodec(type);
            }
            if (type.isRecord() || Beans.isBean(type)) {
              return new JsonObjectCodec(type);
            }
            throw new ConfigException(
                "JSON cannot hold "
                    + type.getName()
                    + (type.isSealed()
                        ? " below the top level, where nothing names the type of an object"
                        : "")
                    + ". Use a record, a bean with a constructor that takes nothing, or a JsonNode");
          });

  private JsonCodecs() {}

  public static void check(Class<?> type) {
    for (Class<?> alternative : Binding.alternatives(type)) {
      if (of(alternative) instanceof JsonObjectCodec object) {
        // Describing a type visits all of it, so what JSON cannot hold fails at start-up.
        object.closedSchema();
      }
    }
  }

  static JsonCodec of(Class<?> type) {
    JsonScalarCodec scalar = JsonScalarCodec.of(type);
    return scalar != null ? scalar : BY_CLASS.get(type);
  }

  /** The record or bean that a shape is, or that its lists and maps hold. */
  static @Nullable JsonObjectCodec recordIn(JsonCodec shape) {
    if (shape instanceof JsonListCodec list) {
      return recordIn(list.element());
    }
    if (shape instanceof JsonMapCodec map) {
      return recordIn(map.element());
    }
    return shape instanceof JsonObjectCodec object ? object : null;
  }

  static JsonCodec of(AnnotatedType type, String where) {
    if (type instanceof AnnotatedParameterizedType generic) {
      Object raw = ((ParameterizedType) generic.getType()).getRawType();
      AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
      if (raw == List.class || raw == Collection.class) {
        return new JsonListCodec(of(arguments[0], where), Binding.isNullable(arguments[0]));
      }
      if (raw == Map.class && arguments[0].getType() == String.class) {
        return new JsonMapCodec(of(arguments[1], where), Binding.isNullable(arguments[1]));
      }
    }
    try {
      if (type.getType() instanceof Class<?> plain) {
        return of(plain);
      }
    } catch (ConfigException e) {
      throw new ConfigException(where + ": " + e.getMessage());
    }
    throw new ConfigException(
        "%s: JSON cannot hold %s. The generic types are List<T> and Map<String, T>"
            .formatted(where, type.getType().getTypeName()));
  }
}
