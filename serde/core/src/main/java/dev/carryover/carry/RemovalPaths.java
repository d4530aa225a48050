package dev.carryover.carry;

import dev.carryover.UnknownFields;
import dev.carryover.bind.Conversions;
import dev.carryover.bind.Library;
import dev.carryover.bind.Naming;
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
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what the steps of a path to remove name, and refuses a path that could never match. */
final class RemovalPaths {
  private RemovalPaths() {}

  static List<FieldPath> at(int position, List<FieldPath> paths) {
    List<FieldPath> here = paths.isEmpty() ? paths : new ArrayList<>();
    for (FieldPath path : paths) {
      if (path.first() instanceof Integer wanted) {
        here.addAll(wanted == position ? List.of(path.rest()) : List.of());
      } else if (!path.isLastStep()
          && path.first().toString().chars().allMatch(Character::isDigit)) {
        // As in items.0.serial, which would otherwise pass for a field that no writer has.
        throw FieldPath.malformed(path.text());
      } else {
        here.add(path);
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

  /** In JSON, a carried {@code id.ssn} may lie beside a known {@code id}. */
  static boolean hasDottedName(Origin origin, FieldPath path) {
    return !path.hasPosition()
        && origin.names().stream()
            .anyMatch(name -> name.contains(".") && (path.dotted() + ".").startsWith(name + "."));
  }

  /** Refuses a path that matches nothing here, and was clearly meant for records that are here. */
  static void refuseIfAstray(
      FieldPath path, RecordView holder, @Nullable Origin origin, boolean isPlacesOwn) {
    if (path.isLastStep()) {
      return;
    }
    String step = path.first().toString();
    Set<String> within = new HashSet<>();
    for (int i = 0; i < holder.knownCount(); i++) {
      addTypeNames(holder.get(i), within);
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
    if (value instanceof Map<?, ?> entries) {
      addTypeNames(entries.values(), names);
    } else if (value instanceof Collection<?> items) {
      items.forEach(item -> addTypeNames(item, names));
    } else if (value instanceof Object[] elements) {
      addTypeNames(Arrays.asList(elements), names);
    } else {
      Object content = value instanceof Optional<?> optional ? optional.orElse(null) : value;
      Stream.ofNullable(Records.typeName(content)).map(Names::simple).forEach(names::add);
    }
  }

  /** The known field that the path begins with, under its own name or its writer's, or -1. */
  static int knownField(FieldPath path, List<FieldName> fields, @Nullable Origin origin) {
    if (!(path.first() instanceof String step)) {
      throw new IllegalArgumentException(
          "\"" + path.text() + "\" has a position where the value has no list or map");
    }
    int exact = indexOf(step, fields);
    if (exact >= 0) {
      return exact;
    }
    String member = origin == null ? null : origin.readAs(step);
    return FieldName.find(member != null ? member : step, fields);
  }

  private static int indexOf(String name, List<FieldName> fields) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).name().equals(name)) {
        return i;
      }
    }
    return -1;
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
      FieldPath path, @Nullable Object record, List<FieldName> fields, @Nullable Origin origin) {
    String first = path.first().toString();
    if (path.isLastStep() || indexOf(first, fields) >= 0) {
      return path;
    }
    return Stream.concat(
            Stream.of(record, origin == null ? null : origin.value())
                .filter(Objects::nonNull)
                .flatMap(RemovalPaths::typeNames),
            Stream.ofNullable(origin == null ? null : origin.writerTypeName()))
        .flatMap(name -> Stream.of(name, Names.simple(name)))
        .filter(name -> path.dotted().startsWith(name + "."))
        .filter(name -> origin == null || !origin.names().contains(first))
        .findFirst()
        .map(name -> path.skip(name.split("\\.", -1).length))
        .orElse(path);
  }

  static Stream<String> typeNames(Object value) {
    String name = Records.typeName(value);
    return name == null
        ? Stream.empty()
        : Stream.concat(
            Stream.of(name, value.getClass().getSimpleName()),
            Naming.aliases(value.getClass(), Library.NONE).stream());
  }

  /** Removing a known field would do nothing, and the caller would believe it gone. */
  static IllegalArgumentException known(FieldPath path) {
    return new IllegalArgumentException(
        "\"" + path.text() + "\" is a field of the value's own type, so change it there");
  }

  static boolean isKeyOfPlainData(Object step, Map.Entry<?, ?> entry) {
    if (!step.equals(entry.getKey()) || entry.getValue() == null) {
      return false;
    }
    Set<String> records = new HashSet<>();
    addTypeNames(entry.getValue(), records);
    return records.isEmpty();
  }

  static boolean isKeyButNoField(Object step, Map.Entry<?, ?> entry) {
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
      origin = hideIn(origin, withoutTypeName(path, value, List.of(), origin));
    }
    return origin;
  }
}
