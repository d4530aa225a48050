package dev.carryover.thrift.idl;

import static java.util.Comparator.comparing;

import dev.carryover.spi.ParsedSchema;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlStruct.Presence;
import dev.carryover.thrift.idl.IdlType.BaseType;
import dev.carryover.thrift.idl.IdlType.Enumeration;
import dev.carryover.thrift.idl.IdlType.ListOrSet;
import dev.carryover.thrift.idl.IdlType.MapOf;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Grows a schema until it holds the fields of others. Fields pair by id, and those that are added
 * are optional. A clash of types or names is left as the base has it, so that only a value that
 * meets it fails.
 */
public final class IdlMerger {
  /**
   * One struct within a value that is being written.
   *
   * @param own that of the Java type which holds it now
   * @param readAs that of the Java type which it was read into
   * @param written its writer's
   * @param isGeneric whether it has no class, and so may be of any version
   * @param keptItsType whether its unknown fields are still with the type that was read
   */
  public record Use(
      IdlStruct own, IdlStruct readAs, IdlStruct written, boolean isGeneric, boolean keptItsType) {}

  /** A required field that some struct of a value does not have. */
  public record Gap(IdlStruct struct, int id) {}

  /** A declared type of the result. */
  private static final class Draft {
    final IdlType base;
    final Set<IdlType> parts = new LinkedHashSet<>();
    final Map<Integer, Field> fields = new LinkedHashMap<>();
    final Set<String> names = new HashSet<>();
    boolean isChoice;

    Draft(IdlType base) {
      this.base = base;
    }
  }

  private final Map<IdlType, Draft> drafts = new IdentityHashMap<>();
  private final Map<IdlType, IdlType> built = new IdentityHashMap<>();

  /** Whether a required field was added, and so became optional. */
  private boolean addedRequired;

  private IdlMerger() {}

  public static ThriftSchema merge(ThriftSchema base, IdlStruct top, List<Use> uses) {
    IdlMerger merger = new IdlMerger();
    merger.absorb(base.struct(), top);
    // What one use adds may be where the next one stands, so go on until nothing grows.
    for (long before = -1; before != merger.size(); ) {
      before = merger.size();
      for (Use use : uses) {
        for (Draft draft : List.copyOf(merger.drafts.values())) {
          if (use.isGeneric() && draft.base.label().equals(use.own().name)) {
            // A generic value may be of another version than the one around it declares.
            merger.absorb(draft.base, use.own());
          }
          if (draft.parts.contains(use.own())) {
            draft.isChoice |= use.written().isChoice && use.keptItsType();
            use.written().fields.stream()
                .filter(field -> survives(field, use))
                .forEach(field -> merger.add(draft, field));
          }
        }
      }
    }
    return merger.result(base);
  }

  /** The base, with the fields that the other file's structs of the same names add. */
  public static ThriftSchema mergeFiles(ParsedSchema base, ParsedSchema other) {
    ThriftSchema merged = (ThriftSchema) base;
    for (IdlStruct struct : ((ThriftSchema) other).structs) {
      ThriftSchema namesake = merged.named(struct.name);
      if (namesake != null) {
        merged = merge(namesake, struct, List.of());
      }
    }
    return merged.at(0);
  }

  /** Whether the struct, or one within it, requires a field that the base lacks. */
  public static boolean requiresMoreThan(ThriftSchema base, IdlStruct top) {
    IdlMerger merger = new IdlMerger();
    merger.absorb(base.struct(), top);
    return merger.addedRequired;
  }

  /** The base with some required fields made optional. The same bytes suit both. */
  public static ThriftSchema allowing(ThriftSchema base, Set<Gap> gaps) {
    IdlMerger merger = new IdlMerger();
    for (Gap gap : gaps) {
      merger
          .draft(gap.struct())
          .fields
          .computeIfPresent(gap.id(), (id, field) -> with(field, field.type(), Presence.OPTIONAL));
    }
    return merger.result(base);
  }

