package dev.carryover.protobuf.transcode;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.Type;
import com.google.protobuf.Descriptors.GenericDescriptor;
import dev.carryover.protobuf.transcode.MessageTranscoder.Purpose;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.NumericTypes;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Names;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The fields of one message on their way through a {@link MessageTranscoder}, and what they have
 * set so far.
 */
final class FieldTranscoder {
  private final MessageTranscoder fit;
  private final ProtobufBody out;
  private final Purpose purpose;
  private final Descriptor from;
  private final Descriptor to;
  private final Set<String> removed;

  /** For each oneof, or singular field outside one, the number that has set it. */
  private final Map<GenericDescriptor, Integer> taken = new HashMap<>();

  private final int front;

  /** The fields to put first, gathered so that what follows them moves only once. */
  private @Nullable ByteArrayOutputStream ahead;

  private boolean hasMember;

  /** The singular fields that strays have set. */
  private final Set<FieldDescriptor> setByStrays = new HashSet<>();

  FieldTranscoder(MessageTranscoder fit, Descriptor from, Descriptor to, Set<String> removed) {
    this.fit = fit;
    this.out = fit.out;
    this.purpose = fit.purpose;
    this.front = out.position();
    this.from = from;
    this.to = to;
    this.removed = removed;
  }

  void entry(WireInput in, int start, int tag) {
    int number = tag >>> 3;
    FieldDescriptor was = ProtoFields.at(from, number);
    FieldDescriptor is = ProtoFields.at(to, number);
    if (!removed.isEmpty() && removed.contains(ProtoFields.nameOf(from, number))) {
      in.skip(tag);
    } else if (purpose.hasStrays() && was != null && ExplicitZero.isMarker(was, tag)) {
      in.skip(tag);
      if (is != null && !isReplaced(is)) {
        ExplicitZero.restore(out, was, is);
      }
    } else if (was == null || !WireInput.accepts(was, tag & 7) || isUnknownSymbol(in, tag, was)) {
      stray(in, start, tag, is);
    } else if (isEntryWithUnknownSymbol(in, tag, was)) {
      in.skip(tag);
      putFirst(in, start);
    } else if (is != null) {
      hasMember |= is.getRealContainingOneof() != null;
      value(in, start, tag, was, is);
    } else {
      in.skip(tag);
      if (purpose.reads()) {
        out.putRange(in.bytes, start, in.position);
      } else {
        MessageTranscoder.noPlace(fit.unplaced, to, was.getName(), number);
      }
    }
  }

  private boolean isUnknownSymbol(WireInput in, int tag, FieldDescriptor was) {
    return purpose.hasStrays() && (tag & 7) == WireInput.VARINT && ProtoFields.isSetAside(was, in);
  }

  /** A proto2 parser sets aside a whole map entry, whose key the application may have set since. */
  private boolean isEntryWithUnknownSymbol(WireInput in, int tag, FieldDescriptor was) {
    if (!purpose.hasStrays()
        || !was.isMapField()
        || !ProtoFields.isEnum(ProtoFields.valueOf(was))) {
      return false;
    }
    for (WireInput entry = new WireInput(in.bytes, in.position, in.limit).content(tag).input();
        entry.hasMore(); ) {
      int next = entry.tag();
      if (next >>> 3 == 2 && isUnknownSymbol(entry, next, ProtoFields.valueOf(was))) {
        return true;
      }
      entry.skip(next);
    }
    return false;
  }

  private void putFirst(WireInput in, int start) {
    ahead = ahead != null ? ahead : new ByteArrayOutputStream();
    ahead.write(in.bytes, start, in.position - start);
  }

  void finish() {
    if (ahead != null) {
      out.insert(front, ahead.toByteArray(), 0, ahead.size());
    }
  }

  /**
   * Copies a field that the source type does not declare. A message writes those after its known
   * fields.
   */
  private void stray(WireInput in, int start, int tag, @Nullable FieldDescriptor is) {
    boolean declared = is != null && WireInput.accepts(is, tag & 7);
    if (is != null && purpose.hasStrays() && isReplaced(is)) {
      in.skip(tag);
    } else if (is != null && declared && purpose == Purpose.DECLARE_MESSAGE) {
      if (!is.isRepeated() && !setByStrays.add(is)) {
        throw severalValues();
      }

      copy(in, start, tag, is, is);
    } else {
      in.skip(tag);
      if (purpose == Purpose.DECLARE_MESSAGE && (is != null || !to.isExtensionNumber(tag >>> 3))) {
        MessageTranscoder.noPlace(fit.unplaced, to, ProtoFields.nameOf(from, tag >>> 3), null);
      } else if (purpose.hasStrays() && hasMember && !declared) {
        // It may be of the same oneof. Ahead of the known member, it loses for whoever knows
        // both.
        putFirst(in, start);
      } else {
        out.putRange(in.bytes, start, in.position);
      }
    }
  }

  private static DoesNotFitSchemaException severalValues() {
    return new DoesNotFitSchemaException("there are several values where the schema has one");
  }

  private boolean isReplaced(FieldDescriptor is) {
    return taken.containsKey(cellOf(is));
  }

