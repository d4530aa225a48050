package dev.carryover.generator;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.Fallback;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.bind.Scalar;
import dev.carryover.generator.SourceType.Kind;
import dev.carryover.generator.SourceType.Member;
import dev.carryover.schema.FieldView;
import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.AnyView;
import dev.carryover.schema.TypeView.EnumView;
import dev.carryover.schema.TypeView.FixedView;
import dev.carryover.schema.TypeView.ListView;
import dev.carryover.schema.TypeView.MapView;
import dev.carryover.schema.TypeView.NamedView;
import dev.carryover.schema.TypeView.NullableView;
import dev.carryover.schema.TypeView.ScalarView;
import dev.carryover.schema.TypeView.StructView;
import dev.carryover.schema.TypeView.UnionView;
import dev.carryover.support.FieldName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which types stand for a schema. A field that no type can hold is left out, and so is
 * carried like an unknown one.
 */
final class Planner {
  /** An enum's initialiser must fit the JVM's 64 KB for a method. */
  private static final int MAX_CONSTANTS = 2500;

  /** As many classes as the serdes take in the type of one member. */
  private static final int MAX_TYPE_SIZE = 32;

  /** Says why no type holds a field. */
  private static final class Inexpressible extends Exception {
    private static final long serialVersionUID = 1;

    Inexpressible(String reason) {
      super(reason);
    }
  }

  private final SchemaView schema;
  private final String packageName;
  private final Roots roots;
  private final Selection selection;
  private final TypeNaming names;
  private final Map<TypeView, SourceType> planned = new HashMap<>();
  private final List<SourceType> types = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  /** The number of each record that is an alternative. A class can have only one. */
  private final Map<TypeView, Integer> tags = new HashMap<>();

  /** Members wait here, so that a type can hold itself and a long chain needs no deep stack. */
  private final Queue<Runnable> pending = new ArrayDeque<>();

  Planner(SchemaView schema, String packageName, Roots roots, Selection selection) {
    this.schema = schema;
    this.packageName = packageName;
    this.roots = roots;
    this.selection = selection;
    this.names = new TypeNaming(schema, packageName);
  }

  List<SourceType> plan(String untitled) {
    for (TypeView root : roots.types()) {
      try {
        resolve(root, "", untitled);
      } catch (Inexpressible e) {
        notes.add("There is no type for %s: %s".formatted(root.spelling(), e.getMessage()));
      }
    }
    while (!pending.isEmpty()) {
      pending.remove().run();
    }
    if (types.isEmpty()) {
      throw new IllegalArgumentException("The schema has no record or enum to make a type of");
    }
    types.forEach(type -> type.members.forEach(member -> addDefault(type, member)));
    types.stream()
        .filter(SourceType::isWide)
        .forEach(
            type ->
                notes.add(
                    type.name
                        + " has more fields than a constructor can take, so it is a class whose fields you set"));
    return types;
  }

  List<String> notes() {
    return List.copyOf(notes);
  }

  /** The owner and the field are for naming what the schema does not. */
  private TypeRef resolve(TypeView type, String owner, String field) throws Inexpressible {
    if (type instanceof ScalarView scalar) {
      return new TypeRef.Value(scalar);
    } else if (type instanceof FixedView fixed) {
      return new TypeRef.Value(new ScalarView(fixed.spelling(), Scalar.BYTES));
    } else if (type instanceof NullableView orNull) {
      return resolve(orNull.type(), owner, field).orNull();
    } else if (type instanceof ListView list) {
      TypeRef element = resolve(list.element(), owner, field + " item");
      return new TypeRef.Container(list.isSet() ? Set.class : List.class, List.of(element));
    } else if (type instanceof MapView map) {
      return mapOf(
          resolve(map.key(), owner, field + " key"), resolve(map.value(), owner, field + " value"));
    } else if (type instanceof AnyView) {
      return new TypeRef.Untyped().orNull();
    } else if (type instanceof UnionView && schema.isStructural()) {
      // Nothing in such a value says which alternative it is.
      return new TypeRef.Untyped();
    } else if (type instanceof StructView open
        && open.fields().isEmpty()
        && open.others() instanceof AnyView
        && !owner.isEmpty()) {
      return mapOf(
          new TypeRef.Value(new ScalarView("string", Scalar.STRING)),
          new TypeRef.Untyped().orNull());
    } else if (type instanceof StructView struct) {
      return new TypeRef.Generated(struct(struct, owner, field));
    }
    SourceType known = planned.get(type);
    if (known == null) {
      known =
          type instanceof UnionView union
              ? union(union, owner, field)
              : symbols((EnumView) type, owner, field);
      planned.put(type, known);
    }
    return new TypeRef.Generated(known);
  }

