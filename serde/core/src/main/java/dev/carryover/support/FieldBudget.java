package dev.carryover.support;

/**
 * A struct takes memory for each field of its type, set or not, and an empty one is a byte or two
 * of a record. So a small record can hold more than the heap does. One that would is refused, where
 * it would otherwise end the process, and it opens under a larger heap.
 */
public final class FieldBudget {
  /** What any record may have. A field takes 4 to 8 bytes, so these fill at most half the heap. */
  public static final long OF_HEAP = Runtime.getRuntime().maxMemory() / 16;

  /** Enough for any number of four-byte values of a union with 1,000 members. */
  private static final int FOR_EACH_BYTE = 256;

  private static final int AT_LEAST = 1 << 20;

  private FieldBudget() {}

  public static long of(int bytes) {
    return Math.max(OF_HEAP, AT_LEAST + (long) FOR_EACH_BYTE * bytes);
  }

  /** What is left of the budget. Throws if that is less than nothing. */
  public static long spend(long budget, int fields) {
    if (budget < fields) {
      throw new Fault(
          "it holds too many nearly empty values of a wide type for this JVM's heap. Raise -Xmx to read it");
    }
    return budget - fields;
  }
}