  private GenericDescriptor cellOf(FieldDescriptor is) {
    return Objects.requireNonNullElse(is.getRealContainingOneof(), is);
  }

  private void value(WireInput in, int start, int tag, FieldDescriptor was, FieldDescriptor is) {
    if (was.isRepeated() && !is.isRepeated() && (tag & 7) == WireInput.SIZED && was.isPackable()) {
      ByteRange rest = in.visit(in.content(tag));
      while (in.hasMore()) {
        take(was, is);
        out.putTag(is.getNumber(), WireInput.wireType(is));
        number(in, was, is);
      }
      in.resume(rest);
      return;
    }
    if (!is.isRepeated()
        && (was.isRepeated() || is.getRealContainingOneof() != null || purpose.hasStrays())) {
      take(was, is);
    }
    boolean marks =
        purpose == Purpose.READ
            && ProtoFields.losesPresence(was, is)
            && ExplicitZero.isNext(in, tag);
    copy(in, start, tag, was, is);
    if (marks) {
      ExplicitZero.mark(out, is);
    }
  }

  private void take(FieldDescriptor was, FieldDescriptor is) {
    Integer before = taken.put(cellOf(is), is.getNumber());
    if (before == null || purpose == Purpose.READ_LAST) {
      return;
    }
    // A message writes a singular field once, so a second value comes from within a stray.
    if (before == is.getNumber() && (was.isRepeated() || purpose == Purpose.DECLARE_MESSAGE)) {
      throw severalValues();
    }
    if (before != is.getNumber()
        && !ProtoFields.exclude(was, requireNonNull(ProtoFields.at(from, before)))) {
      throw new DoesNotFitSchemaException(
          "it is set beside %s, and the schema has both in one oneof"
              .formatted(ProtoFields.nameOf(from, before)));
    }
  }

  private void copy(WireInput in, int start, int tag, FieldDescriptor was, FieldDescriptor is) {
    int number = is.getNumber();
    if (ProtoFields.isMessage(was) && ProtoFields.isMessage(is)) {
      ByteRange rest = in.visit(in.content(tag));
      int mark = out.begin(number, WireInput.wireType(is));
      Set<String> inner =
          from.getOptions().getMapEntry() ? removed : Names.below(removed, was.getName());
      fit.message(in, was.getMessageType(), is.getMessageType(), inner);
      out.end(number, WireInput.wireType(is), mark);
      in.resume(rest);
    } else if (NumericTypes.isText(was.getType()) && NumericTypes.isText(is.getType())) {
      if (is.getType() == Type.STRING
          && (was.getType() == Type.BYTES
              || ((purpose == Purpose.DIAGNOSE || purpose == Purpose.DECLARE_MESSAGE)
                  && is.needsUtf8Check()))) {
        in.string();
      } else {
        in.skip(tag);
      }
      out.putRange(in.bytes, start, in.position);
    } else if ((tag & 7) == WireInput.SIZED && was.isPackable()) {
      ByteRange rest = in.visit(in.content(tag));
      int mark = out.begin(number, WireInput.SIZED);
      while (in.hasMore()) {
        number(in, was, is);
      }
      out.end(number, WireInput.SIZED, mark);
      in.resume(rest);
    } else {
      out.putTag(number, WireInput.wireType(is));
      number(in, was, is);
    }
  }

  private void checkOrder(FieldDescriptor list, int symbol) {
    if (list.getEnumType().findValueByNumber(symbol) == null) {
      taken.put(list, list.getNumber());
    } else if (taken.containsKey(list)) {
      throw new DoesNotFitSchemaException(
          "the list has a value that its proto2 enum lacks, which protobuf-java would move to the end. Read into a Java record, or drop unknown fields");
    }
  }

  private void number(WireInput in, FieldDescriptor was, FieldDescriptor is) {
    if (!NumericTypes.areConvertible(was.getType(), is.getType())) {
      throw new DoesNotFitSchemaException(
          "field %s is %s on one side and %s on the other"
              .formatted(is.getNumber(), ProtoFields.typeName(was), ProtoFields.typeName(is)));
    }
    long bits = in.number(WireInput.wireType(was));
    if (purpose == Purpose.DECLARE_MESSAGE
        && WireInput.wireType(was) == WireInput.VARINT
        && !NumericTypes.spells(was.getType(), bits)) {
      throw new DoesNotFitSchemaException(
          "the number does not fit " + ProtoFields.typeName(is) + " exactly");
    }
    long value =
        NumericTypes.convert(was.getType(), is.getType(), NumericTypes.decode(was.getType(), bits));
    if (purpose == Purpose.READ && ProtoFields.reorders(is)) {
      checkOrder(is, (int) value);
    }
    if (!purpose.reads()
        && ProtoFields.isEnum(is)
        && is.getEnumType().findValueByNumber((int) value) == null) {
      boolean hadName =
          ProtoFields.isEnum(was) && was.getEnumType().findValueByNumber((int) value) != null;
      if (hadName || purpose == Purpose.DECLARE_MESSAGE) {
        throw new DoesNotFitSchemaException(
            "the schema's enum " + is.getEnumType().getName() + " lacks this value");
      }
    }
    out.putNumber(WireInput.wireType(is), NumericTypes.encode(is.getType(), value));
  }
}
