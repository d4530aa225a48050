package dev.carryover.carry;

import static java.util.Objects.requireNonNull;

import dev.carryover.UnknownFields;
import dev.carryover.bind.Conversion;
import dev.carryover.bind.Conversions;
import dev.carryover.bind.Library;
import dev.carryover.bind.SetWithRepeats;
import dev.carryover.bind.classes.TypeUse;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.Format;
import dev.carryover.spi.Origin;
import dev.carryover.spi.RecordView;
import dev.carryover.support.Fault;
import dev.carryover.support.FieldName;
import dev.carryover.support.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Does what {@code without} asks for, in every format.
 *
 * <p>A path is followed through the value's known fields, lists and maps to the record that does
 * not know the next step. That record's place then hides the rest of the path. The records on the
 * way are copied, so the application's value stays as it is, and so does the same record where
 * another path leads to it.
 */
public final class Removal {
  /** A value, and for a top-level one the origin that its wrapper lends it. */
  public record Result(@Nullable Object value, @Nullable Origin origin) {}

  /**
   * A record, list or map that was taken apart.
   *
   * @param paths what to remove from each part
   * @param rebuild makes a copy from what is left of the parts
   * @param hides whether the copy differs even if its parts do not
   */
  private record Parts(
      List<? extends @Nullable Object> values,
      IntFunction<List<FieldPath>> paths,
      Function<List<@Nullable Object>, Object> rebuild,
      boolean hides) {}

  /** A check follows only the given path, and copies nothing. */
  private final boolean onlyChecks;

  /** Whether plain classes are seen as Jackson sees them. */
  private final boolean asBeans;

  /** What is left of the origin of the record that was last taken apart. */
  private @Nullable Origin left;

  /** Null leaves the places that were stored as they are. */
  private StoredFields.@Nullable Opener opener;

  /** If set, it gets what is left of each record's own origin. */
  private @Nullable IdentityHashMap<Origin, Origin> originsLeft;

  private Removal(boolean onlyChecks, boolean asBeans) {
    this.asBeans = asBeans;
    this.onlyChecks = onlyChecks;
  }

  /** Applies the paths of the wrapper and of every place in the value, and opens stored places. */
  public static Result apply(
      @Nullable Object value,
      UnknownFields lent,
      boolean asBeans,
      StoredFields.@Nullable Opener opener) {
    Removal removal = new Removal(false, asBeans);
    removal.opener = opener;
    return removal.apply(value, lent);
  }

  /** By identity, what the paths in a value's places leave of each origin in it. */
  static IdentityHashMap<Origin, Origin> originsLeftIn(Object value) {
    IdentityHashMap<Origin, Origin> left = new IdentityHashMap<>();
    Removal removal = new Removal(false, wasReadAsBean(value, null));
    removal.originsLeft = left;
    removal.apply(value, UnknownFields.none());
    return left;
  }

  /** Whether the path may lead into a record that has a place of its own. */
  static boolean mayReachParts(@Nullable Origin origin, FieldPath path) {
    FieldPath own =
        RemovalPaths.withoutTypeName(
            path, origin == null ? null : origin.value(), List.of(), origin);
    return !own.isLastStep()
        && (origin == null || own.hasPosition() || !origin.names().contains(own.first()));
  }

  private Result apply(@Nullable Object value, UnknownFields lent) {
    try {
      return fromTop(value, lent);
    } catch (IllegalArgumentException e) {
      throw new Fault(String.valueOf(e.getMessage()), e);
    } catch (StackOverflowError e) {
      throw Cursor.outOfStack();
    }
  }

  /** Refuses now a path that would fail when this value is written. */
  public static void check(@Nullable Object value, @Nullable Origin origin, FieldPath path) {
    try {
      new Removal(true, wasReadAsBean(value, origin))
          .fromTop(value, PendingRemovals.pending(origin, List.of(path)));
    } catch (Fault e) {
      throw new IllegalArgumentException("Cannot remove \"" + path.text() + "\"" + e.describe(), e);
    }
  }

