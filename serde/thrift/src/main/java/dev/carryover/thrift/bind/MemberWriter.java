package dev.carryover.thrift.bind;

import static java.util.Objects.requireNonNull;

import dev.carryover.spi.Mode;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.thrift.bind.StructBinding.StructMember;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlStruct.Literal;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.IdlType.Enumeration;
import dev.carryover.thrift.idl.IdlType.ListOrSet;
import dev.carryover.thrift.protocol.DefaultValues;
import dev.carryover.thrift.protocol.FieldWriter;
import dev.carryover.thrift.protocol.IdClashes;
import dev.carryover.thrift.protocol.ProtocolReader;
import dev.carryover.thrift.protocol.RawValue;
import dev.carryover.thrift.protocol.ThriftTranscoder;
import java.util.List;
import java.util.Set;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/**
 * Goes through one struct being written. One that was read keeps its order of fields: unknown and
 * unchanged ones come from the message, and the rest from the value. It stops at each member to be
 * encoded and leaves that to its caller, so that a deep value takes little of the stack.
 */
final class MemberWriter extends FieldWriter {
  private static final Object WRITTEN = new Object();

  /** The value of the member that {@link #next} gave. */
  Object part = WRITTEN;

  /** The type to write it as. */
  IdlType type;

  private StructWriter writer;
  private StructBinding binding;
  private Object value;
  private @Nullable Object[] values;
  private @Nullable StructOrigin origin;

  /** Whether a union has another member than it came with, so that the old one must go. */
  private boolean replaced;

  /** Whether the writer's schema and protocol are the target's, so that bytes can be copied. */
  private boolean verbatim;

  private int nextStep;
  private int nextAdded;

  MemberWriter(
      StructWriter writer,
      StructBinding binding,
      IdlStruct target,
      Object value,
      @Nullable StructOrigin origin) {
    super(writer.out, target, mayFill(binding, target, origin));
    this.writer = writer;
    this.binding = binding;
    this.type = target;
    this.value = value;
    this.values = binding.values(value);
    this.origin = origin;
    this.mayLackRequired =
        !writer.isGiven && (origin != null || (tracks() && writer.hasDropped(binding)));
    if (origin != null) {
      if (target == binding.struct && !binding.untagged.isEmpty()) {
        requireWritersNumbers(binding, origin);
      }
      replaced =
          origin.struct.isChoice
              && (origin.isOfType(binding) || target.isUnion)
              && AbsentFields.setsAnotherMember(binding, value, values, origin);
      verbatim = !replaced && origin.canBeCopied(binding, target, out);
    }
  }

  private static boolean mayFill(
      StructBinding binding, IdlStruct target, @Nullable StructOrigin origin) {
    return target != binding.struct
        && (origin == null
            ? ThriftTranscoder.mayFill(target, target)
            : !origin.isReadAs(binding, target) && ThriftTranscoder.mayFill(origin.struct, target));
  }

  /** Writes up to the next member's value, or else to the end of the struct and gives null. */
  @Nullable StructMember next() {
    StructOrigin read = origin;
    while (read != null && copyUnchanged(read)) {
      int step = nextStep++;
      StructMember member = binding.member(read.idBefore(step + 1));
      if (read.member(step) == StructOrigin.UNKNOWN) {
        carry(read, step);
      } else if (member != null && beginAgain(member, read, step)) {
        return member;
      }
    }
    while (nextAdded < binding.inIdOrder.length) {
      StructMember member = binding.inIdOrder[nextAdded++];
      Object added = values[member.index()];
      if (added != WRITTEN && beginAdded(member, added)) {
        return member;
      }
    }
    if (read != null && tracks()) {
      keepDefaults(read);
    }
    end();
    return null;
  }

  /**
   * Copies the message's bytes up to the first field that changed, and tells whether there is one.
   */
  private boolean copyUnchanged(StructOrigin read) {
    int step = nextStep;
    // A compact header counts from the id before it, so that id must be the same.
    if (verbatim && lastId == read.idBefore(step)) {
      for (; step < read.steps(); step++) {
        int index = read.member(step);
        if (index != StructOrigin.UNKNOWN) {
          if (!read.holds(binding.byIndex[index], values[index])) {
            break;
          }
          values[index] = WRITTEN;
        }
      }
      if (step > nextStep) {
        out.putRange(read.message.bytes, read.offset(nextStep), read.offset(step));
        lastId = read.idBefore(step);
        count += step - nextStep;
        nextStep = step;
      }
    }
    return step < read.steps();
  }

