package dev.carryover.avro.read;

import dev.carryover.support.Values;
import java.util.AbstractSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** A map in which a {@code String} and a {@code Utf8} of the same text are one key. */
@SuppressWarnings("serial") // It is replaced when serialized.
public final class TextMap extends LinkedHashMap<Object, Object> implements Values.SpecialMap {
  public TextMap(int entries) {
    super(entries * 4 / 3 + 1);
  }

  /** Puts an entry without looking for its key's other form, for when all keys have one form. */
  public void fill(@Nullable Object key, @Nullable Object value) {
    super.put(key, value);
  }

  /** The key in the form that the map has, or as it is given if the map has neither. */
  private @Nullable Object asHeld(@Nullable Object key) {
    if (super.containsKey(key) || !(key instanceof CharSequence)) {
      return key;
    }
    Object other = key instanceof String text ? new Utf8(text) : key.toString();
    return super.containsKey(other) ? other : key;
  }

  @Override
  public Map<Object, Object> emptyCopy() {
    return new TextMap(size());
  }

  @Override
  public @Nullable Object get(@Nullable Object key) {
    Object value = super.get(key);
    return value != null ? value : super.get(asHeld(key));
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return super.containsKey(asHeld(key));
  }

  /** The inherited set finds a key by either form, but would remove it only by the one it has. */
  @Override
  public Set<Object> keySet() {
    Set<Object> keys = super.keySet();
    return new AbstractSet<>() {
      @Override
      public Iterator<Object> iterator() {
        return keys.iterator();
      }

      @Override
      public int size() {
        return keys.size();
      }

      @Override
      public boolean contains(@Nullable Object key) {
        return containsKey(key);
      }

      @Override
      public boolean remove(@Nullable Object key) {
        return keys.remove(asHeld(key));
      }

      @Override
      public boolean removeAll(Collection<?> gone) {
        return keys.removeAll(allAsHeld(gone));
      }

      @Override
      public boolean retainAll(Collection<?> kept) {
        return keys.retainAll(allAsHeld(kept));
      }
    };
  }

  private Set<@Nullable Object> allAsHeld(Collection<?> keys) {
    Set<@Nullable Object> held = new HashSet<>();
    keys.forEach(key -> held.add(asHeld(key)));
    return held;
  }

  @Override
  public void putAll(Map<?, ?> entries) {
    entries.forEach(this::put);
  }

  @Override
  public @Nullable Object put(@Nullable Object key, @Nullable Object value) {
    return super.put(asHeld(key), value);
  }

  @Override
  public @Nullable Object putIfAbsent(@Nullable Object key, @Nullable Object value) {
    return super.putIfAbsent(asHeld(key), value);
  }

  @Override
  public @Nullable Object getOrDefault(@Nullable Object key, @Nullable Object absent) {
    return super.getOrDefault(asHeld(key), absent);
  }

  @Override
  public @Nullable Object remove(@Nullable Object key) {
    return super.remove(asHeld(key));
  }

  @Override
  public boolean remove(@Nullable Object key, @Nullable Object value) {
    return super.remove(asHeld(key), value);
  }

  @Override
  public @Nullable Object replace(@Nullable Object key, @Nullable Object value) {
    return super.replace(asHeld(key), value);
  }

  @Override
  public boolean replace(@Nullable Object key, @Nullable Object before, @Nullable Object after) {
    return super.replace(asHeld(key), before, after);
  }

  @Override
  public @Nullable Object computeIfAbsent(@Nullable Object key, Function<? super Object, ?> make) {
    return super.computeIfAbsent(asHeld(key), make);
  }

  @Override
  public @Nullable Object computeIfPresent(
      @Nullable Object key, BiFunction<? super Object, ? super Object, ?> change) {
    return super.computeIfPresent(asHeld(key), change);
  }

  @Override
  public @Nullable Object compute(
      @Nullable Object key, BiFunction<? super Object, ? super Object, ?> change) {
    return super.compute(asHeld(key), change);
  }

  @Override
  public @Nullable Object merge(
      @Nullable Object key, Object value, BiFunction<? super Object, ? super Object, ?> combine) {
    return super.merge(asHeld(key), value, combine);
  }

  private Object writeReplace() {
    return new LinkedHashMap<>(this);
  }
}
