package dev.carryover.avro;

import dev.carryover.avro.RecordShape.Member;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What a record brings to a write besides its known fields. Writers are compiled for one cargo and
 * compare it by identity, so its {@link Layout} hands out one instance for each.
 */
final class Cargo {
  enum State {
    AS_READ,
    /** Known fields may hold {@link Restorer.Verbatim} values. */
    RESTORED,
    /** The unknown fields are values, with no bytes to copy. */
    DECODED
  }

  final Layout layout;

  /** Dotted paths of unknown fields that the application removed. */
  final Set<String> hidden;

  final State state;

  // Made on first use, since only removing needs them. A race only makes them twice.
  private volatile @Nullable Set<String> names;
  private volatile @Nullable BoundedCache<String, Cargo> byRemovedPath;

  Cargo(Layout layout, Set<String> hidden, State state) {
    this.layout = layout;
    this.hidden = hidden;
    this.state = state;
  }

  /** The names of the unknown fields that are left. */
  Set<String> names() {
    Set<String> known = names;
    if (known == null) {
      known = Unknowns.names(this);
      names = known;
    }
    return known;
  }

  /** This cargo less the field at a path. It is this very one if the path removes nothing. */
  Cargo hiding(String path) {
    BoundedCache<String, Cargo> known = byRemovedPath;
    if (known == null) {
      known = new BoundedCache<>();
      byRemovedPath = known;
    }
    return known.get(
        path,
        unused -> {
          Set<String> more = new HashSet<>(hidden);
          return more.addAll(Unknowns.pathsFor(layout, path)) ? layout.cargo(more, state) : this;
        });
  }

  /** The span's cargo, or null if the record is written just as a fresh one is. */
  static @Nullable Cargo of(@Nullable Span span) {
    if (span == null) {
      return null;
    }
    Cargo cargo = span.cargo();
    return cargo.layout.carries || cargo.state == State.RESTORED ? cargo : null;
  }

  /** Called by generated code. */
  static boolean is(@Nullable Span span, @Nullable Cargo expected) {
    return of(span) == expected;
  }

  /**
   * Whether an untouched record's bytes may stand for it under the target. Copying the address and
   * the items as they came earned a tenth of the order benchmark.
   */
  boolean mayBeCopied(RecordShape shape, Schema target) {
    return this == layout.cargo()
        && shape.isSameType(layout.shape)
        && layout.isCopyable()
        && Pairing.sameEncoding(layout.wire, target);
  }

  /** The exact shape of what the writer wrote, less what is hidden. */
  Shape shape() {
    return prune(layout.exact.shape(), hidden);
  }

  static Shape prune(Shape shape, Set<String> paths) {
    if (paths.isEmpty()) {
      return shape;
    }
    if (shape instanceof Shape.Choice choice) {
      return new Shape.Choice(
          shape.schema(),
          shape.kind(),
          choice.alternatives().stream().map(each -> prune(each, paths)).toList());
    }
    if (shape instanceof Shape.Sequence list) {
      return new Shape.Sequence(shape.schema(), shape.kind(), prune(list.element(), paths));
    }
    if (shape instanceof Shape.Dictionary map) {
      return new Shape.Dictionary(
          shape.schema(), shape.kind(), map.key(), prune(map.value(), paths));
    }
    if (!(shape instanceof RecordShape record)) {
      return shape;
    }
    List<Member> kept = new ArrayList<>();
    for (Member member : record.members()) {
      if (!paths.contains(member.name())) {
        kept.add(
            new Member(
                member.field(), prune(member.shape(), Names.below(paths, member.name())), null));
      }
    }
    return RecordShape.pruned(record.schema()).define(kept);
  }
}
