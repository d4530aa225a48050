package dev.carryover.protobuf.transcode;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.DynamicMessage;
import dev.carryover.protobuf.schema.ProtoDescriptors;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoExtensions;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Cursor;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Removes the members of a oneof that a later member overrides. Concatenated messages can hold
 * several, of which the last counts. If that last one is unknown to the reader or is removed, an
 * earlier one would come back to life, so the earlier ones go first.
 */
public final class OverriddenOneofs {
  private static final BoundedCache<Descriptor, OverriddenOneofs> BY_TYPE = new BoundedCache<>();

  private final Descriptor root;

  /** The types that have a oneof of several members, or that hold one at any depth. */
  private final Set<Descriptor> leading;

  private OverriddenOneofs(Descriptor root) {
    this.root = root;
    this.leading = new HashSet<>();
    Map<Descriptor, List<Descriptor>> holders = new HashMap<>();
    Deque<Descriptor> open = new ArrayDeque<>();
    for (Descriptor type : ProtoDescriptors.withParts(root).toList()) {
      ProtoFields.of(type).stream()
          .filter(ProtoFields::isMessage)
          .forEach(
              field ->
                  holders
                      .computeIfAbsent(field.getMessageType(), unused -> new ArrayList<>())
                      .add(type));
      if (type.getRealOneofs().stream().anyMatch(oneof -> oneof.getFieldCount() > 1)) {
        open.add(type);
      }
    }
    while (!open.isEmpty()) {
      Descriptor type = open.remove();
      if (leading.add(type)) {
        open.addAll(holders.getOrDefault(type, List.of()));
      }
    }
  }

  public static OverriddenOneofs of(Descriptor type) {
    return BY_TYPE.get(type, OverriddenOneofs::new);
  }

  /** Whether the reader's parser cannot tell which member of one of the writer's oneofs is last. */
  public static boolean areSplit(Descriptor writer, Descriptor reader) {
    return ProtoDescriptors.pairs(writer, reader).stream()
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
          || !ProtoFields.exclude(first, is)
          || (ProtoFields.isClosedEnum(is) && !ProtoFields.hasAllSymbols(was, is))) {
        return true;
      }
    }
    return false;
  }

  /** The entries of the member that a message sets last, less those that another overrode. */
  public static ByteRange entriesOf(FieldDescriptor member, ByteRange message) {
    ByteArrayOutputStream entries = new ByteArrayOutputStream();
    for (WireInput in = message.input(); in.hasMore(); ) {
      int start = in.position;
      int tag = in.tag();
      in.skip(tag);
      FieldDescriptor field = member.getContainingType().findFieldByNumber(tag >>> 3);
      if (field == member) {
        entries.write(in.bytes, start, in.position - start);
      } else if (field != null && ProtoFields.exclude(member, field)) {
        entries.reset();
      }
    }
    return ByteRange.of(entries.toByteArray());
  }

  /** The same message with no member that a later one overrides: as a rule, these very bytes. */
  public ByteRange settled(ByteRange message) {
    if (!leading.contains(root) || !mayOverride(message, root, 1)) {
      return message;
    }
    try {
      return ByteRange.of(
          DynamicMessage.newBuilder(root)
              .mergeFrom(message.coded(), ProtoExtensions.registryFor(root))
              .buildPartial()
              .toByteArray());
    } catch (IOException e) {
      throw new Fault("protobuf-java refuses it: " + e.getMessage(), e);
    }
  }

  /** Whether a oneof is set twice, or a message that leads to one comes in pieces. */
  private boolean mayOverride(ByteRange message, Descriptor type, int depth) {
    BitSet set = new BitSet();
    try {
      for (WireInput in = message.input(); in.hasMore() && depth <= Cursor.MAX_DEPTH; ) {
        int tag = in.tag();
        FieldDescriptor field = ProtoFields.at(type, tag >>> 3);
        if (field == null || (tag & 7) != WireInput.wireType(field)) {
          in.skip(tag);
          continue;
        }
        OneofDescriptor oneof = field.getRealContainingOneof();
        boolean leads = ProtoFields.isMessage(field) && leading.contains(field.getMessageType());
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
