package dev.carryover.json.bind;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered of a value that the application may change in place, so that writing can tell
 * whether it did. A record's memo is its {@link JsonOrigin}, and an immutable value is its own.
 */
final class Memo {
  enum Kind {
    /** The parts are the elements' memos. */
    LIST,
    /** Each key, and then its value's memo. */
    MAP,
    /** What each of its nodes was read as. */
    TREE,
    /** A copy of the bytes. */
    BYTES,
    /** An enum symbol that the reader lacks. The value is the constant that stands for it. */
    SYMBOL
  }

  Kind kind;

  /** What the application was handed. */
  Object value;

  @Nullable Object[] parts;
  int size;

  Memo(Kind kind, Object value, @Nullable Object[] parts, int size) {
    this.kind = kind;
    this.value = value;
    this.parts = parts;
    this.size = size;
  }

  static Memo ofBytes(Object value, byte[] content) {
    return new Memo(Kind.BYTES, value, new Object[] {content.clone()}, 1);
  }

  static @Nullable Object valueOf(@Nullable Object memo) {
    return memo instanceof Memo own
        ? own.value
        : memo instanceof JsonOrigin origin ? origin.value : memo;
  }

  /** The memo if it is of that kind, or else null. */
  static @Nullable Memo as(Kind kind, @Nullable Object memo) {
    return memo instanceof Memo own && own.kind == kind ? own : null;
  }

  static boolean hasBytes(Object memo, byte[] content) {
    Memo bytes = as(Kind.BYTES, memo);
    return bytes != null && Arrays.equals(content, (byte[]) bytes.parts[0]);
  }

  void add(@Nullable Object part) {
    if (size == parts.length) {
      parts = Arrays.copyOf(parts, 2 * size);
    }
    parts[size++] = part;
  }
}
