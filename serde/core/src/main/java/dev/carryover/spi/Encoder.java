package dev.carryover.spi;

import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes values, and throws {@link Fault} for those it cannot. Shared between threads. The origin
 * that its methods take is the one that a {@link dev.carryover.Carried} lends to the top-level
 * value. It counts only if that value's own place holds none.
 */
public interface Encoder {
  /** Writes under the value's natural schema, which the body names. */
  Body write(@Nullable Object value, @Nullable Origin origin);

  /**
   * Writes under a given schema, matching fields by name.
   *
   * @param strict whether the schema must be able to read all that the value's own schema allows
   */
  Body write(@Nullable Object value, @Nullable Origin origin, ParsedSchema schema, boolean strict);

  /** For a body that {@link Body#hasUndeclared}: writes under a given schema and drops nothing. */
  default Body writeWhole(@Nullable Object value, @Nullable Origin origin, ParsedSchema schema) {
    throw new DoesNotFitSchemaException("the value has no undeclared fields to find a schema for");
  }

  /** The full name of the value's type in its natural schema, if it has one. */
  @Nullable String typeName(@Nullable Object value, @Nullable Origin origin);

  /**
   * How to write.
   *
   * @param schema the schema of fresh values that bring none
   * @param dropped told of each field left out because a given schema has no place for it; null
   *     makes that a fault
   * @param format what {@code carryover.format} names, for a format that has several encodings
   * @param validates whether to check values against rules of the schema that writing does not need
   */
  record Options(
      Mode mode,
      @Nullable ParsedSchema schema,
      @Nullable Consumer<String> dropped,
      @Nullable String format,
      boolean validates) {}
}
