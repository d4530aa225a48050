package dev.carryover.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.support.Fault;
import java.util.Arrays;

/**
 * A message body being written, after room for its frame. It borrows the thread's buffer until
 * {@link #finish} or {@link #release}, so a write allocates only its result.
 */
public abstract class Body {
  /** Where the body begins. */
  public static final int START = 5;

  private static final int MAX_SIZE = Integer.MAX_VALUE - 16;
  private static final int MAX_KEPT = 4 << 20;
  private static final int LONG_RANGE = 512;

  // Only a JDK type is left on the thread, so that it never pins this library's class loader. The
  // buffer's first byte says whether it is free, which is cheaper than taking it and putting it
  // back.
  private static final ThreadLocal<byte[]> SPARE = new ThreadLocal<>();
  private static final byte FREE = 1;

  protected byte[] buffer;
  protected int position = START;
  private boolean borrowed;
  private boolean exact;

  protected Body() {
    byte[] spare = SPARE.get();
    borrowed = spare != null && spare[0] == FREE;
    buffer = spare != null && borrowed ? spare : new byte[1024];
    buffer[0] = 0;
  }

  /** A body that fills the array from {@link #START} on, so that framing it copies nothing. */
  protected Body(byte[] whole) {
    buffer = whole;
    position = whole.length;
    exact = true;
  }

  /** How many of its first bytes belong to the frame, as Protobuf's message indexes do. */
  public int framed() {
    return 0;
  }

  /** The same message with the frame of what {@link ParsedSchema#respelledAs} returned. */
  public Body framedFor(ParsedSchema respelled) {
    return this;
  }

  /**
   * Whether it holds fields that its schema does not declare, so that another may suit it better.
   */
  public boolean hasUndeclared() {
    return false;
  }

  /** For such a body: takes that version as its schema if it declares the bytes as they are. */
  public boolean isWholeUnder(ParsedSchema version) {
    return false;
  }

  /** For such a body, when no version declares it all: what goes out in its place. */
  public Body settled() {
    return this;
  }

  /** The schema that the body is written with. */
  public abstract ParsedSchema schema();

  /** The buffer with room for {@code count} more bytes. */
  protected final byte[] reserve(int count) {
    byte[] current = buffer;
    return count <= current.length - position ? current : grow(count);
  }

  private byte[] grow(int count) {
    long needed = (long) position + count;
    if (needed > MAX_SIZE) {
      throw new Fault("the value takes more than 2 GB");
    }
    borrowed = false;
    exact = false;
    buffer = Arrays.copyOf(buffer, (int) Math.min(MAX_SIZE, Math.max(needed, 2L * buffer.length)));
    return buffer;
  }

  /** Eight bytes at a time and without a branch on the length. Needs room for ten. */
  public static int putVarint(byte[] out, int at, long word) {
    if (word >>> 56 != 0) {
      for (; word >>> 7 != 0; word >>>= 7) {
        out[at++] = (byte) (word | 0x80);
      }
      out[at] = (byte) word;
      return at + 1;
    }
    int more = ((63 - Long.numberOfLeadingZeros(word | 1)) * 37) >>> 8; // Divides by 7.
    word = (word & 0x000000000FFFFFFFL) | ((word & 0x00FFFFFFF0000000L) << 4);
    word = (word & 0x00003FFF00003FFFL) | ((word & 0x0FFFC0000FFFC000L) << 2);
    word = (word & 0x007F007F007F007FL) | ((word & 0x3F803F803F803F80L) << 1);
    Cursor.LONG.set(out, at, word | (Cursor.HIGH_BITS & ((1L << (more << 3)) - 1)));
    return at + more + 1;
  }

  public static long zigzag(long value) {
    return (value << 1) ^ (value >> 63);
  }

  public final void putRange(byte[] bytes, int from, int to) {
    System.arraycopy(bytes, from, reserve(to - from), position, to - from);
    position += to - from;
  }

