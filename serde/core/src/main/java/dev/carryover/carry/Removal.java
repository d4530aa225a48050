package dev.carryover.carry;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.carryover.UnknownFields;
import dev.carryover.bind.Conversion;
import dev.carryover.bind.Conversions;
import dev.carryover.bind.Library;
import dev.carryover.bind.SetWithRepeats;
import dev.carryover.bind.classes.TypeUse;
import dev.carryover.carry.PendingRemovals.Stage;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.Origin;
import dev.carryover.spi.RecordView;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import dev.carryover.support.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Does what {@code without} asks for, in every format.
 *
 * <p>A path is followed through the value's known fields, lists and maps to the record that does
 * not know the next step. That record's place then hides the rest of the path. Only the records
 * that lose something are copied, with those that hold them. So the application's value stays as it
 * is, and so does the same record where another path leads to it.
 */
@SuppressWarnings("ReferenceEquality") // A part that is equal may still have lost a field.
public final class Removal {
  /** A value, and for a top-level one the origin that its wrapper lends it. */
  public record Result(@Nullable Object value, @Nullable Origin origin) {}

  /** For each {@link Origin#pairing}, the paths that have passed a check. */
  private static final Cache<Object, BoundedCache<FieldPath, Boolean>> CHECKED =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  /** What the paths in a copy's place become. A check, which copies nothing, leaves them noted. */
  private final Stage stage;

  /** Whether plain classes are seen as Jackson sees them. */
  private final boolean asBeans;

  /** Whether to look at the places of the records that no path leads to. */
  private boolean looksEverywhere;

  /** Null leaves the places that were stored as they are. */
  private StoredFields.@Nullable Opener opener;

  /** If set, it gets what is left of each record's own origin. */
  private @Nullable IdentityHashMap<Origin, Origin> originsLeft;

  /** Whether a path has come to the record that hides it, and not only to an empty list, say. */
  private boolean hasArrived;

  /** The elements of a list are mostly of one class. */
  private @Nullable Kind lastKind;

  private Removal(Stage stage, boolean asBeans) {
    this.stage = stage;
    this.asBeans = asBeans;
  }

  /**
   * Applies the paths of the wrapper and of the places that it meets, and opens stored places.
   *
   * @param looksEverywhere if not, it meets only the top-level place and those on the paths
   */
  public static Result apply(
      @Nullable Object value,
      UnknownFields lent,
      boolean asBeans,
      boolean looksEverywhere,
      StoredFields.@Nullable Opener opener) {
    Removal removal = new Removal(Stage.APPLIED, asBeans);
    removal.looksEverywhere = looksEverywhere;
    removal.opener = opener;
    return removal.apply(value, lent);
  }

  /** By identity, what the paths in a value's places leave of each origin in it. */
  static IdentityHashMap<Origin, Origin> originsLeftIn(Object value) {
    IdentityHashMap<Origin, Origin> left = new IdentityHashMap<>();
    Removal removal = new Removal(Stage.APPLIED, wasReadAsBean(value, null));
    removal.looksEverywhere = true;
    removal.originsLeft = left;
    removal.apply(value, UnknownFields.none());
    return left;
  }

  private Result apply(@Nullable Object value, UnknownFields lent) {
    try {
      return fromTop(value, PendingRemovals.originOf(lent), PendingRemovals.pathsOf(lent));
    } catch (IllegalArgumentException e) {
      throw new Fault(String.valueOf(e.getMessage()), e);
    } catch (StackOverflowError e) {
      throw Cursor.outOfStack();
    }
  }

  /**
   * Refuses now a path that would fail when the origin's own value is written. Once a path has
   * passed for a type and a writer, what only a later record shows is refused when that is written.
   */
  public static void checkOnce(Origin origin, FieldPath path) {
    Object pairing = origin.pairing();
    BoundedCache<FieldPath, Boolean> passed =
        pairing == null ? null : CHECKED.get(pairing, any -> new BoundedCache<>());
    if (passed != null && passed.find(path) != null) {
      return;
    }
    Removal check = new Removal(Stage.NOTED, wasReadAsBean(null, origin));
    try {
      check.fromTop(origin.value(), origin, path.alone());
    } catch (Fault e) {
      throw refused(path, e);
    }
    if (passed != null && check.hasArrived) {
      passed.put(path, true);
    }
  }

