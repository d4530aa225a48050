package dev.carryover.protobuf;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the {@link Linker} found out about one record, and about those within it. */
final class Links {
  /** For a value that is written without linking. */
  static final Links NONE = new Links(null, Set.of(), new Object[0]);

  /** The span as it was read, or null for a fresh record. */
  final @Nullable Span span;

  /** The paths to leave out of what the span carries. */
  final Set<String> hidden;

  /** The record's values, taken once, since an accessor may make a new copy each time. */
  final @Nullable Object[] cells;

  private final Map<Integer, Map<Object, Links>> byField = new HashMap<>();

  Links(@Nullable Span span, Set<String> hidden, @Nullable Object[] cells) {
    this.cells = cells;
    this.span = span;
    this.hidden = hidden;
  }

  /** Adds a record that the field holds, and returns its earlier links if it is there twice. */
  @Nullable Links put(int number, Object record, Links links) {
    return byField.computeIfAbsent(number, unused -> new IdentityHashMap<>()).put(record, links);
  }

  Links of(int number, Object record) {
    return this == NONE ? NONE : requireNonNull(byField.getOrDefault(number, Map.of()).get(record));
  }

  @Nullable Object[] cellsOf(Shape shape, Object record) {
    return this == NONE ? shape.cellsOf(record) : cells;
  }

  /** Whether these bytes may be copied for the record, if it equals what they say. */
  boolean allows(Span read) {
    return this == NONE || (span == read && hidden.isEmpty());
  }
}
