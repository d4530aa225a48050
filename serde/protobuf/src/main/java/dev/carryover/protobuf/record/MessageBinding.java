package dev.carryover.protobuf.record;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import dev.carryover.UnknownFields;
import dev.carryover.bind.ObjectType;
import dev.carryover.protobuf.origin.KnownFields;
import dev.carryover.protobuf.origin.MessageTypeReader;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.transcode.OverriddenOneofs;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A record paired with one message type. It reads that type, and knows which field is which of the
 * record's {@linkplain MessageMapping cells}.
 */
public final class MessageBinding implements KnownFields {
  /** Numbers below this are looked up in an array. */
  private static final int DENSE = 2048;

  private static final int[] NO_CELLS = {};

  /**
   * What meeting a field number does.
   *
   * @param clears the cells of the other members of its oneof
   * @param other the sealed property that lacks this member of its oneof
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Step(
      @Nullable FieldBinding member, int[] clears, MessageMapping.@Nullable Choice other) {}

  public final MessageMapping mapping;
  final Descriptor wire;
  final ProtoSchema schema;

  /** In the order of their numbers. */
  final FieldBinding[] members;

  final List<FieldDescriptor> required;
  private final @Nullable Step[] dense;
  private final Map<Integer, Step> sparse = new HashMap<>();

  MessageBinding(MessageMapping mapping, Descriptor wire) {
    this.mapping = mapping;
    this.wire = wire;
    this.schema = ProtoSchema.of(wire);
    this.members =
        mapping.slots.stream()
            .map(slot -> new FieldBinding(mapping, slot, wire, hasOneofFor(slot)))
            .toArray(FieldBinding[]::new);
    this.required = ProtoFields.required(wire);
    for (FieldBinding member : members) {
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

  private boolean hasOneofFor(MessageMapping.Slot slot) {
    return mapping.choices.stream()
        .filter(choice -> choice.members().contains(slot))
        .anyMatch(
            choice ->
                oneofOf(choice) != null
                    || choice.members().stream()
                        .anyMatch(each -> ProtoFields.at(wire, each.number()) != null));
  }

  private void planOneof(OneofDescriptor oneof) {
    MessageMapping.Choice choice =
        mapping.choices.stream().filter(each -> oneofOf(each) == oneof).findFirst().orElse(null);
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
      FieldBinding member = known == null ? null : known.member;
      int[] clears =
          cells.stream()
              .mapToInt(cell -> cell)
              .filter(cell -> member == null || cell != member.cell)
              .toArray();
      sparse.put(field.getNumber(), new Step(member, clears, member == null ? choice : null));
    }
  }

  /** The message type's oneof that a sealed property stands for: by its members, else by name. */
  @Nullable OneofDescriptor oneofOf(MessageMapping.Choice choice) {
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
                    .filter(oneof -> ProtoFields.areAlike(oneof.getName(), choice.name()))
                    .findFirst())
        .orElse(null);
  }

  /**
   * Whether the message type is the record's own, which must yield to a writer's: see {@link
   * DerivedSchemaAligner}.
   */
  boolean isDerived() {
    return wire == mapping.own();
  }

  private @Nullable Step step(int number) {
    return number < dense.length ? dense[number] : number < DENSE ? null : sparse.get(number);
  }

  @Nullable FieldBinding member(int number) {
    Step step = step(number);
    return step == null ? null : step.member;
  }

  /** Reads the message to which the input is limited. */
  RecordOrigin read(WireInput in, ByteRange range) {
    in.enter();
    @Nullable Object[] seen = new Object[mapping.cells];
    boolean sorted = true;
    int number = 0;
    while (in.hasMore()) {
      int tag = in.tag();
      sorted &= tag >>> 3 >= number;
      number = tag >>> 3;
      try {
        readField(in, tag, seen);
      } catch (RuntimeException e) {
        throw Fault.of(e).in(ProtoFields.nameOf(wire, number));
      }
    }
    RecordOrigin origin = new RecordOrigin(this, range, seen, sorted, in.dropping);
    if (in.mode == Mode.KEY && !origin.isEmpty()) {
      throw MessageTypeReader.unknownInKey();
    }
    origin.finish(mapping.create(values(in, origin)));
    in.leave();
    return origin;
  }

  private void readField(WireInput in, int tag, @Nullable Object[] seen) {
    Step step = step(tag >>> 3);
    FieldBinding member = step == null ? null : step.member;
    if (member != null) {
      seen[member.cell] = member.read(in, tag, seen[member.cell]);
    } else if (in.mode == Mode.KEY) {
      throw MessageTypeReader.unknownInKey();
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

  private @Nullable Object[] values(WireInput in, RecordOrigin origin) {
    @Nullable Object[] seen = origin.seen;
    @Nullable Object[] values = new Object[seen.length];
    for (FieldBinding member : members) {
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
    values[mapping.unknownCell] = placeOf(in, origin);
    for (int i = 0; i < mapping.choices.size(); i++) {
      MessageMapping.Choice choice = mapping.choices.get(i);
      if (seen[choice.cell()] instanceof Integer number) {
        RecordOrigin unknown = readFallback(in, origin.range, choice, number);
        seen[choice.cell()] = unknown;
        values[choice.cell()] = unknown.value();
      }
    }
    return values;
  }

  /** A member that a sealed property lacks must not pass for null. */
  private RecordOrigin readFallback(
      WireInput in, ByteRange message, MessageMapping.Choice choice, int number) {
    ObjectType other = choice.fallback();
    if (other == null) {
      throw new Fault(
              "the oneof holds %s, which the sealed type lacks. Let it permit a @Fallback record whose only component is UnknownFields"
                  .formatted(ProtoFields.nameOf(wire, number)))
          .in(choice.name());
    }
    MessageMapping fallback = MessageMapping.of(other);
    ByteRange bytes = OverriddenOneofs.entriesOf(wire.findFieldByNumber(number), message);
    RecordOrigin origin =
        new RecordOrigin(fallback.binding(wire), bytes, new Object[1], true, in.dropping);
    origin.member = number;
    origin.finish(fallback.create(new Object[] {placeOf(in, origin)}));
    return origin;
  }

  @Override
  public @Nullable Part part(int number) {
    FieldBinding member = member(number);
    if (member == null) {
      return null;
    }
    FieldCodec codec = member.codec;
    return new Part(
        codec instanceof RepeatedCodec || codec instanceof MapFieldCodec,
        codec::hasSymbol,
        codec.inside());
  }

  /** What goes in the place of the record that was read as this origin. */
  private static UnknownFields placeOf(WireInput in, RecordOrigin origin) {
    return in.mode.keepsUnknown() && !in.dropping.contains(origin.binding.mapping.javaClass)
        ? origin
        : UnknownFields.none();
  }
}
