package dev.carryover.protobuf.wire;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.Mode;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;

/** Reads Protobuf's wire format. No value may reach past the end of the message that holds it. */
public final class WireInput extends Cursor {
  public static final int VARINT = WireFormat.WIRETYPE_VARINT;
  public static final int FIXED64 = WireFormat.WIRETYPE_FIXED64;
  public static final int SIZED = WireFormat.WIRETYPE_LENGTH_DELIMITED;
  public static final int GROUP = WireFormat.WIRETYPE_START_GROUP;
  public static final int GROUP_END = WireFormat.WIRETYPE_END_GROUP;
  static final int FIXED32 = WireFormat.WIRETYPE_FIXED32;

  /** Field numbers below this have a tag of at most two bytes. */
  public static final int PEEKED_NUMBERS = 2048;

  /** The most bytes of a varint that cannot have more than 64 bits. */
  public static final int SAFE_VARINT = 9;

  /** The most bytes of a varint that every 32-bit type holds. */
  public static final int SAFE_VARINT32 = 4;

  /** How many times over the input may be copied to join messages that come in pieces. */
  private static final int MAX_JOINS = 16;

  public Mode mode;

  /** The record types that are given no unknown fields, in a mode that keeps the others'. */
  public Set<Class<?>> dropping = Set.of();

  /**
   * Whether the messages of a list are being read as one. What a later one overrides here is still
   * there for a reader that has the list, so it is kept.
   */
  public boolean keepsOverridden;

  /** The end of the message being read. */
  public int limit;

  private long joinable;

  public WireInput(byte[] bytes, int start, int limit, Mode mode) {
    super(bytes, start);
    this.limit = limit;
    this.mode = mode;
    this.joinable = (long) MAX_JOINS * bytes.length;
  }

  public WireInput(byte[] bytes, int start, int limit) {
    this(bytes, start, limit, Mode.CARRY);
  }

  public static int wireType(FieldDescriptor field) {
    return field.getLiteType().getWireType();
  }

  /** Whether the field may arrive with this wire type. Numbers may come packed or not. */
  public static boolean accepts(FieldDescriptor field, int wireType) {
    return wireType == wireType(field) || (wireType == SIZED && field.isPackable());
  }

  public boolean hasMore() {
    return position < limit;
  }

  public int tag() {
    long tag = small();
    if (tag < 8 || tag > 0xFFFFFFFFL) {
      throw new Fault("a field number is out of range; the body may not be Protobuf");
    }
    return (int) tag;
  }

  /** Moves past the next tag if it is this one, whose number is among {@link #PEEKED_NUMBERS}. */
  public boolean takes(int tag) {
    int at = position;
    if (tag < 0x80) {
      if (at >= limit || bytes[at] != tag) {
        return false;
      }
      position = at + 1;
    } else {
      if (at + 1 >= limit || bytes[at] != (byte) (tag | 0x80) || bytes[at + 1] != tag >>> 7) {
        return false;
      }
      position = at + 2;
    }
    return true;
  }

  /** Whether the next tag has at most two bytes, and a lower number than this. */
  public boolean isBefore(int number) {
    int at = position;
    if (at + 1 >= limit) {
      return false;
    }
    int first = bytes[at];
    return (first >= 0 ? first : (first & 0x7F) | (bytes[at + 1] & 0xFF) << 7) >>> 3 < number;
  }

  /** A tag or length, which nearly always takes one or two bytes. */
  private long small() {
    int at = position;
    if (at + 1 < limit) {
      int first = bytes[at];
      if (first >= 0) {
        position = at + 1;
        return first;
      }
      int second = bytes[at + 1];
      if (second >= 0) {
        position = at + 2;
        return (first & 0x7F) | (second << 7);
      }
    }
    return number(VARINT);
  }

  /** A number's bits as the wire has them. */
  public long number(int wireType) {
    long bits =
        wireType == VARINT
            ? readVarint()
            : wireType == FIXED64 ? (long) LONG.get(bytes, take(8)) : (int) INT.get(bytes, take(4));
    if (position > limit) {
      throw truncated();
    }
    return bits;
  }

  /** The bits of several numbers, which the caller has seen to end before the limit. */
  public void numbers(int wireType, long[] into, int from, int to) {
    if (wireType == FIXED64) {
      int start = take(8 * (to - from));
      for (int i = from; i < to; i++) {
        into[i] = (long) LONG.get(bytes, start + 8 * (i - from));
      }
    } else {
      for (int i = from; i < to; i++) {
        into[i] = wireType == VARINT ? readVarint() : number(wireType);
      }
    }
  }

