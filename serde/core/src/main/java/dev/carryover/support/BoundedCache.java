package dev.carryover.support;

import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A bounded cache for the warm path. A hit in the small table in front writes to no shared memory;
 * races on it are harmless because entries are immutable. Loading holds no lock, so a slow load
 * delays only the threads that need it.
 *
 * <p>The oldest entry goes first, so that all of a serde's caches let go of the same schemas. With
 * Caffeine's eviction by frequency each keeps different ones, and together they go on growing.
 */
public final class BoundedCache<K, V> {
  private static final int CAPACITY = 1000;
  private static final int SLOT_BITS = 9;
  private static final int NEIGHBOURS = 6;

  private record Entry<K, V>(K key, V value) {
    boolean isFor(K wanted) {
      return wanted == key || wanted.equals(key);
    }
  }

  @SuppressWarnings("unchecked")
  private final @Nullable Entry<K, V>[] front =
      (Entry<K, V>[]) new Entry<?, ?>[(1 << SLOT_BITS) + NEIGHBOURS];

  private final Map<K, V> all = new ConcurrentHashMap<>();
  private final Queue<K> oldestFirst = new ArrayDeque<>();

  /** Most caches only ever hold one key, and the person benchmark shows what hashing it costs. */
  private @Nullable Entry<K, V> first;

  /** The cached value, or null. */
  public @Nullable V find(K key) {
    Entry<K, V> usual = first;
    return usual != null && usual.isFor(key) ? usual.value : findInFront(key);
  }

  private @Nullable V findInFront(K key) {
    Entry<K, V> entry = front[slotOf(key)];
    return entry != null && entry.isFor(key) ? entry.value : findBehind(key);
  }

  public V get(K key, Function<? super K, ? extends V> loader) {
    V value = find(key);
    if (value != null) {
      return value;
    }
    V loaded = loader.apply(key);
    V earlier = all.putIfAbsent(key, loaded);
    return earlier == null ? admit(key, loaded) : promote(key, earlier);
  }

  public V put(K key, V value) {
    return all.put(key, value) == null ? admit(key, value) : promote(key, value);
  }

  /** What is in front may be in constant use without leaving a trace, so it stays. */
  private synchronized V admit(K key, V value) {
    oldestFirst.add(key);
    while (oldestFirst.size() > CAPACITY) {
      K oldest = oldestFirst.remove();
      Entry<K, V> entry = front[slotOf(oldest)];
      if (entry != null && entry.isFor(oldest)) {
        oldestFirst.add(oldest);
      } else {
        all.remove(oldest);
      }
    }
    return promote(key, value);
  }

  private @Nullable V findBehind(K key) {
    V value = all.get(key);
    return value == null ? null : promote(key, value);
  }

  private V promote(K key, V value) {
    Entry<K, V> entry = new Entry<>(key, value);
    front[slotOf(key)] = entry;
    Entry<K, V> usual = first;
    if (usual == null || usual.isFor(key)) {
      first = entry;
    }
    return value;
  }

  /** The key's own slot, or a free one near it. With none, it takes another key's. */
  private int slotOf(K key) {
    int home = (key.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - SLOT_BITS);
    for (int slot = home; slot < home + NEIGHBOURS; slot++) {
      Entry<K, V> entry = front[slot];
      if (entry == null || entry.isFor(key)) {
        return slot;
      }
    }
    return home;
  }
}
