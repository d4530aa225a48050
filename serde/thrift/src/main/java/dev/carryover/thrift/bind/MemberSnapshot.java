package dev.carryover.thrift.bind;

import dev.carryover.thrift.idl.IdlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A way to tell cheaply that a field still holds what was read, so that its bytes can be copied. It
 * serves values that cannot change in place, and containers of them.
 */
enum MemberSnapshot {
  NONE,
  VALUE,
  ITEMS,
  ENTRIES;

  static MemberSnapshot of(ThriftCodec codec) {
    if (codec instanceof ListOrSetCodec items) {
      return isImmutable(items.element()) ? ITEMS : NONE;
    } else if (codec instanceof ThriftMapCodec map) {
      return isImmutable(map.key()) && isImmutable(map.element()) ? ENTRIES : NONE;
    }
    return isImmutable(codec) ? VALUE : NONE;
  }

  private static boolean isImmutable(ThriftCodec codec) {
    return codec.type() != IdlType.BaseType.BINARY
        && (codec instanceof BaseTypeCodec
            || codec instanceof ScalarTextCodec
            || codec.type() instanceof IdlType.Enumeration);
  }

  boolean isOfContainer() {
    return this == ITEMS || this == ENTRIES;
  }

  /** The value itself, unless it is a container that would not show a change. */
  @Nullable Object take(@Nullable Object value) {
    if (value == null || !isOfContainer() || value instanceof EncodedList) {
      return value;
    } else if (this == ITEMS) {
      // A test for a class is faster than one for an interface.
      return value instanceof ArrayList<?> list
          ? list.toArray()
          : ((Collection<?>) value).toArray();
    }
    Map<?, ?> map = (Map<?, ?>) value;
    Object[] parts = new Object[2 * map.size()];
    int at = 0;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      parts[at++] = entry.getKey();
      parts[at++] = entry.getValue();
    }
    return parts;
  }

  /** False also when it cannot tell. */
  boolean matches(@Nullable Object taken, @Nullable Object value) {
    if (taken == null || value == null || this == NONE) {
      return taken == null && value == null;
    }
    return this == VALUE ? taken == value || taken.equals(value) : holdsSame(taken, value);
  }

  private boolean holdsSame(Object taken, Object value) {
    if (taken instanceof EncodedList list) {
      return list.isAsRead() && (list == value || list.equals(value));
    }
    // A generic value may hold anything.
    return (this == ITEMS ? value instanceof Collection : value instanceof Map)
        && take(value) instanceof Object[] parts
        && Arrays.equals((Object[]) taken, parts);
  }
}