  /** A field that the reader knew comes only from the value, unless it hides an enum value. */
  private boolean beginAgain(StructMember member, StructOrigin read, int step) {
    Object now = values[member.index()];
    values[member.index()] = WRITTEN;
    if (replaced || !read.hasUnknownSymbolIn(member.id())) {
      return beginMember(member, inWritersOrder(member, now, read, step));
    }
    Object restored = restore(member, now, read, read.valueAt(step));
    if (restored instanceof RawValue || (restored != now && target.field(member.id()) == null)) {
      // The transcoder writes a single value, and reports a field that has no place.
      Field written = requireNonNull(read.struct.field(member.id()));
      writer.transcoder().known(read.valueAt(step), written, this);
      return false;
    }
    return beginMember(member, restored);
  }

  /** A Java set may forget the order and the repeats of the writer's list. */
  private @Nullable Object inWritersOrder(
      StructMember member, @Nullable Object now, StructOrigin read, int step) {
    if (!(member.codec() instanceof ListOrSetCodec set
        && set.isSet()
        && now instanceof Set<?> elements)) {
      return now;
    }
    Field field = target.field(member.id());
    StructMember readAs = read.counterpart(binding, member);
    if (field != null
        && field.wire() == TType.LIST
        && requireNonNull(read.struct.field(member.id())).type() instanceof ListOrSet written
        && !written.isSet()
        && readAs != null
        && readAs.codec() instanceof ListOrSetCodec original
        && original.type().label().equals(set.type().label())) {
      StructReader reader = new StructReader(read.valueAt(step), read.message, Mode.DROP);
      return set.inWritersOrder(elements, reader, written, original);
    }
    return now;
  }

  /** For a member that the struct was not read with. */
  private boolean beginAdded(StructMember member, @Nullable Object now) {
    StructOrigin read = origin;
    if (read == null) {
      return beginMember(member, now);
    } else if (now == null) {
      if (read.counterpart(binding, member) == null) {
        refuseCarriedNamesake(member, read);
      }
      return beginMember(member, null);
    } else if (passesOnAbsence(member, now, read)) {
      return false;
    }
    refuseCarriedNamesake(member, read);
    return beginMember(member, changedDefault(member, now, read));
  }

  /** Otherwise a mask in the member would go out beside the real value at another id. */
  private void refuseCarriedNamesake(StructMember member, StructOrigin read) {
    if (read.struct.field(member.id()) != null) {
      return;
    }
    refuseCarried(member, member.name(), read);
    member.names().aliases().forEach(alias -> refuseCarried(member, alias, read));
  }

  private void refuseCarried(StructMember member, String name, StructOrigin read) {
    for (Field carried : read.struct.spelledLike(name)) {
      if (binding.member(carried.id()) == null && read.names().contains(carried.name())) {
        throw IdClashes.withCarriedName(member.name(), carried);
      }
    }
  }

  /** A container that began as the writer's default may hide enum values too. */
  private @Nullable Object changedDefault(StructMember member, Object now, StructOrigin read) {
    Field written = read.struct.field(member.id());
    return written != null
            && target.field(member.id()) != null
            && written.byDefault() instanceof Literal
            && !read.binding.fillsItself()
            && AbsentFields.readAs(binding, member, read) != null
        ? restore(member, now, read, DefaultValues.open(read.struct, written))
        : now;
  }

  private @Nullable Object restore(
      StructMember member, @Nullable Object now, StructOrigin read, ProtocolReader was) {
    StructMember readAs = read.counterpart(binding, member);
    Field written = requireNonNull(read.struct.field(member.id()));
    try {
      return readAs == null
          ? now
          : UnknownEnumValues.restore(read, written, was, readAs.codec(), member.codec(), now);
    } catch (Fault fault) {
      throw fault.in(member.name());
    }
  }

  private void carry(StructOrigin read, int step) {
    if (!replaced) {
      read.fields(step, (in, id, wire) -> carry(read, in, id, wire));
    }
  }

  /** A field that the value's own type has comes only from the value, even if that is null. */
  private void carry(StructOrigin read, ProtocolReader in, int id, int wire) {
    StructMember member = binding.member(id);
    if (member == null) {
      writer.transcoder().field(in, id, wire, read.struct, this, read.removed);
    } else if (member.isCalled(read.struct.nameOf(id)) || read.isRemoved(id)) {
      in.skip(wire);
    } else {
      throw IdClashes.withCarried(member.id(), member.name(), read.struct.nameOf(id));
    }
  }

