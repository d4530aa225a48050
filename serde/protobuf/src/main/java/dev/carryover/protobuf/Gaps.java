package dev.carryover.protobuf;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.Input.Range;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds what a message's bytes hold and their schema does not declare. */
final class Gaps {
  /** A field number of one of the value's types. */
  record Place(Descriptor type, int number) {}

  private Gaps() {}

  /** The entries that the wire type does not declare in full, by their place in the own type. */
  static Map<Place, List<Range>> in(Range message, Descriptor own, Descriptor wire) {
    Map<Place, List<Range>> gaps = new LinkedHashMap<>();
    find(message, own, wire, gaps);
    return gaps;
  }

  private static void find(
      Range message, Descriptor own, Descriptor wire, Map<Place, List<Range>> gaps) {
    for (Input in = message.input(); in.hasMore(); ) {
      int start = in.position;
      int tag = in.tag();
      FieldDescriptor mine = own.findFieldByNumber(tag >>> 3);
      FieldDescriptor theirs = wire.findFieldByNumber(tag >>> 3);
      if (isMessage(mine, tag) && isMessage(theirs, tag)) {
        find(
            in.content(tag),
            requireNonNull(mine).getMessageType(),
            requireNonNull(theirs).getMessageType(),
            gaps);
        continue;
      }
      in.skip(tag);
      Range entry = new Range(in.bytes, start, in.position);
      if (!declares(entry, wire)) {
        gaps.computeIfAbsent(new Place(own, tag >>> 3), unused -> new ArrayList<>()).add(entry);
      }
    }
  }

  private static boolean isMessage(@Nullable FieldDescriptor field, int tag) {
    return field != null && Fields.isMessage(field) && Input.accepts(field, tag & 7);
  }

  /** Whether the type names every field and enum number, and holds every integer, at any depth. */
  static boolean declares(Range entries, Descriptor type) {
    try {
      return declares(entries.input(), type);
    } catch (Fault malformed) {
      return false;
    }
  }

  private static boolean declares(Input in, Descriptor type) {
    in.enter();
    while (in.hasMore()) {
      int tag = in.tag();
      FieldDescriptor field = type.findFieldByNumber(tag >>> 3);
      if (field == null || !Input.accepts(field, tag & 7) || !declares(in, tag, field)) {
        return false;
      }
    }
    in.leave();
    return true;
  }

  private static boolean declares(Input in, int tag, FieldDescriptor field) {
    if (!Fields.isMessage(field) && Input.wireType(field) != Input.VARINT) {
      in.skip(tag);
      return true;
    }
    if ((tag & 7) == Input.VARINT) {
      return Fields.holdsVarint(field, in.number(Input.VARINT));
    }
    Range rest = in.visit(in.content(tag));
    boolean all = !Fields.isMessage(field) || declares(in, field.getMessageType());
    while (all && in.hasMore()) {
      all = declares(in, Input.VARINT, field);
    }
    in.resume(rest);
    return all;
  }
}