  /**
   * Whether the rest is whole numbers. It decodes none, and does not move.
   *
   * @param longest the most bytes that a varint may have, from 4 to 12
   */
  public boolean hasOnlyNumbers(int wireType, int longest) {
    if (wireType != VARINT) {
      return (limit - position) % widthOf(wireType) == 0;
    }
    long recent = 0; // A bit for each of the last bytes, set if its varint goes on.
    long tooLong = 0;
    int at = position;
    for (; at <= limit - 8; at += 8) {
      long goesOn = ((long) LONG.get(bytes, at) & HIGH_BITS) >>> 7;
      recent = recent << 8 | (goesOn * 0x8040201008040201L) >>> 56;
      tooLong |= runsOf(longest, recent);
    }
    for (; at < limit; at++) {
      recent = recent << 1 | bytes[at] >>> 31;
    }
    return (tooLong | runsOf(longest, recent) | (recent & 1)) == 0;
  }

  /** The bits at which that many set bits in a row end. */
  private static long runsOf(int length, long bits) {
    bits &= bits >>> 1;
    bits &= bits >>> 2;
    bits &= bits >>> Math.min(4, length - 4);
    return bits & bits >>> Math.max(0, length - 8);
  }

  private static int widthOf(int wireType) {
    return wireType == FIXED64 ? 8 : 4;
  }

  /** How many numbers end before the limit. */
  public int countNumbers(int wireType) {
    if (wireType != VARINT) {
      return (limit - position) / widthOf(wireType);
    }
    int count = 0;
    int at = position;
    for (; at <= limit - 8; at += 8) {
      count += Long.bitCount(~(long) LONG.get(bytes, at) & HIGH_BITS);
    }
    for (; at < limit; at++) {
      count += ~bytes[at] >>> 31;
    }
    return count;
  }

  public int length() {
    long length = small();
    if (length < 0 || length > limit - position) {
      throw impossible("length", length, limit - position);
    }
    return (int) length;
  }

  /** Moves past a sized value or a group, and returns where its content lies. */
  public ByteRange content(int tag) {
    if ((tag & 7) == SIZED) {
      int length = length();
      position += length;
      return new ByteRange(bytes, position - length, position);
    }
    enter();
    int start = position;
    for (int end = start, next = tag(); ; end = position, next = tag()) {
      if (next == tag + 1) {
        leave();
        return new ByteRange(bytes, start, end);
      }
      skip(next);
    }
  }

  public void skip(int tag) {
    switch (tag & 7) {
      case SIZED -> {
        int length = length();
        position += length;
      }
      case VARINT, FIXED64, FIXED32 -> number(tag & 7);
      case GROUP -> content(tag);
      default ->
          throw new Fault(
              "a field has a wire type that cannot begin one; the body may not be Protobuf");
    }
  }

  public String string() {
    int length = length();
    int start = position;
    position += length;
    String text = text(bytes, start, length);
    if (hasReplaced(text, bytes, start, length)) {
      throw new DoesNotFitSchemaException("the bytes are not UTF-8, which a string must be");
    }
    return text;
  }

  /** Reads within the range until {@link #resume} is given the result. */
  public ByteRange visit(ByteRange range) {
    ByteRange rest = new ByteRange(bytes, position, limit);
    resume(range);
    return rest;
  }

  public void resume(ByteRange range) {
    bytes = range.bytes();
    position = range.start();
    limit = range.end();
  }

  /** Protobuf merges a message that occurs twice, which is the same as reading both as one. */
  public ByteRange join(List<?> pieces) {
    int size = pieces.stream().mapToInt(piece -> ((ByteRange) piece).size()).sum();
    joinable -= size;
    if (joinable < 0) {
      throw new Fault(
          "messages are split at more than " + MAX_JOINS + " levels, which is the limit");
    }
    ByteBuffer all = ByteBuffer.allocate(size);
    for (Object piece : pieces) {
      ByteRange range = (ByteRange) piece;
      all.put(range.bytes(), range.start(), range.size());
    }
    return new ByteRange(all.array(), 0, size);
  }

  /** The failure as a fault that begins with the top-level type. */
  public static Fault named(Throwable failure, Descriptor root) {
    return failure instanceof RuntimeException e ? Fault.of(e).in(root.getName()) : outOfStack();
  }
}
