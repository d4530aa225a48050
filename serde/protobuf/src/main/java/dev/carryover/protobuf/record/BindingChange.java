package dev.carryover.protobuf.record;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.bind.ScalarType;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.support.Handles;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What changes when a record that was read with one binding is written with another. Some bytes
 * would mean something else if they were copied, though their fields' numbers and types agree: an
 * enum may number its values otherwise, or a time count another unit.
 */
final class BindingChange {
  record Pair(MessageBinding from, MessageBinding to) {}

  /** The carried fields whose numbers the other type uses for something else. */
  final List<FieldDescriptor> clashes;

  private final MessageBinding from;
  private final MessageBinding to;
  private final RecordCompiler.Comparer comparer;

  BindingChange(Pair pair) {
    this.from = pair.from;
    this.to = pair.to;
    this.clashes = from.wire == to.wire ? List.of() : clashes(from, to);
    this.comparer = RecordCompiler.comparer(this, to);
  }

  /** The first of the members that must be encoded anew, or null if all their bytes can stay. */
  @Nullable ChangedMember changesIn(Object record, RecordOrigin origin) {
    try {
      return comparer.compare(record, origin.seen);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  /** The member whose bytes stand for this one's value while that is unchanged, if any does. */
  @Nullable FieldBinding copiedFrom(FieldBinding member) {
    FieldBinding was = from.counterpart(member, to);
    // Under another type, bytes that had no declaration need one.
    return from.wire == to.wire
            || (was != null && was.declared && !differ(was, member, new HashSet<>()))
        ? was
        : null;
  }

  /** Under another type, absence need not stand for the value that it stood for when read. */
  boolean keepsAbsenceOf(FieldBinding was) {
    return from.wire == to.wire || was.hasPresence;
  }

  private static List<FieldDescriptor> clashes(MessageBinding from, MessageBinding to) {
    return ProtoFields.of(from.wire).stream()
        .filter(field -> from.member(field.getNumber()) == null)
        .filter(
            field -> to.member(field.getNumber()) == null && ProtoFields.isTaken(field, to.wire))
        .toList();
  }

  private static boolean differ(@Nullable FieldBinding was, FieldBinding is, Set<Pair> assumed) {
    if (was == null || !is.declared || !was.slot.holdsSameAs(is.slot)) {
      return false;
    }
    if (!was.declared) {
      // A @Default stands in only while the type lacks the field.
      return was.slot.defaultValue() != null;
    }
    if (is.slot.elementType() instanceof ScalarType) {
      return !Objects.equals(was.codec.encoding(), is.codec.encoding())
          || !formOf(was).equals(formOf(is));
    }
    EnumFieldCodec before = was.codec.symbols();
    EnumFieldCodec after = is.codec.symbols();
    if (before != null && after != null) {
      return !before.agreesWith(after);
    }
    MessageBinding from = was.codec.inside();
    MessageBinding to = is.codec.inside();
    return from != null && to != null && differ(from, to, assumed);
  }

  /** A scalar may be bare, in a wrapper or in a message of its own. Bare ones are transcoded. */
  private static String formOf(FieldBinding scalar) {
    FieldDescriptor field = ProtoFields.valueOf(scalar.codec.field);
    return ProtoFields.isMessage(field) ? ProtoFields.typeName(field) : "";
  }

  private static boolean differ(MessageBinding from, MessageBinding to, Set<Pair> assumed) {
    if (from.wire == to.wire || !assumed.add(new Pair(from, to))) {
      return false;
    }
    for (FieldBinding is : to.members) {
      if (differ(from.member(is.number), is, assumed)) {
        return true;
      }
    }
    return !clashes(from, to).isEmpty();
  }

  /** Fails unless each enum number that the Java enum lacks can be written as it came. */
  static void checkSymbols(
      FieldBinding was, FieldBinding is, @Nullable Object value, @Nullable Object seen) {
    EnumFieldCodec before = was.codec.symbols();
    EnumFieldCodec after = is.codec.symbols();
    if (!was.declared || before == null || after == null) {
      return;
    }
    if (MessageMapping.valuesOf(value).stream().anyMatch(before::isFallback)) {
      for (Object number :
          MessageMapping.valuesOf(seen != null || was.hasPresence ? seen : was.codec.zero())) {
        before.checkCarried((Integer) number, after, is.slot.name());
      }
    }
  }
}
