package dev.carryover.enhancer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;

/**
 * Searches the texts in a class file without parsing the rest. The agent does so for every class of
 * an application, and ASM would refuse those of a Java that is newer than it knows.
 */
final class ConstantPool {
  private static final int FIRST_ENTRY = 10;
  private static final int TEXT = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;

  /** By tag, the size of each other kind of entry, from section 4.4 of the JVM's specification. */
  private static final byte[] SIZES = {
    0, 0, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3
  };

  private ConstantPool() {}

  static byte[] text(String text) {
    return text.getBytes(ISO_8859_1);
  }

  /** Whether a text begins with one of these. A damaged file is searched as far as it goes. */
  static boolean has(byte[] classFile, byte[]... starts) {
    int at = FIRST_ENTRY;
    int left = at < classFile.length ? unsignedShort(classFile, at - 2) - 1 : 0;
    while (left > 0 && at + 3 <= classFile.length) {
      int tag = classFile[at] & 0xFF;
      if (tag == TEXT) {
        int end = Math.min(at + 3 + unsignedShort(classFile, at + 1), classFile.length);
        for (byte[] start : starts) {
          int last = at + 2 + start.length;
          if (last < end
              && classFile[last] == start[start.length - 1]
              && Arrays.equals(classFile, at + 3, last + 1, start, 0, start.length)) {
            return true;
          }
        }
        at = end;
      } else if (tag < SIZES.length && SIZES[tag] > 0) {
        at += SIZES[tag];
      } else {
        return true; // What follows a new kind of entry cannot be told, so ASM must try.
      }
      left -= tag == LONG || tag == DOUBLE ? 2 : 1;
    }
    return false;
  }

  private static int unsignedShort(byte[] bytes, int at) {
    return (bytes[at] & 0xFF) << 8 | (bytes[at + 1] & 0xFF);
  }
}
