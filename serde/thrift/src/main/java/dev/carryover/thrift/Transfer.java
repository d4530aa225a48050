package dev.carryover.thrift;

import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.support.Names;
import dev.carryover.thrift.Struct.Field;
import dev.carryover.thrift.Type.Enumeration;
import dev.carryover.thrift.Type.Scalar;
import dev.carryover.thrift.UnknownEnumValues.Kept;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/**
 * Moves carried values from one schema and protocol to another. Fields pair by id, and a value
 * stays exactly what it is. A null type stands for bytes that no schema declares.
 */
final class Transfer {
  private final Output out;
  private final boolean isGiven;
  private final @Nullable List<String> unplaced;

  /**
   * A schema that is given, as a pinned one is, may rename what it holds. One that we choose may be
   * of any other version, in which another name may be another field.
   *
   * @param unplaced gets the fields that have no place, which are a misfit if it is null
   */
  Transfer(Output out, boolean isGiven, @Nullable List<String> unplaced) {
    this.out = out;
    this.isGiven = isGiven;
    this.unplaced = unplaced;
  }

  /** Whether fields that are not written may have to be filled in. */
  static boolean mayFill(Struct from, Struct to) {
    return !to.required.isEmpty() || (from != to && !from.defaulted.isEmpty());
  }

  /** Moves the field whose header was just read, less what is at the removed paths. */
  void field(Input in, int id, int wire, Struct from, Fields fields, Set<String> removed) {
    String name = from.nameOf(id);
    Field source = from.field(id);
    Field target = fields.target.field(id);
    boolean declared = source != null && source.type().wire() == wire;
    try {
      if (removed.contains(name)) {
        in.skip(wire);
      } else if (source != null && declared && target != null) {
        if (!Clashes.isNamesake(source, target)
            && (!isGiven || fields.target.field(name) != null)) {
          throw Clashes.withField(id, fields.target, target.name());
        }
        fields.begin(id, target.type().wire());
        value(in, wire, source.type(), target.type(), Names.below(removed, name));
      } else if (!declared && (target == null || target == source)) {
        fields.begin(id, wire);
        value(in, wire, null, null, Names.below(removed, name));
      } else if (source != null && declared && isGiven && source.byDefault() != null) {
        if (!in.content(wire).equals(from.defaultOf(source).content(wire))) {
          noPlace(from.name + "." + name);
        }
      } else {
        noPlace(from.name + "." + name);
        in.skip(wire);
      }
    } catch (Fault fault) {
      throw fault.in(name);
    }
  }

  /** Moves a field that the reader knows, so that its names in the two schemas do not matter. */
  void known(Input in, Field source, Fields fields) {
    Field target = fields.target.field(source.id());
    try {
      if (target == null) {
        noPlace(fields.target.name + "." + source.name());
        in.skip(source.type().wire());
      } else {
        fields.begin(source.id(), target.type().wire());
        value(in, source.type().wire(), source.type(), target.type(), Set.of());
      }
    } catch (Fault fault) {
      throw fault.in(source.name());
    }
  }

  /** Moves an element, key or value that the reader could not show. */
  void kept(Kept kept, Type to) {
    value(kept.open(), kept.type.wire(), kept.type, to, kept.removed);
  }

  /** Writes out the defaults of absent fields where another version's would take their place. */
  void keepDefaults(Struct from, IntPredicate isCarried, Fields fields, Set<String> removed) {
    for (Field field : isGiven || fields.target.isUnion ? List.<Field>of() : from.defaulted) {
      Field target = fields.target.field(field.id());
      if (target != null
          && fields.lacks(target)
          && isCarried.test(field.id())
          && Clashes.isNamesake(field, target)
          && !Objects.equals(field.byDefault(), target.byDefault())) {
        field(from.defaultOf(field), field.id(), field.type().wire(), from, fields, removed);
      }
    }
  }

