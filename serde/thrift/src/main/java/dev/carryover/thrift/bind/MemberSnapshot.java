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

  @Nullable Object take(@Nullable Object value) {
    if (this == VALUE) {
      return value;
    } else if (value instanceof ArrayList<?> list) {
      // A test for a class is faster than one for an interface.
      return this == ITEMS ? list.toArray() : null;
    } else if (this == ITEMS && value instanceof Collection<?> items) {
      return items.toArray();
    } else if (this == ENTRIES && value instanceof Map<?, ?> map) {
      Object[] parts = new Object[2 * map.size()];
      int at = 0;
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        parts[at++] = entry.getKey();
        parts[at++] = entry.getValue();
      }
      return parts;
    }
    return null;
  }

  /** False also when it cannot tell. */
  boolean matches(@Nullable Object taken, @Nullable Object value) {
    if (taken == null || this == VALUE) {
      return taken != null && taken.equals(value);
    }
    Object[] parts = (Object[]) taken;
    if (this == ITEMS && value instanceof ArrayList<?> list) {
      int same = 0;
      while (same < parts.length && same < list.size() && parts[same] == list.get(same)) {
        same++;
      }
      return same == parts.length && same == list.size();
    }
    return Arrays.equals(parts, (Object[]) take(value));
  }
}