  /**
   * The same for a range that is likely to end the body. A long one goes straight into an array of
   * the body's size, which framing then need not copy.
   */
  public final void putLastRange(byte[] bytes, int from, int to) {
    int length = to - from;
    if (length < LONG_RANGE || length > MAX_SIZE - position || !borrowed) {
      putRange(bytes, from, to);
      return;
    }
    byte[] whole = new byte[position + length];
    System.arraycopy(bytes, from, whole, position, length);
    System.arraycopy(buffer, START, whole, START, position - START);
    release();
    buffer = whole;
    position = whole.length;
    borrowed = false;
    exact = true;
  }

  /**
   * Copies a text to a place with room for {@link Cursor#SHORT_TEXT} bytes, and tells whether that
   * is its UTF-8: only if it is ASCII and short. It spares the encoding benchmarks a loop whose end
   * no predictor can learn.
   */
  @SuppressWarnings("deprecation") // For ASCII this method is right, and allocates nothing.
  protected static boolean copyShortAscii(String text, byte[] out, int at) {
    int length = text.length();
    if (length > Cursor.SHORT_TEXT || !isLatin1(text)) {
      return false;
    }
    // With zeros after the text, the check is the same four words whatever its length.
    for (int i = 0; i < Cursor.SHORT_TEXT; i += 8) {
      Cursor.LONG.set(out, at + i, 0L);
    }
    text.getBytes(0, length, out, at);
    long all = 0;
    for (int i = 0; i < Cursor.SHORT_TEXT; i += 8) {
      all |= (long) Cursor.LONG.get(out, at + i);
    }
    return (all & Cursor.HIGH_BITS) == 0;
  }

  /**
   * The JIT reduces this loop to a look at how the string is stored. With {@code charAt}, whose
   * profile the whole JVM shares, that of JDK 25 does not.
   */
  protected static boolean isLatin1(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.codePointAt(i) > 0xFF) {
        return false;
      }
    }
    return true;
  }

  public static byte[] utf8(String text) {
    if (isLatin1(text)) {
      return text.getBytes(UTF_8);
    }
    byte[] bytes = new byte[roomFor(text)];
    return Arrays.copyOf(bytes, putUtf8(text, bytes, 0));
  }

  protected static int roomFor(String text) {
    return (int) Math.min(MAX_SIZE, 3L * text.length() + 16);
  }

  /**
   * Needs {@link #roomFor} the text, and returns its end. The JDK would write half of a surrogate
   * pair as a question mark, and branches on each letter's width.
   */
  protected static int putUtf8(String text, byte[] out, int start) {
    int at = start;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isSurrogate(c)) {
        Cursor.INT.set(out, at, fourBytes(text.codePointAt(i++)));
        at += 4;
      } else {
        // Masks for the letters that take at least two bytes, and three.
        int two = (0x7F - c) >> 31;
        int three = (0x7FF - c) >> 31;
        int inTwo = 0x80C0 | (c >> 6) | ((c & 0x3F) << 8);
        int inThree = 0x8080E0 | (c >> 12) | ((c << 2) & 0x3F00) | ((c & 0x3F) << 16);
        Cursor.INT.set(out, at, (c & ~two) | (inTwo & two & ~three) | (inThree & three));
        at += 1 - two - three;
      }
    }
    return at;
  }

  private static int fourBytes(int point) {
    if (Character.isBmpCodePoint(point)) {
      throw new Fault("the text holds half of a surrogate pair, which UTF-8 cannot");
    }
    return 0x808080F0
        | (point >> 18)
        | ((point >> 4) & 0x3F00)
        | ((point << 10) & 0x3F0000)
        | ((point & 0x3F) << 24);
  }

  /** The bytes from {@code from} on: 0 to include the room for the frame, or {@link #START}. */
  public final byte[] finish(int from) {
    if (exact && from == 0 && position == buffer.length) {
      return buffer;
    }
    byte[] result = Arrays.copyOfRange(buffer, from, position);
    release();
    return result;
  }

  public final void release() {
    if (exact) {
      return;
    }
    buffer[0] = FREE;
    if (!borrowed && buffer.length <= MAX_KEPT) {
      SPARE.set(buffer);
    }
  }
}
