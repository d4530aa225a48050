package dev.carryover.avro.read;

import dev.carryover.avro.wire.AvroInput;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message body. While it is read, it notes where each record lies. Afterwards it holds the bytes,
 * if writing the value may need them.
 */
public final class AvroMessage extends AvroInput {
  private static final byte[] NOT_KEPT = {};

  public AvroDecoder decoder;
  public int start;

  /** The span that ended last, which after a whole message is that of its top-level record. */
  private @Nullable AvroSpan last;

  /** For a part that is decoded late, what it is a part of. */
  private @Nullable AvroMessage whole;

  /** Whether the array is still the caller's. */
  boolean isBorrowed;

  AvroMessage(AvroDecoder decoder, byte[] bytes, int start) {
    super(bytes, start);
    this.decoder = decoder;
    this.start = start;
  }

  /** Decodes a part that has only been checked so far. */
  @Nullable Object readPart(ReadCompiler.Reader reader, int from) {
    AvroMessage part = new AvroMessage(decoder, bytes, from);
    part.whole = this;
    Object value = reader.read(part);
    // Checking cannot see that a map repeats a key.
    for (AvroMessage outer = this; part.irregular && outer != null; outer = outer.whole) {
      outer.irregular = true;
    }
    return value;
  }

  /** Reads no more, and returns the span of the top-level value. */
  AvroSpan finish(@Nullable Object value) {
    AvroSpan root = last;
    last = null;
    if (root == null || root.value() != value) {
      root = new AvroSpan(this, decoder.whole, start);
      root.finish(value, position, marks);
    }
    root.top = true;
    if (irregular) {
      keepBytes();
    } else if (isBorrowed) {
      bytes = NOT_KEPT;
    }
    return root;
  }

  void keepBytes() {
    if (isBorrowed) {
      bytes = Arrays.copyOf(bytes, bytes.length);
      isBorrowed = false;
    }
  }

  /** False only if the values say all that the bytes did, and in the only way to say it. */
  public boolean hasBytes() {
    return !isBorrowed;
  }

  /** Only the bytes tell the order of a map's entries once the application has copied it. */
  @Override
  public void noteSize(int size, int entries, Map<?, ?> map) {
    super.noteSize(size, entries, map);
    if (isBorrowed && entries > 1) {
      keepBytes();
    }
  }

  // The rest is called by generated code.

  /** Begins a record, and returns the marks of the one around it. */
  int suspend() {
    enter();
    int outer = marks;
    marks = 0;
    return outer;
  }

  AvroSpan open(AvroLayout layout) {
    return new AvroSpan(this, layout, position);
  }

  /** Notes where a run of unknown fields begins or ends. */
  void cut(AvroSpan span, int index) {
    span.cut(index, position);
  }

  void close(AvroSpan span, Object record, int outerMarks) {
    if (marks != 0) {
      keepBytes();
    }
    span.finish(record, position, marks);
    last = span;
    marks = (byte) outerMarks;
    leave();
  }
}
