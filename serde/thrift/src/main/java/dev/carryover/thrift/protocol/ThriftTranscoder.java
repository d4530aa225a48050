package dev.carryover.thrift.protocol;

import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.support.Names;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.IdlType.BaseType;
import dev.carryover.thrift.idl.IdlType.Enumeration;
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
public final class ThriftTranscoder {
  private final ProtocolWriter out;
  private final boolean isGiven;
  private final @Nullable List<String> unplaced;

  /**
   * A pinned or latest schema ({@code isGiven}) may have another name for a carried id, which is a
   * rename. In a schema that we chose, another name may be another field, so it is an error.
   *
   * @param unplaced gets the fields that have no place, which fail the write if it is null
   */
  public ThriftTranscoder(ProtocolWriter out, boolean isGiven, @Nullable List<String> unplaced) {
    this.out = out;
    this.isGiven = isGiven;
    this.unplaced = unplaced;
  }

  /** Whether fields that are not written may have to be filled in. */
  public static boolean mayFill(IdlStruct from, IdlStruct to) {
    return !to.required.isEmpty() || (from != to && !from.defaulted.isEmpty());
  }

  /** Moves the field whose header was just read, less what is at the removed paths. */
  public void field(
      ProtocolReader in,
      int id,
      int wire,
      IdlStruct from,
      FieldWriter fields,
      Set<String> removed) {
    String name = from.nameOf(id);
    Field source = from.field(id);
    Field target = fields.target.field(id);
    boolean declared = source != null && source.type().wire() == wire;
    try {
      if (removed.contains(name)) {
        in.skip(wire);
      } else if (source != null && declared && target != null) {
        if (!name.equals(target.name()) && (!isGiven || fields.target.field(name) != null)) {
          throw IdClashes.withField(id, fields.target, target.name());
        }
        fields.begin(id, target.type().wire());
        value(in, wire, source.type(), target.type(), Names.below(removed, name));
      } else if (!declared && (target == null || target == source)) {
        fields.begin(id, wire);
        value(in, wire, null, null, Names.below(removed, name));
      } else if (source != null && declared && isGiven && source.byDefault() != null) {
        if (!in.content(wire).equals(DefaultValues.open(from, source).content(wire))) {
          noPlace(from.name + "." + name);
        }
      } else {
        requireFreeName(name, fields.target);
        noPlace(from.name + "." + name);
        in.skip(wire);
      }
    } catch (Fault fault) {
      throw fault.in(name);
    }
  }

  /** Moves a field that the reader knows, so that its names in the two schemas do not matter. */
  public void known(ProtocolReader in, Field source, FieldWriter fields) {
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
  public void kept(RawValue kept, IdlType to) {
    value(kept.open(), kept.type.wire(), kept.type, to, kept.removed);
  }

  /** Writes out the defaults of absent fields where another version's would take their place. */
  public void keepDefaults(
      IdlStruct from, IntPredicate isCarried, FieldWriter fields, Set<String> removed) {
    for (Field field : isGiven || fields.target.isUnion ? List.<Field>of() : from.defaulted) {
      Field target = fields.target.field(field.id());
      if (target != null
          && fields.lacks(target)
          && isCarried.test(field.id())
          && field.name().equals(target.name())
          && !Objects.equals(field.byDefault(), target.byDefault())) {
        field(
            DefaultValues.open(from, field),
            field.id(),
            field.type().wire(),
            from,
            fields,
            removed);
      }
    }
  }

  /** For a field whose id the target lacks. No merge can add it if another id has its name. */
  public void requireFreeName(String name, IdlStruct target) {
    Field namesake = target.field(name);
    if (namesake != null && !isGiven) {
      throw IdClashes.nameTaken(target, namesake);
    }
  }

  public void noPlace(String field) {
    if (unplaced == null) {
      throw new DoesNotFitSchemaException(
          "the schema has no place for this field. To leave it out, set"
              + " carryover.unplaced.fields=drop");
    }
    unplaced.add(field);
  }

  private void requirePlace(int number, @Nullable IdlType from, @Nullable IdlType to) {
    if (from != to && from instanceof Enumeration source && to instanceof Enumeration target) {
      String name = source.names.get(number);
      if (name != null && !target.names.containsKey(number)) {
        throw IdClashes.noPlaceIn(target);
      } else if (name != null
          && (target.givesAnotherNumber(name, number)
              || !(isGiven || target.numbers.containsKey(name)))) {
        throw IdClashes.otherMeaningIn(target);
      }
    }
  }

  private void value(
      ProtocolReader in,
      int wire,
      @Nullable IdlType from,
      @Nullable IdlType to,
      Set<String> removed) {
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

  private static void requireKind(IdlType from, IdlType to) {
    boolean alike =
        from.wire() == to.wire()
            ? !(from == BaseType.BINARY && to == BaseType.STRING)
            : IdlType.isInteger(from.wire()) && IdlType.isInteger(to.wire());
    if (!alike) {
      throw new DoesNotFitSchemaException(
          "the carried %s clashes with the schema's %s of the same id"
              .formatted(from.label(), to.label()));
    }
  }

  private void struct(ProtocolReader in, IdlStruct from, IdlStruct to, Set<String> removed) {
    FieldWriter fields =
        new FieldWriter(out, to, (from != to || !removed.isEmpty()) && mayFill(from, to));
    fields.mayLackRequired = !isGiven;
    for (int id = 0, wire; (wire = in.field(id)) != TType.STOP; ) {
      id = in.id;
      field(in, id, wire, from, fields, removed);
    }
    keepDefaults(from, any -> true, fields, removed);
    fields.end();
  }

  private void container(
      ProtocolReader in,
      int wire,
      @Nullable IdlType from,
      @Nullable IdlType to,
      Set<String> removed) {
    int size = in.container(wire);
    int key = in.keyType;
    int element = in.elementType;
    if (wire == TType.MAP) {
      out.entries(wireOf(IdlType.keyOf(to), key), wireOf(IdlType.elementOf(to), element), size);
    } else {
      out.items(wireOf(IdlType.elementOf(to), element), size);
    }
    Set<Object> distinct = wire == TType.LIST || removed.isEmpty() ? null : new HashSet<>();
    for (int i = 0; i < size; i++) {
      if (distinct != null) {
        ProtocolReader ahead = new ProtocolReader(in.bytes, in.position, in.compact);
        if (!distinct.add(
            wire == TType.MAP
                ? ahead.content(key, IdlType.keyOf(from), removed)
                : ahead.content(element, IdlType.elementOf(from), removed))) {
          throw new Fault(
              "without the removed field, two elements of a set or keys of a map are equal");
        }
      }
      if (wire == TType.MAP) {
        value(in, key, IdlType.keyOf(from), IdlType.keyOf(to), removed);
      }
      value(in, element, IdlType.elementOf(from), IdlType.elementOf(to), removed);
    }
  }

  private static int wireOf(@Nullable IdlType type, int otherwise) {
    return type == null ? otherwise : type.wire();
  }

  private static IdlStruct orBare(@Nullable IdlType type) {
    return type instanceof IdlStruct struct ? struct : new IdlStruct("struct", "");
  }
}