  /**
   * The value less what the path names in the records within it, so that they stay without it
   * wherever they go next. The same goes for its own place, which may be stored without a wrapper.
   */
  public static @Nullable Object applyWithin(
      @Nullable Object value, @Nullable Origin origin, FieldPath path) {
    try {
      Format owner = Records.holder(value);
      if (owner != null
          && Records.typeName(value) != null
          && Records.view(requireNonNull(value)) == null) {
        return owner.without(value, origin, path.dotted());
      }
      if (path.isLastStep()) {
        try {
          return value == null ? null : notedIn(value, path, wasReadAsBean(value, origin));
        } catch (Origin.RemovalPending cannotWait) {
          // A GenericRecord shows its unknown fields, so its copy needs the path applied.
        }
      }
      return apply(
              value,
              PendingRemovals.pending(origin, List.of(path)),
              wasReadAsBean(value, origin),
              null)
          .value();
    } catch (Fault e) {
      throw new IllegalArgumentException("Cannot remove \"" + path.text() + "\"" + e.describe(), e);
    }
  }

  /** A copy whose place notes the path, or the value itself if its place has no such field. */
  private static Object notedIn(Object value, FieldPath path, boolean asBean) {
    RecordView view = Records.view(value, asBean);
    UnknownFields place = view == null ? null : view.place();
    Origin own = PendingRemovals.originOf(place);
    if (view == null
        || place == null
        || own == null
        || (hide(own, List.of(path)).names().equals(own.names())
            && !own.hasLeftOutOf(path.dotted()))) {
      return value;
    }
    List<@Nullable Object> values = new ArrayList<>();
    view.fields().forEach(any -> values.add(view.get(values.size())));
    return view.with(values, PendingRemovals.adding(place, path));
  }

  private static boolean wasReadAsBean(@Nullable Object value, @Nullable Origin lent) {
    RecordView view = value == null || lent != null ? null : Records.view(value);
    Origin origin = view == null ? lent : PendingRemovals.originOf(view.place());
    return origin != null && origin.format().dialect().library() == Library.JACKSON;
  }

  /** One origin less those of the paths that lead into its own unknown fields. */
  static Origin hide(Origin origin, List<FieldPath> paths) {
    Origin left = origin;
    for (FieldPath path : paths) {
      FieldPath own = RemovalPaths.withoutTypeName(path, origin.value(), List.of(), origin);
      left = own.hasPosition() ? left : left.hiding(own.dotted());
    }
    return left;
  }

  private Result fromTop(@Nullable Object value, UnknownFields lent) {
    Conversion conversion = value == null ? null : Conversions.ofValue(value);
    if (conversion != null) {
      RemovalPaths.refuseNamesConvertedAway(
          TypeUse.of(requireNonNull(value).getClass()), PendingRemovals.pathsOf(lent));
      Result wire = fromTop(conversion.write(value), lent);
      return new Result(conversion.read(wire.value), wire.origin);
    }
    RecordView view = value == null ? null : Records.view(value, asBeans);
    if (view != null && value != null) {
      Parts parts = partsOfRecord(value, view, lent, List.of());
      Origin origin = left;
      return new Result(from(value, parts, 1), origin);
    }
    Origin origin = PendingRemovals.originOf(lent);
    List<FieldPath> paths = PendingRemovals.pathsOf(lent);
    if (Records.typeName(value) == null) {
      return new Result(from(value, partsOf(value, paths), 0), origin);
    }
    // An encoder may ignore another format's origin, and would ignore the paths with it.
    if (origin != null && !origin.format().equals(Records.holder(value))) {
      Origin rest = origin.isEmpty() ? null : RemovalPaths.hideFromTop(origin, paths, value);
      if (rest != null && !rest.isEmpty() && !onlyChecks) {
        throw new Fault("the value carries " + rest.names() + " from another format");
      }
      origin = null;
    }
    return new Result(
        value,
        RemovalPaths.hideFromTop(
            origin != null ? origin : Records.originWithin(value), paths, value));
  }

