package dev.carryover.carry;

import dev.carryover.UnknownFields;
import dev.carryover.spi.Origin;
import dev.carryover.support.Fault;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Unknown fields together with paths to remove. A path applies to whichever value holds this when
 * it is written, so until then it is only noted.
 */
public final class PendingRemovals extends Origin.WithRemovals {
  /** How far the paths have come. */
  enum Stage {
    NOTED,
    /**
     * The record's parts have lost them, so it may be stored. Writing follows them again, since the
     * place may have gone to a record with other parts.
     */
    CUT_FROM_PARTS,
    /** In the copy that is written. A constructor may ask for the same paths again. */
    APPLIED
  }

  private final @Nullable Origin origin;
  private final List<FieldPath> paths;
  private final Stage stage;

  private PendingRemovals(@Nullable Origin origin, List<FieldPath> paths, Stage stage) {
    this.origin = origin;
    this.paths = paths;
    this.stage = stage;
  }

  public static UnknownFields pending(@Nullable Origin origin, List<FieldPath> paths) {
    return of(origin, paths, Stage.NOTED);
  }

  public static UnknownFields applied(@Nullable Origin origin, List<FieldPath> paths) {
    return of(origin, paths, Stage.APPLIED);
  }

  static UnknownFields of(@Nullable Origin origin, List<FieldPath> paths, Stage stage) {
    return !paths.isEmpty()
        ? new PendingRemovals(origin, paths, stage)
        : origin != null ? origin : UnknownFields.none();
  }

  public static UnknownFields adding(UnknownFields fields, FieldPath path) {
    List<FieldPath> paths = pathsOf(fields);
    Stage was = fields instanceof PendingRemovals pending ? pending.stage : Stage.NOTED;
    boolean isNew = !path.isAmong(paths);
    boolean stays = was == Stage.CUT_FROM_PARTS ? path.isLastStep() : !isNew;
    return of(originOf(fields), isNew ? path.after(paths) : paths, stays ? was : Stage.NOTED);
  }

  /** See {@link Origin#overwriting}. */
  public static UnknownFields overwriting(UnknownFields fields, String knownField) {
    if (fields instanceof PendingRemovals pending && pending.origin != null) {
      return of(pending.origin.overwriting(knownField), pending.paths, pending.stage);
    }
    return fields instanceof Origin origin ? origin.overwriting(knownField) : fields;
  }

  /** Whether the value is a record whose own place has paths that are yet to be applied. */
  public static boolean isPendingIn(@Nullable Object value) {
    return Records.placeOf(value) instanceof PendingRemovals pending
        && pending.stage != Stage.APPLIED;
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
    if (!(fields instanceof PendingRemovals pending) || pending.stage == Stage.APPLIED) {
      return originOf(fields);
    }
    for (FieldPath path : pending.paths) {
      if (pending.stage == Stage.NOTED && mayReachParts(pending.origin, path)) {
        throw new Fault(
            "\"%s\" is yet to be removed from the records within this one, which would be stored with it. Remove it with Carried.of(value).without(path).value()"
                .formatted(path.text()));
      }
    }
    return originOf(pending.left());
  }

  /** Whether the path may lead into a record that has a place of its own. */
  private static boolean mayReachParts(@Nullable Origin origin, FieldPath path) {
    FieldPath own =
        RemovalPaths.withoutTypeName(path, origin == null ? null : origin.value(), null, origin);
    return !own.isLastStep()
        && (origin == null || own.hasPosition() || !origin.names().contains(own.first()));
  }

  @Override
  protected @Nullable Origin afterRemovals() {
    if (stage != Stage.APPLIED) {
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

  /** The origin less those of the paths that lead into its own unknown fields. */
  private UnknownFields left() {
    if (origin == null) {
      return UnknownFields.none();
    }
    Origin left = origin;
    for (FieldPath path : paths) {
      FieldPath own = RemovalPaths.withoutTypeName(path, origin.value(), null, origin);
      if (!own.hasPosition() && (stage == Stage.NOTED || path.isLastStep())) {
        left = left.hiding(own.dotted());
      }
    }
    return left;
  }
}
