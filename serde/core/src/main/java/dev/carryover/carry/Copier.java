package dev.carryover.carry;

import static java.util.Objects.requireNonNull;

import dev.carryover.UnknownFields;
import dev.carryover.bind.Conversion;
import dev.carryover.bind.Conversions;
import dev.carryover.bind.SetWithRepeats;
import dev.carryover.spi.RecordView;
import dev.carryover.support.Values;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Copies a value deeply. */
public final class Copier {
  private final UnaryOperator<UnknownFields> unknown;

  /** The copy's records hold what the function makes of their originals' unknown fields. */
  public Copier(UnaryOperator<UnknownFields> unknown) {
    this.unknown = unknown;
  }

  @SuppressWarnings("unchecked") // A copy is of the type under which the original is declared.
  public <T> T copy(T value) {
    return value == null ? value : (T) copyOf(value);
  }

  /** Plain loops and few frames, so that the deepest value that can be read fits the stack. */
  private Object copyOf(Object value) {
    if (Records.isImmutableScalar(value)) {
      return value;
    }
    Kind kind = Kind.of(value);
    switch (kind.sort) {
      case CONVERTED -> {
        Conversion conversion = requireNonNull(Conversions.ofValue(value));
        Object wire = conversion.write(value);
        return requireNonNull(conversion.read(wire == null ? null : copyOf(wire)));
      }
      case COLLECTION -> {
        List<@Nullable Object> copy =
            new ArrayList<>(SetWithRepeats.elementsOf((Collection<?>) value));
        copyEach(copy);
        return value instanceof Set ? SetWithRepeats.setOf(copy) : copy;
      }
      case MAP -> {
        Map<Object, @Nullable Object> copy = Values.emptyLike((Map<?, ?>) value);
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          Object item = entry.getValue();
          copy.put(copy(entry.getKey()), item == null ? null : copyOf(item));
        }
        return copy;
      }
      case OPTIONAL -> {
        return ((Optional<?>) value).map(this::copyOf);
      }
      default -> {}
    }
    RecordView record = kind.view(value, false);
    if (record == null) {
      return kind.owner != null ? kind.owner.copy(value) : copyOfPlain(value);
    }
    List<@Nullable Object> values = record.values();
    copyEach(values);
    UnknownFields place = record.place();
    return record.with(values, place == null ? UnknownFields.none() : unknown.apply(place));
  }

  private void copyEach(List<@Nullable Object> parts) {
    for (int i = 0; i < parts.size(); i++) {
      Object part = parts.get(i);
      if (part != null && !Records.isImmutableScalar(part)) {
        parts.set(i, copyOf(part));
      }
    }
  }

  @SuppressWarnings("JavaUtilDate") // Applications have them.
  private Object copyOfPlain(Object value) {
    if (value instanceof Date date) {
      return date.clone();
    }
    if (value instanceof ByteBuffer bytes) {
      return ByteBuffer.wrap(Values.bytes(bytes));
    }
    return value.getClass().isArray() ? copyOfArray(value) : value;
  }

  private Object copyOfArray(Object array) {
    Object copy = Array.newInstance(array.getClass().componentType(), Array.getLength(array));
    System.arraycopy(array, 0, copy, 0, Array.getLength(array));
    if (copy instanceof Object[] elements) {
      Arrays.setAll(elements, i -> copy(elements[i]));
    }
    return copy;
  }
}
