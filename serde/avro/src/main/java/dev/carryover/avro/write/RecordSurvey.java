package dev.carryover.avro.write;

import dev.carryover.avro.bind.AvroArray;
import dev.carryover.avro.bind.AvroMap;
import dev.carryover.avro.bind.AvroMember;
import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.bind.AvroUnion;
import dev.carryover.avro.merge.RecordVariant;
import dev.carryover.avro.read.AvroSpan;
import dev.carryover.avro.wire.AvroInput;
import dev.carryover.support.Fault;
import java.util.Collection;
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
  private final Set<RecordVariant> variants = new HashSet<>();
  private int depth;

  private RecordSurvey(CompiledWriters writers) {
    this.writers = writers;
  }

  static Set<RecordVariant> of(
      CompiledWriters writers, @Nullable Object value, AvroShape shape, @Nullable AvroSpan span) {
    RecordSurvey survey = new RecordSurvey(writers);
    if (value != null && shape instanceof AvroRecord record) {
      survey.visitRecord(value, record, span);
    } else {
      survey.visit(value, shape);
    }
    return survey.variants;
  }

  private void visit(@Nullable Object value, AvroShape declared) {
    if (value == null || !declared.holdsRecords()) {
      return;
    }
    AvroShape shape = declared instanceof AvroUnion ? declared.alternativeFor(value) : declared;
    if (shape instanceof AvroRecord record) {
      visitRecord(value, record, null);
    } else if (shape instanceof AvroArray list && value instanceof Collection<?> items) {
      for (Object item : items) {
        visit(item, list.element());
      }
    } else if (shape instanceof AvroMap map && value instanceof Map<?, ?> entries) {
      for (Object item : entries.values()) {
        visit(item, map.value());
      }
    }
  }

  private void visitRecord(Object record, AvroRecord declared, @Nullable AvroSpan lent) {
    if (++depth > AvroInput.MAX_DEPTH) {
      throw AvroInput.tooDeep();
    }
    AvroRecord shape = writers.shapes.ofRecord(record, declared);
    AvroSpan span = lent != null || !writers.carries ? lent : ValueShapes.ownSpan(record, shape);
    if (span != null || shape.type == null) {
      variants.add(RecordVariant.of(shape, span));
    }
    for (AvroMember member : shape.members()) {
      if (member.holdsRecords()) {
        try {
          visit(member.get(record), member.shape());
        } catch (RuntimeException e) {
          throw Fault.of(e).in(member.name());
        }
      }
    }
    depth--;
  }
}
