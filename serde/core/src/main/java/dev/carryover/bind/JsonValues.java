package dev.carryover.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.carryover.Precision;
import dev.carryover.UnknownFields;
import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
import java.nio.ByteBuffer;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the JSON of a {@link Constant} means. */
final class JsonValues {
  private static final Set<Scalar> INTEGERS =
      Set.of(Scalar.BYTE, Scalar.SHORT, Scalar.INT, Scalar.LONG, Scalar.BIG_INTEGER);
  private static final Set<Scalar> FRACTIONS =
      Set.of(Scalar.FLOAT, Scalar.DOUBLE, Scalar.BIG_DECIMAL);

  /** A number for a time counts these units, unless it has a {@link Precision}. */
  private static final Map<Scalar, ChronoUnit> TIMES =
      Map.of(
          Scalar.INSTANT, ChronoUnit.NANOS,
          Scalar.LOCAL_DATE_TIME, ChronoUnit.NANOS,
          Scalar.LOCAL_TIME, ChronoUnit.MICROS,
          Scalar.LOCAL_DATE, ChronoUnit.DAYS);

  private JsonValues() {}

  static boolean takesOtherThanText(Scalar kind) {
    return isBare(kind) || TIMES.containsKey(kind);
  }

  /** Whether JSON writes it without quotes. */
  private static boolean isBare(Scalar kind) {
    return kind == Scalar.BOOLEAN || INTEGERS.contains(kind) || FRACTIONS.contains(kind);
  }

  /** Null for a value that a schema cannot state. */
  static @Nullable String print(Object value, JavaType type) {
    if (type instanceof ScalarType scalar && scalar.kind().hasText()) {
      String text = scalar.kind().print(value);
      return !isBare(scalar.kind())
          ? TextNode.valueOf(text).toString()
          : isNotFinite(text) ? null : text;
    }
    if (type instanceof EnumType symbols) {
      return TextNode.valueOf(symbols.symbolOf(value).name()).toString();
    }
    return value instanceof Collection<?> items && items.isEmpty()
        ? "[]"
        : value instanceof Map<?, ?> entries && entries.isEmpty() ? "{}" : null;
  }

  static @Nullable Object read(JsonNode json, JavaType type, boolean nullable) {
    if (json.isNull() && nullable) {
      return null;
    } else if (type instanceof OpaqueType) {
      return json.deepCopy();
    } else if (type instanceof ScalarType scalar) {
      return scalar.fit(scalar(json, scalar));
    } else if (type instanceof EnumType symbols && json.isTextual()) {
      return symbols.symbols().stream()
          .filter(
              each ->
                  each.name().equals(json.asText()) || each.constant().name().equals(json.asText()))
          .min(Comparator.comparing(each -> !each.name().equals(json.asText())))
          .orElseThrow(() -> new Fault(symbols.simpleName() + " has no constant " + json.asText()))
          .constant();
    } else if (type instanceof ListType list && json.isArray()) {
      Collection<@Nullable Object> items = list.isSet() ? new LinkedHashSet<>() : new ArrayList<>();
      json.forEach(item -> items.add(read(item, list.element(), list.hasNulls())));
      return items;
    } else if (type instanceof MapType map && json.isObject()) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (Map.Entry<String, JsonNode> entry : json.properties()) {
        Object key =
            map.key() instanceof ScalarType scalar && scalar.kind().hasText()
                ? scalar.kind().parse(entry.getKey())
                : read(TextNode.valueOf(entry.getKey()), map.key(), false);
        entries.put(key, read(entry.getValue(), map.value(), map.hasNulls()));
      }
      return entries;
    } else if (type instanceof ObjectType object && json.isObject() && !object.isFallback()) {
      return object(json, object);
    } else if (type instanceof UnionType union) {
      for (JavaType alternative : union.alternatives()) {
        try {
          return read(json, alternative, false);
        } catch (Fault notThisOne) {
          // A later one may fit.
        }
      }
    }
    throw isNo(type);
  }

  private static Object scalar(JsonNode json, ScalarType type) {
    Scalar kind = type.kind();
    ChronoUnit unit = TIMES.get(kind);
    if (unit != null && json.isIntegralNumber() && json.canConvertToLong()) {
      return new Epoch(kind, Objects.requireNonNullElse(type.unit(), unit))
          .toTime(json.longValue());
    }
    if (!kind.hasText()) {
      if (!json.isTextual() || !json.asText().isEmpty()) {
        throw new Fault("the formats spell bytes differently, so their default can only be empty");
      }
      return kind == Scalar.BYTES ? new byte[0] : ByteBuffer.allocate(0);
    }
    if (!json.isValueNode() || json.isNull() || (!json.isTextual() && !isBare(kind))) {
      throw isNo(type);
    }
    // Quotes make text of a number, except of one that JSON has no exact spelling for.
    boolean mayBeQuoted =
        !isBare(kind)
            || kind == Scalar.BIG_INTEGER
            || kind == Scalar.BIG_DECIMAL
            || isNotFinite(json.asText());
    if (json.isTextual() && !mayBeQuoted) {
      throw isNo(type);
    }
    return kind.parse(json.asText());
  }

  private static boolean isNotFinite(String number) {
    return number.matches("NaN|-?Infinity");
  }

  private static Object object(JsonNode json, ObjectType type) {
    List<@Nullable Object> values = new ArrayList<>();
    int used = 0;
    for (Property property : type.properties()) {
      JsonNode given = json.get(property.name());
      Constant byDefault = property.defaultValue();
      if (given == null && byDefault == null && !property.nullable()) {
        throw new Fault("it lacks " + property.name());
      }
      used += given == null ? 0 : 1;
      values.add(
          given != null
              ? read(given, property.type(), property.nullable())
              : byDefault == null ? null : byDefault.value());
    }
    if (used < json.size()) {
      throw new Fault("it has a field that " + type.simpleName() + " lacks");
    }
    values.add(UnknownFields.none());
    return Handles.construct(type.spreadConstructor(), values.toArray());
  }

  private static Fault isNo(JavaType type) {
    return new Fault("it is no " + type.valueClass().getSimpleName());
  }
}
