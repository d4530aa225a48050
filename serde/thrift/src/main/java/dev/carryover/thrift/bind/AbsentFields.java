package dev.carryover.thrift.bind;

import dev.carryover.UnknownFields;
import dev.carryover.spi.Mode;
import dev.carryover.thrift.bind.StructBinding.StructMember;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.protocol.DefaultValues;
import dev.carryover.thrift.protocol.ProtocolReader;
import dev.carryover.thrift.protocol.ThriftMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides whether a field that a record lacked may be left out again. */
final class AbsentFields {
  private AbsentFields() {}

  /** Whether the target reads the field's absence as the writer's schema did. */
  static boolean meansTheSame(StructMember member, StructOrigin origin, IdlStruct target) {
    Field written = origin.struct.field(member.id());
    Field field = target.field(member.id());
    return field == written
        || field == null
        || (!field.isRequired()
            && written != null
            && Objects.equals(field.byDefault(), written.byDefault()));
  }

  /** Whether a member only holds what the reader put in for the field. */
  static boolean isUntouched(
      StructBinding binding, Object value, StructMember member, Object part, StructOrigin origin) {
    StructMember read = origin.counterpart(binding, member);
    if (read == null || binding.isMarkedAsSet(value, member)) {
      return false;
    } else if (origin.holds(read, part)) {
      return true;
    }
    Object absent = readAs(binding, member, origin);
    return absent != null
        && read.codec().content(absent).equals(member.codec().content(part))
        && carriedIn(read.codec(), absent).equals(carriedIn(member.codec(), part));
  }

  /** What the reader put in for a member whose field the record lacked. */
  static @Nullable Object readAs(StructBinding binding, StructMember member, StructOrigin origin) {
    StructMember read = origin.counterpart(binding, member);
    StructReader reader = new StructReader(origin.message.at(0), origin.message, Mode.CARRY);
    return read == null ? null : origin.binding.absent(read, origin.struct, reader);
  }

  /** Whether a union has a member besides the one that it was read with. */
  static boolean setsAnotherMember(
      StructBinding binding, Object value, @Nullable Object[] values, StructOrigin origin) {
    for (StructMember member : binding.inIdOrder) {
      Object part = values[member.index()];
      if (part != null
          && (member.id() != origin.idBefore(1) || origin.member(0) == StructOrigin.UNKNOWN)
          && !isUntouched(binding, value, member, part, origin)) {
        return true;
      }
    }
    return false;
  }

  static boolean isDefault(StructBinding binding, StructMember member, Object value) {
    Field field = binding.struct.fields.get(member.index());
    if (field.byDefault() == null || member.holdsStructs()) {
      return false;
    }
    ProtocolReader in = DefaultValues.open(binding.struct, field);
    StructReader reader =
        new StructReader(in, new ThriftMessage(in, binding.schema(), Set.of()), Mode.DROP);
    Object byDefault = member.codec().read(reader, field.type());
    return byDefault != null
        && member.codec().content(byDefault).equals(member.codec().content(value));
  }

  /** The unknown fields of each struct within a value. */
  private static List<UnknownFields> carriedIn(ThriftCodec codec, Object value) {
    List<UnknownFields> all = new ArrayList<>();
    codec.structs(value, (binding, struct) -> collect(binding, struct, all));
    return all;
  }

  private static void collect(StructBinding binding, Object value, List<UnknownFields> all) {
    all.add(Objects.requireNonNullElse(binding.originOf(value, Mode.CARRY), UnknownFields.none()));
    binding.nested(value, (nested, struct) -> collect(nested, struct, all));
  }
}
