package dev.carryover.protobuf.record;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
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
import java.util.ArrayList;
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
   * Makes the write fail when it meets a record that was read. The caller then aligns the derived
   * schema with that record's writer, and tries again. Looking for such records first would cost
   * every fresh value a second pass.
   */
  boolean onlyIfAllNew;

  private boolean carries;

  /** The types whose unknown fields were dropped when the records around them were read. */
  private Set<Class<?>> dropping = Set.of();

  private int depth;

  // The top-level record, from which a removal learns what the value's other writers call a field.
  private @Nullable MessageMapping top;
  private @Nullable Object topRecord;
  private @Nullable RecordOrigin topOrigin;
  private @Nullable Set<HeldRecord> held;

  ProtoRecordWriter(ProtobufBody out, Mode mode, @Nullable List<String> unplaced) {
    this.out = out;
    this.isKey = mode == Mode.KEY;
    this.carries = mode.keepsUnknown();
    this.unplaced = unplaced;
  }

  /** Writes the top-level record. */
  ProtobufBody whole(Object record, @Nullable RecordOrigin origin, MessageBinding to) {
    top = to.mapping;
    topRecord = record;
    topOrigin = origin;
    try {
      write(record, origin, to);
      return out;
    } catch (Fault fault) {
      out.release();
      throw fault;
    }
  }

  void nested(Object record, MessageBinding to) {
    write(record, carries ? to.mapping.originOf(record) : null, to);
  }

  private void write(Object record, @Nullable RecordOrigin origin, MessageBinding to) {
    if (++depth > Cursor.MAX_DEPTH) {
      throw Cursor.tooDeep();
    }
    if (origin == null && to.mapping.choices.isEmpty() && to.required.isEmpty()) {
      to.writeAll(this, record);
    } else {
      writeChecked(record, origin, to);
    }
    depth--;
  }

  private void writeChecked(Object record, @Nullable RecordOrigin origin, MessageBinding to) {
    if (origin != null && onlyIfAllNew) {
      throw new DoesNotFitSchemaException("the value holds a record that was read");
    }
    int mark = out.position();
    RecordPatch patch = new RecordPatch(record, origin, to, carries);
    Set<String> removed = removedFrom(origin, to);
    if (origin == null) {
      to.writeAll(this, record);
    } else {
      dropping = origin.dropping;
      patch(record, origin, to, patch, removed);
    }
    for (int i = 0; i < patch.arrivals.size(); i++) {
      writeArrival(patch.arrivals.get(i).less(origin == null ? List.of() : origin.paths), to);
    }
    if (!to.required.isEmpty()
        && (origin == null || !patch.isEmpty() || !removed.isEmpty() || origin.wire() != to.wire)) {
      out.checkRequired(
          mark,
          to.required,
          number ->
              origin != null
                  ? removed.contains(ProtoFields.nameOf(origin.wire(), number))
                  : to.member(number) == null && dropping.contains(to.mapping.javaClass));
    }
  }

  /** The paths to leave out of the origin, once it is certain that none misses its field. */
  private Set<String> removedFrom(@Nullable RecordOrigin origin, MessageBinding to) {
    if (origin == null || origin.paths.isEmpty()) {
      return Set.of();
    }
    List<String> byNumber = new ArrayList<>();
    for (String path : origin.paths) {
      refuseIfKnown(path, origin.memberAt(path), to);
      for (Descriptor other : otherVersions(origin, to)) {
        String numbers = RemovedPaths.byNumber(path, other, null);
        // A carried field may have the name of a property, which core has then seen to.
        if (numbers != null && !namesProperty(path, to)) {
          refuseIfKnown(path, origin.memberAt(numbers), to);
          byNumber.add(numbers);
        }
      }
    }
    RemovedPaths removals = origin.less(byNumber).removals();
    removals.check(origin.range);
    return removals.found;
  }

  private static boolean namesProperty(String path, MessageBinding to) {
    return RemovedPaths.firstNumber(path, to.mapping.own(), null) != 0;
  }

  private static void refuseIfKnown(String path, @Nullable FieldBinding was, MessageBinding to) {
    FieldBinding is = was == null ? null : to.member(was.number);
    if (is != null) {
      throw new Fault(
          "cannot remove \"%s\": %s calls that field \"%s\""
              .formatted(path, to.mapping.javaClass.getSimpleName(), is.slot.name()));
    }
  }

  /**
   * The types that may have another name for one of the origin's fields, as after a rename: the one
   * that is written, and the writers' of the value's other records.
   */
  private List<Descriptor> otherVersions(RecordOrigin origin, MessageBinding to) {
    held =
        held != null
            ? held
            : HeldRecord.in(requireNonNull(top), requireNonNull(topRecord), topOrigin);
    List<Descriptor> others = new ArrayList<>();
    if (to.wire != origin.wire()) {
      others.add(to.wire);
    }
    for (HeldRecord each : held) {
      Descriptor wire = each.binding().wire;
      if (wire != origin.wire()
          && wire.getName().equals(origin.wire().getName())
          && !others.contains(wire)) {
        others.add(wire);
      }
    }
    return others;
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
      Object record,
      RecordOrigin origin,
      MessageBinding to,
      RecordPatch patch,
      Set<String> removed) {
    ChangedMember next = patch.changed;
    if (!removed.isEmpty()
        || origin.hasOverridden
        || !SameEncoding.holds(origin.wire(), to.wire, false)) {
      refit(origin, to, patch, removed);
      for (; next != null; next = next.next) {
        writeMember(next, record, origin, to);
      }
      return;
    }
    WireInput in = origin.range.input();
    int last = patch.isEmpty() ? 0 : origin.unsorted ? Integer.MAX_VALUE : patch.lastNumber;
    int kept = in.position;
    while (last > 0 && in.hasMore()) {
      int start = in.position;
      int tag = in.tag();
      // A changed field takes its old place or, if it had none, the one that its number gives it.
      for (; next != null && next.member.number <= tag >>> 3; next = next.next) {
        out.putRange(in.bytes, kept, start);
        kept = start;
        writeMember(next, record, origin, to);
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
    if (depth == 1 && next == null) {
      out.putLastRange(in.bytes, kept, in.limit);
      return;
    }
    out.putRange(in.bytes, kept, in.limit);
    for (; next != null; next = next.next) {
      writeMember(next, record, origin, to);
    }
  }

  /** Copies the fields that stay into a type that does not take them as they are. */
  private void refit(
      RecordOrigin origin, MessageBinding to, RecordPatch patch, Set<String> removed) {
    ByteArrayOutputStream kept = new ByteArrayOutputStream();
    for (WireInput in = OverriddenOneofs.of(origin.wire()).settled(origin.range).input();
        in.hasMore(); ) {
      int start = in.position;
      int tag = in.tag();
      in.skip(tag);
      if (!removed.contains(ProtoFields.nameOf(origin.wire(), tag >>> 3))
          && !patch.drops(tag >>> 3)) {
        kept.write(in.bytes, start, in.position - start);
      }
    }
    new MessageTranscoder(out, MessageTranscoder.Purpose.WRITE, unplaced)
        .fields(new WireInput(kept.toByteArray(), 0, kept.size()), origin.wire(), to.wire, removed);
  }

  private void writeMember(
      ChangedMember changed, Object record, RecordOrigin origin, MessageBinding to) {
    FieldBinding member = changed.member;
    Object value = changed.value;
    FieldBinding was = origin.binding.counterpart(member, to);
    Object seen = was == null ? null : origin.seen[was.cell];
    if (seen == null && was != null && member.staysAbsent(was, value)) {
      return;
    }
    try {
      if (member.isWritten(this, to, record, value, seen)) {
        member.codec.write(this, requireNonNull(value), seen);
      }
    } catch (ConfigException e) {
      throw e;
    } catch (RuntimeException e) {
      throw Fault.of(e).in(member.slot.name());
    }
  }
}
