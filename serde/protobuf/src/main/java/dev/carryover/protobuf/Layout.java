package dev.carryover.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import dev.carryover.protobuf.Input.Range;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Java record paired with one message type: how to read it, and which field is which cell. */
final class Layout implements Known {
  /** Numbers below this are looked up in an array. */
  private static final int DENSE = 2048;

  private static final int[] NO_CELLS = {};

  /**
   * What meeting a field number does.
   *
   * @param clears the cells of the other members of its oneof
   * @param other the sealed component that lacks this member of its oneof
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Step(@Nullable Member member, int[] clears, Shape.@Nullable Choice other) {}

  final Shape shape;
  final Descriptor wire;
  final ProtoSchema schema;

  /** In the order of their numbers. */
  final Member[] members;

  final List<FieldDescriptor> required;
  private final @Nullable Step[] dense;
  private final Map<Integer, Step> sparse = new HashMap<>();

  Layout(Shape shape, Descriptor wire) {
    this.shape = shape;
    this.wire = wire;
    this.schema = ProtoSchema.of(wire);
    this.members =
        shape.slots.stream().map(slot -> new Member(shape, slot, wire)).toArray(Member[]::new);
    this.required = Fields.required(wire);
    for (Member member : members) {
      sparse.put(member.number, new Step(member, NO_CELLS, null));
    }
    wire.getRealOneofs().forEach(this::planOneof);
    this.dense =
        new Step
            [sparse.keySet().stream()
                    .filter(number -> number < DENSE)
                    .max(Integer::compare)
                    .orElse(0)
                + 1];
    Arrays.setAll(dense, sparse::get);
    sparse.keySet().removeIf(number -> number < DENSE);
  }

  private void planOneof(OneofDescriptor oneof) {
    Shape.Choice choice =
        shape.choices.stream().filter(each -> oneofOf(each) == oneof).findFirst().orElse(null);
    List<Integer> cells =
        new ArrayList<>(
            Arrays.stream(members)
                .filter(member -> member.oneof == oneof)
                .map(member -> member.cell)
                .toList());
    if (choice != null) {
      cells.add(choice.cell());
    }
    for (FieldDescriptor field : cells.isEmpty() ? List.<FieldDescriptor>of() : oneof.getFields()) {
      Step known = sparse.get(field.getNumber());
      Member member = known == null ? null : known.member;
      int[] clears =
          cells.stream()
              .mapToInt(cell -> cell)
              .filter(cell -> member == null || cell != member.cell)
              .toArray();
      sparse.put(field.getNumber(), new Step(member, clears, member == null ? choice : null));
    }
  }

  /** The message type's oneof that a sealed component stands for: by its members, else by name. */
  @Nullable OneofDescriptor oneofOf(Shape.Choice choice) {
    return wire.getRealOneofs().stream()
        .filter(
            oneof ->
                oneof.getFields().stream()
                    .anyMatch(
                        field ->
                            choice.members().stream()
                                .anyMatch(slot -> slot.number() == field.getNumber())))
        .findFirst()
        .or(
            () ->
                wire.getRealOneofs().stream()
                    .filter(oneof -> Fields.areAlike(oneof.getName(), choice.name()))
                    .findFirst())
        .orElse(null);
  }

  /**
   * Whether the message type is the record's own, which must yield to a writer's: see {@link
   * Alignment}.
   */
  boolean isDerived() {
    return wire == shape.own();
  }

  private @Nullable Step step(int number) {
    return number < dense.length ? dense[number] : number < DENSE ? null : sparse.get(number);
  }

  @Nullable Member member(int number) {
    Step step = step(number);
    return step == null ? null : step.member;
  }

  /** Reads the message to which the input is limited. */
  Span read(Input in, Range range) {
    in.enter();
    @Nullable Object[] seen = new Object[shape.cells];
    boolean sorted = true;
    int number = 0;
    while (in.hasMore()) {
      int tag = in.tag();
      sorted &= tag >>> 3 >= number;
      number = tag >>> 3;
      try {
        readField(in, tag, seen);
      } catch (RuntimeException e) {
        throw Fault.of(e).in(Fields.nameOf(wire, number));
      }
    }
    Span span = new Span(this, range, seen, sorted, in.dropping);
    if (in.mode == Mode.KEY && !span.isEmpty()) {
      throw Reading.unknownInKey();
    }
    span.finish(shape.create(values(in, span)));
    in.leave();
    return span;
  }

  private void readField(Input in, int tag, @Nullable Object[] seen) {
    Step step = step(tag >>> 3);
    Member member = step == null ? null : step.member;
    if (member != null) {
      seen[member.cell] = member.read(in, tag, seen[member.cell]);
    } else if (in.mode == Mode.KEY) {
      throw Reading.unknownInKey();
    } else {
      in.skip(tag);
    }
    if (step != null) {
      for (int cell : step.clears) {
        seen[cell] = null;
      }
      if (step.other != null) {
        seen[step.other.cell()] = tag >>> 3;
      }
    }
  }

  private @Nullable Object[] values(Input in, Span span) {
    @Nullable Object[] seen = span.seen;
    @Nullable Object[] values = new Object[seen.length];
    for (Member member : members) {
      try {
        Object read = seen[member.cell];
        if (read != null && !member.plain) {
          read = member.codec.finish(in, read);
          seen[member.cell] = read;
        }
        values[member.cell] = member.expose(read);
      } catch (RuntimeException e) {
        throw Fault.of(e).in(member.codec.field.getName());
      }
    }
    values[shape.unknownCell] = in.placeOf(span);
    for (int i = 0; i < shape.choices.size(); i++) {
      Shape.Choice choice = shape.choices.get(i);
      if (seen[choice.cell()] instanceof Integer number) {
        Span unknown = readFallback(in, span.range, choice, number);
        seen[choice.cell()] = unknown;
        values[choice.cell()] = unknown.value();
      }
    }
    return values;
  }

  /** A member that a sealed component lacks must not pass for null. */
  private Span readFallback(Input in, Range message, Shape.Choice choice, int number) {
    if (choice.other() == null) {
      throw new Fault(
              "the oneof holds %s, which the sealed type lacks. Let it permit a @Fallback record whose only component is UnknownFields"
                  .formatted(Fields.nameOf(wire, number)))
          .in(choice.name());
    }
    Shape fallback = Shapes.of(choice.other());
    Range bytes = Oneofs.entriesOf(wire.findFieldByNumber(number), message);
    Span span = new Span(fallback.layout(wire), bytes, new Object[1], true, in.dropping);
    span.member = number;
    span.finish(fallback.create(new Object[] {in.placeOf(span)}));
    return span;
  }

  @Override
  public @Nullable Part part(int number) {
    Member member = member(number);
    if (member == null) {
      return null;
    }
    Codec codec = member.codec;
    return new Part(
        codec instanceof ListCodec || codec instanceof MapCodec, codec::hasSymbol, codec.inside());
  }
}