  /**
   * The value less what the path names in the records within it, so that they stay without it
   * wherever they go next. The same goes for its own place, which may be stored without a wrapper.
   */
  public static @Nullable Object applyWithin(
      @Nullable Object value, @Nullable Origin lent, FieldPath path) {
    try {
      Kind kind = value == null ? null : Kind.of(value);
      boolean asBeans = wasReadAsBean(value, lent);
      if (value != null && kind != null) {
        Removal check = new Removal(Stage.NOTED, asBeans);
        RecordView view = Records.view(value, asBeans);
        if (view == null && kind.owner != null && kind.owner.typeName(value) != null) {
          check.fromTop(value, lent, path.alone());
          return kind.owner.without(value, lent, path.dotted());
        }
        if (view != null && kind.declaresPlace && path.isLastStep()) {
          // It is only noted, since the next type to get the place may have a field of that name.
          UnknownFields place = requireNonNull(view.place());
          Origin own = PendingRemovals.originOf(place);
          return check.fromTop(value, lent, path.alone()).origin == own || own == null
              ? value
              : view.with(PendingRemovals.adding(place, path));
        }
      }
      return new Removal(Stage.CUT_FROM_PARTS, asBeans).fromTop(value, lent, path.alone()).value;
    } catch (Fault e) {
      throw refused(path, e);
    } catch (StackOverflowError e) {
      throw refused(path, Cursor.outOfStack());
    }
  }

  private static IllegalArgumentException refused(FieldPath path, Fault why) {
    return new IllegalArgumentException(
        "Cannot remove \"" + path.text() + "\"" + why.describe(), why);
  }

  private static boolean wasReadAsBean(@Nullable Object value, @Nullable Origin lent) {
    Origin origin = lent != null ? lent : PendingRemovals.originOf(Records.placeOf(value));
    return origin != null && origin.format().dialect().library() == Library.JACKSON;
  }

  private boolean onlyChecks() {
    return stage == Stage.NOTED;
  }

  private Result fromTop(@Nullable Object value, @Nullable Origin lent, List<FieldPath> paths) {
    if (value == null || Records.isImmutableScalar(value)) {
      return new Result(value, lent);
    }
    Kind kind = Kind.of(value);
    if (kind.sort == Kind.Sort.CONVERTED) {
      Conversion conversion = conversionOf(value, paths);
      Object wire = conversion.write(value);
      Result left = fromTop(wire, lent, paths);
      return new Result(left.value == wire ? value : conversion.read(left.value), left.origin);
    }
    RecordView view = kind.view(value, asBeans);
    if (view != null) {
      UnknownFields place = view.place();
      Cut cut = cutOf(value, view, place, lent, paths, List.of());
      Object left = fromRecord(value, view, place, cut, 1);
      boolean isAsGiven = left == value && lent == null && paths.isEmpty();
      return new Result(left, isAsGiven ? null : cut.origin);
    }
    if (Records.typeName(value) == null) {
      return new Result(from(value, paths, 1), lent);
    }
    if (paths.isEmpty() && !(lent instanceof StoredFields)) {
      return new Result(value, lent);
    }
    Origin origin = lent;
    // An encoder may ignore another format's origin, and would ignore the paths with it.
    if (origin != null && !origin.format().equals(kind.owner)) {
      Origin rest = origin.isEmpty() ? null : RemovalPaths.hideFromTop(origin, paths, value);
      if (rest != null && !rest.isEmpty() && !onlyChecks()) {
        throw new Fault("the value carries " + rest.names() + " from another format");
      }
      origin = null;
    }
    return new Result(
        value,
        RemovalPaths.hideFromTop(
            origin != null ? origin : Records.originWithin(value), paths, value));
  }

