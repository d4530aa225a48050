package dev.carryover;

import dev.carryover.spi.Binding;
import dev.carryover.spi.Format;
import dev.carryover.spi.Origin;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Copies a value deeply and remembers which copy stands for which original. */
final class Copier {
  private final IdentityHashMap<Object, Object> copies = new IdentityHashMap<>(8);

  private final UnaryOperator<UnknownFields> unknown;
  private final @Nullable Origin origin;

  /** The copy's records hold what the function makes of their originals' unknown fields. */
  Copier(UnaryOperator<UnknownFields> unknown) {
    this(unknown, null);
  }

  /** The origin, if there is one, copies what no format owns. */
  Copier(UnaryOperator<UnknownFields> unknown, @Nullable Origin origin) {
    this.unknown = unknown;
    this.origin = origin;
  }

  Map<Object, Object> copies() {
    return copies;
  }

  @SuppressWarnings("unchecked") // A copy is of the type under which the original is declared.
  <T> T copy(T value) {
    return value == null ? value : (T) copyOf(value);
  }

  private Object copyOf(Object value) {
    if (value instanceof String || value instanceof Number || value instanceof Enum<?>) {
      return value;
    }
    if (value instanceof Collection<?> items) {
      List<@Nullable Object> copy = new ArrayList<>(items.size());
      items.forEach(item -> copy.add(copy(item)));
      return copy;
    }
    if (value instanceof Map<?, ?> entries) {
      Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
      entries.forEach((key, item) -> copy.put(copy(key), copy(item)));
      return copy;
    }
    if (value instanceof byte[] bytes) {
      return bytes.clone();
    }
    if (value instanceof ByteBuffer bytes) {
      return ByteBuffer.allocate(bytes.remaining()).put(bytes.duplicate()).flip();
    }
    if (value instanceof UnknownFields fields) {
      return unknown.apply(fields);
    }
    if (value instanceof Record) {
      return remembered(
          value, record -> Binding.of(record.getClass()).rebuild(record, this::copyOf));
    }
    Format owner = Formats.owning(value.getClass());
    if (owner == null) {
      Origin source = origin;
      return source != null && source.canCopy(value.getClass())
          ? remembered(value, part -> source.copy(part, this::copyOf))
          : value;
    }
    // Text carries nothing, and hashing a new object by identity is slow.
    return value instanceof CharSequence
        ? owner.copy(value, this::copyOf)
        : remembered(value, part -> owner.copy(part, this::copyOf));
  }

  private Object remembered(Object value, UnaryOperator<Object> duplicate) {
    Object copy = copies.get(value);
    if (copy == null) {
      copy = duplicate.apply(value);
      copies.put(value, copy);
    }
    return copy;
  }
}
