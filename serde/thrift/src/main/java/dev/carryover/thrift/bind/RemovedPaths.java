package dev.carryover.thrift.bind;

import dev.carryover.thrift.bind.StructBinding.StructMember;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Spells a path that the application gave with the exact names of the writer's fields. */
final class RemovedPaths {
  private RemovedPaths() {}

  /**
   * None if the path leads nowhere, and several if it leads into both the keys and the values of a
   * map.
   *
   * @param readAs the reader's type for the struct, if it has one, whose names count too
   */
  static Set<String> of(String path, IdlStruct struct, @Nullable StructBinding readAs) {
    String[] steps = path.split("\\.", 2);
    if (steps[0].matches("-?\\d+")) {
      // A field that no schema declares goes by its id, and so do all within it.
      return Set.of(path);
    }
    StructMember member = readAs == null ? null : readAs.member(steps[0]);
    Set<String> paths = new HashSet<>();
    add(struct.find(steps[0]), steps, readAs, paths);
    add(member == null ? null : struct.field(member.id()), steps, readAs, paths);
    return paths;
  }

  private static void add(
      @Nullable Field field, String[] steps, @Nullable StructBinding readAs, Set<String> paths) {
    if (field == null) {
      return;
    } else if (steps.length == 1) {
      paths.add(field.name());
      return;
    }
    StructMember member = readAs == null ? null : readAs.member(field.id());
    List<ThriftCodec> ours = member == null ? List.of() : member.codec().declared();
    List<IdlType> theirs = IdlType.declaredIn(field.type());
    for (int i = 0; i < theirs.size(); i++) {
      if (theirs.get(i) instanceof IdlStruct nested) {
        StructBinding binding =
            i < ours.size() && ours.get(i) instanceof StructBinding known ? known : null;
        of(steps[1], nested, binding).forEach(rest -> paths.add(field.name() + "." + rest));
      }
    }
  }
}
