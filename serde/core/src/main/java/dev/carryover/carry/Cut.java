package dev.carryover.carry;

import dev.carryover.bind.classes.TypeUse;
import dev.carryover.spi.Origin;
import dev.carryover.spi.RecordView;
import dev.carryover.support.FieldName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What some paths take from one record. A path leads on into a field that the record's type knows,
 * or else its origin hides it.
 */
final class Cut {
  /** What is left of the record's origin. */
  @Nullable Origin origin;

  /** For each field, the rest of the paths that lead into it. Null if none does. */
  private @Nullable List<FieldPath> @Nullable [] below;

  Cut(@Nullable Origin origin) {
    this.origin = origin;
  }

  boolean leadsOn() {
    return below != null;
  }

  List<FieldPath> below(int field) {
    List<FieldPath> paths = below == null ? null : below[field];
    return paths == null ? List.of() : paths;
  }

  /**
   * Follows one more path.
   *
   * @param isPlacesOwn whether it comes from a place, and not from a wrapper
   */
  void add(FieldPath path, RecordView view, boolean isPlacesOwn) {
    List<FieldName> known = RemovalPaths.knownFields(view);
    int field = RemovalPaths.knownField(path, known, origin);
    if (field < 0) {
      addUnknown(path, view, isPlacesOwn);
      return;
    }
    String name = known.get(field).name();
    // Fields that came from another type may have the name of one of this type's.
    boolean hasNamesake = carries(path);
    if (hasNamesake) {
      hide(path.dotted());
    }
    if (!path.isLastStep()) {
      leadInto(field, path.rest(), view);
      // An entry that was left out of a map may hold a record too.
      if (origin != null && !path.hasPosition() && origin.hasLeftOutOf(name)) {
        hide(name + "." + path.rest().dotted());
      }
    } else if (!hasNamesake) {
      if (origin == null || !origin.hasLeftOutOf(name)) {
        throw RemovalPaths.known(path);
      }
      hide(name);
    }
  }

  private void addUnknown(FieldPath path, RecordView view, boolean isPlacesOwn) {
    if ((view.takesAllFields() || !path.isLastStep()) && !carries(path)) {
      if (view.takesAllFields()) {
        throw new IllegalArgumentException(
            "\"%s\" would be in the value's @JsonAnyGetter map, so remove it there"
                .formatted(path.text()));
      }
      RemovalPaths.refuseIfAstray(path, view, origin, isPlacesOwn);
    }
    origin = RemovalPaths.hideIn(origin, path);
  }

  /**
   * In JSON a name may have dots, so a carried {@code id.ssn} may lie beside a known {@code id}.
   */
  private boolean carries(FieldPath path) {
    return origin != null && !path.hasPosition() && path.beginsWithOneOf(origin.names());
  }

  private void hide(String path) {
    origin = origin == null ? null : origin.hiding(path);
  }

  @SuppressWarnings("unchecked") // The array holds only such lists.
  private void leadInto(int field, FieldPath rest, RecordView view) {
    TypeUse converted = view instanceof ObjectView object ? object.convertedType(field) : null;
    if (converted != null) {
      RemovalPaths.refuseNamesConvertedAway(converted, List.of(rest));
    }
    if (below == null) {
      below = (List<FieldPath>[]) new List<?>[view.size()];
    }
    below[field] = rest.after(below(field));
  }
}
