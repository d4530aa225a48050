package dev.carryover.json.syntax;

import static dev.carryover.spi.Cursor.HIGH_BITS;
import static dev.carryover.spi.Cursor.LONG;

import java.math.BigInteger;

/**
 * Reads and prints the usual numbers, those of up to 18 digits and without an exponent, eight
 * digits at a time. Jackson's routines take the others. They go through a string, which takes
 * longer than all of this.
 */
final class Digits {
  static final int IN_A_LONG = 18;

  /** The room that printing needs. It stores whole words. */
  static final int ROOM = 40;

  private static final long ONES = 0x0101010101010101L;
  private static final long ZEROS = '0' * ONES;
  private static final long E8 = 100_000_000;

  private static final long[] TENS = new long[IN_A_LONG + 2];
  private static final long[] FIVES = new long[TENS.length];

  // The first 63 bits of each negative power of ten, and the power of two that they are times it.
  private static final long[] TENTHS = new long[TENS.length];
  private static final int[] TENTHS_SHIFT = new int[TENS.length];

  static {
    for (int i = 0; i < TENS.length; i++) {
      BigInteger power = BigInteger.TEN.pow(i);
      TENS[i] = power.longValue(); // The last overflows, and is only ever multiplied by 0.
      FIVES[i] = power.shiftRight(i).longValue();
      TENTHS_SHIFT[i] = 62 + power.subtract(BigInteger.ONE).bitLength();
      TENTHS[i] = BigInteger.ONE.shiftLeft(TENTHS_SHIFT[i]).divide(power).longValue();
    }
  }

  private Digits() {}

  /** How many of a word's first bytes are digits. */
  static int count(long word) {
    long others = ((word + (0x7F - '9') * ONES) | (word - ZEROS)) & HIGH_BITS;
    return Long.numberOfTrailingZeros(others) >>> 3;
  }

  /** The value with that many of the word's digits after it. Each step joins neighbours. */
  static long append(long value, long word, int count) {
    int half = 32 - 4 * count; // Java cannot shift by 64.
    long digits = (word & (0x0F * ONES)) << half << half;
    digits = ((digits * (10 << 8 | 1)) >>> 8) & 0x00FF00FF00FF00FFL;
    digits = ((digits * (100 << 16 | 1)) >>> 16) & 0x0000FFFF0000FFFFL;
    return value * TENS[count] + ((digits * (10_000L << 32 | 1)) >>> 32);
  }

  /**
   * The double or float that is nearest to a decimal, or NaN if it is too close to tell. The exact
   * product lies between two integers, so if both round to one value, it does too.
   */
  static double nearest(long unscaled, int scale, boolean isFloat) {
    if (unscaled == 0) {
      return 0;
    }
    long magnitude = Math.abs(unscaled);
    int shift = Long.numberOfLeadingZeros(magnitude) - 1;
    long product = Math.multiplyHigh(magnitude << shift, TENTHS[scale]);
    double below = isFloat ? (double) (float) product : (double) product;
    double above = isFloat ? (double) (float) (product + 2) : (double) (product + 2);
    long exponent = Double.MAX_EXPONENT + 64L - shift - TENTHS_SHIFT[scale];
    return below == above
        ? below * Double.longBitsToDouble((unscaled & Long.MIN_VALUE) | (exponent << 52))
        : Double.NaN;
  }

  static boolean canPrint(long value) {
    return value > -E8 * E8 && value < E8 * E8;
  }

  /** Prints an integer, and returns where it ends. */
  static int print(long value, byte[] out, int at) {
    out[at] = '-';
    at += (int) (value >>> 63);
    long magnitude = Math.abs(value);
    if (magnitude < E8) {
      return printLeading(magnitude, out, at);
    }
    long high = magnitude / E8;
    return print(spread(magnitude - high * E8), 8, out, printLeading(high, out, at));
  }

  /** Java prints the others with an exponent, but for the floats that have no fraction bit. */
  static boolean canPrint(double value) {
    return Math.abs(value) >= 1e-3 && Math.abs(value) < 1 << 23;
  }

  /**
   * Prints the shortest decimal that stands for a value with this many bits after its first.
   *
   * <p>The value is scaled by a power of ten, so that its neighbours are from 1 to 10 away. If a
   * multiple of ten is nearer to it than to them, that has the fewest digits. Otherwise the nearest
   * integer has. The product takes under 128 bits, so all of this is exact.
   */
  static int print(double value, int precision, byte[] out, int at) {
    long bits = Double.doubleToRawLongBits(value);
    long significand = ((bits & ((1L << 52) - 1)) | (1L << 52)) >>> (52 - precision);
    int fractionBits = precision - Math.getExponent(value);
    int scale = ((fractionBits * 1233) >>> 12) + 1; // Multiplies by the logarithm of 2.

    // These three are in units of 2 to the power of -shift.
    int shift = fractionBits - scale;
    long gap = FIVES[scale];
    long product = significand * gap;
    long rest = product & ((1L << shift) - 1);

    long digits = (Math.multiplyHigh(significand, gap) << -shift) | (product >>> shift);
    long tens = (digits + ((2 * rest + gap) >>> (shift + 1))) / 10 * 10;
    long nearest = digits + ((2 * rest + (1L << shift) - 1 + (digits & 1)) >>> (shift + 1));
    long isTooFar = (gap - 2 * (((digits - tens) << shift) + rest)) >> 63;
    digits = (nearest & isTooFar) | (tens & ~isTooFar);

    out[at] = '-';
    long whole = significand >>> fractionBits;
    at += (int) (bits >>> 63);
    at = whole < 10 ? print(whole << 56, 1, out, at) : printLeading(whole, out, at);
    out[at] = '.';
    return printFraction(digits - whole * TENS[scale], scale, out, at + 1);
  }

  /** Prints that many digits, less the zeros at their end. */
  private static int printFraction(long fraction, int count, byte[] out, int from) {
    long high = fraction / E8;
    long top = high / E8; // One digit, as a double has at most 17.
    long last = spread(fraction - high * E8);
    int at = print(top << 56, Math.max(0, count - 16), out, from);
    at = print(spread(high - top * E8), Math.max(0, Math.min(8, count - 8)), out, at);
    at = print(last, Math.min(8, count), out, at);
    if (last != 0) {
      return at - (Long.numberOfLeadingZeros(last) >>> 3);
    }
    at = Math.max(from + 1, at - 8);
    while (at > from + 1 && out[at - 1] == '0') {
      at--;
    }
    return at;
  }

  /** For up to eight digits. */
  private static int printLeading(long value, byte[] out, int at) {
    long digits = spread(value);
    return print(digits, 8 - (Long.numberOfTrailingZeros(digits | (1L << 56)) >>> 3), out, at);
  }

  /** Prints the last of eight spread digits. */
  private static int print(long digits, int count, byte[] out, int at) {
    LONG.set(out, at, (digits | ZEROS) >>> (64 - 8 * count));
    return at + count;
  }

  /**
   * Eight digits, one in each byte and the first lowest. Each product divides by 10000, 100, 10.
   */
  private static long spread(long value) {
    long high = (value * 109_951_163) >>> 40;
    long parts = high | ((value - high * 10_000) << 32);
    high = ((parts * 10_486) >>> 20) & 0x0000007F0000007FL;
    parts = high | ((parts - high * 100) << 16);
    high = ((parts * 103) >>> 10) & 0x000F000F000F000FL;
    return high | ((parts - high * 10) << 8);
  }
}
