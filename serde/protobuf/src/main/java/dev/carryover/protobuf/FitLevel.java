package dev.carryover.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.Type;
import com.google.protobuf.Descriptors.GenericDescriptor;
import dev.carryover.protobuf.Fit.Purpose;
import dev.carryover.protobuf.Input.Range;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Names;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields of one message on their way through a {@link Fit}, and what they have set so far. */
final class FitLevel {
  private final Fit fit;
  private final Draft out;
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

  FitLevel(Fit fit, Descriptor from, Descriptor to, Set<String> removed) {
    this.fit = fit;
    this.out = fit.out;
    this.purpose = fit.purpose;
    this.front = out.position();
    this.from = from;
    this.to = to;
    this.removed = removed;
  }

  void entry(Input in, int start, int tag) {
    int number = tag >>> 3;
    FieldDescriptor was = from.findFieldByNumber(number);
    FieldDescriptor is = to.findFieldByNumber(number);
    if (!removed.isEmpty() && removed.contains(Fields.nameOf(from, number))) {
      in.skip(tag);
    } else if (purpose.hasStrays() && was != null && ExplicitZero.isMarker(was, tag)) {
      in.skip(tag);
      if (is != null && !isReplaced(is)) {
        ExplicitZero.restore(out, was, is);
      }
    } else if (was == null || !Input.accepts(was, tag & 7) || isUnknownSymbol(in, tag, was)) {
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
        Fit.noPlace(fit.unplaced, to, was.getName());
      }
    }
  }

  /** A proto2 parser puts a number that its enum lacks among the unknown fields. */
  private boolean isUnknownSymbol(Input in, int tag, FieldDescriptor was) {
    return purpose.hasStrays()
        && (tag & 7) == Input.VARINT
        && Fields.isClosedEnum(was)
        && was.getEnumType()
                .findValueByNumber(
                    (int) new Input(in.bytes, in.position, in.limit).number(Input.VARINT))
            == null;
  }

  /** It does so with a whole map entry, whose key the application may have set since. */
  private boolean isEntryWithUnknownSymbol(Input in, int tag, FieldDescriptor was) {
    if (!purpose.hasStrays() || !was.isMapField() || !Fields.isEnum(Fields.valueOf(was))) {
      return false;
    }
    for (Input entry = new Input(in.bytes, in.position, in.limit).content(tag).input();
        entry.hasMore(); ) {
      int next = entry.tag();
      if (next >>> 3 == 2 && isUnknownSymbol(entry, next, Fields.valueOf(was))) {
        return true;
      }
      entry.skip(next);
    }
    return false;
  }

  private void putFirst(Input in, int start) {
    ahead = ahead != null ? ahead : new ByteArrayOutputStream();
    ahead.write(in.bytes, start, in.position - start);
  }

  void finish() {
    if (ahead != null) {
      out.insert(front, ahead.toByteArray(), 0, ahead.size());
    }
  }

  /** A field that the source does not declare. A message writes these after its known ones. */
  private void stray(Input in, int start, int tag, @Nullable FieldDescriptor is) {
    boolean declared = is != null && Input.accepts(is, tag & 7);
    if (is != null && purpose.hasStrays() && isReplaced(is)) {
      in.skip(tag);
    } else if (is != null && declared && purpose == Purpose.DECLARE_MESSAGE) {
      copy(in, start, tag, is, is);
    } else {
      in.skip(tag);
      if (purpose == Purpose.DECLARE_MESSAGE && !to.isExtensionNumber(tag >>> 3)) {
        Fit.noPlace(fit.unplaced, to, Fields.nameOf(from, tag >>> 3));
      } else if (purpose.hasStrays() && hasMember && !declared) {
        // It may be of the same oneof. Ahead of the known member, it loses for whoever knows
        // both.
        putFirst(in, start);
      } else {
        out.putRange(in.bytes, start, in.position);
      }
    }
  }

  private boolean isReplaced(FieldDescriptor is) {
    return taken.containsKey(cellOf(is));
  }

  private GenericDescriptor cellOf(FieldDescriptor is) {
    return Objects.requireNonNullElse(is.getRealContainingOneof(), is);
  }

  private void value(Input in, int start, int tag, FieldDescriptor was, FieldDescriptor is) {
    if (was.isRepeated() && !is.isRepeated() && (tag & 7) == Input.SIZED && was.isPackable()) {
      Range rest = in.visit(in.content(tag));
      while (in.hasMore()) {
        take(was, is);
        out.putTag(is.getNumber(), Input.wireType(is));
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
        purpose == Purpose.READ && Fields.losesPresence(was, is) && ExplicitZero.isNext(in, tag);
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
    if (before == is.getNumber() && was.isRepeated()) {
      throw new DoesNotFitSchemaException("there are several values where the schema has one");
    }
    if (before != is.getNumber() && !Fields.exclude(was, from.findFieldByNumber(before))) {
      throw new DoesNotFitSchemaException(
          "it is set beside %s, and the schema has both in one oneof"
              .formatted(Fields.nameOf(from, before)));
    }
  }

  private void copy(Input in, int start, int tag, FieldDescriptor was, FieldDescriptor is) {
    int number = is.getNumber();
    if (Fields.isMessage(was) && Fields.isMessage(is)) {
      Range rest = in.visit(in.content(tag));
      int mark = out.begin(number, Input.wireType(is));
      Set<String> inner =
          from.getOptions().getMapEntry() ? removed : Names.below(removed, was.getName());
      fit.message(in, was.getMessageType(), is.getMessageType(), inner);
      out.end(number, Input.wireType(is), mark);
      in.resume(rest);
    } else if (Scalars.isText(was.getType()) && Scalars.isText(is.getType())) {
      if (is.getType() == Type.STRING
          && (was.getType() == Type.BYTES
              || ((purpose == Purpose.DIAGNOSE || purpose == Purpose.DECLARE_MESSAGE)
                  && is.needsUtf8Check()))) {
        in.string();
      } else {
        in.skip(tag);
      }
      out.putRange(in.bytes, start, in.position);
    } else if ((tag & 7) == Input.SIZED && was.isPackable()) {
      Range rest = in.visit(in.content(tag));
      int mark = out.begin(number, Input.SIZED);
      while (in.hasMore()) {
        number(in, was, is);
      }
      out.end(number, Input.SIZED, mark);
      in.resume(rest);
    } else {
      out.putTag(number, Input.wireType(is));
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

  private void number(Input in, FieldDescriptor was, FieldDescriptor is) {
    if (!Scalars.areConvertible(was.getType(), is.getType())) {
      throw new DoesNotFitSchemaException(
          "field %s is %s on one side and %s on the other"
              .formatted(is.getNumber(), Fields.typeName(was), Fields.typeName(is)));
    }
    long bits = in.number(Input.wireType(was));
    if (purpose == Purpose.DECLARE_MESSAGE
        && Input.wireType(was) == Input.VARINT
        && !Scalars.spells(was.getType(), bits)) {
      throw new DoesNotFitSchemaException(
          "the number does not fit " + Fields.typeName(is) + " exactly");
    }
    long value = Scalars.convert(was.getType(), is.getType(), Scalars.decode(was.getType(), bits));
    if (purpose == Purpose.READ && Fields.reorders(is)) {
      checkOrder(is, (int) value);
    }
    if (!purpose.reads()
        && Fields.isEnum(is)
        && is.getEnumType().findValueByNumber((int) value) == null) {
      boolean hadName =
          Fields.isEnum(was) && was.getEnumType().findValueByNumber((int) value) != null;
      if (hadName || purpose == Purpose.DECLARE_MESSAGE) {
        throw new DoesNotFitSchemaException(
            "the schema's enum " + is.getEnumType().getName() + " lacks this value");
      }
    }
    out.putNumber(Input.wireType(is), Scalars.encode(is.getType(), value));
  }
}
