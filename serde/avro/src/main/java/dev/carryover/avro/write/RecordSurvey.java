package dev.carryover.avro.write;

import dev.carryover.avro.bind.AvroMember;
import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.avro.merge.RecordVariant;
import dev.carryover.avro.read.AvroSpan;
import dev.carryover.avro.read.ByContent;
import dev.carryover.avro.read.NumberList;
import dev.carryover.avro.wire.AvroInput;
import dev.carryover.support.Fault;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lists the kinds of record in a value that was put together from several schemas, or had fields
 * removed. The output schema must hold them all.
 */
final class RecordSurvey {
  private final CompiledWriters writers;
  private final Set<RecordVariant> held = new HashSet<>();
  private int depth;

  private RecordSurvey(CompiledWriters writers) {
    this.writers = writers;
  }

  static Set<RecordVariant> of(
      CompiledWriters writers, @Nullable Object value, @Nullable AvroSpan span) {
    RecordSurvey survey = new RecordSurvey(writers);
    if (value != null && ByContent.isRecord(value)) {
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
    switch (ByContent.sortOf(value)) {
      case RECORD -> visitRecord(value, null);
      case LIST -> AvroBody.itemsOf(value).forEach(this::visit);
      case MAP -> ((Map<?, ?>) value).values().forEach(this::visit);
      default -> {}
    }
  }

  private void visitRecord(Object record, @Nullable AvroSpan lent) {
    if (++depth > AvroInput.MAX_DEPTH) {
      throw AvroInput.tooDeep();
    }
    AvroRecord shape = writers.shapes.ofRecord(record);
    AvroSpan span = lent != null || !writers.carries ? lent : ValueShapes.ownSpan(record, shape);
    if (span != null || shape.type == null) {
      held.add(RecordVariant.of(shape, span));
    }
    for (AvroMember member : shape.members()) {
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
