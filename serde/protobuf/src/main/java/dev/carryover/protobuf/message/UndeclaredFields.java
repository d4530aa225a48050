package dev.carryover.protobuf.message;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds what a message's bytes hold and their schema does not declare. */
final class UndeclaredFields {
  /** A field number of one of the value's types. */
  record Place(Descriptor type, int number) {}

  private UndeclaredFields() {}

  /** The entries that the wire type does not declare in full, by their place in the own type. */
  static Map<Place, List<ByteRange>> in(ByteRange message, Descriptor own, Descriptor wire) {
    Map<Place, List<ByteRange>> gaps = new LinkedHashMap<>();
    find(message, own, wire, gaps);
    return gaps;
  }

  private static void find(
      ByteRange message, Descriptor own, Descriptor wire, Map<Place, List<ByteRange>> gaps) {
    for (WireInput in = message.input(); in.hasMore(); ) {
      int start = in.position;
      int tag = in.tag();
      FieldDescriptor mine = ProtoFields.at(own, tag >>> 3);
      FieldDescriptor theirs = ProtoFields.at(wire, tag >>> 3);
      if (isMessage(mine, tag) && isMessage(theirs, tag)) {
        find(
            in.content(tag),
            requireNonNull(mine).getMessageType(),
            requireNonNull(theirs).getMessageType(),
            gaps);
        continue;
      }
      in.skip(tag);
      // A message writes an unknown field's values in a row, and a singular field holds only one.
      while (mine == null
          && in.hasMore()
          && new WireInput(in.bytes, in.position, in.limit).tag() == tag) {
        in.skip(in.tag());
      }
      ByteRange entry = new ByteRange(in.bytes, start, in.position);
      if (!declares(entry, wire)) {
        gaps.computeIfAbsent(new Place(own, tag >>> 3), unused -> new ArrayList<>()).add(entry);
      }
    }
  }

  private static boolean isMessage(@Nullable FieldDescriptor field, int tag) {
    return field != null && ProtoFields.isMessage(field) && WireInput.accepts(field, tag & 7);
  }

  /** Whether the type names every field and enum number, and holds every integer, at any depth. */
  static boolean declares(ByteRange entries, Descriptor type) {
    try {
      return declares(entries.input(), type);
    } catch (Fault malformed) {
      return false;
    }
  }

  private static boolean declares(WireInput in, Descriptor type) {
    in.enter();
    int previous = 0;
    while (in.hasMore()) {
      int tag = in.tag();
      FieldDescriptor field = ProtoFields.at(type, tag >>> 3);
      if (field == null
          || !WireInput.accepts(field, tag & 7)
          || (tag == previous && !field.isRepeated())
          || !declares(in, tag, field)) {
        return false;
      }
      previous = tag;
    }
    in.leave();
    return true;
  }

  private static boolean declares(WireInput in, int tag, FieldDescriptor field) {
    if (!ProtoFields.isMessage(field) && WireInput.wireType(field) != WireInput.VARINT) {
      in.skip(tag);
      return true;
    }
    if ((tag & 7) == WireInput.VARINT) {
      return ProtoFields.holdsVarint(field, in.number(WireInput.VARINT));
    }
    ByteRange rest = in.visit(in.content(tag));
    boolean all = !ProtoFields.isMessage(field) || declares(in, field.getMessageType());
    while (all && in.hasMore()) {
      all = declares(in, WireInput.VARINT, field);
    }
    in.resume(rest);
    return all;
  }
}
