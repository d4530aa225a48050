package dev.carryover.thrift.protocol;

import dev.carryover.spi.Body;

/** The bytes of a field's header in one number: their count, above the bytes from the lowest up. */
final class FieldHeader {
  /** The compact protocol's codes, by type. That of a bool is for true, and the next for false. */
  static final byte[] CODES = {0, 0, 1, 3, 7, 0, 4, 0, 5, 0, 6, 8, 12, 11, 10, 9, 13};

  private FieldHeader() {}

  static long of(int type, int id, int previousId, boolean compact) {
    if (!compact) {
      return 3L << 32 | (id & 0xFF) << 16 | (id & 0xFF00) | type;
    }
    int delta = id - previousId;
    return delta > 0 && delta <= 15 ? 1L << 32 | delta << 4 | CODES[type] : withVarint(type, id);
  }

  private static long withVarint(int type, int id) {
    long bytes = CODES[type];
    int count = 1;
    for (long rest = Body.zigzag(id); count == 1 || rest != 0; rest >>>= 7) {
      bytes |= (rest > 0x7F ? (rest & 0x7F) | 0x80 : rest) << (8 * count++);
    }
    return (long) count << 32 | bytes;
  }

  static int length(long header) {
    return (int) (header >>> 32);
  }
}
