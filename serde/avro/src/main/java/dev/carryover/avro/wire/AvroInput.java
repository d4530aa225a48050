package dev.carryover.avro.wire;

import dev.carryover.spi.Cursor;
import dev.carryover.support.Fault;
import dev.carryover.support.FieldBudget;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import org.apache.avro.util.Utf8;

/**
 * Reads Avro's primitives for generated code. Every length and count is checked against the bytes
 * that are left before anything is allocated.
 */
public class AvroInput extends Cursor {
  /** List items that take no bytes are not bounded by the input's size, so they are counted. */
  private static final int MAX_EMPTY_ITEMS = 1_000_000;

  /** So are all values that take no bytes. A message may have what the heap has room for. */
  private static final long MAX_EMPTY_VALUES = Math.max(MAX_EMPTY_ITEMS, FieldBudget.OF_HEAP / 2);

  /** What a record or a fixed value counts for, since it takes far more memory than a null. */
  public static final int EMPTY_OBJECT = 10;

  /** A long message may have more, as it does when each of its items is wrapped in records. */
  private static final int EMPTY_VALUES_PER_BYTE = 20 * EMPTY_OBJECT;

  /** A value was not spelled the way that it would be written. */
  public static final int RESPELLED = 1;

  /** A value holds less than the writer put in: a symbol, digits or invalid text. */
  public static final int REDUCED = 2;

  /** See {@link #readPresence}. */
  public static final int PRESENT = -1;

  /** {@link #RESPELLED} and {@link #REDUCED}, for the record being read. */
  public byte marks;

  private int emptyItems;
  private int emptyValues;

  public AvroInput(byte[] bytes, int position) {
    super(bytes, position);
  }

  public static AvroInput over(byte[] bytes) {
    return new AvroInput(bytes, 0);
  }

  public static Fault fault(String problem) {
    return new Fault(problem);
  }

  public final int position() {
    return position;
  }

  public final void mark(int mark) {
    marks |= (byte) mark;
  }

  public final boolean readBoolean() {
    skipBoolean(PRESENT);
    return bytes[position - 1] != 0;
  }

  public final int readInt() {
    long value = readLong();
    if (value != (int) value) {
      throw new Fault("the number does not fit an int");
    }
    return (int) value;
  }

  public final long readLong() {
    return unzigzag(readVarint());
  }

  /**
   * Reads the index of a union of null and one scalar, as a mask for the methods that skip: {@link
   * #PRESENT} or 0. They then need no branch on it, which no predictor could learn.
   */
  public final int readPresence(int nullIndex) {
    int at = position;
    int first = at < bytes.length ? bytes[at] : -1;
    if ((first & ~2) != 0) {
      return -(readIndex(2) ^ nullIndex);
    }
    position = at + 1;
    return (first << 30 >> 31) ^ -nullIndex;
  }

  public final void skipBoolean(int presence) {
    take(1 & presence);
    if ((bytes[position - 1] & presence & ~1) != 0) {
      throw new Fault("a boolean is neither 0 nor 1");
    }
  }

  public final void skipFixed(int size, int presence) {
    take(size & presence);
  }

  public final void skipBytes(int presence) {
    int at = position;
    int first = at < bytes.length ? bytes[at] : -1;
    int size = ((first >> 1) + 1) & presence;
    if ((first & presence & 0x81) == 0 && size <= bytes.length - at) {
      position = at + size;
    } else {
      take(readLength());
    }
  }

  public final void skipVarint(boolean isInt, int presence) {
    int at = position;
    long word = at <= bytes.length - 8 ? (long) LONG.get(bytes, at) : -1;
    int stop = Long.numberOfTrailingZeros(~word & HIGH_BITS);
    int last = stop & presence & ~7;
    // A fifth byte may overflow an int, and a zero after the first is padding.
    if (last < (isInt ? 32 : 64) && (((word | 1) >>> last) & 0x7F) != 0) {
      position = at + (((stop + 1) >>> 3) & presence);
    } else if (isInt) {
      readInt();
    } else {
      readLong();
    }
  }

  public final void skipVarints(int count, boolean ints) {
    for (int left = count; left > 0; left--) {
      left -= skipPlainVarints(left, ints);
      skipVarint(ints, PRESENT);
    }
  }

  /** A length, count or index, which nearly always takes one byte. */
  private long readSmall() {
    int at = position;
    if (at < bytes.length) {
      int first = bytes[at];
      if ((first & 0x81) == 0) {
        position = at + 1;
        return first >> 1;
      }
    }
    return readLong();
  }

