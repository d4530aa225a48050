package dev.carryover.thrift.bind;

import static java.util.Objects.requireNonNull;

import dev.carryover.spi.Body;
import dev.carryover.spi.Extract;
import dev.carryover.support.Fault;
import dev.carryover.thrift.bind.StructBinding.StructMember;
import dev.carryover.thrift.bind.UnknownEnumValues.Part;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.ThriftSchema;
import dev.carryover.thrift.protocol.FieldWriter;
import dev.carryover.thrift.protocol.ProtocolReader;
import dev.carryover.thrift.protocol.ProtocolWriter;
import dev.carryover.thrift.protocol.ThriftMessage;
import dev.carryover.thrift.protocol.ThriftTranscoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.thrift.protocol.TType;

/**
 * Stores and restores an origin. The body is the struct in its own protocol, with an empty value
 * for each known field. The layout is the protocol, the struct's name and its position among those
 * of that name, the sealed type that a fallback was read as, the union's member that an alternative
 * was, and the ids of the known fields that are not empty because they hold unknown enum values.
 */
public final class StoredStructs extends FieldWriter {
  private static final String COMPACT = "compact";
  private static final int FIRST_ID = 5;

  private final StructOrigin origin;
  private final ThriftTranscoder transcoder;
  private int symbols;
  private boolean hasAllEntries = true;

  StoredStructs(StructOrigin origin) {
    super(new ProtocolWriter(), origin.struct, false);
    out.compact = origin.message.compact;
    this.origin = origin;
    this.transcoder = new ThriftTranscoder(out, false, null);
  }

  Extract extract(Set<String> paths) {
    List<String> layout =
        new ArrayList<>(
            List.of(
                out.compact ? COMPACT : "binary",
                target.name,
                Integer.toString(named(target.name, origin.message.schema).indexOf(target)),
                origin.binding instanceof SealedUnionBinding ? origin.binding.struct.name : "",
                Objects.requireNonNullElse(origin.unionMember, "")));
    for (int step = 0; step < origin.steps(); step++) {
      if (origin.member(step) == StructOrigin.UNKNOWN) {
        origin.fields(
            step, (in, id, wire) -> transcoder.field(in, id, wire, target, this, origin.removed));
        continue;
      }
      Field field = requireNonNull(target.field(origin.idBefore(step + 1)));
      begin(field.id(), field.wire());
      if (origin.hasUnknownSymbolIn(field.id())) {
        layout.add(Integer.toString(field.id()));
        ThriftCodec codec = origin.binding.members.get(origin.member(step)).codec();
        copySymbols(field, UnknownEnumValues.asRead(origin, field, origin.valueAt(step), codec));
      } else {
        blank(field.type());
      }
    }
    blank(target);
    return new Extract(
        origin.message.schema,
        layout,
        out.finish(Body.START),
        origin.names(),
        paths,
        symbols,
        hasAllEntries);
  }

  public static Extract.Restorer restorer(
      ThriftSchema writer,
      List<String> layout,
      Class<?> type,
      Function<Class<?>, StructBinding> bindings) {
    IdlStruct struct = named(layout.get(1), writer).get(Integer.parseInt(layout.get(2)));
    StructBinding binding =
        layout.get(3).isEmpty()
            ? bindings.apply(type)
            : Arrays.stream(type.getInterfaces())
                .filter(Class::isSealed)
                .map(bindings)
                .filter(union -> union.answersTo(layout.get(3)))
                .findFirst()
                .orElseThrow(
                    () ->
                        new Fault(
                            type.getSimpleName()
                                + " does not itself implement the sealed type "
                                + layout.get(3)));
    List<StructMember> withSymbols =
        layout.stream()
            .skip(FIRST_ID)
            .flatMap(id -> Stream.ofNullable(binding.member(Integer.parseInt(id))))
            .toList();
    return (body, record) -> {
      ProtocolReader in = new ProtocolReader(body, 0, layout.get(0).equals(COMPACT));
      StructOrigin origin =
          new StructOrigin(new ThriftMessage(in, writer, Set.of()), struct, binding);
      origin.value = record;
      origin.unionMember = layout.get(4).isEmpty() ? null : layout.get(4);
      withSymbols.forEach(origin::addUnknownSymbolIn);
      int id = 0;
      for (int start = 0, wire; (wire = in.field(id)) != TType.STOP; start = in.position) {
        StructMember member = binding.member(in.id);
        origin.addField(member == null ? StructOrigin.UNKNOWN : member.index(), start, id);
        id = in.id;
        in.skip(wire);
      }
      origin.addEnd(in.position - 1, id);
      return origin;
    };
  }

