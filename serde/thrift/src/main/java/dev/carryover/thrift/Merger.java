package dev.carryover.thrift;

import static java.util.Comparator.comparing;

import dev.carryover.thrift.Struct.Field;
import dev.carryover.thrift.Struct.Presence;
import dev.carryover.thrift.Type.Entries;
import dev.carryover.thrift.Type.Enumeration;
import dev.carryover.thrift.Type.Items;
import dev.carryover.thrift.Type.Scalar;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Grows a schema until it holds the fields of others. Fields pair by id, and those that are added
 * are optional. A clash is left as the base has it, so that only a value that meets it fails.
 */
final class Merger {
  /** A struct of the value: the type that it has, the one it was read with, and its writer's. */
  record Use(Shape shape, Shape readAs, Struct written) {}

  /** A required field that some struct of a value does not have. */
  record Gap(Struct struct, int id) {}

  /** A declared type of the result. */
  private static final class Draft {
    final Type base;
    final Set<Type> parts = new LinkedHashSet<>();
    final Map<Integer, Field> fields = new LinkedHashMap<>();
    boolean isChoice;

    Draft(Type base) {
      this.base = base;
    }
  }

  private final Map<Type, Draft> drafts = new IdentityHashMap<>();
  private final Map<Type, Type> built = new IdentityHashMap<>();

  private Merger() {}

  static ThriftSchema merge(ThriftSchema base, Shape top, List<Use> uses) {
    Merger merger = new Merger();
    merger.absorb(base.struct(), top.struct);
    // What one use adds may be where the next one stands, so go on until nothing grows.
    for (long before = -1; before != merger.size(); ) {
      before = merger.size();
      for (Use use : uses) {
        for (Draft draft : List.copyOf(merger.drafts.values())) {
          if (use.shape() instanceof GenericShape
              && draft.base.label().equals(use.shape().struct.name)) {
            // A generic value may be of another version than the one around it declares.
            merger.absorb(draft.base, use.shape().struct);
          }
          if (draft.parts.contains(use.shape().struct)) {
            draft.isChoice |=
                use.written().isChoice && use.shape().answersTo(use.readAs().struct.name);
            use.written().fields.stream()
                .filter(field -> survives(field, use))
                .forEach(field -> merger.add(draft, field));
          }
        }
      }
    }
    return merger.result(base);
  }

  /** The base with some required fields made optional. The same bytes suit both. */
  static ThriftSchema allowing(ThriftSchema base, Set<Gap> gaps) {
    Merger merger = new Merger();
    for (Gap gap : gaps) {
      merger
          .draft(gap.struct())
          .fields
          .computeIfPresent(
              gap.id(), (id, field) -> with(field, field.name(), field.type(), Presence.OPTIONAL));
    }
    return merger.result(base);
  }

  private ThriftSchema result(ThriftSchema base) {
    List<Struct> structs = base.structs.stream().map(struct -> (Struct) build(struct)).toList();
    return ThriftSchema.printed(base.namespace, structs).at(base.index);
  }

  /** A field that the reader knew is only there if the value's type has it. */
  private static boolean survives(Field field, Use use) {
    return use.readAs().member(field.id()) == null || use.shape().member(field.id()) != null;
  }

  private long size() {
    return drafts.values().stream().mapToLong(d -> d.parts.size() + d.fields.size()).sum();
  }

  private Draft draft(Type base) {
    Draft draft = drafts.get(base);
    if (draft == null) {
      draft = new Draft(base);
      drafts.put(base, draft);
      draft.parts.add(base);
      if (base instanceof Struct struct) {
        for (Field field : struct.fields) {
          draft.fields.put(field.id(), field);
          Type.declaredIn(field.type()).forEach(this::draft);
        }
      }
    }
    return draft;
  }

  /** The base type, widened to hold the other. */
  private Type absorb(Type base, Type other) {
    if (base instanceof Items a && other instanceof Items b) {
      return new Items(a.isSet(), absorb(a.element(), b.element()));
    } else if (base instanceof Entries a && other instanceof Entries b) {
      return new Entries(absorb(a.key(), b.key()), absorb(a.value(), b.value()));
    } else if (base instanceof Scalar && other instanceof Scalar) {
      boolean wider =
          Type.isInteger(base.wire())
              && Type.isInteger(other.wire())
              && Input.width(other.wire()) > Input.width(base.wire());
      return wider ? other : base;
    } else if (base.getClass() == other.getClass()) {
      Draft draft = draft(base);
      if (draft.parts.add(other) && other instanceof Struct struct) {
        struct.fields.forEach(field -> add(draft, field));
      }
    }
    return base;
  }

  private void add(Draft draft, Field field) {
    Field known = draft.fields.get(field.id());
    if (known == null) {
      draft.fields.put(field.id(), with(field, field.name(), field.type(), Presence.OPTIONAL));
      Type.declaredIn(field.type()).forEach(this::draft);
    } else {
      Type wider = absorb(known.type(), field.type());
      draft.fields.put(field.id(), with(known, known.name(), wider, known.presence()));
    }
  }

  private Type build(Type type) {
    if (type instanceof Scalar) {
      return type;
    } else if (type instanceof Items items) {
      return new Items(items.isSet(), build(items.element()));
    } else if (type instanceof Entries entries) {
      return new Entries(build(entries.key()), build(entries.value()));
    }
    Type known = built.get(type);
    if (known != null) {
      return known;
    }
    Draft draft = draft(type);
    if (!(type instanceof Struct base)) {
      Type symbols = symbols(draft);
      built.put(type, symbols);
      return symbols;
    }
    Struct struct = new Struct(base.keyword, base.name);
    struct.isChoice = base.isChoice || draft.isChoice;
    built.put(type, struct);
    for (Field field : draft.fields.values()) {
      String name = struct.field(field.name()) == null ? field.name() : distinctName(field);
      struct.add(with(field, name, build(field.type()), field.presence()));
    }
    return struct;
  }

  /** For a field whose name another has. */
  static String distinctName(Field field) {
    return field.name() + "_" + field.id();
  }

  /** Numbers that a schema gave come before those that are only positions in a Java enum. */
  private static Enumeration symbols(Draft draft) {
    Enumeration all = new Enumeration(draft.base.label(), false);
    draft.parts.stream()
        .map(Enumeration.class::cast)
        .sorted(comparing(part -> part.pairsByName))
        .flatMap(part -> part.numbers.entrySet().stream())
        .forEachOrdered(
            symbol -> {
              if (!all.numbers.containsKey(symbol.getKey())
                  && !all.names.containsKey(symbol.getValue())) {
                all.add(symbol.getKey(), symbol.getValue());
              }
            });
    return all;
  }

  private static Field with(Field field, String name, Type type, Presence presence) {
    // A default that is a position in a Java enum may mean another value among the writer's.
    boolean doubtful = field.type() instanceof Enumeration symbols && symbols.pairsByName;
    return new Field(field.id(), name, type, presence, doubtful ? null : field.byDefault());
  }
}
