package dev.carryover.thrift;

import static java.util.Objects.requireNonNull;

import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.thrift.Shape.Member;
import dev.carryover.thrift.Struct.Field;
import dev.carryover.thrift.Struct.Literal;
import dev.carryover.thrift.UnknownEnumValues.Kept;
import org.jspecify.annotations.Nullable;

/**
 * Goes through one struct being written. One that was read keeps its order of fields: unknown and
 * unchanged ones come from the message, and the rest from the value. It stops at each member to be
 * encoded and leaves that to its caller, so that a deep value takes little of the stack.
 */
final class Members extends Fields {
  private static final Object WRITTEN = new Object();

  /** The value of the member that {@link #next} gave. */
  Object part = WRITTEN;

  /** The type to write it as. */
  Type type;

  private StructWriter writer;
  private Shape shape;
  private Object value;
  private @Nullable Object[] values;
  private @Nullable Span span;

  /** Whether a union has another member than it came with. */
  private boolean replaced;

  private boolean verbatim;
  private int nextStep;
  private int nextAdded;

  Members(StructWriter writer, Shape shape, Struct target, Object value, @Nullable Span span) {
    super(writer.out, target, mayFill(shape, target, span));
    this.writer = writer;
    this.shape = shape;
    this.type = target;
    this.value = value;
    this.values = shape.values(value);
    this.span = span;
    this.mayLackRequired =
        !writer.isGiven && (span != null || (tracks() && writer.hasDropped(shape)));
    if (span != null) {
      if (target == shape.struct && !shape.untagged.isEmpty()) {
        Clashes.requireWritersNumbers(shape, span);
      }
      replaced =
          span.struct.isChoice
              && (span.isOfType(shape) || target.isUnion)
              && Absence.setsAnotherMember(shape, value, values, span);
      verbatim = isAsRead(shape, target, span) && !replaced && span.message.compact == out.compact;
    }
  }

  private static boolean isAsRead(Shape shape, Struct target, Span span) {
    return span.struct == target && span.shape == shape && span.removed.isEmpty();
  }

  private static boolean mayFill(Shape shape, Struct target, @Nullable Span span) {
    return target != shape.struct
        && (span == null
            ? Transfer.mayFill(target, target)
            : !isAsRead(shape, target, span) && Transfer.mayFill(span.struct, target));
  }

