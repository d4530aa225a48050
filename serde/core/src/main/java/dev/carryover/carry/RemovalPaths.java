package dev.carryover.carry;

import dev.carryover.UnknownFields;
import dev.carryover.bind.Conversions;
import dev.carryover.bind.classes.TypeUse;
import dev.carryover.spi.Origin;
import dev.carryover.spi.RecordView;
import dev.carryover.support.FieldName;
import dev.carryover.support.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says what the steps of a path to remove name, and refuses a path that could never match. */
final class RemovalPaths {
  private RemovalPaths() {}

  /** Whether the elements of a list or map get different paths. */
  static boolean namePositions(List<FieldPath> paths) {
    boolean any = false;
    for (int i = 0; i < paths.size(); i++) {
      // As in items.0.serial, which would otherwise pass for a field that no writer has.
      if (paths.get(i).beginsWithDigits()) {
        throw FieldPath.malformed(paths.get(i).text());
      }
      any |= paths.get(i).first() instanceof Integer;
    }
    return any;
  }

  static List<FieldPath> at(int position, List<FieldPath> paths) {
    List<FieldPath> here = List.of();
    for (FieldPath path : paths) {
      if (!(path.first() instanceof Integer wanted)) {
        here = path.after(here);
      } else if (wanted == position) {
        here = path.rest().after(here);
      }
    }
    return here;
  }

  /** A path by the names in a converted class would match nothing in what is written. */
  static void refuseNamesConvertedAway(TypeUse type, List<FieldPath> paths) {
    for (FieldPath path : paths) {
      FieldPath named = path;
      while (named.first() instanceof Integer && !named.isLastStep()) {
        named = named.rest();
      }
      if (Conversions.namesConvertedAway(type).contains(named.first().toString())) {
        throw new IllegalArgumentException(
            "\"%s\" names %s, which a converter does not write. Use the names of the type that it converts to"
                .formatted(path.text(), named.first()));
      }
    }
  }

  /** Refuses a path that matches nothing here, and was clearly meant for records that are here. */
  static void refuseIfAstray(
      FieldPath path, RecordView holder, @Nullable Origin origin, boolean isPlacesOwn) {
    String step = path.first().toString();
    Set<String> within = new HashSet<>();
    for (int i = 0; i < holder.knownCount(); i++) {
      addTypeNames(holder.mayHoldRecords(i) ? holder.get(i) : null, within);
    }
    if (within.contains(step)) {
      throw new IllegalArgumentException(
          "\""
              + path.text()
              + "\" begins with a nested type. Begin it with the field that holds that type");
    }
    if (isPlacesOwn && !within.isEmpty() && origin != null && origin.readAs(step) != null) {
      throw new IllegalArgumentException(
          "\"%s\" leads through a field of the type that was read, and the type that is written has no %s"
              .formatted(path.text(), step));
    }
  }

  /** Adds the simple type name of the value or, of a list or map, of what it holds. */
  private static void addTypeNames(@Nullable Object value, Set<String> names) {
    if (value == null || Records.isImmutableScalar(value)) {
      return;
    }
    switch (Kind.of(value).sort) {
      case MAP -> addTypeNames(((Map<?, ?>) value).values(), names);
      case COLLECTION -> ((Collection<?>) value).forEach(item -> addTypeNames(item, names));
      case ARRAY -> addTypeNames(Arrays.asList((Object[]) value), names);
      case OPTIONAL -> addTypeNames(((Optional<?>) value).orElse(null), names);
      default ->
          Optional.ofNullable(Records.typeName(value)).map(Names::simple).ifPresent(names::add);
    }
  }

  static List<FieldName> knownFields(RecordView view) {
    int known = view.knownCount();
    return known == view.size() ? view.fields() : view.fields().subList(0, known);
  }

