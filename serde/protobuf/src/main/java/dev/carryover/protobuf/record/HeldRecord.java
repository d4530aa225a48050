package dev.carryover.protobuf.record;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.bind.ObjectType;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.spi.Cursor;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One kind of record within a value: its Java type, and the writer's type that its unknown fields
 * were read with. The output schema depends only on the set of these, so it is cached by that set.
 *
 * @param member for a oneof's fallback, the number of the one field that it brings. Otherwise 0
 */
record HeldRecord(MessageMapping mapping, MessageBinding binding, int member) {
  /** The kinds of all the records in a value that have an origin. */
  static Set<HeldRecord> in(MessageMapping mapping, Object record, @Nullable RecordOrigin origin) {
    Set<HeldRecord> held = new LinkedHashSet<>();
    collect(mapping, record, origin, held, 1);
    return held;
  }

  private static void collect(
      MessageMapping mapping,
      Object record,
      @Nullable RecordOrigin origin,
      Set<HeldRecord> held,
      int depth) {
    if (depth > Cursor.MAX_DEPTH) {
      throw Cursor.tooDeep();
    }
    if (origin != null) {
      held.add(new HeldRecord(mapping, origin.binding, 0));
    }
    for (MessageMapping.Choice choice : mapping.choices) {
      Object fallback = choice.fallbackIn(record);
      if (fallback != null) {
        RecordOrigin unknown = RecordOrigin.ofFallback(choice, fallback, true);
        held.add(new HeldRecord(mapping, unknown.binding, unknown.member));
      }
    }
    for (MessageMapping.Slot slot : mapping.slots) {
      if (slot.elementType() instanceof ObjectType type) {
        MessageMapping inner = mapping.relative(type);
        for (Object item : MessageMapping.valuesOf(slot.valueIn(record))) {
          if (item != null) {
            collect(inner, item, inner.originOf(item), held, depth + 1);
          }
        }
      }
    }
  }

  /** The numbers of the writer's fields that the record does not bring. */
  Set<Integer> leftBehind() {
    return ProtoFields.of(binding.wire).stream()
        .filter(field -> !brings(field))
        .map(FieldDescriptor::getNumber)
        .collect(Collectors.toSet());
  }

  private boolean brings(FieldDescriptor field) {
    if (member != 0) {
      return field.getNumber() == member;
    }
    FieldDescriptor own = mapping.own().findFieldByNumber(field.getNumber());
    return binding.member(field.getNumber()) != null
        ? own != null
        : own == null || ProtoFields.areAlike(own.getName(), field.getName());
  }
}