  void noPlace(String field) {
    if (unplaced == null) {
      throw new DoesNotFitSchemaException(
          "the schema has no place for this field. To leave it out, set"
              + " carryover.unplaced.fields=drop");
    }
    unplaced.add(field);
  }

  private void requirePlace(int number, @Nullable Type from, @Nullable Type to) {
    if (from != to && from instanceof Enumeration source && to instanceof Enumeration target) {
      String name = source.names.get(number);
      if (name != null && !target.names.containsKey(number)) {
        throw Clashes.noPlaceIn(target);
      } else if (name != null
          && (target.givesAnotherNumber(name, number)
              || !(isGiven || target.numbers.containsKey(name)))) {
        throw Clashes.otherMeaningIn(target);
      }
    }
  }

  private void value(
      Input in, int wire, @Nullable Type from, @Nullable Type to, Set<String> removed) {
    if (from != null && from.wire() != wire) {
      throw new Fault("the bytes hold another type than the writer's schema declares");
    }
    if (from != null && to != null) {
      requireKind(from, to);
    }
    switch (wire) {
      case TType.BOOL -> out.bool(in.bool());
      case TType.BYTE, TType.I16, TType.I32, TType.I64 -> {
        long number = in.integer(wire);
        requirePlace((int) number, from, to);
        out.integer(wireOf(to, wire), number);
      }
      case TType.DOUBLE -> out.real(in.real());
      case TType.UUID -> out.uuid(in.uuid());
      case TType.STRING -> out.blob(in.bytes, in.blob(), in.position);
      case TType.STRUCT -> struct(in, orBare(from), orBare(to), removed);
      default -> container(in, wire, from, to, removed);
    }
  }

  private static void requireKind(Type from, Type to) {
    boolean alike =
        from.wire() == to.wire()
            ? !(from == Scalar.BINARY && to == Scalar.STRING)
            : Type.isInteger(from.wire()) && Type.isInteger(to.wire());
    if (!alike) {
      throw new DoesNotFitSchemaException(
          "the carried %s clashes with the schema's %s of the same id"
              .formatted(from.label(), to.label()));
    }
  }

  private void struct(Input in, Struct from, Struct to, Set<String> removed) {
    Fields fields = new Fields(out, to, (from != to || !removed.isEmpty()) && mayFill(from, to));
    fields.mayLackRequired = !isGiven;
    for (int id = 0, wire; (wire = in.field(id)) != TType.STOP; ) {
      id = in.id;
      field(in, id, wire, from, fields, removed);
    }
    keepDefaults(from, any -> true, fields, removed);
    fields.end();
  }

  private void container(
      Input in, int wire, @Nullable Type from, @Nullable Type to, Set<String> removed) {
    int size = in.container(wire);
    int key = in.keyType;
    int element = in.elementType;
    if (wire == TType.MAP) {
      out.entries(wireOf(Type.keyOf(to), key), wireOf(Type.elementOf(to), element), size);
    } else {
      out.items(wireOf(Type.elementOf(to), element), size);
    }
    Set<Object> distinct = wire == TType.LIST || removed.isEmpty() ? null : new HashSet<>();
    for (int i = 0; i < size; i++) {
      if (distinct != null) {
        Input ahead = new Input(in.bytes, in.position, in.compact);
        if (!distinct.add(
            wire == TType.MAP
                ? ahead.content(key, Type.keyOf(from), removed)
                : ahead.content(element, Type.elementOf(from), removed))) {
          throw new Fault(
              "without the removed field, two elements of a set or keys of a map are equal");
        }
      }
      if (wire == TType.MAP) {
        value(in, key, Type.keyOf(from), Type.keyOf(to), removed);
      }
      value(in, element, Type.elementOf(from), Type.elementOf(to), removed);
    }
  }

  private static int wireOf(@Nullable Type type, int otherwise) {
    return type == null ? otherwise : type.wire();
  }

  private static Struct orBare(@Nullable Type type) {
    return type instanceof Struct struct ? struct : new Struct("struct", "");
  }
}
