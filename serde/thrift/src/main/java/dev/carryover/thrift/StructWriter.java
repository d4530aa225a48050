package dev.carryover.thrift;

import dev.carryover.spi.Cursor;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Fault;
import dev.carryover.spi.Misfit;
import dev.carryover.spi.Mode;
import dev.carryover.thrift.Recogniser.Slot;
import dev.carryover.thrift.Shape.Member;
import dev.carryover.thrift.Struct.Field;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Writes one value under one schema. A struct that was read keeps its order of fields: known ones
 * come from the value, and runs of unknown ones from the message.
 */
final class StructWriter {
  private static final Object WRITTEN = new Object();

  final Output out;
  private final Encoder.Options options;
  private final Transfer transfer;
  private Removals removals = Removals.NONE;
  private Map<Span, Object> copies = Map.of();
  private int depth;

  /** For the nearest struct around the one being written that has unknown fields of its own. */
  private @Nullable Recogniser recogniser;

  /** The field being written, if it holds structs. */
  private @Nullable Slot slot;

  StructWriter(Output out, Encoder.Options options, @Nullable List<String> unplaced) {
    this.out = out;
    this.options = options;
    this.transfer = new Transfer(out, unplaced);
  }

  void writeTop(
      Shape shape, Struct target, Object value, @Nullable Source source, @Nullable Source wrapper) {
    if (wrapper != null) {
      removals = wrapper.removals;
      copies = wrapper.copies;
    }
    if (source == null) {
      write(shape, target, value, null);
      return;
    }
    writeOwner(shape, target, value, source);
    Span span = source.span;
    if (span.parent == null && span.struct == target && span.message.compact == out.compact) {
      out.preferSpellingOf(span.message);
    }
  }

  void writeNested(Shape shape, Struct target, Object value) {
    Slot around = slot;
    Source own = Source.of(shape, value, options.mode());
    if (own != null) {
      writeOwner(shape, target, value, own);
    } else if (recogniser == null || around == null || shape.carries()) {
      write(shape, target, value, null);
    } else {
      write(shape, target, value, recogniser.find(around, value));
    }
    slot = around;
  }

  private void writeOwner(Shape shape, Struct target, Object value, Source source) {
    Recogniser outer = recogniser;
    Removals before = removals;
    removals = before.and(source.removals);
    Recogniser own =
        new Recogniser(source.span, shape, value, removals, copies, options.identity());
    recogniser = own;
    if (depth == 0 && shape != source.span.shape) {
      own.requireNotNested(value);
    }
    write(shape, target, value, source.span);
    own.requireNoDoubt();
    recogniser = outer;
    removals = before;
  }

  private void write(Shape shape, Struct target, Object value, @Nullable Span span) {
    if (++depth > Cursor.MAX_DEPTH) {
      throw Cursor.tooDeep();
    }
    @Nullable Object[] values = shape.values(value);
    Set<String> removed = span == null ? Set.of() : removals.of(span);
    boolean asRead =
        span != null && span.struct == target && span.shape == shape && removed.isEmpty();
    Fields fields = new Fields(out, target, asRead || target == shape.struct);
    if (span != null) {
      boolean replaced = span.struct.isUnion && setsAnotherMember(shape, values, span);
      boolean verbatim = asRead && span.message.compact == out.compact;
      for (int step = 0; step < span.steps(); step++) {
        if (span.member(step) != Span.UNKNOWN) {
          writeAgain(shape, values, span, step, fields, replaced);
        } else if (!replaced && verbatim && fields.lastId == span.idBefore(step)) {
          // A compact header counts from the id before it, so that id must be the same.
          out.putRange(span.message.bytes, span.offset(step), span.offset(step + 1));
          fields.lastId = span.idBefore(step + 1);
          fields.count++;
        } else if (!replaced) {
          span.fields(step, (in, id, wire) -> carry(shape, values, span, in, id, wire, fields));
        }
      }
    }
    for (Member member : shape.inIdOrder) {
      Object part = values[member.index()];
      if (part != WRITTEN && !(span != null && staysAbsent(member, part, span, target))) {
        writeMember(member, part, span, fields);
      }
    }
    fields.end();
    depth--;
  }

