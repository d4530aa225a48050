package dev.carryover.support;

import org.jspecify.annotations.Nullable;

/** Objects compared by identity, as for schemas whose own equality is slow or blind to aliases. */
public record IdentityKey(@Nullable Object first, @Nullable Object second, @Nullable Object third) {
  public IdentityKey(@Nullable Object first) {
    this(first, null, null);
  }

  public IdentityKey(@Nullable Object first, @Nullable Object second) {
    this(first, second, null);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof IdentityKey that
        && first == that.first
        && second == that.second
        && third == that.third;
  }

  @Override
  public int hashCode() {
    return (System.identityHashCode(first) * 31 + System.identityHashCode(second)) * 31
        + System.identityHashCode(third);
  }
}
