package dev.carryover.spi;

import dev.carryover.registry.SchemaText;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the test kit needs of a format: a later version of a schema, and a way into the format's
 * generic values. The schema's view tells it what the parts of those mean.
 */
public interface TestSupport {
  /**
   * What a later version adds.
   *
   * @param field the name of an optional text field for every record, which none has yet
   * @param number that field's number, in a format that has numbers
   * @param symbolCount how many symbols every enum gains
   */
  record Additions(String field, int number, int symbolCount) {
    /** How the names of the new symbols begin. */
    public static final String SYMBOL = "FUTURE_SYMBOL_";

    private static final int FIRST_SYMBOL_NUMBER = 777_000_000;

    /** The new symbols, with their numbers. */
    public Map<String, Integer> symbols() {
      Map<String, Integer> symbols = new LinkedHashMap<>();
      for (int i = 0; i < symbolCount; i++) {
        symbols.put(SYMBOL + i, FIRST_SYMBOL_NUMBER + i);
      }
      return symbols;
    }

    /** The name of the new symbol that has this number, or null if it is an ordinary number. */
    public static @Nullable String symbolNumbered(long number) {
      long index = number - FIRST_SYMBOL_NUMBER;
      return index >= 0 && index < 1_000_000 ? SYMBOL + index : null;
    }
  }

  /** The schema with the additions. The test kit grows what the result refers to. */
  SchemaText grown(ParsedSchema schema, Additions additions);

  /**
   * One level of a generic value. A record is a {@code Map} by field name, a map is a {@code Map},
   * and a list or set is a {@code List}; their parts are still generic values. Text and symbols are
   * a {@code String}, and bytes a {@code ByteBuffer}. A number, a flag or a UUID is itself.
   */
  @Nullable Object open(Object value);

  /**
   * The reverse of {@link #open}. The old value stays as it is.
   *
   * @param old null for a new text field that had no value
   * @param content what the result should open as. For a record, only the fields that change
   */
  Object rebuild(@Nullable Object old, Object content);
}