  /**
   * For a member that the record lacked and that still holds what the reader put in: leaves it out
   * again, or writes the writer's default. False if the member must be written from its value.
   */
  private boolean passesOnAbsence(StructMember member, Object now, StructOrigin read) {
    Field written = read.struct.field(member.id());
    boolean untouched = AbsentFields.isUntouched(binding, value, member, now, read);
    if (untouched && AbsentFields.meansTheSame(member, read, target)) {
      return true;
    } else if (written == null) {
      return false;
    } else if (untouched
        && written.byDefault() != null
        && !read.binding.fillsItself()
        && !member.holdsStructs()) {
      // The member holds the writer's default, or a stand-in for it.
      writer.transcoder().known(DefaultValues.open(read.struct, written), written, this);
      return true;
    } else if (read.binding.member(member.id()) == null
        && !member.isCalled(written.name())
        && written.name().equals(target.nameOf(member.id()))) {
      throw IdClashes.withCarried(member.id(), member.name(), written.name());
    }
    return false;
  }

  /** Writes the member's header, if it has a value and a place. */
  private boolean beginMember(StructMember member, @Nullable Object now) {
    Field field = target.field(member.id());
    if (field == null) {
      leaveOut(member, now);
      return false;
    } else if (now == null) {
      if (field.isRequired() && !target.isUnion) {
        lackRequired(member, field);
      }
      return false;
    } else if (writer.isGiven && isMovedIn(target, field, member, origin)) {
      throw IdClashes.withField(member.id(), target, field.name()).in(member.name());
    }
    part = now;
    type = field.type();
    begin(member.id(), field.wire());
    return true;
  }

  /**
   * A required field may be missing if the struct's own writer did not require it, or if it was
   * removed with {@code without}. The schema then makes it optional.
   */
  private void lackRequired(StructMember member, Field field) {
    boolean wasCleared =
        origin != null
            && origin.struct.required.stream().anyMatch(written -> written.id() == field.id())
            && !origin.isRemoved(field.id());
    if (!mayLackRequired || wasCleared || binding.needs(member)) {
      throw new DoesNotFitSchemaException("the schema requires this field, and the value has none")
          .in(member.name());
    }
    goWithout(field);
  }

  private void leaveOut(StructMember member, @Nullable Object now) {
    try {
      if (now == null
          ? !writer.isGiven && binding.needsPlaceForNull(member)
          : !(writer.isGiven && AbsentFields.isDefault(binding, member, now))) {
        writer.transcoder().requireFreeName(member.name(), target);
        writer.transcoder().noPlace(target.name + "." + member.name());
      }
    } catch (Fault fault) {
      throw fault.in(member.name());
    }
  }

  private void keepDefaults(StructOrigin read) {
    writer
        .transcoder()
        .keepDefaults(
            read.struct,
            id -> read.binding.member(id) == null && binding.member(id) == null,
            this,
            read.removed);
  }

  /** Whether the target has the member's name at another id, unlike the record that was read. */
  private static boolean isMovedIn(
      IdlStruct target, Field field, StructMember member, @Nullable StructOrigin origin) {
    return !field.name().equals(member.name())
        && target.field(member.name()) != null
        && (origin == null || !origin.struct.nameOf(member.id()).equals(field.name()));
  }

  /**
   * An enum without tags has its positions as numbers in its own schema. If the writer's numbers
   * differ, consumers would misread them, so this failure makes the encoder merge the schemas.
   */
  private static void requireWritersNumbers(StructBinding binding, StructOrigin origin) {
    for (StructMember member : binding.untagged) {
      Field written =
          origin.counterpart(binding, member) == null ? null : origin.struct.field(member.id());
      List<IdlType> theirs = written == null ? List.of() : IdlType.declaredIn(written.type());
      List<IdlType> ours = IdlType.declaredIn(member.codec().type());
      for (int i = 0; i < Math.min(theirs.size(), ours.size()); i++) {
        if (ours.get(i) instanceof Enumeration own
            && theirs.get(i) instanceof Enumeration other
            && !own.movedIn(other).isEmpty()) {
          throw IdClashes.otherMeaningIn(own).in(member.name());
        }
      }
    }
  }
}
