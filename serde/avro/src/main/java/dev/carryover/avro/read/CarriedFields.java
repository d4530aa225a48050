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
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What a record brings to a write besides its known fields: its writer's other fields, less those
 * that were removed. A writer is compiled for one of these and compares it by identity, so equal
 * ones are shared.
 */
public final class CarriedFields {

  private record Variant(
      Set<String> hidden, Set<String> removedPaths, boolean isRestored, boolean isDecoded) {}

  public final AvroLayout layout;

  /** The dotted paths, in the writer's names, of the unknown fields that were removed. */
  public final Set<String> hidden;

  /** Whether the writer's schema still holds the record, with a default for each removed field. */
  public final boolean fitsWriter;

  /** The paths as the application gave them, which may be in the output schema's names. */
  public final Set<String> removedPaths;

  /** Whether known fields may hold {@link ValueRestorer.Verbatim} values. */
  public final boolean isRestored;

  /** Whether the unknown fields are values, with no bytes to copy. */
  public final boolean isDecoded;

  // Made on first use, since most records need none. A race only makes them twice.
  private volatile @Nullable Set<String> names;
  private volatile @Nullable BoundedCache<String, CarriedFields> byRemovedPath;
  private volatile @Nullable BoundedCache<Variant, CarriedFields> variants;

  /** All that was read. */
  CarriedFields(AvroLayout layout) {
    this(layout, new Variant(Set.of(), Set.of(), false, false));
  }

  private CarriedFields(AvroLayout layout, Variant variant) {
    this.layout = layout;
    this.hidden = variant.hidden;
    this.removedPaths = variant.removedPaths;
    this.isRestored = variant.isRestored;
    this.isDecoded = variant.isDecoded;
    this.fitsWriter = hidden.isEmpty() || UnknownContent.haveDefaults(layout, hidden);
  }

  private CarriedFields shared(Variant variant) {
    CarriedFields asRead = layout.carried();
    if (variant.hidden.isEmpty()
        && variant.removedPaths.isEmpty()
        && !variant.isRestored
        && !variant.isDecoded) {
      return asRead;
    }
    BoundedCache<Variant, CarriedFields> known = asRead.variants;
    if (known == null) {
      known = new BoundedCache<>();
      asRead.variants = known;
    }
    return known.get(variant, unused -> new CarriedFields(layout, variant));
  }

  CarriedFields restored() {
    return shared(new Variant(hidden, removedPaths, true, isDecoded));
  }

  CarriedFields decoded() {
    return shared(new Variant(hidden, removedPaths, isRestored, true));
  }

  /** These with only what matters to a schema, which is the removals. */
  public CarriedFields forSchema() {
    return isRestored || isDecoded ? shared(new Variant(hidden, removedPaths, false, false)) : this;
  }

  /** These less the field at a path that the application gave. */
  CarriedFields hiding(String path) {
    if (layout.unknown.isEmpty() && !layout.isFallback()) {
      return this;
    }
    BoundedCache<String, CarriedFields> known = byRemovedPath;
    if (known == null) {
      known = new BoundedCache<>();
      byRemovedPath = known;
    }
    return known.get(
        path,
        unused ->
            shared(
                new Variant(
                    plus(hidden, UnknownContent.pathsFor(layout, path, layout.wire)),
                    plus(removedPaths, Stream.of(path)),
                    isRestored,
                    isDecoded)));
  }

  /** These less the fields at paths in the writer's names. */
  public CarriedFields hidingAll(Stream<String> paths) {
    return shared(new Variant(plus(hidden, paths), removedPaths, isRestored, isDecoded));
  }

  /** These less the fields that would go out under a removed name, because they were renamed. */
  public CarriedFields under(Schema target) {
    return hidingAll(
        removedPaths.stream().flatMap(path -> UnknownContent.pathsFor(layout, path, target)));
  }

  private static Set<String> plus(Set<String> paths, Stream<String> more) {
    return Stream.concat(paths.stream(), more).collect(Collectors.toUnmodifiableSet());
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

  /** What the span carries, or null if the record is written just as a fresh one is. */
  public static @Nullable CarriedFields of(@Nullable AvroSpan span) {
    if (span == null) {
      return null;
    }
    CarriedFields carried = span.carried();
    return carried.layout.carries || carried.isRestored ? carried : null;
  }

  /** Called by generated code. */
  public static boolean is(@Nullable AvroSpan span, @Nullable CarriedFields expected) {
    return of(span) == expected;
  }

  /** Whether the bytes of the very Java record that was read may stand for it under the target. */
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
