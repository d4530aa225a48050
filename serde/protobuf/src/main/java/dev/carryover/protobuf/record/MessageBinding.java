package dev.carryover.protobuf.record;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import dev.carryover.UnknownFields;
import dev.carryover.bind.ObjectType;
import dev.carryover.protobuf.origin.KnownFields;
import dev.carryover.protobuf.origin.MessageTypeReader;
import dev.carryover.protobuf.origin.RemovedPaths;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.transcode.OverriddenOneofs;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Mode;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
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

  // What the paths that were given to without mean in the message type.
  final BoundedCache<String, Integer> firstNumbers = new BoundedCache<>();
  final BoundedCache<List<String>, RemovedPaths> removals = new BoundedCache<>();

  final ProtoSchema schema;

  /** In the order of their numbers. */
  final FieldBinding[] members;

  final List<FieldDescriptor> required;
  private final @Nullable Step[] dense;
  private final Map<Integer, Step> sparse = new HashMap<>();

  // Each is generated at its first use. A race only makes two.
  private RecordCompiler.@Nullable Reader reader;
  private RecordCompiler.@Nullable Writer writer;
  private @Nullable BindingChange unchanged;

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

  /** The member that read what the other binding's member holds, or null if none has its type. */
  @Nullable FieldBinding counterpart(FieldBinding member, MessageBinding other) {
    if (other == this) {
      return member;
    }
    FieldBinding was = member(member.number);
    return was != null && was.slot.holdsSameAs(member.slot) ? was : null;
  }

  BindingChange changeTo(MessageBinding other) {
    BindingChange known = other == this ? unchanged : null;
    if (known == null) {
      known = other.mapping.change(this, other);
      if (other == this) {
        unchanged = known;
      }
    }
    return known;
  }

  /** Writes every member of a record that has no origin. */
  void writeAll(ProtoRecordWriter out, Object record) {
    RecordCompiler.Writer code = writer;
    if (code == null) {
      code = RecordCompiler.writer(this);
      writer = code;
    }
    try {
      code.write(out, record);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  /** Reads the message to which the input is limited. */
  RecordOrigin read(WireInput in, ByteRange range) {
    RecordCompiler.Reader code = reader;
    if (code == null) {
      code = RecordCompiler.reader(this);
      reader = code;
    }
    in.enter();
    RecordOrigin origin = new RecordOrigin(this, range, new Object[mapping.cells], in.dropping);
    try {
      origin.finish(code.read(in, origin));
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
    in.leave();
    return origin;
  }

  /** Called by generated code, after the last member that it expects. */
  void readRest(WireInput in, RecordOrigin origin, int last) {
    if (in.hasMore()) {
      readBetween(in, origin, last, Integer.MAX_VALUE);
    }
    if (in.mode == Mode.KEY && !origin.isEmpty()) {
      throw MessageTypeReader.unknownInKey();
    }
  }

  /** Reads whatever comes after the field {@code last}, up to one numbered {@code next} or more. */
  void readBetween(WireInput in, RecordOrigin origin, int last, int next) {
    while (in.hasMore()) {
      int start = in.position;
      int tag = in.tag();
      if (tag >>> 3 >= next) {
        in.position = start;
        return;
      }
      if (tag >>> 3 < last) {
        origin.unsorted = true;
      }
      last = tag >>> 3;
      try {
        readField(in, tag, origin);
      } catch (RuntimeException e) {
        throw Fault.of(e).in(ProtoFields.nameOf(wire, last));
      }
    }
  }

  private void readField(WireInput in, int tag, RecordOrigin origin) {
    @Nullable Object[] seen = origin.seen;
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
        origin.hasOverridden |= seen[cell] != null && !in.keepsOverridden;
        seen[cell] = null;
      }
      if (step.other != null) {
        seen[step.other.cell()] = tag >>> 3;
      }
    }
  }

  /** Called by generated code. The constructor's arguments, for a type with sealed properties. */
  @Nullable Object[] withChoices(WireInput in, RecordOrigin origin, @Nullable Object[] values) {
    for (int i = 0; i < mapping.choices.size(); i++) {
      MessageMapping.Choice choice = mapping.choices.get(i);
      if (origin.seen[choice.cell()] instanceof Integer number) {
        RecordOrigin unknown = readFallback(in, origin.range, choice, number);
        origin.seen[choice.cell()] = unknown;
        values[choice.cell()] = unknown.value();
      }
    }
    return mapping.gatherChoices(values);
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
        new RecordOrigin(fallback.binding(wire), bytes, new Object[1], in.dropping);
    origin.member = number;
    origin.finish(
        Handles.construct(
            other.spreadConstructor(), new Object[] {origin.binding.placeOf(in, origin)}));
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
  UnknownFields placeOf(WireInput in, RecordOrigin origin) {
    return in.mode.keepsUnknown() && !in.dropping.contains(mapping.javaClass)
        ? origin
        : UnknownFields.none();
  }
}
