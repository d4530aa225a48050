package dev.carryover.cli.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.schema.TypeView;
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

  /** The full name of a type that {@link #choose} gave. */
  default String fullName(String type) {
    return type;
  }

  /** The record that values of a type are. Throws a {@link Fault} if they are anything else. */
  default TypeView.StructView record(ParsedSchema schema, @Nullable String type) {
    TypeView view = type == null ? schema.view().root() : schema.view().find(fullName(type));
    if ((view instanceof TypeView.NullableView orNull ? orNull.type() : view)
        instanceof TypeView.StructView record) {
      return record;
    }
    throw new Fault("columns need a schema that is one record with named fields");
  }

  /** Throws a {@link Fault} for a field that {@link #fromJson} takes though the schema lacks it. */
  default void requireDeclared(JsonNode json) {}

  /** The schema to configure a serializer with, if the values do not all bring their own. */
  default @Nullable String serializerSchema() {
    return null;
  }

  /** Whether the JSON spells out fields that no schema declares, which a serializer would strip. */
  default boolean hasUndeclaredFields(JsonNode json) {
    return false;
  }

  /**
   * All that follows the schema id, for a value that a pinned serializer would refuse or strip.
   * Null unless the format lets a record hold more than its schema says.
   */
  default byte @Nullable [] verbatim(Object value) {
    return null;
  }

  /** Chooses as above, given a file's types and those that no other type uses. */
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
