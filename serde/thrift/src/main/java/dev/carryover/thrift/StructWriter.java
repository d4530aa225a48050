package dev.carryover.thrift;

import dev.carryover.spi.Cursor;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import dev.carryover.thrift.Shape.Member;
import java.util.List;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Writes one value under one schema, each struct with the unknown fields in its own place. */
final class StructWriter {
  Output out;

  /** Whether the schema is pinned or the subject's latest, and not the value's natural one. */
  boolean isGiven;

  private Mode mode;
  private @Nullable List<String> unplaced;
  private @Nullable Transfer transfer;
  private int depth;

  /** That of the struct being written, or else of the nearest one around it that was read. */
  private @Nullable Message message;

  StructWriter(Output out, Mode mode, boolean isGiven, @Nullable List<String> unplaced) {
    this.out = out;
    this.mode = mode;
    this.isGiven = isGiven;
    this.unplaced = unplaced;
  }

  void writeTop(Shape shape, Struct target, Object value, @Nullable Span span) {
    write(shape, target, value, span);
    if (span != null
        && span.isWholeMessage()
        && span.struct == target
        && span.message.compact == out.compact) {
      out.preferSpellingOf(span.message);
    }
  }

  void writeNested(Shape shape, Struct target, Object value) {
    Span span = shape.spanOf(value, mode);
    requireTypeFor(shape, span);
    write(shape, target, value, span);
  }

  /** A fallback is no type itself, so it can only be written as the one that it was read from. */
  static void requireTypeFor(Shape shape, @Nullable Span span) {
    if (shape.isFallback() && (span == null || !span.shape.isFallback())) {
      throw Fault.emptyFallback(shape.struct.name);
    }
  }

  private void write(Shape shape, Struct target, Object value, @Nullable Span span) {
    if (++depth > Cursor.MAX_DEPTH) {
      throw Cursor.tooDeep();
    }
    Message around = message;
    message = span != null ? span.message : around;
    Members members = new Members(this, shape, target, value, span);
    for (Member member; (member = members.next()) != null; ) {
      try {
        member.codec().write(this, members.type, members.part);
      } catch (RuntimeException e) {
        throw e instanceof ConfigException ? e : Fault.of(e).in(member.name());
      }
    }
    message = around;
    depth--;
  }

  /** Whether a struct without a span may have lost its writer's fields, and so is not just new. */
  boolean hasDropped(Shape shape) {
    return message != null && (!shape.hasPlace() || message.drops(shape));
  }

  Transfer transfer() {
    if (transfer == null) {
      transfer = new Transfer(out, isGiven, unplaced);
    }
    return transfer;
  }

  /** Whether the record had this value, although its schema does not allow it. */
  boolean wasRead(Object value) {
    return message != null && message.disallowed.contains(value);
  }

  /** Equal sets and maps may iterate in different orders, and equal keys must have equal bytes. */
  void requireNoKey(int size) {
    if (size > 1 && mode == Mode.KEY) {
      throw new Fault("a key cannot hold a set or map of several elements, which have no order");
    }
  }
}
