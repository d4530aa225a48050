package dev.carryover.support;

/**
 * A struct takes memory for each field of its type, set or not, and an empty one is a byte or two
 * of a record. So the fields that one record's structs may have are limited by the record's size.
 */
public final class FieldBudget {
  /** Enough for any number of four-byte values of a union with 1,000 members. */
  private static final int FOR_EACH_BYTE = 256;

  private static final int AT_LEAST = 1 << 20;

  private FieldBudget() {}

  public static long of(int bytes) {
    return AT_LEAST + (long) FOR_EACH_BYTE * bytes;
  }

  /** What is left of the budget. Throws if that is less than nothing. */
  public static long spend(long budget, int fields) {
    if (budget < fields) {
      throw new Fault(
          "it holds too many nearly empty values of a wide type for a record of its size");
    }
    return budget - fields;
  }
}
