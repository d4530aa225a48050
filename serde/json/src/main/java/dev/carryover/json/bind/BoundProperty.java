package dev.carryover.json.bind;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.carryover.bind.Constant;
import dev.carryover.bind.EnumType;
import dev.carryover.bind.JavaType;
import dev.carryover.bind.ObjectType;
import dev.carryover.bind.OpaqueType;
import dev.carryover.bind.Property;
import dev.carryover.bind.ScalarType;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * A member of a record or class, with its codec.
 *
 * @param index its position among the members that have a name in JSON
 * @param member its name in Java
 * @param names the name to write, then its aliases
 * @param absent makes what a missing property reads as; null if it must not be missing
 * @param declared the default to state in a schema
 */
record BoundProperty(
    int index,
    String member,
    List<String> names,
    JsonCodec codec,
    boolean nullable,
    boolean primitive,
    @Nullable Supplier<@Nullable Object> absent,
    @Nullable JsonNode declared,
    MethodHandle getter) {

  /** What a nullable member without a default is missing as. */
  static final Supplier<@Nullable Object> NULL = () -> null;

  static BoundProperty of(int index, Property property, ObjectType owner) {
    String where = owner.simpleName() + "." + property.javaName();
    JsonCodec codec = JsonCodecs.of(property.type(), where);
    Constant given = property.defaultValue();
    Supplier<@Nullable Object> absent =
        given != null ? given::value : property.nullable() ? NULL : null;
    JsonNode declared = null;
    if (given != null && given.json() != null) {
      IndexedDocument spelled = IndexedDocument.of(given.json());
      if (property.type().reachable().stream().anyMatch(OpaqueType.class::isInstance)) {
        // Only this format knows what an Object or a JsonNode reads as.
        absent = () -> DecodedDocument.valueOf(spelled, codec);
        checkDefault(absent, codec, where);
      }
      declared = forSchema(spelled.tree(IndexedDocument.ROOT), given, property.type());
    }
    return new BoundProperty(
        index,
        property.javaName(),
        Stream.concat(Stream.of(property.name()), property.aliases().stream()).toList(),
        codec,
        property.nullable(),
        property.isPrimitive(),
        absent,
        declared,
        property.getter());
  }

  /** A default that holds a record waits for its first use, since that may be of this very type. */
  private static void checkDefault(
      Supplier<@Nullable Object> value, JsonCodec codec, String where) {
    try {
      if (codec.isTransparent()) {
        var unused = value.get();
      }
    } catch (Fault fault) {
      throw new ConfigException("The @Default of " + where + " is wrong" + fault.describe());
    }
  }

  /**
   * The author's spelling, unless the schema would refuse it, as it would a time that is given as a
   * number.
   */
  private static @Nullable JsonNode forSchema(JsonNode spelled, Constant given, JavaType type) {
    if (spelled.isNull()) {
      return spelled;
    }
    if (type instanceof EnumType symbols) {
      return TextNode.valueOf(symbols.symbolOf(requireNonNull(given.value())).name());
    }
    if (!(type instanceof ScalarType scalar) || spelled.isBoolean()) {
      return spelled;
    }
    boolean isNumber = Number.class.isAssignableFrom(scalar.valueClass());
    if (isNumber == spelled.isNumber()) {
      return spelled;
    }
    Object value = requireNonNull(given.value());
    if (value instanceof Double || value instanceof Float) {
      return null; // It is NaN or infinite, which JSON cannot state.
    }
    String text = scalar.kind().print(value);
    return isNumber ? DecimalNode.valueOf(new BigDecimal(text)) : TextNode.valueOf(text);
  }

  String name() {
    return names.get(0);
  }

  @Nullable Object get(Object record) {
    try {
      return Handles.read(getter, record);
    } catch (Fault hasItsPath) {
      throw hasItsPath;
    } catch (RuntimeException e) {
      throw Fault.of(e).in(name());
    }
  }

  /** Whether leaving the property out would read as this value. */
  boolean isImplied(@Nullable Object value) {
    return absent != null && JsonCodec.areEqualOrNull(codec, value, absent.get());
  }
}
