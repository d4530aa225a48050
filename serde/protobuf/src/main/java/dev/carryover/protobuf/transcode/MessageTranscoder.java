package dev.carryover.protobuf.transcode;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.schema.SameEncoding;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Copies a message's bytes from one type to another, field by field and by number. Numbers are
 * converted exactly; whatever the other type cannot hold is a {@link DoesNotFitSchemaException}.
 */
public final class MessageTranscoder {
  /** Why the bytes are copied, which decides what becomes of a field that a type lacks. */
  public enum Purpose {
    /** For a parser, which keeps what it does not know. */
    READ,
    /** The same for an application that drops, so that the last of several values may win. */
    READ_LAST,
    /** To find the field in which a parser failed. */
    DIAGNOSE,
    /** Fields that the source declares need a place. Those that it does not, pass. */
    WRITE,
    /**
     * The same for a {@code Message} with unknown fields, which its known ones may have replaced.
     */
    WRITE_MESSAGE,
    /** The same, and the unknown fields need a place too. */
    DECLARE_MESSAGE;

    boolean reads() {
      return compareTo(WRITE) < 0;
    }

    boolean hasStrays() {
      return compareTo(WRITE) > 0;
    }
  }

  final ProtobufBody out;
  final Purpose purpose;
  final @Nullable List<String> unplaced;

  /** Fields without a place are added to {@code unplaced} or, if that is null, fail the copy. */
  public MessageTranscoder(ProtobufBody out, Purpose purpose, @Nullable List<String> unplaced) {
    this.out = out;
    this.purpose = purpose;
    this.unplaced = unplaced;
  }

  /** The same message under another schema. It releases the given body, or returns it. */
  public static ProtobufBody transcode(
      ProtobufBody from, ProtoSchema to, Purpose purpose, @Nullable List<String> unplaced) {
    if (purpose == Purpose.WRITE && from.becomes(to)) {
      return from;
    }
    ProtobufBody out = new ProtobufBody(to);
    try {
      Descriptor type = from.schema().message();
      ByteRange body =
          purpose == Purpose.WRITE
              ? OverriddenOneofs.of(type).settled(from.message())
              : from.message();
      new MessageTranscoder(out, purpose, unplaced)
          .message(body.input(), type, to.message(), Set.of());
      return out;
    } catch (Fault fault) {
      out.release();
      throw fault;
    } finally {
      from.release();
    }
  }

  /** Copies a whole message, less the fields at the removed paths. */
  public void message(WireInput in, Descriptor from, Descriptor to, Set<String> removed) {
    boolean walks = purpose.hasStrays() || purpose == Purpose.DIAGNOSE || !removed.isEmpty();
    if (!walks && SameEncoding.holds(from, to, purpose.reads())) {
      out.putRange(in.bytes, in.position, in.limit);
      return;
    }
    int mark = out.position();
    fields(in, from, to, removed);
    if (!purpose.reads()) {
      out.checkRequired(
          mark,
          ProtoFields.required(to),
          number -> removed.contains(ProtoFields.nameOf(from, number)));
    }
  }

  /** Copies some of a message's fields. */
  public void fields(WireInput in, Descriptor from, Descriptor to, Set<String> removed) {
    in.enter();
    FieldTranscoder level = new FieldTranscoder(this, from, to, removed);
    while (in.hasMore()) {
      int start = in.position;
      int tag = in.tag();
      try {
        level.entry(in, start, tag);
      } catch (Fault fault) {
        throw from.getOptions().getMapEntry()
            ? fault
            : fault.in(ProtoFields.nameOf(from, tag >>> 3));
      }
    }
    level.finish();
    in.leave();
  }

  /**
   * Notes or refuses a field that the type does not declare.
   *
   * @param carried its number, if it may be a carried field
   */
  public static void noPlace(
      @Nullable List<String> unplaced, Descriptor to, String name, @Nullable Integer carried) {
    if (unplaced != null) {
      unplaced.add(to.getName() + "." + name);
      return;
    }
    FieldDescriptor namesake = to.findFieldByName(name);
    if (namesake == null) {
      throw new DoesNotFitSchemaException("the schema has no place for this field");
    }
    String problem = "the schema gives this field's name to number " + namesake.getNumber();
    throw new DoesNotFitSchemaException(
        carried == null
            ? problem
            : "%s, and the value has %s as number %s. If that is a carried field, remove it with without(\"%3$s\")"
                .formatted(problem, name, carried));
  }
}