  private static TypeRef mapOf(TypeRef key, TypeRef value) {
    return new TypeRef.Container(Map.class, List.of(key, value));
  }

  private SourceType add(Kind kind, String name, @Nullable String doc) {
    var type = new SourceType(kind, packageName, name, doc);
    types.add(type);
    return type;
  }

  private SourceType declare(Kind kind, NamedView view, String owner, String field) {
    SourceType type = add(kind, names.of(view, owner, field), view.declaration().doc());
    type.markers.addAll(names.markers(view.declaration(), type.name, view.equals(roots.chosen())));
    planned.put(view, type);
    return type;
  }

  private SourceType symbols(EnumView view, String owner, String field) throws Inexpressible {
    if (view.symbols().size() > MAX_CONSTANTS) {
      throw new Inexpressible(
          "a class holds an enum of at most %d symbols".formatted(MAX_CONSTANTS));
    }
    SourceType type = declare(Kind.ENUM, view, owner, field);
    EnumConstants.addTo(type, view);
    return type;
  }

  private SourceType struct(StructView view, String owner, String field) {
    SourceType known = planned.get(view);
    if (known != null) {
      return known;
    }
    List<FieldView> fields = selection.fieldsOf(view);
    // At the top level, a sealed type would mean that each alternative is a value of its own.
    if (view.isUnion()
        && roots.used().contains(view)
        && !view.equals(roots.chosen())
        && canBeAlternatives(fields)) {
      return withAlternatives(declare(Kind.SEALED, view, owner, field), fields);
    }
    SourceType type = declare(Kind.RECORD, view, owner, field);
    pending.add(() -> addMembers(type, view, fields));
    return type;
  }

  private void addMembers(SourceType type, StructView view, List<FieldView> fields) {
    Map<String, List<FieldView>> oneofs =
        fields.stream()
            .filter(field -> field.oneof() != null)
            .collect(Collectors.groupingBy(FieldView::oneof));
    Map<FieldView, TypeRef> held = new LinkedHashMap<>();
    Set<String> sealed = new HashSet<>();
    for (FieldView field : fields) {
      List<FieldView> group = oneofs.get(field.oneof());
      String oneof = Objects.toString(field.oneof(), "");
      if (group != null
          && group.get(0).equals(field)
          && !view.isUnion()
          && canBeSealed(group, view)) {
        SourceType choice = add(Kind.SEALED, names.invent(type.name, oneof), null);
        held.put(
            standIn(oneof, field), new TypeRef.Generated(withAlternatives(choice, group)).orNull());
        sealed.add(oneof);
      } else if (!sealed.contains(oneof)) {
        try {
          held.put(documented(field, group), typeOf(field, type));
        } catch (Inexpressible e) {
          notes.add(
              "%s.%s is left out, and is carried as an unknown field: %s"
                  .formatted(type.name, field.name(), e.getMessage()));
        }
      }
    }
    var scope = new Identifiers();
    Map<String, String> spelled =
        scope.claimAll(held.keySet().stream().map(FieldView::name).toList(), Identifiers::member);
    held.forEach(
        (field, ref) ->
            type.members.add(new Member(requireNonNull(spelled.get(field.name())), field, ref)));
    type.place = scope.claim("unknown", "unknownFields");
    if (held.isEmpty() && type.markers.isEmpty() && !schema.isStructural()) {
      // Without a name, an alternative that has no members would pass for a fallback.
      type.markers.add(Marker.of(SchemaName.class, view.declaration().fullName()));
    }
  }

  private TypeRef typeOf(FieldView field, SourceType owner) throws Inexpressible {
    if (field.number() != null && field.number() < 1) {
      throw new Inexpressible("a @Tag must be positive");
    }
    TypeRef type = resolve(field.type(), owner.name, field.name());
    if (type.size() > MAX_TYPE_SIZE) {
      throw new Inexpressible("its lists and maps nest too deeply");
    }
    return field.nullable() ? type.orNull() : type;
  }

