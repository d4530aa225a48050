package dev.carryover.testkit;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;

/** Texts, numbers and the other values that have no parts. */
final class PlainValues {
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** Formats without times write them as text, which begins with the year. */
  private static final Pattern DATE_TEXT = Pattern.compile("\\d{4}-\\d\\d-\\d\\d(T.*)?");

  private PlainValues() {}

  /** The value as a {@link FlatRecord} holds it: a number of any width is a Long or a Double. */
  static Object comparable(Object value) {
    if (value instanceof Float || value instanceof Double || value instanceof BigDecimal) {
      return ((Number) value).doubleValue();
    } else if (value instanceof Number number) {
      return number.longValue();
    }
    return value instanceof UUID ? value.toString() : value;
  }

  /** Another value of the same type, near enough that most code treats it the same. */
  static Object altered(Object value, RandomGenerator random) {
    int step = random.nextInt(100, 1000);
    if (value instanceof String text) {
      return altered(text, step, random);
    } else if (value instanceof Byte number) {
      return (byte) (number + 1 + step % 100);
    } else if (value instanceof Short number) {
      return (short) (number + step);
    } else if (value instanceof Integer number) {
      return number + step;
    } else if (value instanceof Long number) {
      return number + step;
    } else if (value instanceof Float number) {
      return number + step;
    } else if (value instanceof Double number) {
      return number + step;
    } else if (value instanceof Number number) {
      return new BigDecimal(number.toString()).add(BigDecimal.valueOf(step));
    } else if (value instanceof Boolean flag) {
      return !flag;
    } else if (value instanceof UUID) {
      return new UUID(random.nextLong(), random.nextLong());
    }
    return value instanceof ByteBuffer bytes ? altered(bytes, step) : value;
  }

  private static String altered(String text, int step, RandomGenerator random) {
    if (UUID_TEXT.matcher(text).matches()) {
      return new UUID(random.nextLong(), random.nextLong()).toString();
    }
    return DATE_TEXT.matcher(text).matches()
        ? (Integer.parseInt(text.substring(0, 4)) + 4 * step) + text.substring(4)
        : text + random.nextInt(100_000, 1_000_000);
  }

  /** Changes the last byte, which in a decimal is the least significant. */
  private static ByteBuffer altered(ByteBuffer bytes, int step) {
    byte[] copy = new byte[bytes.remaining()];
    bytes.duplicate().get(copy);
    if (copy.length > 0) {
      copy[copy.length - 1] ^= (byte) (1 + step % 15);
    }
    return ByteBuffer.wrap(copy);
  }
}
