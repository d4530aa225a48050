package dev.carryover.protobuf.transcode;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import dev.carryover.protobuf.schema.ProtoDescriptors;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Cursor;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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
    ProtobufBody out = new ProtobufBody(ProtoSchema.of(root));
    try {
      for (Entry entry : standing(List.of(message), root)) {
        put(out, entry, 1);
      }
      return ByteRange.of(out.message().copy());
    } finally {
      out.release();
    }
  }

  /**
   * The contents of a message's pieces, or else one entry with its tag.
   *
   * @param holder the field, if it holds a message
   */
  private record Entry(@Nullable FieldDescriptor holder, List<ByteRange> pieces) {}

  /**
   * What a parser would keep. Parsing and writing the message would tell too, but that changes a
   * proto2 string that is not UTF-8, and refuses damage in a field that is only carried.
   */
  private static Collection<Entry> standing(List<ByteRange> pieces, Descriptor type) {
    Map<Object, Entry> byCell = new LinkedHashMap<>();
    for (ByteRange piece : pieces) {
      for (WireInput in = piece.input(); in.hasMore(); ) {
        int start = in.position;
        int tag = in.tag();
        FieldDescriptor field = fieldSetBy(in, tag, type);
        Object cell =
            field == null || field.isRepeated()
                ? new Object()
                : Objects.requireNonNullElse(field.getRealContainingOneof(), field);
        Entry entry = byCell.remove(cell);
        if (field != null && ProtoFields.isMessage(field)) {
          if (entry == null || entry.holder != field) {
            entry = new Entry(field, new ArrayList<>());
          }
          entry.pieces.add(in.content(tag));
        } else {
          in.skip(tag);
          entry = new Entry(null, List.of(new ByteRange(in.bytes, start, in.position)));
        }
        byCell.put(cell, entry);
      }
    }
    return byCell.values();
  }

  /** Null if the value that follows the tag is not a single one that the field takes. */
  private static @Nullable FieldDescriptor fieldSetBy(WireInput in, int tag, Descriptor type) {
    FieldDescriptor field = ProtoFields.at(type, tag >>> 3);
    return field == null
            || (tag & 7) != WireInput.wireType(field)
            || ProtoFields.isSetAside(field, in)
        ? null
        : field;
  }

  private static void put(ProtobufBody out, Entry entry, int depth) {
    FieldDescriptor field = entry.holder;
    if (field == null) {
      put(out, entry.pieces.get(0));
      return;
    }
    if (depth >= 2 * Cursor.MAX_DEPTH) { // A map's entry is a level here too.
      throw Cursor.tooDeep();
    }
    int wireType = WireInput.wireType(field);
    Collection<Entry> inside;
    try {
      inside = standing(entry.pieces, field.getMessageType());
    } catch (Fault malformed) {
      // Whoever reads this part reports that. If nobody does, it is carried as it came.
      for (ByteRange piece : entry.pieces) {
        int mark = out.begin(field.getNumber(), wireType);
        put(out, piece);
        out.end(field.getNumber(), wireType, mark);
      }
      return;
    }
    int mark = out.begin(field.getNumber(), wireType);
    for (Entry each : inside) {
      put(out, each, depth + 1);
    }
    out.end(field.getNumber(), wireType, mark);
  }

  private static void put(ProtobufBody out, ByteRange range) {
    out.putRange(range.bytes(), range.start(), range.end());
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
