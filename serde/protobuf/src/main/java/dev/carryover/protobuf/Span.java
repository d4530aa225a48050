package dev.carryover.protobuf;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The origin of a Java record: its bytes, and what was seen of each field that it knows. */
final class Span extends Source {
  final Layout layout;

  /** By cell; null for a field that was absent. */
  final @Nullable Object[] seen;

  /** Whether the fields came in the order of their numbers. */
  final boolean sorted;

  /** The span as it was read, which differs from this one once the application has amended it. */
  final Span original;

  /** The spans of the records in deep copies of this one, by identity. */
  final Map<Object, Span> copies;

  private @Nullable Object value;

  Span(Layout layout, Input.Range range, @Nullable Object[] seen, boolean sorted) {
    super(range, Set.of());
    this.layout = layout;
    this.seen = seen;
    this.sorted = sorted;
    this.original = this;
    this.copies = Map.of();
  }

  private Span(Span span, Set<String> removed, Map<Object, Span> copies) {
    super(span.range, removed);
    this.layout = span.layout;
    this.seen = span.seen;
    this.sorted = span.sorted;
    this.original = span.original;
    this.copies = copies;
    this.value = span.value;
  }

  void finish(Object record) {
    value = record;
  }

  @Override
  public Object value() {
    return requireNonNull(value);
  }

  @Override
  Descriptor wire() {
    return layout.wire;
  }

  @Override
  Known known() {
    return layout;
  }

  @Override
  Source withRemoved(Set<String> paths) {
    return new Span(this, paths, copies);
  }

  @Override
  public Span relinked(Map<Object, Object> copyByOriginal) {
    Map<Object, Span> all = new IdentityHashMap<>(copies);
    forEach(this, span -> all.put(span.value(), span.original));
    Map<Object, Span> latest = new IdentityHashMap<>();
    copyByOriginal.forEach(
        (record, copy) -> {
          Span span = all.get(record);
          if (span != null) {
            latest.put(copy, span);
          }
        });
    return new Span(this, removed, latest);
  }

  /** Visits every span in what was seen, at any depth. */
  private static void forEach(@Nullable Object seen, Consumer<Span> visitor) {
    for (Span span : within(seen)) {
      visitor.accept(span);
      for (Object part : span.seen) {
        forEach(part, visitor);
      }
    }
  }

  /** The spans that one field's value consists of. */
  static List<Span> within(@Nullable Object seen) {
    if (seen instanceof Span span) {
      return List.of(span);
    }
    Collection<?> items =
        seen instanceof Map<?, ?> map
            ? map.values()
            : seen instanceof ArrayList<?> list ? list : List.of();
    return items.stream().filter(Span.class::isInstance).map(Span.class::cast).toList();
  }

  /** Whether it makes no difference which of the two a record gets. */
  boolean isLike(Span other) {
    return wire() == other.wire()
        && Arrays.equals(
            range.bytes(),
            range.start(),
            range.end(),
            other.range.bytes(),
            other.range.start(),
            other.range.end());
  }

  /** Whether these bytes are what writing the record would say. */
  boolean standsFor(Object record, Links links) {
    if (record.getClass() != layout.shape.type || !links.allows(this)) {
      return false;
    }
    @Nullable Object[] cells = links.cellsOf(layout.shape, record);
    if (layout.shape.carries && cells[layout.shape.unknownCell] != this) {
      return false;
    }
    for (Member member : layout.members) {
      if (!member.isSame(cells[member.cell], seen[member.cell], links)) {
        return false;
      }
    }
    for (int i = 0; i < layout.shape.choices.size(); i++) {
      int cell = layout.shape.choices.get(i).cell();
      Object other = cells[cell];
      if (other == null ? seen[cell] != null : !isStandIn(other)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the record is the one that was made for this message's unknown oneof member. */
  boolean isStandIn(Object other) {
    return Shapes.of(other.getClass()).cellsOf(other)[0] == original;
  }
}
