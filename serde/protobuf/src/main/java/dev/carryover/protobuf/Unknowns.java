package dev.carryover.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.Input.Range;
import dev.carryover.protobuf.Known.Part;
import dev.carryover.spi.Fault;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Looks into what a source carries. Nothing here is needed for a plain republish. */
final class Unknowns {
  /** Ends the key of what a known field holds beyond its Java value, such as an enum number. */
  static final String OF_KNOWN_FIELD = " (value)";

  private final Map<String, List<Object>> found = new LinkedHashMap<>();
  private final Set<String> removed;
  private final boolean descends;

  private Unknowns(Set<String> removed, boolean descends) {
    this.removed = removed;
    this.descends = descends;
  }

  /** The carried values by path: the source's own and, if it descends, those within it. */
  static Map<String, ?> of(Source source, Set<String> removed, boolean descends) {
    Unknowns unknowns = new Unknowns(removed, descends);
    unknowns.walk(source.range, source.wire(), source.known(), "");
    return unknowns.found;
  }

  private void walk(Range range, Descriptor wire, Known known, String prefix) {
    try {
      walkFields(range, wire, known, prefix);
    } catch (Fault malformed) {
      // Reading may have passed over these bytes, as over a oneof's member that a later one
      // replaced.
      add(prefix + OF_KNOWN_FIELD, ByteString.copyFrom(range.bytes(), range.start(), range.size()));
    }
  }

  private void walkFields(Range range, Descriptor wire, Known known, String prefix) {
    for (Input in = range.input(); in.hasMore(); ) {
      int start = in.position;
      int tag = in.tag();
      String path = prefix + Fields.nameOf(wire, tag >>> 3);
      FieldDescriptor field = wire.findFieldByNumber(tag >>> 3);
      Part part = known.part(tag >>> 3);
      if (part != null
          && field != null
          && Input.accepts(field, tag & 7)
          && (part.many() || !field.isRepeated())) {
        inspect(in, tag, field, part, path);
        continue;
      }
      in.skip(tag);
      if (part == null ? !removed.contains(path) : field != null) {
        add(
            part == null ? path : path + OF_KNOWN_FIELD,
            ByteString.copyFrom(in.bytes, start, in.position - start));
      }
    }
  }

  private void inspect(Input in, int tag, FieldDescriptor field, Part part, String path) {
    Known inside = part.inside();
    if (field.isMapField()) {
      for (Input entry = in.content(tag).input(); entry.hasMore(); ) {
        int next = entry.tag();
        if (next >>> 3 == 2 && Input.accepts(Fields.valueOf(field), next & 7)) {
          inspect(entry, next, Fields.valueOf(field), part, path);
        } else {
          entry.skip(next);
        }
      }
    } else if (Fields.isEnum(field) && (tag & 7) == Input.SIZED) {
      for (Input packed = in.content(tag).input(); packed.hasMore(); ) {
        inspect(packed, Input.VARINT, field, part, path);
      }
    } else if (Fields.isEnum(field)) {
      int symbol = (int) in.number(Input.VARINT);
      if (!part.symbols().test(symbol)) {
        add(path + OF_KNOWN_FIELD, symbol);
      }
    } else if (descends && inside != null && !inside.carriesItself() && Fields.isMessage(field)) {
      walk(in.content(tag), field.getMessageType(), inside, path + ".");
    } else {
      in.skip(tag);
    }
  }

  private void add(String path, Object value) {
    found.computeIfAbsent(path, unused -> new ArrayList<>()).add(value);
  }

  /** How many of the writer's fields the application's type lacks, at any depth. */
  static int count(Descriptor wire, Known known, Set<Descriptor> counted) {
    int count = 0;
    for (FieldDescriptor field :
        counted.add(wire) ? wire.getFields() : List.<FieldDescriptor>of()) {
      Part part = known.part(field.getNumber());
      Known inside = part == null ? null : part.inside();
      if (part == null) {
        count++;
      } else if (inside != null && Fields.isMessage(Fields.valueOf(field))) {
        count += count(Fields.valueOf(field).getMessageType(), inside, counted);
      }
    }
    return count;
  }

  /**
   * The path in the writer's spelling, or null if the writer has no such field. Removing a known
   * field would do nothing while the caller believed it gone, so that is refused.
   */
  static @Nullable String resolve(Descriptor root, Known rootKnown, String path) {
    List<String> resolved = new ArrayList<>();
    Descriptor wire = root;
    Known known = rootKnown;
    Part part = null;
    for (String step : path.split("\\.", -1)) {
      int number = wire == null ? 0 : numberOf(wire, known, step);
      if (wire == null || number == 0) {
        return null;
      }
      resolved.add(Fields.nameOf(wire, number));
      part = known == null ? null : known.part(number);
      known = part == null ? null : part.inside();
      FieldDescriptor field = wire.findFieldByNumber(number);
      wire =
          field != null && Fields.isMessage(Fields.valueOf(field))
              ? Fields.valueOf(field).getMessageType()
              : null;
    }
    if (part != null) {
      throw new IllegalArgumentException(
          "\"" + path + "\" is a field of the value's own type, so change it there");
    }
    return String.join(".", resolved);
  }

  private static int numberOf(Descriptor wire, @Nullable Known known, String name) {
    if (name.matches("\\d{1,9}")) {
      return Integer.parseInt(name);
    }
    FieldDescriptor exact = wire.findFieldByName(name);
    if (exact != null) {
      return exact.getNumber();
    }
    for (FieldDescriptor field : wire.getFields()) {
      Part part = known == null ? null : known.part(field.getNumber());
      if (Fields.areAlike(field.getName(), name) || (part != null && part.name().equals(name))) {
        return field.getNumber();
      }
    }
    return 0;
  }
}
