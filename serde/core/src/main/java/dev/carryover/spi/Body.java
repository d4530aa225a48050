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

  // Only JDK types are left on the thread, so that it never pins this library's class loader.
  private static final ThreadLocal<byte[][]> SPARE = ThreadLocal.withInitial(() -> new byte[1][]);

  private final byte[][] spare = SPARE.get();
  protected byte[] buffer;
  protected int position = START;

  protected Body() {
    byte[] borrowed = spare[0];
    spare[0] = null;
    buffer = borrowed == null ? new byte[1024] : borrowed;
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
    if (buffer.length <= MAX_KEPT) {
      spare[0] = buffer;
    }
  }
}
