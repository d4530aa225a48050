package dev.carryover.protobuf;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.Mode;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Writes one Java record and those within it. A record that was read is patched: only the fields
 * that changed are encoded, and all the others are copied, whether the record knows them or not.
 */
final class RecordWriter {
  Draft out;
  boolean isKey;
  @Nullable List<String> unplaced;

  /**
   * Makes it a misfit to meet a record that was read. A derived schema must first take on the
   * encoding of such records' writers, and finding them would cost new values a second pass.
   */
  boolean onlyIfAllNew;

  private boolean carries;

  /** The types whose unknown fields were dropped when the records around them were read. */
  private Set<Class<?>> dropping = Set.of();

  private int depth;

  RecordWriter(Draft out, Mode mode, @Nullable List<String> unplaced) {
    this.out = out;
    this.isKey = mode == Mode.KEY;
    this.carries = mode.keepsUnknown();
    this.unplaced = unplaced;
  }

  /** Writes the top-level record. */
  Draft whole(@Nullable Object[] cells, @Nullable Span span, Layout to) {
    try {
      write(cells, span, to);
      return out;
    } catch (Fault fault) {
      out.release();
      throw fault;
    }
  }

  void nested(Object record, Layout to) {
    @Nullable Object[] cells = to.shape.cellsOf(record);
    write(cells, carries ? Span.in(cells[to.shape.unknownCell]) : null, to);
  }

  private void write(@Nullable Object[] cells, @Nullable Span span, Layout to) {
    if (++depth > Cursor.MAX_DEPTH) {
      throw Cursor.tooDeep();
    }
    if (span != null && onlyIfAllNew) {
      throw new DoesNotFitSchemaException("the value holds a record that was read");
    }
    int mark = out.position();
    Patch patch = new Patch(cells, span, to, carries);
    Set<String> removed = removedFrom(span, to);
    if (span == null) {
      for (Member member : to.members) {
        writeMember(member, cells, null, to);
      }
    } else {
      dropping = span.dropping;
      patch(cells, span, to, patch, removed);
    }
    for (int i = 0; i < patch.arrivals.size(); i++) {
      writeArrival(patch.arrivals.get(i).less(span == null ? List.of() : span.paths), to);
    }
    if (!to.required.isEmpty()
        && (span == null || !patch.isEmpty() || !removed.isEmpty() || span.wire() != to.wire)) {
      out.checkRequired(
          mark,
          to.required,
          number ->
              span != null
                  ? removed.contains(Fields.nameOf(span.wire(), number))
                  : to.member(number) == null && dropping.contains(to.shape.type));
    }
    depth--;
  }

  /** The paths to leave out of the span, once it is certain that none misses its field. */
  private static Set<String> removedFrom(@Nullable Span span, Layout to) {
    if (span == null || span.paths.isEmpty()) {
      return Set.of();
    }
    for (String path : span.paths) {
      Member was = span.memberAt(path);
      Member is = was == null ? null : to.member(was.number);
      if (is != null) {
        throw new Fault(
            "cannot remove \"%s\": %s calls that field \"%s\""
                .formatted(path, to.shape.type.getSimpleName(), is.slot.name()));
      }
    }
    Removals removals = span.removals();
    removals.check(span.range, Removals.OtherNames.NONE);
    return removals.found;
  }

  /** Writes the unknown member of a oneof that a fallback brought from another record. */
  private void writeArrival(Span unknown, Layout to) {
    FieldDescriptor field = unknown.wire().findFieldByNumber(unknown.member);
    Member own = to.member(unknown.member);
    if (own != null) {
      throw Fields.clash(unknown.wire(), unknown.member, own.slot.name());
    }
    if (Transfer.isTaken(field, to.wire)) {
      throw Transfer.clash(field, to.wire);
    }
    new Fit(out, Fit.Purpose.WRITE, unplaced)
        .fields(unknown.range.input(), unknown.wire(), to.wire, removedFrom(unknown, to));
  }

  private void patch(
      @Nullable Object[] cells, Span span, Layout to, Patch patch, Set<String> removed) {
    if (!removed.isEmpty() || !Subsumption.holds(span.wire(), to.wire, false)) {
      refit(span, to, patch, removed);
      for (int i = 0; i < patch.count; i++) {
        writeMember(patch.changed[i], cells, span, to);
      }
      return;
    }
    Input in = span.range.input();
    int last = patch.isEmpty() ? 0 : span.sorted ? patch.lastNumber : Integer.MAX_VALUE;
    int kept = in.position;
    int next = 0;
    while (last > 0 && in.hasMore()) {
      int start = in.position;
      int tag = in.tag();
      // A changed field takes its old place or, if it had none, the one that its number gives it.
      for (; next < patch.count && patch.changed[next].number <= tag >>> 3; next++) {
        out.putRange(in.bytes, kept, start);
        kept = start;
        writeMember(patch.changed[next], cells, span, to);
      }
      if (tag >>> 3 > last) {
        break;
      }
      in.skip(tag);
      if (patch.drops(tag >>> 3)) {
        out.putRange(in.bytes, kept, start);
        kept = in.position;
      }
    }
    out.putRange(in.bytes, kept, in.limit);
    for (; next < patch.count; next++) {
      writeMember(patch.changed[next], cells, span, to);
    }
  }

  /** Copies the fields that stay into a type that does not take them as they are. */
  private void refit(Span span, Layout to, Patch patch, Set<String> removed) {
    ByteArrayOutputStream kept = new ByteArrayOutputStream();
    for (Input in = Oneofs.of(span.wire()).settled(span.range).input(); in.hasMore(); ) {
      int start = in.position;
      int tag = in.tag();
      in.skip(tag);
      if (!removed.contains(Fields.nameOf(span.wire(), tag >>> 3)) && !patch.drops(tag >>> 3)) {
        kept.write(in.bytes, start, in.position - start);
      }
    }
    new Fit(out, Fit.Purpose.WRITE, unplaced)
        .fields(new Input(kept.toByteArray(), 0, kept.size()), span.wire(), to.wire, removed);
  }

  private void writeMember(
      Member member, @Nullable Object[] cells, @Nullable Span span, Layout to) {
    Member was = span == null ? null : Patch.counterpart(member, span, to);
    Object seen = span == null || was == null ? null : span.seen[was.cell];
    if (seen == null && was != null && member.staysAbsent(was, cells[member.cell])) {
      return;
    }
    try {
      if (member.oneof == null || claimsOneof(member, cells, seen, to)) {
        member.write(this, to.wire, cells[member.cell], seen);
      }
    } catch (ConfigException e) {
      throw e;
    } catch (RuntimeException e) {
      throw Fault.of(e).in(member.slot.name());
    }
  }

  private static boolean claimsOneof(
      Member member, @Nullable Object[] cells, @Nullable Object seen, Layout to) {
    boolean isSet = member.isSet(cells[member.cell]);
    for (Member rival : to.members) {
      if (rival != member && rival.oneof == member.oneof && rival.isSet(cells[rival.cell])) {
        if (isSet) {
          throw new Fault(
              "it is set beside %s, and the schema has both in one oneof"
                  .formatted(rival.slot.name()));
        }
        return false;
      }
    }
    return isSet || seen != null;
  }
}
