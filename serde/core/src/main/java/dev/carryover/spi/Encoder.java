package dev.carryover.spi;

import dev.carryover.bind.JavaTypes;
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

  /**
   * A schema that holds the value and can read all that a subject's latest does, for when the
   * subject refuses the natural schema and its latest cannot hold the value. An earlier record that
   * lacked a carried field may have led to both. Only carried fields may become optional in it: a
   * breaking change to the application's own type must stay refused. Null if there is no such
   * schema.
   */
  default @Nullable ParsedSchema successorOf(
      ParsedSchema latest, @Nullable Object value, @Nullable Origin origin) {
    return null;
  }

  /** The full name of the value's type in its natural schema, if it has one. */
  @Nullable String typeName(@Nullable Object value, @Nullable Origin origin);

  /**
   * How to write.
   *
   * @param types what the classes of values mean
   * @param schema the schema of fresh values that bring none
   * @param dropped told of each field left out because a given schema has no place for it; null
   *     makes that a fault
   * @param format what {@code carryover.format} names, for a format that has several encodings
   * @param validates whether to check values against rules of the schema that writing does not need
   */
  record Options(
      Mode mode,
      JavaTypes types,
      @Nullable ParsedSchema schema,
      @Nullable Consumer<String> dropped,
      @Nullable String format,
      boolean validates) {
    /** For the format's generic values, which bring their schemas. */
    public static Options generic(Mode mode, @Nullable String format, boolean validates) {
      return new Options(mode, JavaTypes.PLAIN, null, null, format, validates);
    }
  }
}
