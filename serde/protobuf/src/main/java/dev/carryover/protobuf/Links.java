package dev.carryover.protobuf;

import java.util.Map;
import java.util.Set;

/**
 * What the {@link Linker} found out about a value.
 *
 * @param spans the span of each record that has one, by identity
 * @param hidden for each span, the paths to leave out of what it carries
 * @param held the kinds of carrying records in the value, from which its schema is made
 */
record Links(Map<Object, Span> spans, Map<Span, Set<String>> hidden, Set<Held> held) {
  /** For a value that is written without linking. */
  static final Links NONE = new Links(Map.of(), Map.of(), Set.of());

  /** A record of this shape that was read with that layout. */
  record Held(Shape shape, Layout layout) {}

  /** Whether the span's bytes may be copied for a record that equals what was read. */
  boolean allows(Object record, Span span) {
    return this == NONE || (spans.getOrDefault(record, span) == span && !hidden.containsKey(span));
  }

  Set<String> hiddenIn(Span span) {
    return this == NONE ? Set.of() : hidden.getOrDefault(span, Set.of());
  }
}
