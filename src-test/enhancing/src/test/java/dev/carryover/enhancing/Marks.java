package dev.carryover.enhancing;

import dev.carryover.UnknownFields;
import dev.carryover.spi.Places;
import java.util.Map;
import java.util.Set;

/** Unknown fields that only say whose they are. */
public final class Marks extends UnknownFields {
  private final String name;

  private Marks(String name) {
    this.name = name;
  }

  public static <T> T mark(T record, String name) {
    Places.of(record.getClass()).set(record, new Marks(name));
    return record;
  }

  /** The record's mark, or nothing. */
  public static String markOf(Object record) {
    return String.join(",", Places.of(record.getClass()).get(record).names());
  }

  @Override
  public boolean isEmpty() {
    return false;
  }

  @Override
  public Set<String> names() {
    return Set.of(name);
  }

  @Override
  protected Map<String, ?> content() {
    return Map.of(name, name);
  }
}
