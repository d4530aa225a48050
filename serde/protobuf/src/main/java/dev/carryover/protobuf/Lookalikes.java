package dev.carryover.protobuf;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Spans by the scalars in some of their fields, so that a rebuilt record is compared with a few of
 * a long list's records and not with all.
 */
final class Lookalikes {
  private final List<Shape.Slot> slots;
  private final Map<Integer, List<Span>> byHash = new HashMap<>();

  Lookalikes(List<Span> spans, List<Shape.Slot> slots) {
    this.slots = slots;
    for (Span span : spans) {
      byHash.computeIfAbsent(hashOf(span), unused -> new ArrayList<>()).add(span);
    }
  }

  private int hashOf(Span span) {
    int hash = 0;
    for (Shape.Slot slot : slots) {
      Member was = span.layout.member(slot.number());
      hash = mix(hash, was == null ? null : was.expose(span.seen[was.cell]));
    }
    return hash;
  }

  List<Span> of(Span span) {
    return byHash.getOrDefault(hashOf(span), List.of());
  }

  /** Includes every span that has the same values as the record in those fields. */
  List<Span> of(@Nullable Object[] cells) {
    int hash = 0;
    for (Shape.Slot slot : slots) {
      hash = mix(hash, cells[slot.cell()]);
    }
    return byHash.getOrDefault(hash, List.of());
  }

  private static int mix(int hash, @Nullable Object value) {
    boolean isScalar = value instanceof String || value instanceof Number || value instanceof UUID;
    return 31 * hash + (value != null && isScalar ? value.hashCode() : 0);
  }
}
