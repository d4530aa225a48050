package dev.carryover;

import dev.carryover.spi.Cursor;
import dev.carryover.spi.Fault;
import dev.carryover.spi.FieldName;
import dev.carryover.spi.Names;
import dev.carryover.spi.Origin;
import dev.carryover.spi.RecordView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Does what {@code without} asks for, in every format.
 *
 * <p>A path is followed through the value's known fields, lists and maps to the record that does
 * not know the next step. That record's place then hides the rest of the path. The records on the
 * way are copied, so the application's value stays as it is, and so does the same record where
 * another path leads to it.
 */
final class Removal {
  /** A value, and for a top-level one the origin that its wrapper lends it. */
  record Result(@Nullable Object value, @Nullable Origin origin) {}

  /** A check follows only the given path, and copies nothing. */
  private final boolean onlyChecks;

  private int depth;

  private Removal(boolean onlyChecks) {
    this.onlyChecks = onlyChecks;
  }

  /** Applies the paths of the wrapper and of every place in the value. */
  static Result apply(@Nullable Object value, UnknownFields lent) {
    try {
      return new Removal(false).fromTop(value, lent);
    } catch (IllegalArgumentException e) {
      throw new Fault(String.valueOf(e.getMessage()), e);
    } catch (StackOverflowError e) {
      throw Cursor.outOfStack();
    }
  }

  /** Refuses now a path that would fail when this value is written. */
  static void check(@Nullable Object value, @Nullable Origin origin, FieldPath path) {
    try {
      new Removal(true).fromTop(value, Redacted.pending(origin, List.of(path)));
    } catch (Fault e) {
      throw new IllegalArgumentException("Cannot remove \"" + path.text() + "\"" + e.describe(), e);
    }
  }

  /** One origin less those of the paths that lead into its own unknown fields. */
  static Origin hide(Origin origin, List<FieldPath> paths) {
    Origin left = origin;
    for (FieldPath path : paths) {
      FieldPath own = withoutTypeName(path, origin.value(), List.of(), origin);
      left = own.hasPosition() ? left : left.hiding(own.dotted());
    }
    return left;
  }

  private Result fromTop(@Nullable Object value, UnknownFields lent) {
    RecordView view = value == null ? null : Records.view(value);
    if (view != null && value != null) {
      return fromRecord(value, view, lent, List.of());
    }
    Origin origin = Redacted.originOf(lent);
    List<FieldPath> paths = Redacted.pathsOf(lent);
    if (Records.typeName(value) == null) {
      return new Result(from(value, paths), origin);
    }
    origin = origin != null ? origin : Records.originWithin(value);
    for (FieldPath path : paths) {
      origin = hideIn(origin, withoutTypeName(path, value, List.of(), origin));
    }
    return new Result(value, origin);
  }

  private @Nullable Object from(@Nullable Object value, List<FieldPath> paths) {
    if (value == null || Records.isImmutableScalar(value) || (onlyChecks && paths.isEmpty())) {
      return value;
    }
    RecordView view = Records.view(value);
    if (view != null) {
      return fromRecord(value, view, UnknownFields.none(), paths).value();
    }
    if (value instanceof Collection<?> items) {
      List<@Nullable Object> left = fromEach(items, paths);
      return left == null ? value : value instanceof Set ? new LinkedHashSet<>(left) : left;
    }
    if (value instanceof Map<?, ?> entries) {
      return fromMap(entries, paths);
    }
    if (!paths.isEmpty() && Records.typeName(value) != null) {
      throw known(paths.get(0));
    }
    return value;
  }

  private Object fromMap(Map<?, ?> entries, List<FieldPath> paths) {
    // Thrift's maps may have records as keys.
    List<@Nullable Object> keys = fromEach(entries.keySet(), paths);
    List<@Nullable Object> values = fromEach(entries.values(), paths);
    if (keys == null && values == null) {
      return entries;
    }
    Map<@Nullable Object, @Nullable Object> left = new LinkedHashMap<>();
    Iterator<?> nextValue = (values != null ? values : entries.values()).iterator();
    (keys != null ? keys : entries.keySet()).forEach(key -> left.put(key, nextValue.next()));
    if (left.size() < entries.size()) {
      throw new IllegalArgumentException("without the removed field, two keys of a map are equal");
    }
    return left;
  }

  /** What is left of each element, or null if none changed. */
  private @Nullable List<@Nullable Object> fromEach(Collection<?> items, List<FieldPath> paths) {
    for (FieldPath path : paths) {
      if (!path.isLastStep() && path.first() instanceof String name && name.matches("\\d+")) {
        throw FieldPath.malformed(path.text());
      }
    }
    List<@Nullable Object> left = new ArrayList<>(items.size());
    boolean changed = false;
    for (Object item : items) {
      Object after = from(item, paths.isEmpty() ? paths : at(left.size(), paths));
      changed |= !isSame(after, item);
      left.add(after);
    }
    return changed ? left : null;
  }

