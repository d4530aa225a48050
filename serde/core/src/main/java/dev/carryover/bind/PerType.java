package dev.carryover.bind;

import java.util.Objects;
import java.util.function.Function;

/**
 * A format's value for each declared type, such as its codec. It lives as long as the class does.
 */
public final class PerType<V> {
  private final Function<DeclaredType, V> make;

  public PerType(Function<DeclaredType, V> make) {
    this.make = make;
  }

  /** Threads that race may each make a value, but all get the same one. */
  @SuppressWarnings("unchecked") // Only values of V are stored under this key.
  public V get(DeclaredType type) {
    Object known = type.cached.get(this);
    if (known == null) {
      Object made = make.apply(type);
      known = Objects.requireNonNullElse(type.cached.putIfAbsent(this, made), made);
    }
    return (V) known;
  }
}
