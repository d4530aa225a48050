package dev.carryover.avro.wire;

import static dev.carryover.spi.Cursor.SHORT_TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.spi.Body;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.support.Values;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Writes Avro's primitives for generated code. The {@code putAs} methods take any Java type that
 * can stand for the Avro type, and convert exactly or refuse.
 */
public abstract class AvroOutput extends Body {
  /** Set for a key, since equal keys need equal bytes. */
  public boolean sortsMaps;

  public final int position() {
    return position;
  }

  public final void rewind(int mark) {
    position = mark;
  }

  /** Whether what was written since the mark equals that part of the array. */
  public final boolean wrote(int mark, byte[] bytes, int from, int to) {
    return Arrays.equals(buffer, mark, position, bytes, from, to);
  }

  public final byte[] written() {
    return Arrays.copyOfRange(buffer, START, position);
  }

  /** Confluent's serializers write top-level bytes without their length. */
  public final void removeLength() {
    AvroInput in = new AvroInput(buffer, START);
    in.readLong();
    System.arraycopy(buffer, in.position, buffer, START, position - in.position);
    position -= in.position - START;
  }

  public final void putBoolean(boolean value) {
    reserve(1)[position++] = (byte) (value ? 1 : 0);
  }

  /** A length, count or index, which nearly always takes one byte. */
  public final void putSmall(int value) {
    if ((value & ~63) == 0) {
      reserve(1)[position++] = (byte) (value << 1);
    } else {
      putLong(value);
    }
  }

  public final void putLong(long value) {
    position = putLong(reserve(10), position, value);
  }

  /** Needs room for ten bytes. */
  public static int putLong(byte[] out, int at, long value) {
    return putVarint(out, at, zigzag(value));
  }

  public final void putFloat(float value) {
    AvroInput.INT.set(reserve(4), position, Float.floatToRawIntBits(value));
    position += 4;
  }

  public final void putDouble(double value) {
    AvroInput.LONG.set(reserve(8), position, Double.doubleToRawLongBits(value));
    position += 8;
  }

  public final void putAll(byte[] bytes) {
    putRange(bytes, 0, bytes.length);
  }

  /**
   * Copies part of a message. A short part goes as four words whatever its length, which saves the
   * order benchmark a branch that no predictor can learn.
   */
  public final void putSlice(byte[] bytes, int from, int to) {
    if (to - from > SHORT_TEXT || from > bytes.length - SHORT_TEXT) {
      putRange(bytes, from, to);
      return;
    }
    byte[] out = reserve(SHORT_TEXT);
    int at = position;
    for (int i = 0; i < SHORT_TEXT; i += 8) {
      AvroInput.LONG.set(out, at + i, (long) AvroInput.LONG.get(bytes, from + i));
    }
    position = at + to - from;
  }

  public final void putAsBoolean(@Nullable Object value) {
    if (!(value instanceof Boolean flag)) {
      throw mismatch(value, "a boolean");
    }
    putBoolean(flag);
  }

  public final void putAsInt(@Nullable Object value) {
    putLong(value instanceof Integer number ? number : narrow(whole(value, "an int")));
  }

  public final void putAsLong(@Nullable Object value) {
    putLong(value instanceof Long number ? number : whole(value, "a long"));
  }

  public final void putAsFloat(@Nullable Object value) {
    putFloat(value instanceof Float number ? number : narrow(real(value, "a float")));
  }

  public final void putAsDouble(@Nullable Object value) {
    putDouble(value instanceof Double number ? number : real(value, "a double"));
  }

  private static int narrow(long value) {
    if (value != (int) value) {
      throw inexact("an int");
    }
    return (int) value;
  }

  private static float narrow(double value) {
    if (value != (float) value && !Double.isNaN(value)) {
      throw inexact("a float");
    }
    return (float) value;
  }

  private static long whole(@Nullable Object value, String wanted) {
    if (value instanceof Number number && isWhole(value)) {
      return number.longValue();
    }
    double real = real(value, wanted);
    // Comparing also tells -0.0 from 0.
    if (!isExactly((long) real, real) || Double.compare(real, -0.0) == 0) {
      throw inexact(wanted);
    }
    return (long) real;
  }

