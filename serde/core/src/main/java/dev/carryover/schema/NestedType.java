package dev.carryover.schema;

import dev.carryover.schema.TypeView.EnumView;
import dev.carryover.schema.TypeView.ListView;
import dev.carryover.schema.TypeView.MapView;
import dev.carryover.schema.TypeView.NamedView;
import dev.carryover.schema.TypeView.NullableView;
import dev.carryover.schema.TypeView.ScalarView;
import dev.carryover.schema.TypeView.StructView;
import dev.carryover.schema.TypeView.UnionView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A named type within a field. The step is how a path gets there: nothing, or [] and {} in a row.
 */
record NestedType(String step, NamedView type) {
  private static final StructView NO_FIELDS =
      new StructView(new Declaration("", "", "object", List.of(), null, Map.of()));

  /** The named types that a field holds without another record between. */
  static List<NestedType> in(FieldView field, boolean isStructural) {
    var search = new Search(isStructural);
    search.add(field.type(), "");
    return search.found;
  }

  private static final class Search {
    final List<NestedType> found = new ArrayList<>();
    private final Set<TypeView> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final boolean isStructural;

    Search(boolean isStructural) {
      this.isStructural = isStructural;
    }

    void add(@Nullable TypeView type, String step) {
      // Constraints may share their parts, and so reach one by exponentially many ways.
      if (type == null || (isStructural && (type instanceof EnumView || !seen.add(type)))) {
        return;
      }
      if (type instanceof NamedView named) {
        add(type instanceof StructView struct ? struct.others() : null, step + "{}");
        found.add(new NestedType(step, named));
      } else if (type instanceof ListView list) {
        add(list.element(), step + "[]");
      } else if (type instanceof MapView map) {
        add(map.key(), step + "{}");
        add(map.value(), step + "{}");
        if (isStructural) {
          found.add(new NestedType(step, NO_FIELDS));
        }
      } else if (type instanceof UnionView union) {
        union.members().forEach(member -> add(member, step));
        add(union.common(), step);
      } else if (type instanceof NullableView nullable) {
        add(nullable.type(), step);
      } else if (type instanceof ScalarView scalar) {
        add(scalar.stored(), step);
      }
    }
  }
}
