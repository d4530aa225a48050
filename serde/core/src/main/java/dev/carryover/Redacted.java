package dev.carryover;

import dev.carryover.spi.Origin;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Unknown fields together with paths to remove. A path applies to whichever value holds this when
 * it is written, so until then it is only noted.
 */
final class Redacted extends Origin.WithRemovals {
  private final @Nullable Origin origin;
  private final List<FieldPath> paths;

  /** The paths are kept even then, because a record's constructor may ask for them again. */
  private final boolean applied;

  private Redacted(@Nullable Origin origin, List<FieldPath> paths, boolean applied) {
    this.origin = origin;
    this.paths = paths;
    this.applied = applied;
  }

  static UnknownFields pending(@Nullable Origin origin, List<FieldPath> paths) {
    return of(origin, paths, false);
  }

  static UnknownFields applied(@Nullable Origin origin, List<FieldPath> paths) {
    return of(origin, paths, true);
  }

  private static UnknownFields of(@Nullable Origin origin, List<FieldPath> paths, boolean applied) {
    return !paths.isEmpty()
        ? new Redacted(origin, paths, applied)
        : origin != null ? origin : UnknownFields.none();
  }

  static UnknownFields adding(UnknownFields fields, FieldPath path) {
    List<FieldPath> paths = pathsOf(fields);
    return paths.contains(path)
        ? fields
        : pending(originOf(fields), Stream.concat(paths.stream(), Stream.of(path)).toList());
  }

  static @Nullable Origin originOf(@Nullable UnknownFields fields) {
    return fields instanceof Origin origin
        ? origin
        : fields instanceof Redacted redacted ? redacted.origin : null;
  }

  static List<FieldPath> pathsOf(@Nullable UnknownFields fields) {
    return fields instanceof Redacted redacted ? redacted.paths : List.of();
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
    return left().content();
  }

  private UnknownFields left() {
    return origin == null ? UnknownFields.none() : Removal.hide(origin, paths);
  }
}
