package dev.carryover.protobuf.record;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.support.Fault;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a record differs from its span: the members to write anew, and the numbers to leave out. */
final class RecordPatch {
  private static final FieldBinding[] NONE = {};

  /** The first {@link #count} are in use, in the order of their numbers. */
  FieldBinding[] changed = NONE;

  int count;
  int lastNumber;

  /** The spans of the fallbacks that came from elsewhere, whose members are to be added. */
  List<RecordOrigin> arrivals = List.of();

  /** Numbers to leave out beside those of the changed members. */
  private @Nullable Set<Integer> cleared;

  /** Carried fields whose numbers the record's new type or schema uses for something else. */
  private @Nullable Map<Integer, Supplier<Fault>> clashes;

  RecordPatch(
      @Nullable Object[] cells, @Nullable RecordOrigin span, MessageBinding to, boolean carries) {
    for (int i = 0; i < to.shape.choices.size(); i++) {
      MessageMapping.Choice choice = to.shape.choices.get(i);
      Object fallback = cells[choice.cell()];
      try {
        compare(
            choice, fallback == null ? null : RecordOrigin.ofFallback(fallback, carries), span, to);
      } catch (Fault fault) {
        throw fault.in(choice.name());
      }
    }
    if (span == null) {
      return;
    }
    BindingChange transfer = span.wire() == to.wire ? null : to.shape.transfer(span.layout, to);
    for (FieldBinding member : to.members) {
      if ((transfer != null && transfer.reinterprets(member))
          || !isUnchanged(member, cells[member.cell], span, to)) {
        change(member, cells, span, to);
      }
    }
    if (transfer != null) {
      for (FieldDescriptor carried : transfer.clashes) {
        refuse(carried.getNumber(), () -> ProtoFields.clash(carried, to.wire));
      }
    }
    if (span.layout.shape.type != to.shape.type) {
      // What the reading type knew comes only from the current value.
      Arrays.stream(span.layout.members)
          .filter(was -> to.member(was.number) == null)
          .forEach(was -> clear(was.number));
    }
  }

  /** The member that read what this one now holds, or null if there is none of its type. */
  static @Nullable FieldBinding counterpart(
      FieldBinding member, RecordOrigin span, MessageBinding to) {
    if (span.layout == to) {
      return member;
    }
    FieldBinding was = span.layout.member(member.number);
    return was != null && was.slot.type().equals(member.slot.type()) ? was : null;
  }

  private static boolean isUnchanged(
      FieldBinding member, @Nullable Object value, RecordOrigin span, MessageBinding to) {
    FieldBinding was = counterpart(member, span, to);
    if (was == null) {
      return false;
    }
    Object seen = span.seen[was.cell];
    // Under another type, absence need not stand for the value that it stood for here, and bytes
    // that had no declaration need one.
    boolean means = span.wire() == to.wire || (was.declared && (seen != null || was.hasPresence));
    return means && was.isSame(value, seen);
  }

  private void change(
      FieldBinding member, @Nullable Object[] cells, RecordOrigin span, MessageBinding to) {
    if (count == changed.length) {
      changed = Arrays.copyOf(changed, Math.max(4, 2 * count));
    }
    changed[count++] = member;
    lastNumber = Math.max(lastNumber, member.number);
    FieldBinding was = span.layout == to ? member : span.layout.member(member.number);
    // A member without a value wins over the carried field. With one, it may be a mistake.
    if (was == null
        && member.isSet(cells[member.cell])
        && !ProtoFields.areAlike(
            ProtoFields.nameOf(span.wire(), member.number), member.slot.name())) {
      refuse(
          member.number, () -> ProtoFields.clash(span.wire(), member.number, member.slot.name()));
    }
    if (was != null && span.wire() != to.wire && counterpart(member, span, to) != null) {
      BindingChange.checkSymbols(was, member, cells[member.cell], span.seen[was.cell]);
    }
    if (was != null && was.mergesList && cells[member.cell] != null) {
      requireSingle(was, span);
    }
    boolean wasSet = was != null && span.seen[was.cell] != null;
    if (was != null && was.oneof != null && (wasSet || member.isSet(cells[member.cell]))) {
      clear(was.oneof, span);
    }
    if (member.oneof != null && member.isSet(cells[member.cell])) {
      clear(member.oneof, span);
    }
  }

  /** Makes it an error for the span to have a field of this number. */
  private void refuse(int number, Supplier<Fault> clash) {
    clashes = clashes != null ? clashes : new HashMap<>();
    clashes.put(number, clash);
    lastNumber = Math.max(lastNumber, number);
  }

  /** Writing the merge of a list's messages would leave one, with the others' unknown fields. */
  private static void requireSingle(FieldBinding was, RecordOrigin span) {
    int found = 0;
    for (WireInput in = span.range.input(); in.hasMore(); ) {
      int tag = in.tag();
      if (tag >>> 3 == was.number && ++found > 1) {
        throw new Fault(
                "the writer had several messages here, which were read as one. Make the component a List to change them")
            .in(was.slot.name());
      }
      in.skip(tag);
    }
  }

  /** Given the span of the fallback that a sealed component holds, if it holds one. */
  private void compare(
      MessageMapping.Choice choice,
      @Nullable RecordOrigin unknown,
      @Nullable RecordOrigin span,
      MessageBinding to) {
    if (span != null) {
      for (MessageMapping.Choice was : span.layout.shape.choices) {
        Object seen = was.name().equals(choice.name()) ? span.seen[was.cell()] : null;
        if (seen != null) {
          if (seen == unknown) {
            return;
          }
          clear(requireNonNull(span.layout.oneofOf(was)), span);
        }
      }
    }
    if (unknown != null) {
      arrivals = Stream.concat(arrivals.stream(), Stream.of(unknown)).toList();
      clear(unknown.member);
      FieldDescriptor field = to.wire.findFieldByNumber(unknown.member);
      if (span != null && field != null && field.getRealContainingOneof() != null) {
        clear(field.getRealContainingOneof(), span);
      }
    }
  }

  /** Leaves out the carried members, and the known ones that a later member had overridden. */
  private void clear(OneofDescriptor oneof, RecordOrigin span) {
    for (FieldDescriptor field : oneof.getFields()) {
      FieldBinding was = span.layout.member(field.getNumber());
      if (was == null || span.seen[was.cell] == null) {
        clear(field.getNumber());
      }
    }
  }

  private void clear(int number) {
    cleared = cleared != null ? cleared : new HashSet<>();
    cleared.add(number);
    lastNumber = Math.max(lastNumber, number);
  }

  boolean isEmpty() {
    return lastNumber == 0;
  }

  /** Whether to leave out a field that the span has. */
  boolean drops(int number) {
    Supplier<Fault> clash = clashes == null ? null : clashes.get(number);
    if (clash != null) {
      throw clash.get();
    }
    for (int i = 0; i < count; i++) {
      if (changed[i].number == number) {
        return true;
      }
    }
    return cleared != null && cleared.contains(number);
  }
}
