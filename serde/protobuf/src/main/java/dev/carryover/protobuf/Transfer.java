package dev.carryover.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.support.DoesNotFitSchemaException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which of a record's bytes would mean something else if they were copied from the message type
 * that they were read as into another, though the numbers and types of their fields agree.
 */
final class Transfer {
  record Pair(Layout from, Layout to) {}

  /** The carried fields whose numbers the other type uses for something else. */
  final List<FieldDescriptor> clashes;

  /** By the cell of the other layout's member. */
  private final boolean[] reinterpreted;

  Transfer(Pair pair) {
    this.clashes = clashes(pair.from, pair.to);
    this.reinterpreted = new boolean[pair.to.shape.cells];
    for (Member is : pair.to.members) {
      reinterpreted[is.cell] = differ(pair.from.member(is.number), is, new HashSet<>());
    }
  }

  /** Whether the member must be written from its value, even if that is unchanged. */
  boolean reinterprets(Member member) {
    return reinterpreted[member.cell];
  }

  private static List<FieldDescriptor> clashes(Layout from, Layout to) {
    return from.wire.getFields().stream()
        .filter(field -> from.member(field.getNumber()) == null)
        .filter(field -> to.member(field.getNumber()) == null && isTaken(field, to.wire))
        .toList();
  }

  /** Within one type, another name is a rename. In another type, it is another field. */
  static boolean isTaken(FieldDescriptor field, Descriptor to) {
    FieldDescriptor there = to.findFieldByNumber(field.getNumber());
    return there != null
        && !field.getContainingType().getName().equals(to.getName())
        && !Fields.areAlike(field.getName(), there.getName());
  }

  static DoesNotFitSchemaException clash(FieldDescriptor carried, Descriptor to) {
    return new DoesNotFitSchemaException(
        "number %s is both the carried field %s and the schema's %s.%s. Remove the carried one with without()"
            .formatted(
                carried.getNumber(),
                carried.getName(),
                to.getName(),
                Fields.nameOf(to, carried.getNumber())));
  }

  private static boolean differ(@Nullable Member was, Member is, Set<Pair> assumed) {
    if (was == null || !is.declared || !was.slot.type().equals(is.slot.type())) {
      return false;
    }
    if (!was.declared) {
      // A @Default stands in only while the type lacks the field.
      return was.slot.defaultText() != null;
    }
    if (Fields.isMessage(Fields.valueOf(was.codec.field))
        != Fields.isMessage(Fields.valueOf(is.codec.field))) {
      return true; // A scalar, of which one side has a wrapper.
    }
    Symbols before = was.codec.symbols();
    Symbols after = is.codec.symbols();
    if (before != null && after != null) {
      return !before.agreesWith(after);
    }
    Layout from = was.codec.inside();
    Layout to = is.codec.inside();
    return from != null && to != null && differ(from, to, assumed);
  }

  private static boolean differ(Layout from, Layout to, Set<Pair> assumed) {
    if (from.wire == to.wire || !assumed.add(new Pair(from, to))) {
      return false;
    }
    for (Member is : to.members) {
      if (differ(from.member(is.number), is, assumed)) {
        return true;
      }
    }
    return !clashes(from, to).isEmpty();
  }

  /** Fails unless each enum number that the Java enum lacks can be written as it came. */
  static void checkSymbols(Member was, Member is, @Nullable Object value, @Nullable Object seen) {
    Symbols before = was.codec.symbols();
    Symbols after = is.codec.symbols();
    if (!was.declared || before == null || after == null) {
      return;
    }
    if (Shape.valuesOf(value).stream().anyMatch(before::isFallback)) {
      for (Object number :
          Shape.valuesOf(seen != null || was.hasPresence ? seen : was.codec.zero())) {
        before.checkCarried((Integer) number, after, is.slot.name());
      }
    }
  }
}
