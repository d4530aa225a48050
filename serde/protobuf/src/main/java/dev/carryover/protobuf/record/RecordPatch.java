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

/**
 * How a record differs from what was read: the fields to encode anew, and the numbers to leave out.
 * All other bytes are copied.
 */
final class RecordPatch {
  @Nullable ChangedMember changed;
  int lastNumber;

  /** The origins of the fallbacks that came from elsewhere, whose members are to be added. */
  List<RecordOrigin> arrivals = List.of();

  /** Numbers to leave out beside those of the changed members. */
  private @Nullable Set<Integer> cleared;

  /** Carried fields whose numbers the record's new type or schema uses for something else. */
  private @Nullable Map<Integer, Supplier<Fault>> clashes;

  RecordPatch(Object record, @Nullable RecordOrigin origin, MessageBinding to, boolean carries) {
    for (int i = 0; i < to.mapping.choices.size(); i++) {
      MessageMapping.Choice choice = to.mapping.choices.get(i);
      Object fallback = choice.fallbackIn(record);
      try {
        compare(
            choice,
            fallback == null ? null : RecordOrigin.ofFallback(choice, fallback, carries),
            origin,
            to);
      } catch (Fault fault) {
        throw fault.in(choice.name());
      }
    }
    if (origin == null) {
      return;
    }
    BindingChange move = origin.binding.changeTo(to);
    changed = move.changesIn(record, origin);
    for (ChangedMember each = changed; each != null; each = each.next) {
      change(each.member, each.value, origin, to);
    }
    if (origin.binding != to) {
      move(move, origin, to);
    }
  }

  private void move(BindingChange move, RecordOrigin origin, MessageBinding to) {
    for (FieldDescriptor carried : move.clashes) {
      refuse(carried.getNumber(), () -> ProtoFields.clash(carried, to.wire));
    }
    if (origin.binding.mapping.type != to.mapping.type) {
      // What the reading type knew comes only from the current value.
      Arrays.stream(origin.binding.members)
          .filter(was -> to.member(was.number) == null)
          .forEach(was -> clear(was.number));
      // So does the unknown member of a oneof, which was read into a fallback.
      for (MessageMapping.Choice was : origin.binding.mapping.choices) {
        if (origin.seen[was.cell()] != null
            && to.mapping.choices.stream().noneMatch(is -> is.name().equals(was.name()))) {
          clear(requireNonNull(origin.binding.oneofOf(was)), origin);
        }
      }
    }
  }

  private void change(
      FieldBinding member, @Nullable Object value, RecordOrigin origin, MessageBinding to) {
    lastNumber = Math.max(lastNumber, member.number);
    FieldBinding was = origin.binding == to ? member : origin.binding.member(member.number);
    // A member without a value wins over the carried field. With one, it may be a mistake.
    if (was == null
        && member.isSet(value)
        && !ProtoFields.areAlike(
            ProtoFields.nameOf(origin.wire(), member.number), member.slot.name())) {
      refuse(
          member.number, () -> ProtoFields.clash(origin.wire(), member.number, member.slot.name()));
    }
    if (was != null && origin.wire() != to.wire && origin.binding.counterpart(member, to) != null) {
      BindingChange.checkSymbols(was, member, value, origin.seen[was.cell]);
    }
    if (was != null && was.mergesList && value != null) {
      requireSingle(was, origin);
    }
    boolean wasSet = was != null && origin.seen[was.cell] != null;
    if (was != null && was.oneof != null && (wasSet || member.isSet(value))) {
      clear(was.oneof, origin);
    }
    if (member.oneof != null && member.isSet(value)) {
      clear(member.oneof, origin);
    }
  }

  /** Makes it an error for the origin to have a field of this number. */
  private void refuse(int number, Supplier<Fault> clash) {
    clashes = clashes != null ? clashes : new HashMap<>();
    clashes.put(number, clash);
    lastNumber = Math.max(lastNumber, number);
  }

  /** Writing the merge of a list's messages would leave one, with the others' unknown fields. */
  private static void requireSingle(FieldBinding was, RecordOrigin origin) {
    int found = 0;
    for (WireInput in = origin.range.input(); in.hasMore(); ) {
      int tag = in.tag();
      if (tag >>> 3 == was.number && ++found > 1) {
        throw new Fault(
                "the writer had several messages here, which were read as one. Make the member a List to change them")
            .in(was.slot.name());
      }
      in.skip(tag);
    }
  }

  /** Given the origin of the fallback that a sealed property holds, if it holds one. */
  private void compare(
      MessageMapping.Choice choice,
      @Nullable RecordOrigin unknown,
      @Nullable RecordOrigin origin,
      MessageBinding to) {
    if (origin != null) {
      for (MessageMapping.Choice was : origin.binding.mapping.choices) {
        Object seen = was.name().equals(choice.name()) ? origin.seen[was.cell()] : null;
        if (seen != null) {
          if (seen == unknown) {
            return;
          }
          clear(requireNonNull(origin.binding.oneofOf(was)), origin);
        }
      }
    }
    if (unknown != null) {
      arrivals = Stream.concat(arrivals.stream(), Stream.of(unknown)).toList();
      clear(unknown.member);
      FieldDescriptor field = ProtoFields.at(to.wire, unknown.member);
      if (origin != null && field != null && field.getRealContainingOneof() != null) {
        clear(field.getRealContainingOneof(), origin);
      }
    }
  }

  /** Leaves out the carried members, and the known ones that a later member had overridden. */
  private void clear(OneofDescriptor oneof, RecordOrigin origin) {
    for (FieldDescriptor field : oneof.getFields()) {
      FieldBinding was = origin.binding.member(field.getNumber());
      if (was == null || origin.seen[was.cell] == null) {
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

  /** Whether to leave out a field that the origin has. */
  boolean drops(int number) {
    Supplier<Fault> clash = clashes == null ? null : clashes.get(number);
    if (clash != null) {
      throw clash.get();
    }
    for (ChangedMember each = changed;
        each != null && each.member.number <= number;
        each = each.next) {
      if (each.member.number == number) {
        return true;
      }
    }
    return cleared != null && cleared.contains(number);
  }
}