  public final float readFloat() {
    return Float.intBitsToFloat((int) INT.get(bytes, take(4)));
  }

  public final double readDouble() {
    return Double.longBitsToDouble((long) LONG.get(bytes, take(8)));
  }

  public final float toFloat(long value) {
    return (float) approximate(value, (float) value);
  }

  public final double toDouble(long value) {
    return approximate(value, (double) value);
  }

  private double approximate(long value, double promoted) {
    if (!AvroOutput.isExactly(value, promoted)) {
      mark(REDUCED);
    }
    return promoted;
  }

  public final double readFloatAsDouble() {
    float value = readFloat();
    if (Float.isNaN(value)) {
      mark(RESPELLED); // Widening may change a NaN's bits.
    }
    return value;
  }

  /** The index of a union's branch or an enum's symbol. */
  public final int readIndex(int count) {
    long index = readSmall();
    if (index < 0 || index >= count) {
      throw badIndex(count);
    }
    return (int) index;
  }

  private static Fault badIndex(int count) {
    return new Fault("the index of a union branch or enum symbol is not below " + count);
  }

  private int readLength() {
    long length = readSmall();
    if (length < 0 || length > bytes.length - position) {
      throw impossible("length", length);
    }
    return (int) length;
  }

  public final byte[] readBytes() {
    int length = readLength();
    byte[] copy = new byte[length];
    System.arraycopy(bytes, position, copy, 0, length);
    position += length;
    return copy;
  }

  public final byte[] readFixed(int size) {
    if (size == 0) {
      countEmpty(EMPTY_OBJECT);
    }
    int start = take(size);
    return Arrays.copyOfRange(bytes, start, start + size);
  }

  public final Utf8 readUtf8() {
    return new Utf8(readBytes());
  }

  public final String readString() {
    return readText(readLength());
  }

  public final void checkString() {
    int length = readLength();
    if (isShortAscii(bytes, position, length)) {
      position += length;
    } else {
      readText(length);
    }
  }

  private String readText(int length) {
    int start = position;
    position = start + length;
    String text = text(bytes, start, length);
    if (hasReplaced(text, bytes, start, length)) {
      mark(REDUCED);
    }
    return text;
  }

  public final byte[] readStringAsBytes() {
    byte[] text = readBytes();
    if (!isUtf8(ByteBuffer.wrap(text))) {
      mark(RESPELLED);
    }
    return text;
  }

  /** The number of items in a list's or map's first block, each of at least that many bytes. */
  public final int firstBlock(int itemSize) {
    long count = readSmall();
    if (count < 0) {
      irregular = true;
      count = -count;
      readLength();
    }
    if (itemSize == 0) {
      countEmptyItems(count);
    } else if (count < 0 || count > bytes.length || count * itemSize > bytes.length - position) {
      throw impossible("count", count);
    }
    return (int) count;
  }

  public final int nextBlock(int itemSize) {
    int count = firstBlock(itemSize);
    irregular |= count != 0;
    return count;
  }

  private void countEmptyItems(long count) {
    if (count < 0 || count > MAX_EMPTY_ITEMS - emptyItems) {
      throw new Fault("there are more than " + MAX_EMPTY_ITEMS + " list items that take no bytes");
    }
    emptyItems += (int) count;
    countEmpty(count);
  }

  public final void countEmpty(long count) {
    long limit = Math.max(MAX_EMPTY_VALUES, (long) EMPTY_VALUES_PER_BYTE * bytes.length);
    if (count < 0 || count > Math.min(limit, Integer.MAX_VALUE) - emptyValues) {
      throw new Fault(
          "it holds too many values that take no bytes for this JVM's heap. Raise -Xmx to read it");
    }
    emptyValues += (int) count;
  }

  /** Of two entries with one key, only one is written. */
  public void noteSize(int size, int entries, Map<?, ?> map) {
    if (size != entries) {
      irregular = true;
      refuseMergedKeys(map);
    }
  }

  /** Different keys that are not UTF-8 can read as one String, which would lose an entry. */
  private static void refuseMergedKeys(Map<?, ?> map) {
    for (Object key : map.keySet()) {
      if (key instanceof String text && text.indexOf('\uFFFD') >= 0) {
        throw new Fault(
            "two keys of a map are equal as Strings, and may differ in bytes that are not UTF-8");
      }
    }
  }
}
