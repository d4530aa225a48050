package dev.carryover.generator;

import static java.util.Objects.requireNonNull;

import dev.carryover.schema.FieldView;
import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView.StructView;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/**
 * The fields that the paths keep. A record has one class wherever it is used, so that class has the
 * fields of all the paths through it, and every field if a path ends at it.
 */
final class Selection {
  private final SchemaView schema;
  private final Map<StructView, Set<String>> narrowed = new HashMap<>();

  Selection(SchemaView schema, Roots roots, List<String> paths) {
    this.schema = schema;
    List<StructView> top = Roots.structsIn(roots.chosen(), schema);
    Queue<StructView> whole = new ArrayDeque<>();
    paths.forEach(path -> whole.addAll(follow(path, top)));
    // The top-level type stays narrow even if it holds itself.
    Set<StructView> seen = new HashSet<>(top);
    while (!whole.isEmpty()) {
      StructView next = whole.remove();
      if (seen.add(next)) {
        narrowed.remove(next);
        next.fields().forEach(field -> whole.addAll(Roots.structsIn(field.type(), schema)));
      }
    }
  }

  List<FieldView> fieldsOf(StructView struct) {
    Set<String> kept = narrowed.get(struct);
    return struct.fields().stream()
        .filter(field -> kept == null || kept.contains(field.name()))
        .toList();
  }

  /** Keeps the fields along the path, and returns the records at its end. */
  private Collection<StructView> follow(String path, List<StructView> top) {
    Collection<StructView> here = top;
    for (String step : path.strip().split("\\.", -1)) {
      List<FieldView> found = new ArrayList<>();
      for (StructView struct : here) {
        List<FieldView> fields = matching(step, struct);
        narrowed
            .computeIfAbsent(struct, any -> new HashSet<>())
            .addAll(fields.stream().map(FieldView::name).toList());
        found.addAll(fields);
      }
      if (found.isEmpty()) {
        List<String> names =
            here.stream()
                .flatMap(each -> each.fields().stream())
                .map(FieldView::name)
                .distinct()
                .toList();
        throw new IllegalArgumentException(
            "The path \"%s\" leads to no field \"%s\". The fields there are: %s"
                .formatted(path, step, Roots.listed(names)));
      }
      here =
          found.stream()
              .flatMap(field -> Roots.structsIn(field.type(), schema).stream())
              .distinct()
              .toList();
    }
    return here;
  }

  /**
   * The field that a step names, in the schema's spelling or in Java's, or all those of a oneof.
   */
  private static List<FieldView> matching(String step, StructView struct) {
    Map<String, List<FieldView>> byName =
        new LinkedHashMap<>(struct.isUnion() ? Map.of() : struct.oneofs());
    struct.fields().forEach(field -> byName.put(field.name(), List.of(field)));
    if (byName.containsKey(step)) {
      return byName.get(step);
    }
    List<String> alike =
        byName.keySet().stream().filter(name -> Identifiers.member(name).equals(step)).toList();
    if (alike.size() > 1) {
      throw new IllegalArgumentException(
          "\"%s\" could be any of %s. Spell it as the schema does"
              .formatted(step, Roots.listed(alike)));
    }
    return alike.isEmpty() ? List.of() : requireNonNull(byName.get(alike.get(0)));
  }
}
