package dev.carryover.avro.read;

import dev.carryover.avro.wire.AvroInput;
import org.jspecify.annotations.Nullable;

/** An input that notes where each record lies, so that its unknown fields can be written back. */
final class TrackingInput extends AvroInput {
  AvroMessage source;

  /** The span that ended last, which after a whole message is that of its top-level record. */
  @Nullable AvroSpan last;

  TrackingInput(AvroMessage source, int position) {
    super(source.bytes, position);
    this.source = source;
  }

  int emptyValues() {
    return emptyValues;
  }

  /** Goes back to a point at which nothing was marked, to read what has only been checked. */
  void rewind(int earlier, int emptyValuesThen) {
    position = earlier;
    emptyValues = emptyValuesThen;
    marks = 0;
  }

  /** Begins a record, and returns the marks of the one around it. */
  int suspend() {
    enter();
    int outer = marks;
    marks = 0;
    return outer;
  }

  AvroSpan open(AvroLayout layout) {
    return new AvroSpan(source, layout, position);
  }

  /** Notes where a run of unknown fields begins or ends. */
  void cut(AvroSpan span, int index) {
    span.cut(index, position);
  }

  void close(AvroSpan span, Object record, int outerMarks) {
    span.finish(record, position, marks);
    last = span;
    marks = outerMarks;
    leave();
  }
}
