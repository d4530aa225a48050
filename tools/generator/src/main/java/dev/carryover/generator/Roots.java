package dev.carryover.generator;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.EnumView;
import dev.carryover.schema.TypeView.ListView;
import dev.carryover.schema.TypeView.MapView;
import dev.carryover.schema.TypeView.NamedView;
import dev.carryover.schema.TypeView.NullableView;
import dev.carryover.schema.TypeView.StructView;
import dev.carryover.schema.TypeView.UnionView;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where generating starts.
 *
 * @param types those to generate, with all that they reach
 * @param used the records that are the type of some field
 * @param chosen the top-level type, or null if any type of a file may be that
 */
public record Roots(List<TypeView> types, Set<StructView> used, @Nullable TypeView chosen) {

  /** The records of a file that no other holds, which are likely to be whole values. */
  public static List<StructView> outermost(SchemaView schema) {
    Set<StructView> used = usedIn(schema);
    List<StructView> declared = structs(schema.declared()).toList();
    List<StructView> unused = declared.stream().filter(each -> !used.contains(each)).toList();
    return unused.isEmpty() ? declared : unused;
  }

  static Roots of(SchemaView schema, @Nullable String name, boolean needsOne) {
    TypeView root = schema.root() instanceof NullableView orNull ? orNull.type() : schema.root();
    if (name != null) {
      root = named(schema, root, name);
    } else if (schema.isStructural()
        && !(root instanceof EnumView)
        && structsIn(root, schema).isEmpty()) {
      root = null; // Its definitions are all that a type can be made of.
    }
    if (root == null && needsOne) {
      List<StructView> candidates = outermost(schema);
      if (candidates.size() != 1) {
        throw new IllegalArgumentException(
            "Say with --type which type the paths begin at. The schema has " + namesOf(candidates));
      }
      root = candidates.get(0);
    }
    return new Roots(
        root == null ? List.copyOf(schema.declared()) : List.of(root), usedIn(schema), root);
  }

  private static TypeView named(SchemaView schema, @Nullable TypeView root, String name) {
    NamedView exact = name.isEmpty() ? null : schema.find(name);
    if (exact != null) {
      return exact;
    }
    List<NamedView> matches =
        schema.all().stream()
            .filter(each -> each.declaration().fullName().endsWith("." + name))
            .toList();
    if (matches.size() == 1) {
      return matches.get(0);
    }
    boolean isUntitled =
        root instanceof NamedView type
            ? type.declaration().name().isEmpty()
            : root instanceof UnionView && !schema.isStructural();
    if (matches.isEmpty() && isUntitled) {
      return requireNonNull(root);
    }
    throw new IllegalArgumentException(
        matches.isEmpty()
            ? "The schema has no type %s, only %s".formatted(name, namesOf(schema.declared()))
            : "%s could be any of %s. Give its full name".formatted(name, namesOf(matches)));
  }

  private static String namesOf(List<? extends NamedView> types) {
    return listed(
        types.stream()
            .map(each -> each.declaration().fullName())
            .filter(name -> !name.isEmpty())
            .toList());
  }

  /** The first names, for a message. */
  static String listed(List<String> names) {
    String first = names.stream().limit(20).collect(joining(", "));
    return names.isEmpty() ? "none" : names.size() > 20 ? first + " and more" : first;
  }

  private static Set<StructView> usedIn(SchemaView schema) {
    return structs(schema.all())
        .flatMap(
            owner ->
                owner.fields().stream()
                    .flatMap(field -> structsIn(field.type(), schema).stream())
                    .filter(held -> !held.equals(owner)))
        .collect(Collectors.toSet());
  }

  private static Stream<StructView> structs(List<NamedView> types) {
    return types.stream().filter(StructView.class::isInstance).map(StructView.class::cast);
  }

  /** The records that a member of this type holds with no other record between. */
  static List<StructView> structsIn(@Nullable TypeView type, SchemaView schema) {
    List<TypeView> parts = List.of();
    if (type instanceof StructView struct) {
      return List.of(struct);
    } else if (type instanceof NullableView orNull) {
      parts = List.of(orNull.type());
    } else if (type instanceof ListView list) {
      parts = List.of(list.element());
    } else if (type instanceof MapView map) {
      parts = List.of(map.key(), map.value());
    } else if (type instanceof UnionView union && !schema.isStructural()) {
      parts = union.members();
    }
    return parts.stream().flatMap(part -> structsIn(part, schema).stream()).toList();
  }
}
