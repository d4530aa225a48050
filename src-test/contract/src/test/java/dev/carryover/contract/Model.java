package dev.carryover.contract;

import dev.carryover.contract.Type.Field;
import dev.carryover.contract.Type.ListOf;
import dev.carryover.contract.Type.MapOf;
import dev.carryover.contract.Type.Shape;
import dev.carryover.contract.Type.Symbols;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a record must hold: a tree of all its fields, known or not, that goes wherever the record
 * goes. So a service loses as little as if it knew every field.
 */
final class Model {
  /** The key under which a record notes the paths to remove when it is written. */
  private static final String WITHOUT = "(without)";

  /** The key that marks a record which the service made itself. */
  private static final String NEW = "(new)";

  private static final Pattern MARKER = Pattern.compile("<v\\d+>");

  private final Run run;
  private int markers;

  Model(Run run) {
    this.run = run;
  }

  /** A value in which ids often collide, and all other text occurs nowhere else. */
  Map<String, Object> random(Shape shape) {
    Map<String, Object> tree = new LinkedHashMap<>();
    for (Field field : shape.fields()) {
      boolean optional = field.type() == Type.Text.NULLABLE || field.type() instanceof Shape;
      if (field.name().equals("id")) {
        tree.put("id", id());
      } else if (!optional || !run.oneIn(5)) {
        tree.put(field.name(), random(field.type()));
      }
    }
    return tree;
  }

  String id() {
    return run.pick(List.of("a", "b"));
  }

  private Object random(Type type) {
    if (type instanceof Shape shape) {
      return random(shape);
    } else if (type instanceof Symbols symbols) {
      return run.pick(symbols.names());
    } else if (type.element() instanceof Symbols symbols) {
      // Two symbols that both read as the default cannot be told apart once they have moved.
      List<String> two = List.of("NEW", run.pick(symbols.names()));
      return Stream.generate(() -> run.pick(two)).limit(run.below(4)).toList();
    } else if (type instanceof ListOf) {
      return Stream.generate(() -> random(type.element())).limit(run.below(4)).toList();
    } else if (type instanceof MapOf) {
      Map<String, Object> entries = new LinkedHashMap<>();
      for (int i = run.below(3); i > 0; i--) {
        entries.put("k" + i, random(type.element()));
      }
      return entries;
    }
    return "<v" + ++markers + ">";
  }

  /** The unique values that occur in the text. */
  static List<String> markersIn(String text) {
    return MARKER.matcher(text).results().map(MatchResult::group).sorted().toList();
  }

  static Map<String, Object> newRecord() {
    return Map.of(NEW, true);
  }

  static boolean holdsNewRecord(Map<String, Object> tree) {
    return Trees.flatten(tree).keySet().stream().anyMatch(path -> path.endsWith(NEW));
  }

  static Map<String, Object> with(Map<String, Object> tree, String field, Object value) {
    Map<String, Object> changed = Trees.members(tree);
    changed.compute(field, (name, old) -> value);
    return changed;
  }

  static Map<String, Object> without(Map<String, Object> tree, String path) {
    List<?> earlier = (List<?>) tree.getOrDefault(WITHOUT, List.of());
    return with(tree, WITHOUT, Stream.concat(earlier.stream(), Stream.of(path)).toList());
  }

  /** The tree as it must be written, less all that its records' paths name. */
  static Object written(Shape shape, Map<String, Object> tree) {
    return written(shape, tree, List.of());
  }

  private static Object written(Type type, Object value, List<List<String>> paths) {
    if (type instanceof Shape shape) {
      return writtenRecord(shape, Trees.members(value), paths);
    } else if (value instanceof List<?> items) {
      List<Object> left = new ArrayList<>();
      for (Object item : items) {
        List<List<String>> here = new ArrayList<>(paths);
        here.addAll(below(String.valueOf(left.size()), paths));
        left.add(written(type.element(), item, here));
      }
      return left;
    }
    return type instanceof MapOf
        ? Trees.each(value, part -> written(type.element(), part, paths))
        : value;
  }

  private static Object writtenRecord(
      Shape shape, Map<String, Object> tree, List<List<String>> inherited) {
    List<List<String>> paths = new ArrayList<>(inherited);
    for (Object path : (List<?>) tree.getOrDefault(WITHOUT, List.of())) {
      paths.add(List.of(path.toString().replace(shape.name() + ".", "").split("\\W+", -1)));
    }
    tree.keySet()
        .removeIf(
            name -> name.equals(WITHOUT) || name.equals(NEW) || paths.contains(List.of(name)));
    tree.replaceAll((name, part) -> written(shape.field(name).type(), part, below(name, paths)));
    return tree;
  }

  private static List<List<String>> below(String step, List<List<String>> paths) {
    return paths.stream()
        .filter(path -> path.get(0).equals(step))
        .map(path -> path.subList(1, path.size()))
        .toList();
  }
}
