package dev.carryover.avro.read;

import dev.carryover.avro.bind.AvroArray;
import dev.carryover.avro.bind.AvroMap;
import dev.carryover.avro.bind.AvroMember;
import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.bind.AvroUnion;
import dev.carryover.avro.schema.SchemaTypes;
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
 * compare it by identity, so its {@link AvroLayout} hands out one instance for each.
 */
public final class CarriedFields {
  public enum State {
    AS_READ,
    /** Known fields may hold {@link ValueRestorer.Verbatim} values. */
    RESTORED,
    /** The unknown fields are values, with no bytes to copy. */
    DECODED
  }

  public final AvroLayout layout;

  /** Dotted paths of unknown fields that the application removed. */
  public final Set<String> hidden;

  public final State state;

  // Made on first use, since only removing needs them. A race only makes them twice.
  private volatile @Nullable Set<String> names;
  private volatile @Nullable BoundedCache<String, CarriedFields> byRemovedPath;

  CarriedFields(AvroLayout layout, Set<String> hidden, State state) {
    this.layout = layout;
    this.hidden = hidden;
    this.state = state;
  }

  /** The names of the unknown fields that are left. */
  Set<String> names() {
    Set<String> known = names;
    if (known == null) {
      known = UnknownContent.names(this);
      names = known;
    }
    return known;
  }

  /** This cargo less the field at a path. It is this very one if the path removes nothing. */
  CarriedFields hiding(String path) {
    BoundedCache<String, CarriedFields> known = byRemovedPath;
    if (known == null) {
      known = new BoundedCache<>();
      byRemovedPath = known;
    }
    return known.get(
        path,
        unused -> {
          Set<String> more = new HashSet<>(hidden);
          return more.addAll(UnknownContent.pathsFor(layout, path))
              ? layout.carried(more, state)
              : this;
        });
  }

  /** The span's cargo, or null if the record is written just as a fresh one is. */
  public static @Nullable CarriedFields of(@Nullable AvroSpan span) {
    if (span == null) {
      return null;
    }
    CarriedFields carried = span.carried();
    return carried.layout.carries || carried.state == State.RESTORED ? carried : null;
  }

  /** Called by generated code. */
  public static boolean is(@Nullable AvroSpan span, @Nullable CarriedFields expected) {
    return of(span) == expected;
  }

  /**
   * Whether an untouched record's bytes may stand for it under the target. Copying the address and
   * the items as they came earned a tenth of the order benchmark.
   */
  public boolean mayBeCopied(AvroRecord shape, Schema target) {
    return this == layout.carried()
        && shape.isSameType(layout.shape)
        && layout.isCopyable()
        && SchemaTypes.sameEncoding(layout.wire, target);
  }

  /** The exact shape of what the writer wrote, less what is hidden. */
  public AvroShape shape() {
    return prune(layout.exact.shape(), hidden);
  }

  public static AvroShape prune(AvroShape shape, Set<String> paths) {
    if (paths.isEmpty()) {
      return shape;
    }
    if (shape instanceof AvroUnion choice) {
      return new AvroUnion(
          shape.schema(),
          shape.kind(),
          choice.alternatives().stream().map(each -> prune(each, paths)).toList());
    }
    if (shape instanceof AvroArray list) {
      return new AvroArray(shape.schema(), shape.kind(), prune(list.element(), paths));
    }
    if (shape instanceof AvroMap map) {
      return new AvroMap(shape.schema(), shape.kind(), map.key(), prune(map.value(), paths));
    }
    if (!(shape instanceof AvroRecord record)) {
      return shape;
    }
    List<AvroMember> kept = new ArrayList<>();
    for (AvroMember member : record.members()) {
      if (!paths.contains(member.name())) {
        kept.add(
            new AvroMember(
                member.field(), prune(member.shape(), Names.below(paths, member.name())), null));
      }
    }
    return AvroRecord.pruned(record.schema()).define(kept);
  }
}
