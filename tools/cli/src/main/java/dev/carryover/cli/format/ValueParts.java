package dev.carryover.cli.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes a format's generic values apart, for a caller that walks their {@link SchemaView}. A value
 * that is not of the type that the view gives it is a {@link Fault}.
 */
public interface ValueParts {
  /** The type of a whole key or value. */
  default TypeView typeOf(Object value, SchemaView schema) {
    return requireNonNull(schema.root());
  }

  /** Whether this stands for null, or for a field that is not set. */
  default boolean isNull(Object value) {
    return false;
  }

  /** A record's field, which has this position among those of its {@link StructView}. */
  @Nullable Object field(Object record, int position, String name);

  /**
   * An object of the record's fields that are not among those declared, or null if it has none.
   * Throws a {@link Fault} if it has some that JSON cannot show.
   */
  default @Nullable JsonNode undeclared(Object record, Set<String> declared) {
    return null;
  }

  default Iterable<?> elements(Object list) {
    return (Iterable<?>) list;
  }

  default Collection<? extends Map.Entry<?, ?>> entries(Object map) {
    return ((Map<?, ?>) map).entrySet();
  }

  /** Whether a union's value is of this member. */
  default boolean isOf(TypeView member, Object value) {
    return false;
  }

  /**
   * A value without parts, as a Boolean, Number, String, byte[], UUID or Instant. An enum is its
   * name, or its number as text if it has none. A time that is stored as a number or as text stays
   * so, and a duration is its seconds.
   */
  Object scalar(TypeView type, Object value);

  /** Whether the type's values have no fixed shape, and so are only to be had as {@link #json}. */
  default boolean isFreeForm(TypeView type) {
    return false;
  }

  default JsonNode json(Object freeForm) {
    throw new IllegalArgumentException("No type of this format is free-form");
  }
}