  /** Writes up to the next member's value, or else to the end of the struct and gives null. */
  @Nullable Member next() {
    Span read = span;
    while (read != null && copyUnchanged(read)) {
      int step = nextStep++;
      Member member = shape.member(read.idBefore(step + 1));
      if (read.member(step) == Span.UNKNOWN) {
        carry(read, step);
      } else if (member != null && beginAgain(member, read, step)) {
        return member;
      }
    }
    while (nextAdded < shape.inIdOrder.length) {
      Member member = shape.inIdOrder[nextAdded++];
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

  /** Copies steps for as long as their bytes are right, and tells whether any are left. */
  private boolean copyUnchanged(Span read) {
    int step = nextStep;
    // A compact header counts from the id before it, so that id must be the same.
    if (verbatim && lastId == read.idBefore(step)) {
      for (; step < read.steps(); step++) {
        int index = read.member(step);
        if (index != Span.UNKNOWN) {
          if (!shape.snapshots[index].matches(read.snapshots[index], values[index])) {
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
  private boolean beginAgain(Member member, Span read, int step) {
    Object now = values[member.index()];
    values[member.index()] = WRITTEN;
    if (replaced || !read.hasUnknownSymbolIn(member.id())) {
      return beginMember(member, Containers.inWritersOrder(shape, member, now, read, step));
    }
    Object restored = restore(member, now, read, read.valueAt(step));
    if (restored instanceof Kept || (restored != now && target.field(member.id()) == null)) {
      // The transfer writes a single value, and reports a field that has no place.
      Field written = requireNonNull(read.struct.field(member.id()));
      writer.transfer().known(read.valueAt(step), written, this);
      return false;
    }
    return beginMember(member, restored);
  }

  /** For a member that the struct was not read with. */
  private boolean beginAdded(Member member, @Nullable Object now) {
    Span read = span;
    if (read == null || now == null) {
      return beginMember(member, now);
    }
    return !passesOnAbsence(member, now, read)
        && beginMember(member, changedDefault(member, now, read));
  }

  /** A container that began as the writer's default may hide enum values too. */
  private @Nullable Object changedDefault(Member member, Object now, Span read) {
    Field written = read.struct.field(member.id());
    return written != null
            && target.field(member.id()) != null
            && written.byDefault() instanceof Literal
            && !read.shape.fillsItself()
            && Absence.readAs(shape, member, read) != null
        ? restore(member, now, read, read.struct.defaultOf(written))
        : now;
  }

  private @Nullable Object restore(Member member, @Nullable Object now, Span read, Input was) {
    Member readAs = read.counterpart(shape, member);
    Field written = requireNonNull(read.struct.field(member.id()));
    try {
      return readAs == null
          ? now
          : UnknownEnumValues.restore(read, written, was, readAs.codec(), member.codec(), now);
    } catch (Fault fault) {
      throw fault.in(member.name());
    }
  }

  private void carry(Span read, int step) {
    if (!replaced) {
      read.fields(step, (in, id, wire) -> carry(read, in, id, wire));
    }
  }

  /** A field that the value's own type has comes only from the value, even if that is null. */
  private void carry(Span read, Input in, int id, int wire) {
    Member member = shape.member(id);
    if (member == null) {
      writer.transfer().field(in, id, wire, read.struct, this, read.removed);
    } else if (member.isCalled(read.struct.nameOf(id)) || read.isRemoved(id)) {
      in.skip(wire);
    } else {
      throw Clashes.withCarried(member, read.struct.nameOf(id));
    }
  }

  /** For a member that the record lacked: whether it is dealt with as the absence that it was. */
  private boolean passesOnAbsence(Member member, Object now, Span read) {
    Field written = read.struct.field(member.id());
    boolean untouched = Absence.isUntouched(shape, value, member, now, read);
    if (untouched && Absence.meansTheSame(member, read, target)) {
      return true;
    } else if (written == null) {
      return false;
    } else if (untouched
        && written.byDefault() != null
        && !read.shape.fillsItself()
        && !member.holdsStructs()) {
      // The member holds the writer's default, or a stand-in for it.
      writer.transfer().known(read.struct.defaultOf(written), written, this);
      return true;
    } else if (read.shape.member(member.id()) == null
        && !member.isCalled(written.name())
        && written.name().equals(target.nameOf(member.id()))) {
      throw Clashes.withCarried(member, written.name());
    }
    return false;
  }

  /** Writes the member's header, if it has a value and a place. */
  private boolean beginMember(Member member, @Nullable Object now) {
    Field field = target.field(member.id());
    if (field == null) {
      leaveOut(member, now);
      return false;
    } else if (now == null) {
      if (field.isRequired() && !target.isUnion) {
        lackRequired(member, field);
      }
      return false;
    } else if (writer.isGiven && Clashes.isMovedIn(target, field, member, span)) {
      throw Clashes.withField(member.id(), target, field.name()).in(member.name());
    }
    part = now;
    type = field.type();
    begin(member.id(), field.wire());
    return true;
  }

  /** A struct need not have what its own writer did not require, or what was taken from it. */
  private void lackRequired(Member member, Field field) {
    boolean wasCleared =
        span != null
            && span.struct.required.stream().anyMatch(written -> written.id() == field.id())
            && !span.isRemoved(field.id());
    if (!mayLackRequired || wasCleared || shape.needs(member)) {
      throw new DoesNotFitSchemaException("the schema requires this field, and the value has none")
          .in(member.name());
    }
    goWithout(field);
  }

  private void leaveOut(Member member, @Nullable Object now) {
    try {
      if (now == null
          ? !writer.isGiven && shape.needsPlaceForNull(member)
          : !(writer.isGiven && Absence.isDefault(shape, member, now))) {
        writer.transfer().noPlace(target.name + "." + member.name());
      }
    } catch (Fault fault) {
      throw fault.in(member.name());
    }
  }

  private void keepDefaults(Span read) {
    writer
        .transfer()
        .keepDefaults(
            read.struct,
            id -> read.shape.member(id) == null && shape.member(id) == null,
            this,
            read.removed);
  }
}
