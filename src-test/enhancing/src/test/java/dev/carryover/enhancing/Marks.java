package dev.carryover.enhancing;

import dev.carryover.UnknownFields;
import java.util.Map;
import java.util.Set;

/** Unknown fields that only say whose they are. */
public final class Marks extends UnknownFields {
  private final String name;

  private Marks(String name) {
    this.name = name;
  }

  public static <T> T mark(T record, String name) {
    return UnknownFields.attach(record, new Marks(name));
  }

  /** The record's mark, or nothing. */
  public static String markOf(Object record) {
    return String.join(",", UnknownFields.of(record).names());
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
