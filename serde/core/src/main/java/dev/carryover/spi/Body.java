package dev.carryover.spi;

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

  // Only a JDK type is left on the thread, so that it never pins this library's class loader. The
  // buffer's first byte says whether it is free, which is cheaper than taking it and putting it
  // back.
  private static final ThreadLocal<byte[]> SPARE = new ThreadLocal<>();
  private static final byte FREE = 1;

  protected byte[] buffer;
  protected int position = START;
  private boolean borrowed;

  protected Body() {
    byte[] spare = SPARE.get();
    borrowed = spare != null && spare[0] == FREE;
    buffer = spare != null && borrowed ? spare : new byte[1024];
    buffer[0] = 0;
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
    buffer = Arrays.copyOf(buffer, (int) Math.min(MAX_SIZE, Math.max(needed, 2L * buffer.length)));
    return buffer;
  }

  /** The bytes from {@code from} on: 0 to include the room for the frame, or {@link #START}. */
  public final byte[] finish(int from) {
    byte[] result = Arrays.copyOfRange(buffer, from, position);
    release();
    return result;
  }

  public final void release() {
    buffer[0] = FREE;
    if (!borrowed && buffer.length <= MAX_KEPT) {
      SPARE.set(buffer);
    }
  }
}