  private static double real(@Nullable Object value, String wanted) {
    if (!(value instanceof Number number)
        || !(isWhole(value) || value instanceof Float || value instanceof Double)) {
      throw mismatch(value, wanted);
    }
    if (isWhole(value) && !isExactly(number.longValue(), number.doubleValue())) {
      throw inexact(wanted);
    }
    return number.doubleValue();
  }

  private static boolean isWhole(@Nullable Object value) {
    return value instanceof Integer
        || value instanceof Long
        || value instanceof Short
        || value instanceof Byte;
  }

  public static boolean isExactly(long whole, double real) {
    return (long) real == whole && (double) whole == real && real != 0x1p63;
  }

  public final void putAsString(@Nullable Object value) {
    if (value instanceof Utf8 text) {
      putSized(text.getBytes(), text.getByteLength());
    } else if (value instanceof String text) {
      putString(text);
    } else {
      putOtherAsString(value);
    }
  }

  private void putOtherAsString(@Nullable Object value) {
    if (value instanceof CharSequence text) {
      putString(text.toString());
      return;
    }
    byte[] bytes = bytesOf(value, "a string");
    if (!AvroInput.isUtf8(ByteBuffer.wrap(bytes))) {
      throw new DoesNotFitSchemaException("the bytes are not UTF-8, which a string must be");
    }
    putSized(bytes, bytes.length);
  }

  private void putSized(byte[] bytes, int length) {
    if (length < 8 || length > SHORT_TEXT) {
      putSmall(length);
      putRange(bytes, 0, length);
      return;
    }
    // Four words that overlap cost the person benchmark less than a call that branches on length.
    byte[] out = reserve(SHORT_TEXT + 1);
    int at = position;
    out[at++] = (byte) (length << 1);
    for (int i = 0; i < SHORT_TEXT; i += 8) {
      int word = Math.min(i, length - 8);
      AvroInput.LONG.set(out, at + word, (long) AvroInput.LONG.get(bytes, word));
    }
    position = at + length;
  }

  private void putString(String text) {
    byte[] out = reserve(SHORT_TEXT + 1);
    if (copyShortAscii(text, out, position + 1)) {
      out[position] = (byte) (text.length() << 1);
      position += text.length() + 1;
    } else if (isLatin1(text)) {
      byte[] bytes = text.getBytes(UTF_8);
      putSized(bytes, bytes.length);
    } else {
      putWideText(text);
    }
  }

  /** Writes the text after room for the longest length, and then moves it up to its own. */
  private void putWideText(String text) {
    byte[] out = reserve(roomFor(text));
    int from = position + 10;
    int length = putUtf8(text, out, from) - from;
    int at = putLong(out, position, length);
    System.arraycopy(out, from, out, at, length);
    position = at + length;
  }

  public final void putAsBytes(@Nullable Object value) {
    if (value instanceof ByteBuffer bytes) {
      int length = bytes.remaining();
      putSmall(length);
      bytes.get(bytes.position(), reserve(length), position, length);
      position += length;
    } else if (value instanceof CharSequence) {
      putAsString(value);
    } else {
      byte[] bytes = bytesOf(value, "bytes");
      putSized(bytes, bytes.length);
    }
  }

  public final void putAsFixed(@Nullable Object value, int size) {
    byte[] bytes = bytesOf(value, "a fixed");
    if (bytes.length != size) {
      throw new DoesNotFitSchemaException(
          "the value has %d bytes where the schema has %d".formatted(bytes.length, size));
    }
    putAll(bytes);
  }

  public static byte[] bytesOf(@Nullable Object value, String wanted) {
    if (value instanceof byte[] bytes) {
      return bytes;
    }
    if (value instanceof GenericFixed fixed) {
      return fixed.bytes();
    }
    if (value instanceof ByteBuffer buffer) {
      return Values.bytes(buffer);
    }
    throw mismatch(value, wanted);
  }

  public static Fault mismatch(@Nullable Object value, String wanted) {
    return value == null
        ? new DoesNotFitSchemaException(
            "the value is null where the schema has "
                + wanted
                + " (a Java component that may be null needs @Nullable)")
        : new Fault(
            "the value is a %s where the schema has %s"
                .formatted(value.getClass().getName(), wanted));
  }

  private static DoesNotFitSchemaException inexact(String wanted) {
    return new DoesNotFitSchemaException("the number does not fit " + wanted + " exactly");
  }
}
