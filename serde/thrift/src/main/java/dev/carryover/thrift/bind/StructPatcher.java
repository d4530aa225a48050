package dev.carryover.thrift.bind;

import static java.util.Objects.requireNonNull;

import dev.carryover.thrift.bind.StructBinding.StructMember;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.protocol.ProtocolWriter;
import org.jspecify.annotations.Nullable;

/**
 * Writes a struct that keeps its schema, its protocol and its set of fields, by copying its bytes
 * around the values that changed. A set of changes has a bit for each of the first 63 members.
 */
final class StructPatcher {
  /** A change that needs a {@link MemberWriter}: a member was set or cleared, or has no bit. */
  private static final long OTHER = 1L << 63;

  private StructPatcher() {}

  /** False, with nothing written, if the struct is not one of those. */
  static boolean write(StructWriter writer, Object value, StructOrigin origin) {
    @Nullable Object[] snapshots = origin.snapshots;
    long changes = snapshots == null ? OTHER : origin.binding.changes(value, snapshots);
    if (changes != 0 && !areInPlace(changes, origin)) {
      return false;
    }
    ProtocolWriter out = writer.out;
    int from = origin.offset(0);
    for (int step = 0; changes != 0; step++) {
      int index = origin.member(step);
      if ((changes & bitOf(index)) != 0) {
        changes &= ~bitOf(index);
        StructMember member = origin.binding.byIndex[index];
        Field field = requireNonNull(origin.struct.field(member.id()));
        if (from < origin.offset(step)) {
          out.putRange(origin.message.bytes, from, origin.offset(step));
        }
        out.field(field.wire(), member.id(), origin.idBefore(step));
        writer.writeMember(member, field.type(), requireNonNull(origin.binding.get(value, index)));
        from = origin.offset(step + 1);
      }
    }
    out.putRange(origin.message.bytes, from, origin.offset(origin.steps()) + 1);
    return true;
  }

  /** Whether each changed member has a field in the message, which says no more than it showed. */
  private static boolean areInPlace(long changes, StructOrigin origin) {
    if ((changes & OTHER) != 0 || (origin.struct.isChoice && origin.steps() > 1)) {
      return false;
    }
    long left = changes;
    for (int step = 0; left != 0 && step < origin.steps(); step++) {
      int index = origin.member(step);
      if ((left & bitOf(index)) != 0) {
        StructMember member = origin.binding.byIndex[index];
        if (origin.hasUnknownSymbolIn(member.id())
            || (member.codec() instanceof ListOrSetCodec items && items.isSet())) {
          return false;
        }
        left &= ~bitOf(index);
      }
    }
    return left == 0;
  }

  private static long bitOf(int member) {
    return member >= 0 && member < 63 ? 1L << member : OTHER;
  }

  /** The changes, with the member's if it has one. One that holds structs always does. */
  static long with(
      long changes, @Nullable Object[] was, int member, MemberSnapshot kind, @Nullable Object now) {
    Object taken = was[member];
    if (kind.matches(taken, now)) {
      return changes;
    }
    return changes | (now == null ? OTHER : bitOf(member));
  }

  // These spare generated code a box.

  static long withInt(long changes, @Nullable Object[] was, int member, int now) {
    return was[member] instanceof Integer box && box == now ? changes : changes | bitOf(member);
  }

  static long withLong(long changes, @Nullable Object[] was, int member, long now) {
    return was[member] instanceof Long box && box == now ? changes : changes | bitOf(member);
  }

  static long withDouble(long changes, @Nullable Object[] was, int member, double now) {
    return was[member] instanceof Double box && Double.compare(box, now) == 0
        ? changes
        : changes | bitOf(member);
  }
}
