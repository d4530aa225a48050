package dev.carryover.thrift.bind;

import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spells a path of {@code without} with the exact names of the writer's fields. */
final class RemovedPaths {
  private static final Pattern ID = Pattern.compile("-?\\d+");

  private RemovedPaths() {}

  static String firstStep(String path) {
    int dot = path.indexOf('.');
    return dot < 0 ? path : path.substring(0, dot);
  }

  /**
   * None if the path leads nowhere, and several if it leads into both the keys and the values of a
   * map.
   *
   * @param others the reader's or the output's version of the struct, whose names count too
   */
  static Set<String> of(String path, IdlStruct written, List<IdlStruct> others) {
    String step = firstStep(path);
    if (ID.matcher(step).matches()) {
      // A field that no schema declares goes by its id, and so do all within it.
      return Set.of(path);
    }
    Set<String> paths = new HashSet<>();
    String rest = step.length() == path.length() ? null : path.substring(step.length() + 1);
    add(written.find(step), rest, others, paths);
    for (IdlStruct other : others) {
      Field named = other.find(step);
      if (named != null && !Objects.equals(written.field(named.id()), written.find(step))) {
        add(written.field(named.id()), rest, others, paths);
      }
    }
    return paths;
  }

  private static void add(
      @Nullable Field field, @Nullable String rest, List<IdlStruct> others, Set<String> paths) {
    if (field == null) {
      return;
    } else if (rest == null) {
      paths.add(field.name());
      return;
    } else if (IdlType.elementOf(field.type()) != null && rest.matches("\\d+\\..*")) {
      throw new IllegalArgumentException(
          "\"%s.%s\" has a position or key. Leave it out to remove the field from every element"
              .formatted(field.name(), rest));
    }
    List<IdlType> nested = IdlType.declaredIn(field.type());
    for (int i = 0; i < nested.size(); i++) {
      if (nested.get(i) instanceof IdlStruct struct) {
        of(rest, struct, nestedIn(others, field.id(), i))
            .forEach(below -> paths.add(field.name() + "." + below));
      }
    }
  }

  /** What the other versions have in a field, at one position of {@link IdlType#declaredIn}. */
  private static List<IdlStruct> nestedIn(List<IdlStruct> others, int id, int position) {
    List<IdlStruct> found = new ArrayList<>();
    for (IdlStruct other : others) {
      Field field = other.field(id);
      List<IdlType> nested = field == null ? List.of() : IdlType.declaredIn(field.type());
      if (position < nested.size() && nested.get(position) instanceof IdlStruct struct) {
        found.add(struct);
      }
    }
    return found;
  }
}