  private static List<FieldPath> at(int position, List<FieldPath> paths) {
    return paths.stream()
        .filter(path -> !(path.first() instanceof Integer wanted) || wanted == position)
        .map(path -> path.first() instanceof Integer ? path.skip(1) : path)
        .toList();
  }

  private Result fromRecord(
      Object record, RecordView view, UnknownFields lent, List<FieldPath> inherited) {
    if (++depth > Cursor.MAX_DEPTH) {
      throw Cursor.tooDeep();
    }
    UnknownFields place = view.place();
    Origin own = Redacted.originOf(place);
    Origin origin = own != null ? own : Redacted.originOf(lent);
    List<FieldName> known = view.fields().subList(0, view.knownCount());
    List<FieldPath> paths = new ArrayList<>(inherited);
    for (UnknownFields start : Arrays.asList(lent, onlyChecks ? null : place)) {
      for (FieldPath path : Redacted.pathsOf(start)) {
        paths.add(withoutTypeName(path, record, known, origin));
      }
    }
    Map<Integer, List<FieldPath>> below = new HashMap<>();
    for (FieldPath path : paths) {
      int field = knownField(path, known, origin);
      if (field >= 0 && !path.isLastStep()) {
        below.computeIfAbsent(field, any -> new ArrayList<>()).add(path.skip(1));
        String name = view.fields().get(field).name();
        if (origin != null && !path.hasPosition() && origin.hasLeftOutOf(name)) {
          // An entry that was left out of a map may hold a record too.
          origin = origin.hiding(name + "." + path.skip(1).dotted());
        }
      } else if (field < 0) {
        origin = hideIn(origin, path);
      } else if (origin != null && origin.hasLeftOutOf(known.get(field).name())) {
        origin = origin.hiding(known.get(field).name());
      } else {
        throw known(path);
      }
    }
    boolean changed = place != null && !paths.isEmpty();
    List<@Nullable Object> values = new ArrayList<>(view.fields().size());
    for (int i = 0; i < view.fields().size(); i++) {
      Object value = onlyChecks && !below.containsKey(i) ? null : view.get(i);
      values.add(from(value, below.getOrDefault(i, List.of())));
      changed |= !isSame(values.get(i), value);
    }
    depth--;
    return new Result(
        changed && !onlyChecks
            ? view.with(values, Redacted.applied(origin, Redacted.pathsOf(place)))
            : record,
        origin);
  }

  /** The known field that the path begins with, under its own name or its writer's, or -1. */
  private static int knownField(FieldPath path, List<FieldName> fields, @Nullable Origin origin) {
    if (!(path.first() instanceof String step)) {
      throw new IllegalArgumentException(
          "\"" + path.text() + "\" has a position where the value has no list or map");
    }
    int exact = indexOf(step, fields);
    if (exact >= 0 || (origin != null && origin.names().contains(step))) {
      return exact;
    }
    String member = origin == null ? null : origin.readAs(step);
    return FieldName.find(member != null ? member : step, fields);
  }

  private static int indexOf(String name, List<FieldName> fields) {
    return fields.stream().map(FieldName::name).toList().indexOf(name);
  }

  private static @Nullable Origin hideIn(@Nullable Origin origin, FieldPath path) {
    if (path.hasPosition()) {
      throw new IllegalArgumentException(
          ("\"%s\" has a position, which works only in the lists and maps of your own records."
                  + " Leave it out to remove the field from every element")
              .formatted(path.text()));
    }
    return origin == null ? null : origin.hiding(path.dotted());
  }

  /** Messages begin a path with the top-level type, as in {@code Order.ssn}. */
  private static FieldPath withoutTypeName(
      FieldPath path, @Nullable Object record, List<FieldName> fields, @Nullable Origin origin) {
    if (path.isLastStep()) {
      return path;
    }
    String first = path.first().toString();
    return Stream.of(record, origin == null ? null : origin.value())
        .filter(Objects::nonNull)
        .flatMap(Removal::typeNames)
        .filter(name -> path.dotted().startsWith(name + "."))
        .filter(name -> indexOf(first, fields) < 0)
        .filter(name -> origin == null || !origin.names().contains(first))
        .findFirst()
        .map(name -> path.skip(name.split("\\.", -1).length))
        .orElse(path);
  }

  private static Stream<String> typeNames(Object value) {
    String name = Records.typeName(value);
    return name == null
        ? Stream.empty()
        : Stream.of(name, Names.simple(name), value.getClass().getSimpleName());
  }

  @SuppressWarnings("ReferenceEquality") // A part that is equal may still have lost a field.
  private static boolean isSame(@Nullable Object one, @Nullable Object other) {
    return one == other;
  }

  /** Removing a known field would do nothing, and the caller would believe it gone. */
  private static IllegalArgumentException known(FieldPath path) {
    return new IllegalArgumentException(
        "\"" + path.text() + "\" is a field of the value's own type, so change it there");
  }
}