  /** Only this small method recurses, so that the deepest value that can be read fits the stack. */
  private @Nullable Object from(@Nullable Object value, @Nullable Parts parts, int depth) {
    if (parts == null) {
      return value;
    }
    if (depth > Cursor.MAX_DEPTH) {
      throw Cursor.tooDeep();
    }
    boolean changed = parts.hides;
    List<@Nullable Object> values = new ArrayList<>(parts.values.size());
    for (Object part : parts.values) {
      Parts inner = partsOf(part, parts.paths.apply(values.size()));
      Object after =
          inner == null ? part : from(part, inner, isContainer(part) ? depth : depth + 1);
      changed |= !isSame(after, part);
      values.add(after);
    }
    return changed && !onlyChecks ? parts.rebuild.apply(values) : value;
  }

  /** Null if there is nothing within the value to look at. */
  private @Nullable Parts partsOf(@Nullable Object value, List<FieldPath> paths) {
    if (value == null || isScalar(value) || (onlyChecks && paths.isEmpty())) {
      return null;
    }
    Conversion conversion = Conversions.ofValue(value);
    if (conversion != null) {
      RemovalPaths.refuseNamesConvertedAway(TypeUse.of(value.getClass()), paths);
      return new Parts(
          Collections.singletonList(conversion.write(value)),
          any -> paths,
          values -> requireNonNull(conversion.read(values.get(0))),
          false);
    }
    if (value instanceof Collection<?> items) {
      return new Parts(
          new ArrayList<>(SetWithRepeats.elementsOf(items)),
          position -> RemovalPaths.at(position, paths),
          values -> value instanceof Set ? toSet(values, items.size()) : values,
          false);
    }
    if (value instanceof Map<?, ?> entries) {
      return partsOfMap(entries, paths);
    }
    if (value instanceof Optional<?> optional) {
      return new Parts(
          optional.stream().toList(),
          any -> paths,
          values -> Optional.ofNullable(values.get(0)),
          false);
    }
    if (value instanceof Object[] elements) {
      return new Parts(
          Arrays.asList(elements),
          position -> RemovalPaths.at(position, paths),
          values -> values.toArray(Arrays.copyOf(elements, 0)),
          false);
    }
    RecordView view = Records.view(value, asBeans);
    if (view != null) {
      return partsOfRecord(value, view, UnknownFields.none(), paths);
    }
    if (!paths.isEmpty() && Records.typeName(value) != null) {
      throw RemovalPaths.known(paths.get(0));
    }
    return null;
  }

  private static boolean isContainer(@Nullable Object value) {
    return value instanceof Collection
        || value instanceof Map
        || value instanceof Optional
        || value instanceof Object[];
  }

  private static boolean isScalar(Object value) {
    return Records.isImmutableScalar(value) || value instanceof CharSequence;
  }

  /** Keys are parts too, since Thrift's may be records. */
  private static Parts partsOfMap(Map<?, ?> entries, List<FieldPath> paths) {
    for (FieldPath path : paths) {
      // As in attributes.ssn, where the application has that very entry in hand.
      if (entries.entrySet().stream()
          .anyMatch(entry -> RemovalPaths.isKeyOfPlainData(path.first(), entry))) {
        throw RemovalPaths.known(path);
      }
      // As in spares.red.serial, which would pass for a field "red" that no writer has.
      if (!path.isLastStep()
          && entries.entrySet().stream()
              .anyMatch(entry -> RemovalPaths.isKeyButNoField(path.first(), entry))) {
        throw new IllegalArgumentException(
            "\""
                + path.text()
                + "\" names a key of a map. Leave it out to remove the field from every entry");
      }
    }
    List<@Nullable Object> keysAndValues = new ArrayList<>(2 * entries.size());
    entries.forEach((key, value) -> Collections.addAll(keysAndValues, key, value));
    return new Parts(
        keysAndValues,
        index -> RemovalPaths.at(index / 2, paths),
        values -> {
          Map<@Nullable Object, @Nullable Object> copy = Values.emptyLike(entries);
          for (int i = 0; i < values.size(); i += 2) {
            copy.put(values.get(i), values.get(i + 1));
          }
          return distinct(copy, copy.size(), entries.size());
        },
        false);
  }

  private static Object toSet(List<@Nullable Object> values, int sizeBefore) {
    Set<@Nullable Object> set = SetWithRepeats.setOf(values);
    return distinct(set, set.size(), sizeBefore);
  }

