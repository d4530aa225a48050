package dev.carryover.thrift;

import dev.carryover.UnknownFields;
import dev.carryover.spi.Mode;
import dev.carryover.thrift.Shape.Member;
import dev.carryover.thrift.Struct.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides whether a field that a record lacked may be left out again. */
final class Absence {
  private Absence() {}

  /** Whether the target reads the field's absence as the writer's schema did. */
  static boolean meansTheSame(Member member, Span span, Struct target) {
    Field written = span.struct.field(member.id());
    Field field = target.field(member.id());
    return field == written
        || field == null
        || (!field.isRequired()
            && written != null
            && Objects.equals(field.byDefault(), written.byDefault()));
  }

  /** Whether a member only holds what the reader put in for the field. */
  static boolean isUntouched(Shape shape, Object value, Member member, Object part, Span span) {
    Member read = span.counterpart(shape, member);
    if (read == null || shape.isMarkedAsSet(value, member)) {
      return false;
    } else if (read.snapshot().matches(span.snapshots[read.index()], part)) {
      return true;
    }
    Object absent = readAs(shape, member, span);
    return absent != null
        && read.codec().content(absent).equals(member.codec().content(part))
        && carriedIn(read.codec(), absent).equals(carriedIn(member.codec(), part));
  }

  /** What the reader put in for a member whose field the record lacked. */
  static @Nullable Object readAs(Shape shape, Member member, Span span) {
    Member read = span.counterpart(shape, member);
    StructReader reader = new StructReader(span.message.at(0), span.message, Mode.CARRY);
    return read == null ? null : span.shape.absent(read, span.struct, reader);
  }

  /** Whether a union has a member besides the one that it was read with. */
  static boolean setsAnotherMember(
      Shape shape, Object value, @Nullable Object[] values, Span span) {
    for (Member member : shape.inIdOrder) {
      Object part = values[member.index()];
      if (part != null
          && (member.id() != span.idBefore(1) || span.member(0) == Span.UNKNOWN)
          && !isUntouched(shape, value, member, part, span)) {
        return true;
      }
    }
    return false;
  }

  static boolean isDefault(Shape shape, Member member, Object value) {
    Field field = shape.struct.fields.get(member.index());
    if (field.byDefault() == null || member.holdsStructs()) {
      return false;
    }
    Input in = shape.struct.defaultOf(field);
    StructReader reader =
        new StructReader(in, new Message(in, shape.schema(), Set.of()), Mode.DROP);
    Object byDefault = member.codec().read(reader, field.type());
    return byDefault != null
        && member.codec().content(byDefault).equals(member.codec().content(value));
  }

  /** The unknown fields of each struct within a value. */
  private static List<UnknownFields> carriedIn(Codec codec, Object value) {
    List<UnknownFields> all = new ArrayList<>();
    codec.structs(value, (shape, struct) -> collect(shape, struct, all));
    return all;
  }

  private static void collect(Shape shape, Object value, List<UnknownFields> all) {
    all.add(Objects.requireNonNullElse(shape.spanOf(value, Mode.CARRY), UnknownFields.none()));
    shape.nested(value, (nested, struct) -> collect(nested, struct, all));
  }
}
