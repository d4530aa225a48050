package dev.carryover.carry;

import static java.util.Objects.requireNonNull;

import dev.carryover.UnknownFields;
import dev.carryover.bind.Conversion;
import dev.carryover.bind.Conversions;
import dev.carryover.bind.SetWithRepeats;
import dev.carryover.spi.Format;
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
  @SuppressWarnings("JavaUtilDate") // Applications have them.
  private Object copyOf(Object value) {
    if (Records.isImmutableScalar(value)) {
      return value;
    }
    Conversion conversion = Conversions.ofValue(value);
    if (conversion != null) {
      Object wire = conversion.write(value);
      return requireNonNull(conversion.read(wire == null ? null : copyOf(wire)));
    }
    if (value instanceof Collection<?> items) {
      List<@Nullable Object> copy = new ArrayList<>(items.size());
      for (Object item : SetWithRepeats.elementsOf(items)) {
        copy.add(item == null ? null : copyOf(item));
      }
      return value instanceof Set ? SetWithRepeats.setOf(copy) : copy;
    }
    if (value instanceof Map<?, ?> entries) {
      Map<Object, @Nullable Object> copy = Values.emptyLike(entries);
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        Object item = entry.getValue();
        copy.put(copy(entry.getKey()), item == null ? null : copyOf(item));
      }
      return copy;
    }
    if (value instanceof Optional<?> optional) {
      return optional.map(this::copyOf);
    }
    if (value.getClass().isArray()) {
      return copyOfArray(value);
    }
    if (value instanceof Date date) {
      return date.clone();
    }
    if (value instanceof ByteBuffer bytes) {
      return ByteBuffer.allocate(bytes.remaining()).put(bytes.duplicate()).flip();
    }
    RecordView record = Records.view(value);
    if (record == null) {
      Format holder = Records.holder(value);
      return holder == null ? value : holder.copy(value);
    }
    int count = record.fields().size();
    List<@Nullable Object> values = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      Object part = record.get(i);
      values.add(part == null ? null : copyOf(part));
    }
    UnknownFields place = record.place();
    return record.with(values, place == null ? UnknownFields.none() : unknown.apply(place));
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