  private static Object distinct(Object copy, int size, int sizeBefore) {
    if (size < sizeBefore) {
      throw new IllegalArgumentException(
          "without the removed field, two keys of a map or elements of a set are equal");
    }
    return copy;
  }

  private Parts partsOfRecord(
      Object record, RecordView view, UnknownFields lent, List<FieldPath> inherited) {
    UnknownFields place = view.place();
    Origin own = PendingRemovals.originOf(place);
    Origin origin = own != null ? own : PendingRemovals.originOf(lent);
    List<FieldName> known = view.fields().subList(0, view.knownCount());
    List<FieldPath> paths = new ArrayList<>(inherited);
    // A wrapper and its value's place may both have noted a path.
    UnknownFields noted = lent;
    for (FieldPath path : PendingRemovals.pathsOf(onlyChecks ? null : place)) {
      noted = PendingRemovals.adding(noted, path);
    }
    for (FieldPath path : PendingRemovals.pathsOf(noted)) {
      paths.add(RemovalPaths.withoutTypeName(path, record, known, origin));
    }
    boolean opens = false;
    if (opener != null && origin instanceof StoredFields stored) {
      origin = stored.open(opener, record, paths);
      opens = true;
    }
    Map<Integer, List<FieldPath>> below = new HashMap<>();
    for (FieldPath path : paths) {
      int field = RemovalPaths.knownField(path, known, origin);
      if (origin != null && !path.hasPosition() && origin.names().contains(path.first())) {
        // Fields that came from another type may have the name of one of this type's.
        origin = origin.hiding(path.dotted());
        if (field < 0 || path.isLastStep()) {
          continue;
        }
      }
      if (field >= 0 && !path.isLastStep()) {
        below.computeIfAbsent(field, any -> new ArrayList<>()).add(path.rest());
        TypeUse converted = view instanceof ObjectView object ? object.convertedType(field) : null;
        if (converted != null) {
          RemovalPaths.refuseNamesConvertedAway(converted, List.of(path.rest()));
        }
        String name = known.get(field).name();
        if (origin != null && RemovalPaths.hasDottedName(origin, path)) {
          origin = origin.hiding(path.dotted());
        }
        if (origin != null && !path.hasPosition() && origin.hasLeftOutOf(name)) {
          // An entry that was left out of a map may hold a record too.
          origin = origin.hiding(name + "." + path.rest().dotted());
        }
      } else if (field < 0) {
        if (view.takesAllFields()) {
          throw new IllegalArgumentException(
              "\""
                  + path.text()
                  + "\" would be in the value's @JsonAnyGetter map, so remove it there");
        }
        RemovalPaths.refuseIfAstray(path, view, origin, PendingRemovals.pathsOf(lent).isEmpty());
        origin = RemovalPaths.hideIn(origin, path);
      } else if (origin != null && origin.hasLeftOutOf(known.get(field).name())) {
        origin = origin.hiding(known.get(field).name());
      } else {
        throw RemovalPaths.known(path);
      }
    }
    List<@Nullable Object> values = new ArrayList<>(view.fields().size());
    for (int i = 0; i < view.fields().size(); i++) {
      values.add(onlyChecks && !below.containsKey(i) ? null : view.get(i));
    }
    left = origin;
    if (originsLeft != null && own != null && origin != null) {
      originsLeft.merge(own, origin, Removal::same);
    }
    UnknownFields rest = PendingRemovals.applied(origin, PendingRemovals.pathsOf(place));
    return new Parts(
        values,
        field -> below.getOrDefault(field, List.of()),
        after -> view.with(after, rest),
        place != null && (opens || !paths.isEmpty()));
  }

  private static Origin same(Origin one, Origin other) {
    if (!one.equals(other)) {
      throw new Fault(
          "one record is in the value twice, and a field is removed from only one of the two. Store Carried.of(value).without(path).value()");
    }
    return one;
  }

  @SuppressWarnings("ReferenceEquality") // A part that is equal may still have lost a field.
  private static boolean isSame(@Nullable Object one, @Nullable Object other) {
    return one == other;
  }
}
