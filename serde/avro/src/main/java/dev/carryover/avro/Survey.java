package dev.carryover.avro;

import dev.carryover.avro.RecordShape.Member;
import dev.carryover.support.Fault;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lists the kinds of record in a value that was put together from several schemas, or had fields
 * removed. The output schema must hold them all.
 */
final class Survey {
  private final Writers writers;
  private final Set<Held> held = new HashSet<>();
  private int depth;

  private Survey(Writers writers) {
    this.writers = writers;
  }

  static Set<Held> of(Writers writers, @Nullable Object value, @Nullable Span span) {
    Survey survey = new Survey(writers);
    if (value != null && Content.isRecord(value)) {
      survey.visitRecord(value, span);
    } else {
      survey.visit(value);
    }
    return survey.held;
  }

  private void visit(@Nullable Object value) {
    if (value == null || value instanceof NumberList) {
      return;
    }
    switch (Content.sortOf(value)) {
      case RECORD -> visitRecord(value, null);
      case LIST -> Draft.itemsOf(value).forEach(this::visit);
      case MAP -> ((Map<?, ?>) value).values().forEach(this::visit);
      default -> {}
    }
  }

  private void visitRecord(Object record, @Nullable Span lent) {
    if (++depth > Input.MAX_DEPTH) {
      throw Input.tooDeep();
    }
    RecordShape shape = writers.shapes.ofRecord(record);
    Span span = lent != null || !writers.carries ? lent : Shapes.ownSpan(record, shape);
    if (span != null || shape.type == null) {
      held.add(Held.of(shape, span));
    }
    for (Member member : shape.members()) {
      if (member.holdsRecords()) {
        try {
          visit(member.get(record));
        } catch (RuntimeException e) {
          throw Fault.of(e).in(member.name());
        }
      }
    }
    depth--;
  }
}
