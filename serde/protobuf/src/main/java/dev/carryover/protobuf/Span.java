package dev.carryover.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import dev.carryover.protobuf.Input.Range;
import dev.carryover.spi.Origin;
import dev.carryover.support.Fault;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The origin of a Java record: its bytes, and what was seen of each field that it knows. */
final class Span extends Source {
  private static final Range NOTHING = Range.of(new byte[0]);

  final Layout layout;

  /** By cell; null for a field that was absent. */
  final @Nullable Object[] seen;

  /** Whether the fields came in the order of their numbers. */
  final boolean sorted;

  /** The record types whose unknown fields the deserializer dropped. */
  final Set<Class<?>> dropping;

  /** In the fallback of a oneof, the number of the one member that the bytes hold. Otherwise 0. */
  int member;

  private @Nullable Object value;

  Span(
      Layout layout, Range range, @Nullable Object[] seen, boolean sorted, Set<Class<?>> dropping) {
    super(range, List.of());
    this.layout = layout;
    this.seen = seen;
    this.sorted = sorted;
    this.dropping = dropping;
  }

  /** What a record's place holds, or null for none. */
  static @Nullable Span in(@Nullable Object place) {
    Source source = Origin.as(Source.class, place);
    if (source instanceof MessageSource) {
      source.requireEmpty();
    }
    return source instanceof Span span && !span.isDropped() ? span : null;
  }

  /** The span of the unknown member of a oneof that a {@code @Fallback} stands for. */
  static Span ofFallback(Object fallback, boolean carries) {
    Span span = carries ? in(Shapes.of(fallback.getClass()).cellsOf(fallback)[0]) : null;
    if (span == null || span.isEmpty()) {
      throw Fault.emptyFallback(fallback.getClass().getSimpleName());
    }
    if (span.member == 0) {
      throw new Fault("it stands for no member of a oneof, so it has no field number here");
    }
    return span;
  }

  /** What a wrapper gets in place of this span if the record's type drops its unknown fields. */
  Span dropped() {
    Span empty = new Span(layout, NOTHING, new Object[seen.length], true, dropping);
    empty.value = value;
    return empty;
  }

  private boolean isDropped() {
    return range == NOTHING;
  }

  void finish(Object record) {
    value = record;
  }

  @Override
  public @Nullable Object value() {
    return value;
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
  public @Nullable String readAs(String step) {
    Member known = memberAt(step);
    return known == null || choiceOf(known) != null ? null : known.slot.name();
  }

  @Override
  public Span hiding(String path) {
    Member known = memberAt(path);
    Shape.Choice choice = known == null ? null : choiceOf(known);
    if (choice != null) {
      throw new IllegalArgumentException(
          "\"%s\" begins with a member of a sealed component. Begin with the component, \"%s\""
              .formatted(path, choice.name()));
    }
    // A path that passes through a fallback goes on within the member that it stands for.
    return less(member == 0 ? List.of(path) : List.of(path, member + "." + path));
  }

  Span less(List<String> more) {
    Span less = new Span(layout, range, seen, sorted, dropping);
    less.paths = pathsAnd(more);
    less.member = member;
    less.value = value;
    return less;
  }

  /** The member that read the writer's field with which the path begins, if any. */
  @Nullable Member memberAt(String path) {
    return layout.member(Removals.firstNumber(path, wire(), null));
  }

  private Shape.@Nullable Choice choiceOf(Member known) {
    return layout.shape.choices.stream()
        .filter(choice -> choice.members().contains(known.slot))
        .findFirst()
        .orElse(null);
  }

  /** What a known field holds comes from the record, so paths into those are left out. */
  Removals removals() {
    return new Removals(
        paths.stream().filter(path -> memberAt(path) == null).toList(), wire(), layout);
  }

  @Override
  Set<String> removed() {
    return paths.isEmpty() ? Set.of() : removals().found;
  }

  /** Whether these bytes are what writing the record would say, so that they may be copied. */
  boolean standsFor(Object record) {
    Shape shape = layout.shape;
    if (record.getClass() != shape.type) {
      return false;
    }
    @Nullable Object[] cells = shape.cellsOf(record);
    Span own = in(cells[shape.unknownCell]);
    // A copy must not bring back what a dropping type has lost.
    if (own != this && !(own == null && dropping.contains(shape.type) && isEmpty())) {
      return false;
    }
    for (Member known : layout.members) {
      if (!known.isSame(cells[known.cell], seen[known.cell])) {
        return false;
      }
    }
    for (int i = 0; i < shape.choices.size(); i++) {
      int cell = shape.choices.get(i).cell();
      Object fallback = cells[cell];
      if (seen[cell] != (fallback == null ? null : ofFallback(fallback, true))) {
        return false;
      }
    }
    return true;
  }
}