  private ThriftSchema result(ThriftSchema base) {
    List<IdlStruct> structs =
        base.structs.stream().map(struct -> (IdlStruct) build(struct)).toList();
    return ThriftSchema.printed(base.namespace, structs).at(base.index);
  }

  /** A field that the reader knew is only there if the value's type has it too. */
  private static boolean survives(Field field, Use use) {
    Field read = use.readAs().field(field.id());
    Field own = use.own().field(field.id());
    return read == null || (own != null && !IdlType.holdOtherEnums(own.type(), read.type()));
  }

  private long size() {
    return drafts.values().stream().mapToLong(d -> d.parts.size() + d.fields.size()).sum();
  }

  private Draft draft(IdlType base) {
    Draft draft = drafts.get(base);
    if (draft == null) {
      draft = new Draft(base);
      drafts.put(base, draft);
      draft.parts.add(base);
      if (base instanceof IdlStruct struct) {
        for (Field field : struct.fields) {
          draft.fields.put(field.id(), field);
          draft.names.add(field.name());
          IdlType.declaredIn(field.type()).forEach(this::draft);
        }
      }
    }
    return draft;
  }

  /** The base type, widened to hold the other. */
  private IdlType absorb(IdlType base, IdlType other) {
    if (base instanceof ListOrSet a && other instanceof ListOrSet b) {
      return new ListOrSet(a.isSet(), absorb(a.element(), b.element()));
    } else if (base instanceof MapOf a && other instanceof MapOf b) {
      return new MapOf(absorb(a.key(), b.key()), absorb(a.value(), b.value()));
    } else if (base instanceof BaseType && other instanceof BaseType) {
      boolean wider =
          IdlType.isInteger(base.wire())
              && IdlType.isInteger(other.wire())
              && IdlType.width(other.wire()) > IdlType.width(base.wire());
      return wider ? other : base;
    } else if (base.getClass() == other.getClass()) {
      Draft draft = draft(base);
      if (draft.parts.add(other) && other instanceof IdlStruct struct) {
        struct.fields.forEach(field -> add(draft, field));
      }
    }
    return base;
  }

  private void add(Draft draft, Field field) {
    Field known = draft.fields.get(field.id());
    if (known != null) {
      IdlType wider = absorb(known.type(), field.type());
      draft.fields.put(field.id(), with(known, wider, known.presence()));
    } else if (draft.names.add(field.name())) {
      addedRequired |= field.isRequired();
      draft.fields.put(field.id(), with(field, field.type(), Presence.OPTIONAL));
      IdlType.declaredIn(field.type()).forEach(this::draft);
    }
  }

  private IdlType build(IdlType type) {
    if (type instanceof BaseType) {
      return type;
    } else if (type instanceof ListOrSet items) {
      return new ListOrSet(items.isSet(), build(items.element()));
    } else if (type instanceof MapOf entries) {
      return new MapOf(build(entries.key()), build(entries.value()));
    }
    IdlType known = built.get(type);
    if (known != null) {
      return known;
    }
    Draft draft = draft(type);
    if (!(type instanceof IdlStruct base)) {
      IdlType symbols = symbols(draft);
      built.put(type, symbols);
      return symbols;
    }
    IdlStruct struct = new IdlStruct(base.keyword, base.name);
    struct.isChoice = base.isChoice || draft.isChoice;
    built.put(type, struct);
    for (Field field : draft.fields.values()) {
      struct.add(with(field, build(field.type()), field.presence()));
    }
    return struct;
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

  private static Field with(Field field, IdlType type, Presence presence) {
    // A default that is a position in a Java enum may mean another value among the writer's.
    boolean doubtful =
        !(field.byDefault() instanceof IdlStruct.Literal literal && literal.parts().isEmpty())
            && IdlType.declaredIn(field.type()).stream()
                .anyMatch(each -> each instanceof Enumeration symbols && symbols.pairsByName);
    return new Field(field.id(), field.name(), type, presence, doubtful ? null : field.byDefault());
  }
}
