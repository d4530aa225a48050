package dev.carryover.thrift.idl;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table by field id, which is an array for the ids that schemas mostly use. */
public final class IdTable<T> {
  private static final int DENSE = 1024;

  private @Nullable Object[] dense = new Object[0];
  private final Map<Integer, T> sparse = new HashMap<>();

  public void put(int id, T value) {
    if (id < 0 || id >= DENSE) {
      sparse.put(id, value);
      return;
    }
    dense = id < dense.length ? dense : Arrays.copyOf(dense, id + 8);
    dense[id] = value;
  }

  @SuppressWarnings("unchecked")
  public @Nullable T get(int id) {
    if (id < 0 || id >= DENSE) {
      return sparse.get(id);
    }
    return id < dense.length ? (T) dense[id] : null;
  }
}
