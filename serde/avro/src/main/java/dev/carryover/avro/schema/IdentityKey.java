package dev.carryover.avro.schema;

import org.jspecify.annotations.Nullable;

/** Objects compared by identity. Avro's own equality is slow, and blind to docs and aliases. */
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
