package dev.carryover.protobuf.record;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.origin.RemovedPaths;
import dev.carryover.protobuf.schema.SameEncoding;
import dev.carryover.protobuf.transcode.MessageTranscoder;
import dev.carryover.protobuf.transcode.OverriddenOneofs;
import dev.carryover.protobuf.transcode.ProtobufBody;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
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
final class ProtoRecordWriter {
  ProtobufBody out;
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

  ProtoRecordWriter(ProtobufBody out, Mode mode, @Nullable List<String> unplaced) {
    this.out = out;
    this.isKey = mode == Mode.KEY;
    this.carries = mode.keepsUnknown();
    this.unplaced = unplaced;
  }

  /** Writes the top-level record. */
  ProtobufBody whole(@Nullable Object[] cells, @Nullable RecordOrigin span, MessageBinding to) {
    try {
      write(cells, span, to);
      return out;
    } catch (Fault fault) {
      out.release();
      throw fault;
    }
  }

  void nested(Object record, MessageBinding to) {
    @Nullable Object[] cells = to.shape.cellsOf(record);
    write(cells, carries ? RecordOrigin.in(cells[to.shape.unknownCell]) : null, to);
  }

  private void write(@Nullable Object[] cells, @Nullable RecordOrigin span, MessageBinding to) {
    if (++depth > Cursor.MAX_DEPTH) {
      throw Cursor.tooDeep();
    }
    if (span != null && onlyIfAllNew) {
      throw new DoesNotFitSchemaException("the value holds a record that was read");
    }
    int mark = out.position();
    RecordPatch patch = new RecordPatch(cells, span, to, carries);
    Set<String> removed = removedFrom(span, to);
    if (span == null) {
      for (FieldBinding member : to.members) {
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
                  ? removed.contains(ProtoFields.nameOf(span.wire(), number))
                  : to.member(number) == null && dropping.contains(to.shape.type));
    }
    depth--;
  }

  /** The paths to leave out of the span, once it is certain that none misses its field. */
  private static Set<String> removedFrom(@Nullable RecordOrigin span, MessageBinding to) {
    if (span == null || span.paths.isEmpty()) {
      return Set.of();
    }
    for (String path : span.paths) {
      FieldBinding was = span.memberAt(path);
      FieldBinding is = was == null ? null : to.member(was.number);
      if (is != null) {
        throw new Fault(
            "cannot remove \"%s\": %s calls that field \"%s\""
                .formatted(path, to.shape.type.getSimpleName(), is.slot.name()));
      }
    }
    RemovedPaths removals = span.removals();
    removals.check(span.range, RemovedPaths.OtherNames.NONE);
    return removals.found;
  }

  /** Writes the unknown member of a oneof that a fallback brought from another record. */
  private void writeArrival(RecordOrigin unknown, MessageBinding to) {
    FieldDescriptor field = unknown.wire().findFieldByNumber(unknown.member);
    FieldBinding own = to.member(unknown.member);
    if (own != null) {
      throw ProtoFields.clash(unknown.wire(), unknown.member, own.slot.name());
    }
    if (ProtoFields.isTaken(field, to.wire)) {
      throw ProtoFields.clash(field, to.wire);
    }
    new MessageTranscoder(out, MessageTranscoder.Purpose.WRITE, unplaced)
        .fields(unknown.range.input(), unknown.wire(), to.wire, removedFrom(unknown, to));
  }

  private void patch(
      @Nullable Object[] cells,
      RecordOrigin span,
      MessageBinding to,
      RecordPatch patch,
      Set<String> removed) {
    if (!removed.isEmpty() || !SameEncoding.holds(span.wire(), to.wire, false)) {
      refit(span, to, patch, removed);
      for (int i = 0; i < patch.count; i++) {
        writeMember(patch.changed[i], cells, span, to);
      }
      return;
    }
    WireInput in = span.range.input();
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
  private void refit(RecordOrigin span, MessageBinding to, RecordPatch patch, Set<String> removed) {
    ByteArrayOutputStream kept = new ByteArrayOutputStream();
    for (WireInput in = OverriddenOneofs.of(span.wire()).settled(span.range).input();
        in.hasMore(); ) {
      int start = in.position;
      int tag = in.tag();
      in.skip(tag);
      if (!removed.contains(ProtoFields.nameOf(span.wire(), tag >>> 3))
          && !patch.drops(tag >>> 3)) {
        kept.write(in.bytes, start, in.position - start);
      }
    }
    new MessageTranscoder(out, MessageTranscoder.Purpose.WRITE, unplaced)
        .fields(new WireInput(kept.toByteArray(), 0, kept.size()), span.wire(), to.wire, removed);
  }

  private void writeMember(
      FieldBinding member,
      @Nullable Object[] cells,
      @Nullable RecordOrigin span,
      MessageBinding to) {
    FieldBinding was = span == null ? null : RecordPatch.counterpart(member, span, to);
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
      FieldBinding member, @Nullable Object[] cells, @Nullable Object seen, MessageBinding to) {
    boolean isSet = member.isSet(cells[member.cell]);
    for (FieldBinding rival : to.members) {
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