  /** The value itself if it loses nothing, and otherwise a copy. */
  private @Nullable Object from(@Nullable Object value, List<FieldPath> paths, int depth) {
    if (value == null || Records.isImmutableScalar(value)) {
      return value;
    }
    Kind kind = lastKind != null && lastKind.type == value.getClass() ? lastKind : Kind.of(value);
    lastKind = kind;
    if (kind.sort != Kind.Sort.OTHER) {
      return fromContainer(value, kind.sort, paths, depth);
    }
    RecordView view = kind.view(value, asBeans);
    if (view != null) {
      UnknownFields place = view.place();
      return fromRecord(
          value, view, place, cutOf(value, view, place, null, List.of(), paths), depth);
    }
    if (!paths.isEmpty() && Records.typeName(value) != null) {
      throw RemovalPaths.known(paths.get(0));
    }
    return value;
  }

  private Object fromContainer(Object value, Kind.Sort sort, List<FieldPath> paths, int depth) {
    if (sort == Kind.Sort.CONVERTED) {
      Conversion conversion = conversionOf(value, paths);
      Object wire = conversion.write(value);
      Object left = from(wire, paths, depth);
      return left == wire ? value : requireNonNull(conversion.read(left));
    }
    if (value instanceof Optional<?> optional) {
      Object left = from(optional.orElse(null), paths, depth);
      return left == optional.orElse(null) ? value : Optional.ofNullable(left);
    }
    Collection<?> parts =
        switch (sort) {
          case MAP -> keysAndValues((Map<?, ?>) value, paths);
          case ARRAY -> Arrays.asList((Object[]) value);
          default -> SetWithRepeats.elementsOf((Collection<?>) value);
        };
    List<@Nullable Object> left = fromEach(parts, sort == Kind.Sort.MAP ? 2 : 1, paths, depth);
    return left == null ? value : refilled(value, sort, left);
  }

  private static Conversion conversionOf(Object value, List<FieldPath> paths) {
    RemovalPaths.refuseNamesConvertedAway(TypeUse.of(value.getClass()), paths);
    return requireNonNull(Conversions.ofValue(value));
  }

  /**
   * What is left of a container's parts, or null if they lose nothing. A check tries one part for
   * each run of one class.
   */
  private @Nullable List<@Nullable Object> fromEach(
      Collection<?> parts, int partsPerPosition, List<FieldPath> paths, int depth) {
    boolean differ = RemovalPaths.namePositions(paths);
    List<@Nullable Object> copy = null;
    Class<?> checked = null;
    int index = -1;
    for (Object part : parts) {
      index++;
      List<FieldPath> here = differ ? RemovalPaths.at(index / partsPerPosition, paths) : paths;
      if (part == null || part.getClass() == checked || (here.isEmpty() && !looksEverywhere)) {
        continue;
      }
      checked = onlyChecks() ? part.getClass() : null;
      Object left = from(part, here, depth);
      if (left != part) {
        copy = copy != null ? copy : new ArrayList<>(parts);
        copy.set(index, left);
      }
    }
    return copy;
  }

  /** Keys are parts too, since Thrift's may be records. */
  private static List<@Nullable Object> keysAndValues(Map<?, ?> entries, List<FieldPath> paths) {
    paths.forEach(path -> RemovalPaths.refuseKeyOf(entries, path));
    List<@Nullable Object> parts = new ArrayList<>(2 * entries.size());
    entries.forEach((key, value) -> Collections.addAll(parts, key, value));
    return parts;
  }

