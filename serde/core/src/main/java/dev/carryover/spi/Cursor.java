package dev.carryover.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.support.Fault;
import dev.carryover.support.OutOfStack;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;

/** A position in a body being read, with the primitives and limits that binary formats share. */
public class Cursor {
  public static final int MAX_DEPTH = 1000;

  /** The most bytes of a text that is handled as four words. */
  public static final int SHORT_TEXT = 32;

  public static final long HIGH_BITS = 0x8080808080808080L;
  public static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  public static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  public byte[] bytes;
  public int position;

  /** Whether equal values would be written with other varints, blocks or map entries. */
  public boolean irregular;

  // Short, since each byte of an object that is made for each record shows in the benchmarks.
  private short depth;
  private short deepest;

  protected Cursor(byte[] bytes, int position) {
    this.bytes = bytes;
    this.position = position;
  }

  public final void enter() {
    if (++depth > MAX_DEPTH) {
      throw tooDeep();
    }
    deepest = (short) Math.max(deepest, depth);
  }

  /** The greatest depth so far. */
  public final int deepest() {
    return deepest;
  }

  public static Fault tooDeep() {
    return new Fault("records are nested more than " + MAX_DEPTH + " deep, which is the limit");
  }

  /** A few kilobytes of input must not end a stream thread with an error. */
  public static Fault outOfStack() {
    return new OutOfStack();
  }

  public final void leave() {
    depth--;
  }

  /** Eight bytes at a time and without a branch on the length, which no predictor can learn. */
  public final long readVarint() {
    byte[] in = bytes;
    int at = position;
    if (at > in.length - 8) {
      return readVarintSlowly();
    }
    long word = (long) LONG.get(in, at);
    long stops = ~word & HIGH_BITS;
    int bits = Long.numberOfTrailingZeros(stops) + 1;
    word &= stops ^ (stops - 1);
    if (stops == 0 || (word >>> (bits - 8) == 0 && bits > 8)) {
      return readVarintSlowly();
    }
    position = at + (bits >>> 3);
    word = (word & 0x007F007F007F007FL) | ((word & 0x7F007F007F007F00L) >>> 1);
    word = (word & 0x00003FFF00003FFFL) | ((word & 0x3FFF00003FFF0000L) >>> 2);
    word = (word & 0x000000000FFFFFFFL) | ((word & 0x0FFFFFFF00000000L) >>> 4);
    return word;
  }

  private long readVarintSlowly() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      int next = bytes[take(1)];
      if (shift == 63 && (next & ~1) != 0) {
        throw new Fault(
            "a number has more than 64 bits; the bytes may be damaged, or of another schema");
      }
      value |= (long) (next & 0x7F) << shift;
      if (next >= 0) {
        irregular |= next == 0 && shift > 0;
        return value;
      }
    }
  }

  /**
   * Counts the ends of fewer than that many varints, a word at a time, for as long as all are
   * plainly valid: none is padded with a zero, and none is long enough to overflow.
   */
  protected final int skipPlainVarints(int limit, boolean ints) {
    byte[] in = bytes;
    int at = position;
    int count = 0;
    // In the word before, the bytes that end a row of so many bytes that continue.
    long ones = 0;
    long twos = 0;
    long fours = 0;
    for (; at <= in.length - 8; at += 8) {
      long word = (long) LONG.get(in, at);
      long follows = (word << 8 | ones >>> 56) & HIGH_BITS;
      ones = word & HIGH_BITS;
      long two = ones & follows;
      long four = two & (two << 16 | twos >>> 48);
      long tooLong = ints ? four : four & (four << 32 | fours >>> 32);
      long padding = (word - (HIGH_BITS >>> 7)) & ~word & follows;
      int counted = count + 8 - Long.bitCount(ones);
      if ((tooLong | padding) != 0 || counted >= limit) {
        break;
      }
      count = counted;
      twos = two;
      fours = four;
    }
    while (at > position && in[at - 1] < 0) {
      at--;
    }
    position = at;
    return count;
  }

  public static long unzigzag(long value) {
    return (value >>> 1) ^ -(value & 1);
  }

  public static boolean isShortAscii(byte[] bytes, int at, int length) {
    if (length > SHORT_TEXT || length == 0 || at + length < 8) {
      return false;
    }
    // Four words that overlap, of which a short text fills only the end.
    int last = at + length - 8;
    long all =
        (long) LONG.get(bytes, last)
            | (long) LONG.get(bytes, Math.min(at, last))
            | (long) LONG.get(bytes, Math.min(at + 8, last))
            | (long) LONG.get(bytes, Math.min(at + 16, last));
    return (all & (HIGH_BITS << (8 * Math.max(0, 8 - length)))) == 0;
  }

  /** The bytes as text, with the replacement character for any that are not UTF-8. */
  @SuppressWarnings("deprecation") // For ASCII this constructor is right, and twice as fast.
  public static String text(byte[] bytes, int at, int length) {
    return isShortAscii(bytes, at, length)
        ? new String(bytes, 0, at, length)
        : new String(bytes, at, length, UTF_8);
  }

  /** Whether {@link #text} replaced any. It is free for Latin-1, which has no such character. */
  public static boolean hasReplaced(String text, byte[] bytes, int at, int length) {
    return text.indexOf('\uFFFD') >= 0 && !isUtf8(ByteBuffer.wrap(bytes, at, length));
  }

  public static boolean isUtf8(byte[] bytes, int at, int length) {
    return isShortAscii(bytes, at, length)
        || !hasReplaced(text(bytes, at, length), bytes, at, length);
  }

  public static boolean isUtf8(ByteBuffer bytes) {
    try {
      UTF_8.newDecoder().decode(bytes);
      return true;
    } catch (CharacterCodingException e) {
      return false;
    }
  }

  /** Moves past {@code count} bytes and returns where they begin. */
  public final int take(int count) {
    int start = position;
    if (count > bytes.length - start) {
      throw truncated();
    }
    position = start + count;
    return start;
  }

  protected final Fault impossible(String what, long claimed) {
    return impossible(what, claimed, bytes.length - position);
  }

  protected static Fault impossible(String what, long claimed, int left) {
    return new Fault(
        claimed < 0
            ? "a " + what + " is negative"
            : "a %s of %d is impossible with %d bytes left; the input may be truncated"
                .formatted(what, claimed, left));
  }

  protected static Fault truncated() {
    return new Fault("the input ends inside a value; it may be truncated");
  }
}
