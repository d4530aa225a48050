package dev.carryover.contract;

import dev.carryover.registry.SchemaText;
import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.FixedView;
import dev.carryover.schema.TypeView.ListView;
import dev.carryover.schema.TypeView.MapView;
import dev.carryover.schema.TypeView.NamedView;
import dev.carryover.schema.TypeView.NullableView;
import dev.carryover.schema.TypeView.ScalarView;
import dev.carryover.schema.TypeView.StructView;
import dev.carryover.schema.TypeView.UnionView;
import dev.carryover.spi.Formats;
import java.util.List;
import java.util.Map;

/** Makes views, and writes them down briefly so that a test can state one. */
final class Views {
  private Views() {}

  static SchemaView of(String type, String text) {
    return of(new SchemaText(type, text), Map.of());
  }

  static SchemaView of(SchemaText text, Map<String, SchemaText> referenced) {
    return Formats.forSchemaType(text.type()).parse(text, referenced, null).view();
  }

  static StructView struct(SchemaView view, String fullName) {
    return (StructView) view.find(fullName);
  }

  static List<String> names(List<NamedView> types) {
    return types.stream().map(type -> type.declaration().fullName()).toList();
  }

  static String show(TypeView type) {
    if (type instanceof ScalarView scalar) {
      return (scalar.unsigned() ? "unsigned " : "")
          + scalar.kind()
          + (scalar.unit() == null ? "" : " in " + scalar.unit())
          + (scalar.digits() == null
              ? ""
              : "(%d,%d)".formatted(scalar.digits().precision(), scalar.digits().scale()))
          + (scalar.stored() == null ? "" : " as " + show(scalar.stored()));
    } else if (type instanceof ListView list) {
      return (list.isSet() ? "set<" : "list<") + show(list.element()) + ">";
    } else if (type instanceof MapView map) {
      return "map<%s, %s>".formatted(show(map.key()), show(map.value()));
    } else if (type instanceof UnionView union) {
      return union.members().stream().map(Views::show).toList()
          + (union.common() == null ? "" : " with " + show(union.common()));
    } else if (type instanceof NullableView nullable) {
      return show(nullable.type()) + "?";
    } else if (type instanceof FixedView fixed) {
      return fixed.size() + " bytes";
    }
    return type instanceof NamedView named ? named.declaration().fullName() : "any";
  }
}