  private static boolean setsAnotherMember(Shape shape, @Nullable Object[] values, Span span) {
    return shape.members.stream()
        .filter(member -> member.id() != span.idBefore(1) || span.hasUnknown)
        .anyMatch(
            member ->
                values[member.index()] != null
                    && !staysAbsent(member, values[member.index()], span, span.struct));
  }

  /** A field that the reader knew comes only from the value, unless it hides an enum value. */
  private void writeAgain(
      Shape shape,
      @Nullable Object[] values,
      Span span,
      int step,
      Fields fields,
      boolean replaced) {
    Member member = shape.member(span.idBefore(step + 1));
    if (member == null) {
      return;
    }
    Object part = values[member.index()];
    values[member.index()] = WRITTEN;
    Optional<Object> standIn =
        span.standIns.isEmpty() || replaced ? null : span.standIns.get(member.id());
    if (standIn == null) {
      writeMember(member, part, span, fields);
    } else if (standIn.equals(Optional.ofNullable(part).map(member.codec()::content))) {
      span.fields(
          step, (in, id, wire) -> transfer.field(in, id, wire, span.struct, fields, Set.of()));
    } else if (part instanceof Collection<?> items
        ? items.isEmpty()
        : !(part instanceof Map<?, ?> map) || map.isEmpty()) {
      writeMember(member, part, span, fields);
    } else {
      throw new Fault(
              "the container held an enum value that the reader lacks and has changed, so it is"
                  + " unclear where that value belongs. Leave it as it was read, or empty it")
          .in(member.name());
    }
  }

  private void carry(
      Shape shape,
      @Nullable Object[] values,
      Span span,
      Input in,
      int id,
      int wire,
      Fields fields) {
    Set<String> removed = removals.of(span);
    String name = span.struct.nameOf(id);
    Member member = shape.member(id);
    if (member != null && !removed.contains(name)) {
      if (!member.name().equals(name)) {
        throw new Fault("its id %d clashes with the carried field %s".formatted(id, name))
            .in(member.name());
      }
      if (values[member.index()] != null && values[member.index()] != WRITTEN) {
        in.skip(wire);
        return;
      }
      values[member.index()] = WRITTEN;
    }
    transfer.field(in, id, wire, span.struct, fields, removed);
  }

  /** Whether a member only holds what the reader put in for a field that the record lacked. */
  private static boolean staysAbsent(
      Member member, @Nullable Object part, Span span, Struct target) {
    Field written = span.struct.field(member.id());
    Field field = target.field(member.id());
    if (field != written
        && field != null
        && (field.isRequired()
            || written == null
            || !Objects.equals(field.byDefault(), written.byDefault()))) {
      return false;
    }
    if (part == null) {
      return true;
    }
    Member read = span.shape.member(member.id());
    Object absent = read == null ? null : span.shape.absent(read, written);
    return read != null
        && absent != null
        && read.codec().content(absent).equals(member.codec().content(part));
  }

  private void writeMember(
      Member member, @Nullable Object part, @Nullable Span span, Fields fields) {
    Field field = fields.target.field(member.id());
    try {
      if (part == null) {
        if (field != null && field.isRequired() && !fields.target.isUnion) {
          throw new Misfit("the schema requires this field, and the value has none");
        }
      } else if (field == null) {
        transfer.noPlace(fields.target.name + "." + member.name());
      } else {
        fields.begin(member.id(), field.type().wire());
        slot = member.holdsStructs() && recogniser != null ? new Slot(span, member, part) : null;
        member.codec().write(this, field.type(), part);
      }
    } catch (RuntimeException e) {
      throw e instanceof ConfigException ? e : Fault.of(e).in(member.name());
    }
  }

  /** Equal sets and maps may iterate in different orders, and equal keys must have equal bytes. */
  void requireNoKey(int size) {
    if (size > 1 && options.mode() == Mode.KEY) {
      throw new Fault("a key cannot hold a set or map of several elements, which have no order");
    }
  }
}
