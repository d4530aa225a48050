package dev.carryover.support;

import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A bounded cache for the warm path. A hit writes to no shared memory. Loading holds no lock, so a
 * slow load delays only the threads that need it.
 *
 * <p>The oldest entry goes first, so that all of a serde's caches let go of the same schemas. With
 * Caffeine's eviction by frequency each keeps different ones, and together they go on growing.
 */
public final class BoundedCache<K, V> {
  private static final int CAPACITY = 1000;

  private record Entry<K, V>(K key, V value) {
    boolean isFor(K wanted) {
      return wanted == key || wanted.equals(key);
    }
  }

  private final Map<K, V> all = new ConcurrentHashMap<>();
  private final Queue<K> oldestFirst = new ArrayDeque<>();

  /** Most caches only ever hold one key, and the person benchmark shows what hashing it costs. */
  private @Nullable Entry<K, V> first;

  /** The cached value, or null. */
  public @Nullable V find(K key) {
    Entry<K, V> usual = first;
    return usual != null && usual.isFor(key) ? usual.value : all.get(key);
  }

  public V get(K key, Function<? super K, ? extends V> loader) {
    V value = find(key);
    return value != null ? value : putIfAbsent(key, loader.apply(key));
  }

  private synchronized V putIfAbsent(K key, V value) {
    V earlier = all.get(key);
    return earlier != null ? earlier : put(key, value);
  }

  public synchronized V put(K key, V value) {
    Entry<K, V> usual = first;
    if (usual == null || usual.isFor(key)) {
      first = new Entry<>(key, value);
    }
    // The first key is never queued, and so stays.
    if (all.put(key, value) == null && usual != null) {
      oldestFirst.add(key);
      if (oldestFirst.size() >= CAPACITY) {
        all.remove(oldestFirst.remove());
      }
    }
    return value;
  }
}
