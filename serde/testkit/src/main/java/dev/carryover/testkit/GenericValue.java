package dev.carryover.testkit;

import dev.carryover.schema.FieldView;
import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.AnyView;
import dev.carryover.schema.TypeView.EnumView;
import dev.carryover.schema.TypeView.ListView;
import dev.carryover.schema.TypeView.MapView;
import dev.carryover.schema.TypeView.NullableView;
import dev.carryover.schema.TypeView.StructView;
import dev.carryover.schema.TypeView.UnionView;
import dev.carryover.spi.Format;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.TestSupport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A message as its format's generic value, walked beside its schema. Paths are alike in all. */
record GenericValue(ParsedSchema schema, SchemaView view, @Nullable Object value) {
  private static final TypeView ANY = new AnyView("any");

  /** Gives a position without parts another content, or returns null to leave it. */
  interface Change {
    @Nullable Object at(Position position);
  }

  /** The value's own position and all those within it, in an order that equal values share. */
  List<Position> positions() {
    List<Position> all = new ArrayList<>();
    with(
        position -> {
          all.add(position);
          return null;
        });
    return all;
  }

  /** The texts and symbols. */
  List<String> texts() {
    return positions().stream()
        .filter(position -> position.content() instanceof String)
        .map(position -> String.valueOf(position.content()))
        .toList();
  }

  /** The generic value with the changes made. */
  @Nullable Object with(Change change) {
    Format format = schema.format();
    TypeView root = view.root();
    if (root == null && value != null) {
      root = view.find(String.valueOf(format.typeName(value)));
    }
    Object changed =
        new Walk(format, format.testSupport(), view.isStructural(), change)
            .visit("", root == null ? ANY : root, value, "", List.of());
    return changed == null ? value : changed;
  }

  /** Each method returns the changed value, or null if nothing in it changed. */
  private record Walk(Format format, TestSupport support, boolean isStructural, Change change) {
    @Nullable Object visit(
        String path,
        TypeView declared,
        @Nullable Object value,
        String holder,
        List<TypeView> enclosing) {
      Object content = value == null ? null : support.open(value);
      TypeView type = value == null ? null : alternativeOf(declared, value);
      var here =
          new Position(path, content, declared, type == null ? ANY : type, holder, enclosing);
      Object changed = change.at(here);
      if (content instanceof List<?> elements) {
        changed = elements(here, elements);
      } else if (content instanceof Map<?, ?> parts) {
        changed = type instanceof MapView map ? entries(here, map, parts) : fields(here, parts);
      }
      return changed == null ? null : support.rebuild(value, changed);
    }

    private @Nullable Object elements(Position list, List<?> elements) {
      TypeView type = list.type() instanceof ListView view ? view.element() : ANY;
      List<Object> all = new ArrayList<>(elements);
      boolean isChanged = false;
      for (int i = 0; i < all.size(); i++) {
        Object changed = element(list, i, type, all.get(i));
        if (changed != null) {
          all.set(i, changed);
          isChanged = true;
        }
      }
      return isChanged ? all : null;
    }

    /** Entries are numbered in the order of their keys, which no format's map disturbs. */
    private @Nullable Object entries(Position map, MapView type, Map<?, ?> entries) {
      Map<Object, Object> all = new LinkedHashMap<>(entries);
      List<Object> keys =
          all.keySet().stream().sorted(Comparator.comparing(Object::toString)).toList();
      boolean isChanged = false;
      for (int i = 0; i < keys.size(); i++) {
        Object changed = element(map, i, type.value(), all.get(keys.get(i)));
        if (changed != null) {
          all.put(keys.get(i), changed);
          isChanged = true;
        }
      }
      return isChanged ? all : null;
    }

    private @Nullable Object element(
        Position in, int index, TypeView type, @Nullable Object value) {
      return visit(in.path() + "[" + index + "]", type, value, in.holder(), in.enclosing());
    }

    private @Nullable Object fields(Position record, Map<?, ?> values) {
      Map<String, String> paths = new HashMap<>();
      Map<String, TypeView> types = new LinkedHashMap<>();
      if (record.type() instanceof StructView struct) {
        for (FieldView field : struct.fields()) {
          if (values.containsKey(field.name()) || !hasOtherMember(struct, field, values)) {
            paths.put(field.name(), pathOf(field, struct, record));
            types.put(field.name(), field.type());
          }
        }
      }
      values.keySet().forEach(name -> types.putIfAbsent(name.toString(), ANY));
      String holder = record.isRecord() ? record.path() : record.holder();
      List<TypeView> within =
          Stream.concat(record.enclosing().stream(), Stream.of(record.type())).toList();
      Map<String, Object> changed = new LinkedHashMap<>();
      types.forEach(
          (name, type) -> {
            String path = paths.getOrDefault(name, record.pathOf(name));
            Object part = visit(path, type, values.get(name), holder, within);
            if (part != null) {
              changed.put(name, part);
            }
          });
      return changed.isEmpty() ? null : changed;
    }

    private static boolean hasOtherMember(StructView struct, FieldView field, Map<?, ?> values) {
      return field.oneof() != null
          && struct.fields().stream()
              .anyMatch(
                  other ->
                      Objects.equals(field.oneof(), other.oneof())
                          && values.containsKey(other.name()));
    }

    /** A path names a choice and not its member. Thrift's choice is a whole struct. */
    private static String pathOf(FieldView field, StructView struct, Position record) {
      String oneof = field.oneof();
      if (oneof == null) {
        return record.pathOf(field.name());
      }
      return oneof.equals(struct.declaration().name()) ? record.path() : record.pathOf(oneof);
    }

    private @Nullable TypeView alternativeOf(TypeView type, Object value) {
      if (type instanceof NullableView nullable) {
        return alternativeOf(nullable.type(), value);
      } else if (type instanceof UnionView union) {
        return union.members().stream()
            .flatMap(member -> Stream.ofNullable(alternativeOf(member, value)))
            .filter(member -> fits(member, value))
            .findFirst()
            .orElse(union.common());
      }
      return type;
    }

    private boolean fits(TypeView type, Object value) {
      Object content = support.open(value);
      if (type instanceof StructView struct) {
        return content instanceof Map<?, ?> fields
            && (isStructural
                ? admits(struct, fields)
                : struct.declaration().fullName().equals(typeNameOf(value)));
      } else if (type instanceof MapView) {
        return content instanceof Map && (isStructural || typeNameOf(value) == null);
      } else if (type instanceof EnumView symbols) {
        return symbols.symbols().stream().anyMatch(symbol -> symbol.name().equals(content));
      }
      return type instanceof ListView && content instanceof List;
    }

    private @Nullable String typeNameOf(Object value) {
      return format.owns(value.getClass()) ? format.typeName(value) : null;
    }

    /** Objects of JSON differ in their properties, or in a constant that names their type. */
    private boolean admits(StructView struct, Map<?, ?> values) {
      Set<Object> undeclared = new HashSet<>(values.keySet());
      for (FieldView field : struct.fields()) {
        undeclared.remove(field.name());
        Object value = values.get(field.name());
        if (value == null
            ? field.required()
            : field.type() instanceof EnumView && !fits(field.type(), value)) {
          return false;
        }
      }
      return undeclared.isEmpty() || struct.others() != null;
    }
  }
}
