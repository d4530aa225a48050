package dev.carryover.protobuf.record;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** What was seen of a map: its entries as they came, also those that a later one overrides. */
final class SeenEntries {
  private Object[] keysAndValues = new Object[8];
  private int size;

  void add(Object key, Object value) {
    if (2 * size == keysAndValues.length) {
      keysAndValues = Arrays.copyOf(keysAndValues, 4 * size);
    }
    keysAndValues[2 * size] = key;
    keysAndValues[2 * size++ + 1] = value;
  }

  int size() {
    return size;
  }

  Object key(int index) {
    return keysAndValues[2 * index];
  }

  Object value(int index) {
    return keysAndValues[2 * index + 1];
  }

  /** A new map, in which the last entry of each key counts. */
  Map<Object, Object> toMap() {
    Map<Object, Object> map = new LinkedHashMap<>(size + size / 3 + 1);
    for (int i = 0; i < size; i++) {
      map.put(key(i), value(i));
    }
    return map;
  }
}
