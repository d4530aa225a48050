package dev.carryover.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.DynamicMessage;
import dev.carryover.protobuf.Input.Range;
import dev.carryover.spi.Cursor;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.BitSet;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Of several members of one oneof in the bytes, as concatenated messages have, the last counts.
 * Whoever lacks or leaves out one of them would revive another, so such bytes are settled first.
 */
final class Oneofs {
  private static final BoundedCache<Descriptor, Oneofs> BY_TYPE = new BoundedCache<>();

  private final Descriptor root;

  /** The types that have a oneof of several members, or that hold one at any depth. */
  private final Set<Descriptor> leading;

  private Oneofs(Descriptor root) {
    this.root = root;
    this.leading =
        Protos.withParts(root)
            .filter(
                type ->
                    Protos.withParts(type)
                        .flatMap(part -> part.getRealOneofs().stream())
                        .anyMatch(oneof -> oneof.getFieldCount() > 1))
            .collect(Collectors.toSet());
  }

  static Oneofs of(Descriptor type) {
    return BY_TYPE.get(type, Oneofs::new);
  }

  /** Whether the reader's parser cannot tell which member of one of the writer's oneofs is last. */
  static boolean areSplit(Descriptor writer, Descriptor reader) {
    return Protos.pairs(writer, reader).stream()
        .anyMatch(
            pair ->
                pair.first().getRealOneofs().stream()
                    .anyMatch(oneof -> oneof.getFieldCount() > 1 && isSplit(oneof, pair.second())));
  }

  private static boolean isSplit(OneofDescriptor oneof, Descriptor reader) {
    FieldDescriptor first = reader.findFieldByNumber(oneof.getField(0).getNumber());
    for (FieldDescriptor was : oneof.getFields()) {
      FieldDescriptor is = reader.findFieldByNumber(was.getNumber());
      if (first == null
          || is == null
          || !Fields.exclude(first, is)
          || (Fields.isClosedEnum(is) && !Fields.hasAllSymbols(was, is))) {
        return true;
      }
    }
    return false;
  }

  /** The entries of the member that a message sets last, less those that another overrode. */
  static Range entriesOf(FieldDescriptor member, Range message) {
    ByteArrayOutputStream entries = new ByteArrayOutputStream();
    for (Input in = message.input(); in.hasMore(); ) {
      int start = in.position;
      int tag = in.tag();
      in.skip(tag);
      FieldDescriptor field = member.getContainingType().findFieldByNumber(tag >>> 3);
      if (field == member) {
        entries.write(in.bytes, start, in.position - start);
      } else if (field != null && Fields.exclude(member, field)) {
        entries.reset();
      }
    }
    return Range.of(entries.toByteArray());
  }

  /** The same message with no member that a later one overrides: as a rule, these very bytes. */
  Range settled(Range message) {
    if (!leading.contains(root) || !mayOverride(message, root, 1)) {
      return message;
    }
    try {
      return Range.of(
          DynamicMessage.newBuilder(root).mergeFrom(message.coded()).buildPartial().toByteArray());
    } catch (IOException e) {
      throw new Fault("protobuf-java refuses it: " + e.getMessage(), e);
    }
  }

  /** Whether a oneof is set twice, or a message that leads to one comes in pieces. */
  private boolean mayOverride(Range message, Descriptor type, int depth) {
    BitSet set = new BitSet();
    try {
      for (Input in = message.input(); in.hasMore() && depth <= Cursor.MAX_DEPTH; ) {
        int tag = in.tag();
        FieldDescriptor field = type.findFieldByNumber(tag >>> 3);
        if (field == null || (tag & 7) != Input.wireType(field)) {
          in.skip(tag);
          continue;
        }
        OneofDescriptor oneof = field.getRealContainingOneof();
        boolean leads = Fields.isMessage(field) && leading.contains(field.getMessageType());
        if (oneof != null || (leads && !field.isRepeated())) {
          int cell = (oneof != null ? oneof.getField(0) : field).getIndex();
          if (set.get(cell)) {
            return true;
          }
          set.set(cell);
        }
        if (!leads) {
          in.skip(tag);
        } else if (mayOverride(in.content(tag), field.getMessageType(), depth + 1)) {
          return true;
        }
      }
    } catch (Fault malformed) {
      // Whoever reads this part reports that. If nobody does, it is carried as it came.
    }
    return false;
  }
}
