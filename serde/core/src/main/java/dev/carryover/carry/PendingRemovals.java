package dev.carryover.carry;

import dev.carryover.UnknownFields;
import dev.carryover.spi.Origin;
import dev.carryover.spi.RecordView;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Unknown fields together with paths to remove. A path applies to whichever value holds this when
 * it is written, so until then it is only noted.
 */
public final class PendingRemovals extends Origin.WithRemovals {
  private final @Nullable Origin origin;
  private final List<FieldPath> paths;

  /** The paths are kept even then, because a record's constructor may ask for them again. */
  private final boolean applied;

  private PendingRemovals(@Nullable Origin origin, List<FieldPath> paths, boolean applied) {
    this.origin = origin;
    this.paths = paths;
    this.applied = applied;
  }

  public static UnknownFields pending(@Nullable Origin origin, List<FieldPath> paths) {
    return of(origin, paths, false);
  }

  public static UnknownFields applied(@Nullable Origin origin, List<FieldPath> paths) {
    return of(origin, paths, true);
  }

  private static UnknownFields of(@Nullable Origin origin, List<FieldPath> paths, boolean applied) {
    return !paths.isEmpty()
        ? new PendingRemovals(origin, paths, applied)
        : origin != null ? origin : UnknownFields.none();
  }

  public static UnknownFields adding(UnknownFields fields, FieldPath path) {
    List<FieldPath> paths = pathsOf(fields);
    List<FieldPath> all = new ArrayList<>(paths.size() + 1);
    for (FieldPath earlier : paths) {
      if (earlier.text().equals(path.text())) {
        return fields;
      }
      all.add(earlier);
    }
    all.add(path);
    return pending(originOf(fields), all);
  }

  /** Whether the value is a record whose own place has paths that are yet to be applied. */
  public static boolean isPendingIn(@Nullable Object value) {
    RecordView view = value == null ? null : Records.view(value);
    return view != null && view.place() instanceof PendingRemovals redacted && !redacted.applied;
  }

  public static @Nullable Origin originOf(@Nullable UnknownFields fields) {
    return fields instanceof Origin origin
        ? origin
        : fields instanceof PendingRemovals redacted ? redacted.origin : null;
  }

  public static List<FieldPath> pathsOf(@Nullable UnknownFields fields) {
    return fields instanceof PendingRemovals redacted ? redacted.paths : List.of();
  }

  /** The origin less what is removed from it, where its record is not at hand. */
  static @Nullable Origin leftToStore(UnknownFields fields) {
    if (!(fields instanceof PendingRemovals pending) || pending.applied) {
      return originOf(fields);
    }
    for (FieldPath path : pending.paths) {
      if (Removal.mayReachParts(pending.origin, path)) {
        throw new Fault(
            "\"%s\" is yet to be removed from the records within this one, which would be stored with it. Remove it with Carried.of(value).without(path).value()"
                .formatted(path.text()));
      }
    }
    return originOf(pending.left());
  }

  @Override
  protected @Nullable Origin afterRemovals() {
    if (!applied) {
      throw new Origin.RemovalPending();
    }
    return origin;
  }

  @Override
  public boolean isEmpty() {
    return left().isEmpty();
  }

  @Override
  public Set<String> names() {
    return left().names();
  }

  @Override
  protected Map<String, ?> content() {
    return contentOf(left());
  }

  private UnknownFields left() {
    return origin == null ? UnknownFields.none() : Removal.hide(origin, paths);
  }
}
