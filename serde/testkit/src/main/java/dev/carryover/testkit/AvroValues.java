package dev.carryover.testkit;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.jspecify.annotations.Nullable;

/** Avro's generic values other than records, lists and maps. */
final class AvroValues {
  /** How the names of made-up enum symbols begin. */
  static final String NEW_SYMBOL = "FUTURE_SYMBOL_";

  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private record EnumValue(String symbol) {}

  private AvroValues() {}

  /** The value as a {@link FlatRecord} holds it, or null if it is not a plain one. */
  static @Nullable Object comparable(@Nullable Object value) {
    if (value instanceof CharSequence) {
      return value.toString();
    } else if (value instanceof Integer number) {
      return number.longValue();
    } else if (value instanceof Float number) {
      return number.doubleValue();
    } else if (value instanceof GenericEnumSymbol) {
      return new EnumValue(value.toString());
    } else if (value instanceof GenericFixed fixed) {
      return ByteBuffer.wrap(fixed.bytes());
    }
    return value instanceof Number || value instanceof Boolean || value instanceof ByteBuffer
        ? value
        : null;
  }

  /** Another value of the same type, near enough that most code treats it the same. */
  static Object altered(Object value, RandomGenerator random) {
    int step = random.nextInt(100, 1000);
    if (value instanceof CharSequence text) {
      return UUID_TEXT.matcher(text).matches()
          ? new UUID(random.nextLong(), random.nextLong()).toString()
          : text + Integer.toString(random.nextInt(100_000, 1_000_000));
    } else if (value instanceof Integer number) {
      return number + step;
    } else if (value instanceof Long number) {
      return number + step;
    } else if (value instanceof Float number) {
      return number + step;
    } else if (value instanceof Double number) {
      return number + step;
    } else if (value instanceof Boolean flag) {
      return !flag;
    } else if (value instanceof GenericEnumSymbol<?> symbol) {
      return another(symbol);
    } else if (value instanceof GenericFixed fixed) {
      return new GenericData.Fixed(
          fixed.getSchema(), altered(ByteBuffer.wrap(fixed.bytes()), step));
    }
    return value instanceof ByteBuffer bytes ? ByteBuffer.wrap(altered(bytes, step)) : value;
  }

  /** Changes the last byte, which in a decimal is the least significant. */
  private static byte[] altered(ByteBuffer bytes, int step) {
    byte[] copy = new byte[bytes.remaining()];
    bytes.duplicate().get(copy);
    if (copy.length > 0) {
      copy[copy.length - 1] ^= (byte) (1 + step % 15);
    }
    return copy;
  }

  private static Object another(GenericEnumSymbol<?> symbol) {
    List<String> known =
        symbol.getSchema().getEnumSymbols().stream()
            .filter(name -> !name.startsWith(NEW_SYMBOL))
            .toList();
    String next = known.get((known.indexOf(symbol.toString()) + 1) % known.size());
    return new GenericData.EnumSymbol(symbol.getSchema(), next);
  }
}