  /** A whole oneof as one field. */
  private static FieldView standIn(String oneof, FieldView first) {
    return new FieldView(
        oneof, null, List.of(), null, first.type(), false, true, null, null, Map.of());
  }

  /** The field, with what its type cannot say added to its doc. */
  private static FieldView documented(FieldView field, @Nullable List<FieldView> oneof) {
    boolean isBits =
        field.type() instanceof ScalarView scalar
            && scalar.unsigned()
            && scalar.kind() == Scalar.LONG;
    String doc =
        Stream.of(
                field.doc(),
                isBits ? "It is unsigned." : null,
                oneof != null && oneof.size() > 1
                    ? "Set at most one member of \"%s\".".formatted(field.oneof())
                    : null)
            .filter(Objects::nonNull)
            .collect(joining("\n"));
    return new FieldView(
        field.name(),
        field.number(),
        field.aliases(),
        doc,
        field.type(),
        field.required(),
        field.nullable(),
        field.defaultJson(),
        field.oneof(),
        field.attributes());
  }

  /** An alternative is told by its class, and has its number on that class. */
  private boolean canBeAlternatives(List<FieldView> fields) {
    return !fields.isEmpty()
        && fields.stream().map(FieldView::type).distinct().count() == fields.size()
        && fields.stream()
            .allMatch(
                field ->
                    field.type() instanceof StructView struct
                        && !struct.isUnion()
                        && field.number() != null
                        && field.number() > 0
                        && field.number().equals(tags.getOrDefault(struct, field.number())));
  }

  /** A derived schema names each alternative of a oneof after its class, so that must be free. */
  private boolean canBeSealed(List<FieldView> oneof, StructView owner) {
    return canBeAlternatives(oneof)
        && oneof.stream()
            .allMatch(
                field -> {
                  String name = FieldName.plain(names.of(field.type(), "", field.name()));
                  return Stream.concat(
                          owner.fields().stream()
                              .filter(other -> !other.equals(field))
                              .map(FieldView::name),
                          owner.oneofs().keySet().stream())
                      .map(FieldName::plain)
                      .noneMatch(name::equals);
                });
  }

  private SourceType withAlternatives(SourceType sealed, List<FieldView> fields) {
    for (FieldView field : fields) {
      SourceType alternative = struct((StructView) field.type(), sealed.name, field.name());
      int number = requireNonNull(field.number());
      if (tags.put(field.type(), number) == null) {
        alternative.markers.add(Marker.of(Tag.class, number));
      }
      sealed.permit(alternative);
    }
    return withFallback(sealed);
  }

  private SourceType union(UnionView view, String owner, String field) throws Inexpressible {
    List<SourceType> alternatives = new ArrayList<>();
    List<String> others = new ArrayList<>();
    for (TypeView member : view.members()) {
      if ((member instanceof StructView || member instanceof EnumView)
          && resolve(member, owner, field) instanceof TypeRef.Generated generated) {
        alternatives.add(generated.type());
      } else {
        others.add(member.spelling());
      }
    }
    if (alternatives.isEmpty()) {
      throw new Inexpressible(
          others.isEmpty()
              ? "its type has no value but null"
              : "no sealed type can permit " + String.join(" and ", others));
    }
    SourceType sealed = add(Kind.SEALED, names.invent(owner, field), null);
    alternatives.forEach(sealed::permit);
    if (!others.isEmpty()) {
      notes.add(
          "%s cannot permit %s, so its @Fallback stands for such a value and carries it"
              .formatted(sealed.name, String.join(" or ", others)));
    }
    return withFallback(sealed);
  }

  private SourceType withFallback(SourceType sealed) {
    SourceType fallback =
        add(
            Kind.RECORD,
            names.invent("", "Other" + sealed.name),
            "An alternative that %s lacks. It is written back as it came.".formatted(sealed.name));
    fallback.markers.add(new Marker(Fallback.class, List.of()));
    sealed.permit(fallback);
    return sealed;
  }

  private void addDefault(SourceType owner, Member member) {
    String stated = member.field.defaultJson();
    JsonNode json = stated == null ? null : Defaults.convert(stated, member.type);
    if (stated != null && json == null) {
      member.type = member.type.orNull();
      notes.add(
          "%s.%s has a default that @Default cannot state, so it is null where the writer lacks it"
              .formatted(owner.name, member.field.name()));
    }
    member.byDefault = json == null || json.isNull() ? null : json;
  }
}
