package dev.carryover.protobuf.record;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.spi.Cursor;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A kind of record within a value: one of this shape, whose place holds what was read with that
 * layout. The output schema is made from the set of these, so it is made once for many values.
 *
 * @param member the one field that a oneof's fallback brings to its holder, or 0 for all
 */
record HeldRecord(MessageMapping shape, MessageBinding layout, int member) {
  /** The kinds of all the records in a value that have a span. */
  static Set<HeldRecord> in(
      MessageMapping shape, @Nullable Object[] cells, @Nullable RecordOrigin span) {
    Set<HeldRecord> held = new LinkedHashSet<>();
    collect(shape, cells, span, held, 1);
    return held;
  }

  private static void collect(
      MessageMapping shape,
      @Nullable Object[] cells,
      @Nullable RecordOrigin span,
      Set<HeldRecord> held,
      int depth) {
    if (depth > Cursor.MAX_DEPTH) {
      throw Cursor.tooDeep();
    }
    if (span != null) {
      held.add(new HeldRecord(shape, span.layout, 0));
    }
    for (MessageMapping.Choice choice : shape.choices) {
      Object fallback = cells[choice.cell()];
      if (fallback != null) {
        RecordOrigin unknown = RecordOrigin.ofFallback(fallback, true);
        held.add(new HeldRecord(shape, unknown.layout, unknown.member));
      }
    }
    for (MessageMapping.Slot slot : shape.slots) {
      Object value = cells[slot.cell()];
      for (Object item :
          value instanceof UnboxedList ? List.of() : MessageMapping.valuesOf(value)) {
        if (item instanceof Record) {
          MessageMapping inner = shape.relative(item.getClass());
          @Nullable Object[] its = inner.cellsOf(item);
          collect(inner, its, RecordOrigin.in(its[inner.unknownCell]), held, depth + 1);
        }
      }
    }
  }

  /** The numbers of the writer's fields that the record does not bring. */
  Set<Integer> leftBehind() {
    return layout.wire.getFields().stream()
        .filter(field -> !brings(field))
        .map(FieldDescriptor::getNumber)
        .collect(Collectors.toSet());
  }

  private boolean brings(FieldDescriptor field) {
    if (member != 0) {
      return field.getNumber() == member;
    }
    FieldDescriptor own = shape.own().findFieldByNumber(field.getNumber());
    return layout.member(field.getNumber()) != null
        ? own != null
        : own == null || ProtoFields.areAlike(own.getName(), field.getName());
  }
}