  private static Object refilled(Object container, Kind.Sort sort, List<@Nullable Object> parts) {
    if (sort == Kind.Sort.MAP) {
      Map<@Nullable Object, @Nullable Object> copy = Values.emptyLike((Map<?, ?>) container);
      for (int i = 0; i < parts.size(); i += 2) {
        copy.put(parts.get(i), parts.get(i + 1));
      }
      return distinct(copy, copy.size(), parts.size() / 2);
    }
    if (container instanceof Object[] elements) {
      return parts.toArray(Arrays.copyOf(elements, 0));
    }
    if (container instanceof Set<?> before) {
      Set<@Nullable Object> set = SetWithRepeats.setOf(parts);
      return distinct(set, set.size(), before.size());
    }
    return parts;
  }

  private static Object distinct(Object copy, int size, int sizeBefore) {
    if (size < sizeBefore) {
      throw new IllegalArgumentException(
          "without the removed field, two keys of a map or elements of a set are equal");
    }
    return copy;
  }

  private Object fromRecord(
      Object record, RecordView view, @Nullable UnknownFields place, Cut cut, int depth) {
    if (depth > Cursor.MAX_DEPTH) {
      throw Cursor.tooDeep();
    }
    List<@Nullable Object> values = null;
    for (int i = 0, size = looksEverywhere || cut.leadsOn() ? view.size() : 0; i < size; i++) {
      List<FieldPath> paths = cut.below(i);
      if (!paths.isEmpty() || (looksEverywhere && view.mayHoldRecords(i))) {
        Object part = view.get(i);
        Object left = from(part, paths, depth + 1);
        if (left != part) {
          values = values != null ? values : view.values();
          values.set(i, left);
        }
      }
    }
    if (onlyChecks()) {
      hasArrived |= !cut.leadsOn();
      return record;
    }
    UnknownFields rest = place == null ? UnknownFields.none() : leftOf(place, cut);
    if (values != null) {
      return view.with(values, rest);
    }
    return place == null || rest == place ? record : view.with(rest);
  }

  /** A wrapper's origin stays out of the place, since the wrapper lends what is left of it. */
  private UnknownFields leftOf(UnknownFields place, Cut cut) {
    Origin own = PendingRemovals.originOf(place);
    Origin left = own == null ? null : cut.origin;
    if (originsLeft != null && own != null && left != null) {
      originsLeft.merge(own, left, Removal::same);
    }
    return left == own && !(place instanceof PendingRemovals)
        ? place
        : PendingRemovals.of(left, PendingRemovals.pathsOf(place), stage);
  }

  /**
   * What one record loses.
   *
   * @param wrappers the paths of its wrapper
   * @param inherited the rest of the paths that have led to it
   */
  private Cut cutOf(
      Object record,
      RecordView view,
      @Nullable UnknownFields place,
      @Nullable Origin lent,
      List<FieldPath> wrappers,
      List<FieldPath> inherited) {
    Origin own = PendingRemovals.originOf(place);
    Cut cut = new Cut(own != null ? own : lent);
    List<FieldPath> paths = inherited;
    for (int i = 0; i < wrappers.size(); i++) {
      paths = RemovalPaths.withoutTypeName(wrappers.get(i), record, view, cut.origin).after(paths);
    }
    List<FieldPath> noted = PendingRemovals.pathsOf(onlyChecks() ? null : place);
    for (int i = 0; i < noted.size(); i++) {
      FieldPath path = noted.get(i);
      // A wrapper and its value's place may both have noted a path.
      if (!path.isAmong(wrappers) && (stage == Stage.APPLIED || !path.isLastStep())) {
        paths = RemovalPaths.withoutTypeName(path, record, view, cut.origin).after(paths);
      }
    }
    if (opener != null && cut.origin instanceof StoredFields stored) {
      paths = new ArrayList<>(paths);
      cut.origin = stored.open(opener, record, paths);
    }
    for (int i = 0; i < paths.size(); i++) {
      cut.add(paths.get(i), view, wrappers.isEmpty());
    }
    return cut;
  }

  private static Origin same(Origin one, Origin other) {
    if (!one.equals(other)) {
      throw new Fault(
          "one record is in the value twice, and a field is removed from only one of the two. Store Carried.of(value).without(path).value()");
    }
    return one;
  }
}
