package dev.carryover.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets all serdes use one object where each would make an equal one. Only its users keep a value
 * alive, and keys name objects through {@link #same}, so this holds on to no class loader. It is
 * for the cold path: each serde has its own caches in front.
 */
public final class Shared<V> {
  private final BoundedCache<List<?>, WeakReference<V>> values = new BoundedCache<>();

  public V get(List<?> key, Supplier<V> make) {
    return get(key, any -> true, make);
  }

  /** The key's value if it has one that suits, or else a new one. A race only makes two. */
  public V get(List<?> key, Predicate<V> suits, Supplier<V> make) {
    V value = find(key);
    if (value == null || !suits.test(value)) {
      value = make.get();
      put(key, value);
    }
    return value;
  }

  public @Nullable V find(List<?> key) {
    WeakReference<V> known = values.find(key);
    return known == null ? null : known.get();
  }

  public void put(List<?> key, V value) {
    values.put(key, new WeakReference<>(value));
  }

  /** A part of a key that stands for this very object, without keeping it. */
  public static Object same(@Nullable Object object) {
    return object == null ? "" : new Same(object);
  }

  /** A part of a key that stands for a text, which may be megabytes long. */
  public static Object digest(String text) {
    try {
      byte[] sum = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return List.of(ByteBuffer.wrap(sum), text.hashCode());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }

  private static final class Same extends WeakReference<Object> {
    private final int hash;

    Same(Object object) {
      super(object);
      this.hash = System.identityHashCode(object);
    }

    @Override
    public boolean equals(Object other) {
      Object object = get();
      return other == this
          || (object != null && other instanceof Same that && that.refersTo(object));
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }
}
