package dev.carryover.protobuf.origin;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.origin.KnownFields.Part;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Lists and counts the fields that an origin carries. A plain republish needs none of this. */
public final class UnknownFieldScanner {
  /** Ends the key of what a known field holds beyond its Java value, such as an enum number. */
  static final String OF_KNOWN_FIELD = " (value)";

  private final Map<String, List<Object>> found = new LinkedHashMap<>();

  private UnknownFieldScanner() {}

  /** The values that the source itself carries, by name. The messages within it have their own. */
  static Map<String, ?> of(ProtobufOrigin source) {
    UnknownFieldScanner unknowns = new UnknownFieldScanner();
    try {
      unknowns.walk(source);
    } catch (Fault malformed) {
      // Reading may have passed over the bad bytes, as over a member that a later one replaced.
      unknowns.add(OF_KNOWN_FIELD, ByteString.copyFrom(source.carriedBytes().copy()));
    }
    return unknowns.found;
  }

  private void walk(ProtobufOrigin source) {
    Descriptor wire = source.wire();
    KnownFields known = source.known();
    Set<String> removed = source.removed();
    for (WireInput in = source.carriedBytes().input(); in.hasMore(); ) {
      int start = in.position;
      int tag = in.tag();
      String name = ProtoFields.nameOf(wire, tag >>> 3);
      FieldDescriptor field = ProtoFields.at(wire, tag >>> 3);
      Part part = known.part(tag >>> 3);
      if (part != null
          && field != null
          && WireInput.accepts(field, tag & 7)
          && (part.many() || !field.isRepeated())) {
        inspect(in, tag, field, part, name);
        continue;
      }
      in.skip(tag);
      if (part == null ? !removed.contains(name) : field != null) {
        add(
            part == null ? name : name + OF_KNOWN_FIELD,
            ByteString.copyFrom(in.bytes, start, in.position - start));
      }
    }
  }

  /** Finds the enum numbers that a known field holds and its type lacks. */
  private void inspect(WireInput in, int tag, FieldDescriptor field, Part part, String name) {
    if (field.isMapField()) {
      for (WireInput entry = in.content(tag).input(); entry.hasMore(); ) {
        int next = entry.tag();
        if (next >>> 3 == 2 && WireInput.accepts(ProtoFields.valueOf(field), next & 7)) {
          inspect(entry, next, ProtoFields.valueOf(field), part, name);
        } else {
          entry.skip(next);
        }
      }
    } else if (ProtoFields.isEnum(field) && (tag & 7) == WireInput.SIZED) {
      for (WireInput packed = in.content(tag).input(); packed.hasMore(); ) {
        inspect(packed, WireInput.VARINT, field, part, name);
      }
    } else if (ProtoFields.isEnum(field)) {
      int symbol = (int) in.number(WireInput.VARINT);
      if (!part.symbols().test(symbol)) {
        add(name + OF_KNOWN_FIELD, symbol);
      }
    } else {
      in.skip(tag);
    }
  }

  private void add(String name, Object value) {
    found.computeIfAbsent(name, unused -> new ArrayList<>()).add(value);
  }

  /** Adds the path of each field that the bytes hold, at any depth, and that the type lacks. */
  public static void addPaths(
      ByteRange message, Descriptor wire, KnownFields known, String prefix, Set<String> paths) {
    for (WireInput in = message.input(); in.hasMore(); ) {
      int tag = in.tag();
      FieldDescriptor field = ProtoFields.at(wire, tag >>> 3);
      Part part = known.part(tag >>> 3);
      KnownFields inside = part == null ? null : part.inside();
      if (inside != null && field != null && ProtoFields.holdsMessages(field, tag)) {
        Descriptor type = ProtoFields.valueOf(field).getMessageType();
        for (ByteRange inner : ProtoFields.messagesIn(in.content(tag), field)) {
          addPaths(inner, type, inside, prefix + field.getName() + ".", paths);
        }
        continue;
      }
      in.skip(tag);
      if (part == null) {
        paths.add(prefix + ProtoFields.nameOf(wire, tag >>> 3));
      }
    }
  }

  /** How many of the writer's fields the chosen ones among the application's types lack. */
  public static int count(
      Descriptor wire, KnownFields known, Predicate<KnownFields> chosen, boolean countsTop) {
    Set<List<?>> visited = new HashSet<>();
    if (countsTop) {
      visited.add(List.of(wire, known));
    }
    return count(wire, known, chosen, countsTop, visited);
  }

  private static int count(
      Descriptor wire,
      KnownFields known,
      Predicate<KnownFields> chosen,
      boolean counts,
      Set<List<?>> visited) {
    int count = 0;
    for (FieldDescriptor field : ProtoFields.of(wire)) {
      Part part = known.part(field.getNumber());
      KnownFields inside = part == null ? null : part.inside();
      if (part == null && counts && chosen.test(known)) {
        count++;
      } else if (inside != null && ProtoFields.isMessage(ProtoFields.valueOf(field))) {
        Descriptor type = ProtoFields.valueOf(field).getMessageType();
        count +=
            visited.add(List.of(type, inside)) ? count(type, inside, chosen, true, visited) : 0;
      }
    }
    return count;
  }
}
