package dev.carryover.json.syntax;

import static dev.carryover.json.syntax.DocumentReader.word;

import dev.carryover.spi.Body;
import java.util.Arrays;

/**
 * A property's name as each syntax spells it, so that it is matched and written as bytes. It is a
 * record because the JIT takes the fields of a constant record for constants.
 *
 * @param json in quotes, with the colon
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record EncodedKey(String text, byte[] utf8, int hash, Spelling json, Spelling packed) {
  /** Some bytes, and the first sixteen of them as two words. */
  record Spelling(byte[] bytes, int length, long low, long high, long lowMask, long highMask) {
    static final int IN_WORDS = 2 * Long.BYTES;

    static Spelling of(byte[] bytes) {
      int length = bytes.length;
      return new Spelling(
          bytes, length, word(bytes, 0), word(bytes, 8), mask(length), mask(length - 8));
    }

    private static long mask(int length) {
      return length >= 8 ? -1 : (1L << (8 * Math.max(0, length))) - 1;
    }

    boolean isAt(byte[] in, int at) {
      return (word(in, at) & lowMask) == low
          && (length <= Long.BYTES || (word(in, at + 8) & highMask) == high)
          && length <= in.length - at
          && (length <= IN_WORDS || Arrays.equals(in, at, at + length, bytes, 0, length));
    }
  }

  public static EncodedKey of(String text) {
    byte[] utf8 = Body.utf8(text);
    return new EncodedKey(
        text,
        utf8,
        IndexedDocument.hash(utf8, 0, utf8.length),
        Spelling.of(JsonTextWriter.spellKey(text)),
        Spelling.of(MessagePackWriter.spellKey(utf8)));
  }
}