  /** Two included files may each have a struct of one name. */
  private static List<IdlStruct> named(String name, ThriftSchema file) {
    List<IdlStruct> all = new ArrayList<>(file.structs);
    Set<IdlType> seen = new HashSet<>(all);
    for (int i = 0; i < all.size(); i++) {
      for (Field field : all.get(i).fields) {
        for (IdlType type : IdlType.declaredIn(field.type())) {
          if (type instanceof IdlStruct struct && seen.add(struct)) {
            all.add(struct);
          }
        }
      }
    }
    return all.stream().filter(struct -> struct.name.equals(name)).toList();
  }

  private void blank(IdlType type) {
    switch (type.wire()) {
      case TType.BOOL -> out.bool(false);
      case TType.DOUBLE -> out.real(0);
      case TType.UUID -> out.uuid(new UUID(0, 0));
      case TType.STRING -> out.blob(new byte[0], 0, 0);
      case TType.STRUCT -> out.putRange(new byte[] {TType.STOP}, 0, 1);
      case TType.LIST, TType.SET -> out.items(elementWireOf(type), 0);
      case TType.MAP ->
          out.entries(requireNonNull(IdlType.keyOf(type)).wire(), elementWireOf(type), 0);
      default -> out.integer(type.wire(), 0);
    }
  }

  private static int elementWireOf(IdlType container) {
    return requireNonNull(IdlType.elementOf(container)).wire();
  }

  /**
   * A list stays whole, since its order tells which symbol is which. A map needs only some keys.
   */
  private void copySymbols(Field field, Part was) {
    IdlType keyType = IdlType.keyOf(field.type());
    if (keyType == null) {
      requireOnlySymbols(field, field.type());
      copy(was);
      return;
    }
    List<Part> kept = new ArrayList<>();
    for (int i = 0; i < was.parts().size(); i += 2) {
      Part key = was.parts().get(i);
      Part value = was.parts().get(i + 1);
      if (!key.hides() && !value.hides()) {
        hasAllEntries = false;
        continue;
      }
      // An entry that a generated class left out is unknown as a whole.
      if (key.shown() != null && value.shown() != null) {
        requireOnlySymbols(field, value.kept().type);
        if (!(keyType instanceof IdlType.BaseType)) {
          requireOnlySymbols(field, keyType);
        }
      }
      Collections.addAll(kept, key, value);
    }
    out.entries(keyType.wire(), elementWireOf(field.type()), kept.size() / 2);
    kept.forEach(this::copy);
  }

  private static void requireOnlySymbols(Field field, IdlType type) {
    if (type instanceof IdlType.ListOrSet items) {
      requireOnlySymbols(field, items.element());
    } else if (!(type instanceof IdlType.Enumeration)) {
      throw Extract.symbolAmongValues(field.name());
    }
  }

  private void copy(Part part) {
    symbols += symbolsIn(part);
    transcoder.kept(part.kept(), part.kept().type);
  }

  private static int symbolsIn(Part part) {
    return part.parts().isEmpty()
        ? (part.hides() ? 1 : 0)
        : part.parts().stream().mapToInt(StoredStructs::symbolsIn).sum();
  }
}