  /** The known field that the path begins with, under its own name or its writer's, or -1. */
  static int knownField(FieldPath path, List<FieldName> fields, @Nullable Origin origin) {
    if (!(path.first() instanceof String step)) {
      throw new IllegalArgumentException(
          "\"" + path.text() + "\" has a position where the value has no list or map");
    }
    int exact = path.indexIn(fields);
    if (exact >= 0) {
      return exact;
    }
    String member = origin == null ? null : origin.readAs(step);
    return member != null ? FieldName.find(member, fields) : path.findIn(fields);
  }

  static @Nullable Origin hideIn(@Nullable Origin origin, FieldPath path) {
    if (path.hasPosition()) {
      throw new IllegalArgumentException(
          ("\"%s\" has a position, which works only in the lists and maps of your own records."
                  + " Leave it out to remove the field from every element")
              .formatted(path.text()));
    }
    return origin == null ? null : origin.hiding(path.dotted());
  }

  /** Messages begin a path with the top-level type, as in {@code Order.ssn}. */
  static FieldPath withoutTypeName(
      FieldPath path, @Nullable Object record, @Nullable RecordView view, @Nullable Origin origin) {
    String first = path.first().toString();
    if (path.isLastStep() || (view != null && path.indexIn(knownFields(view)) >= 0)) {
      return path;
    }
    List<String> names = typeNames(record);
    if (origin != null) {
      names.addAll(typeNames(origin.value()));
      Optional.ofNullable(origin.writerTypeName()).ifPresent(names::add);
    }
    for (String name : names) {
      String given = begins(path, name) ? name : Names.simple(name);
      if (begins(path, given) && (origin == null || !origin.names().contains(first))) {
        return path.skip(given.split("\\.", -1).length);
      }
    }
    return path;
  }

  private static boolean begins(FieldPath path, String typeName) {
    return path.dotted().startsWith(typeName) && path.dotted().startsWith(".", typeName.length());
  }

  /** All that a path may call a record's type, in a list that the caller may change. */
  static List<String> typeNames(@Nullable Object value) {
    List<String> names = new ArrayList<>();
    String name = Records.typeName(value);
    if (value != null && name != null) {
      names.add(name);
      names.addAll(Kind.of(value).otherNames);
    }
    return names;
  }

  /** Removing a known field would do nothing, and the caller would believe it gone. */
  static IllegalArgumentException known(FieldPath path) {
    return new IllegalArgumentException(
        "\"" + path.text() + "\" is a field of the value's own type, so change it there");
  }

  static void refuseKeyOf(Map<?, ?> entries, FieldPath path) {
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      // As in attributes.ssn, where the application has that very entry in hand.
      if (isKeyOfPlainData(path.first(), entry)) {
        throw known(path);
      }
      // As in spares.red.serial, which would pass for a field "red" that no writer has.
      if (!path.isLastStep() && isKeyButNoField(path.first(), entry)) {
        throw new IllegalArgumentException(
            "\"%s\" names a key of a map. Leave it out to remove the field from every entry"
                .formatted(path.text()));
      }
    }
  }

  private static boolean isKeyOfPlainData(Object step, Map.Entry<?, ?> entry) {
    if (!step.equals(entry.getKey()) || entry.getValue() == null) {
      return false;
    }
    Set<String> records = new HashSet<>();
    addTypeNames(entry.getValue(), records);
    return records.isEmpty();
  }

  private static boolean isKeyButNoField(Object step, Map.Entry<?, ?> entry) {
    if (!step.equals(String.valueOf(entry.getKey())) || entry.getValue() == null) {
      return false;
    }
    RecordView view = Records.view(entry.getValue());
    UnknownFields place = view == null ? null : view.place();
    return view != null
        && FieldName.find((String) step, view.fields()) < 0
        && (place == null || !place.names().contains(step));
  }

  static @Nullable Origin hideFromTop(
      @Nullable Origin origin, List<FieldPath> paths, @Nullable Object value) {
    for (FieldPath path : paths) {
      origin = hideIn(origin, withoutTypeName(path, value, null, origin));
    }
    return origin;
  }
}
