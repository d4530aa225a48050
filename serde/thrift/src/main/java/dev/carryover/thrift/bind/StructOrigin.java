package dev.carryover.thrift.bind;

import dev.carryover.spi.Extract;
import dev.carryover.spi.Format;
import dev.carryover.spi.Origin;
import dev.carryover.support.Fault;
import dev.carryover.support.FieldName;
import dev.carryover.support.Names;
import dev.carryover.thrift.bind.StructBinding.StructMember;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.ThriftSchema;
import dev.carryover.thrift.protocol.ProtocolReader;
import dev.carryover.thrift.protocol.ProtocolWriter;
import dev.carryover.thrift.protocol.ThriftMessage;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a struct's place holds: its message, its writer's schema, and where its fields lie in the
 * bytes. Those are noted as a series of steps, each one known field or a run of unknown ones. It is
 * filled in while the struct is read, and never changes afterwards.
 */
public final class StructOrigin extends Origin {
  /** In place of a member's index, for a run of unknown fields. */
  static final int UNKNOWN = -1;

  public ThriftMessage message;
  public IdlStruct struct;
  public StructBinding binding;
  public @Nullable Object value;

  /** For each member, the {@link MemberSnapshot} of what it was read as. Null if it was stored. */
  @Nullable Object @Nullable [] snapshots;

  /** What {@code without} took away, as dotted paths of the writer's own names. */
  Set<String> removed = Set.of();

  /** The same paths as the application gave them, since the output schema has names of its own. */
  private Set<String> paths = Set.of();

  /** The writer's name for the union member that this struct was, if a sealed type hides it. */
  @Nullable String unionMember;

  /** The ids of the known fields that held an enum value which the reader lacks. */
  private Set<Integer> withUnknownSymbols = Set.of();

  /** For each step, and then for the end: the member, the offset, and the id before it. */
  private long[] steps;

  private int size;
  private boolean isInRun;

  public StructOrigin(ThriftMessage message, IdlStruct struct, StructBinding binding) {
    this.message = message;
    this.struct = struct;
    this.binding = binding;
    // A union has one field set, and a very wide struct seldom has all.
    int most = Math.min(struct.fields.size(), 2 * binding.byIndex.length + 1);
    this.steps = new long[1 + (struct.isUnion ? 1 : Math.min(most, 256))];
  }

  /** Notes the field whose header is at the offset. */
  void addField(int member, int offset, int previousId) {
    if (member != UNKNOWN || !isInRun) {
      addStep(member, offset, previousId);
      isInRun = member == UNKNOWN;
    }
  }

  void addEnd(int offset, int lastId) {
    addStep(UNKNOWN, offset, lastId);
  }

  private void addStep(int member, int offset, int previousId) {
    if (size == steps.length) {
      steps = Arrays.copyOf(steps, 2 * size);
    }
    steps[size++] = (long) previousId << 48 | (long) (member + 1) << 31 | offset;
  }

  /** Whether a member still has the value that it was read as. False also when it cannot tell. */
  boolean holds(StructMember member, @Nullable Object now) {
    return snapshots != null && member.snapshot().matches(snapshots[member.index()], now);
  }

  /** Whether it is to be written as the type and struct that it was read with, and whole. */
  boolean isReadAs(StructBinding other, IdlStruct target) {
    return struct == target && binding == other && removed.isEmpty();
  }

  /** Whether the bytes of its unchanged fields are right for this output. */
  boolean canBeCopied(StructBinding other, IdlStruct target, ProtocolWriter out) {
    return isReadAs(other, target) && message.compact == out.compact;
  }

  void addUnknownSymbolIn(StructMember member) {
    withUnknownSymbols = withUnknownSymbols.isEmpty() ? new HashSet<>() : withUnknownSymbols;
    withUnknownSymbols.add(member.id());
  }

  /** Whether a known field held an enum value that the reader lacks, and that was not removed. */
  boolean hasUnknownSymbolIn(int id) {
    return !withUnknownSymbols.isEmpty() && withUnknownSymbols.contains(id) && !isRemoved(id);
  }

  boolean isRemoved(int id) {
    return removed.contains(struct.nameOf(id));
  }

  /**
   * The member that was read as this one. In another type, one with another name or enum is another
   * field.
   */
  @Nullable StructMember counterpart(StructBinding other, StructMember member) {
    if (other == binding) {
      return member;
    }
    StructMember read = binding.member(member.id());
    return read != null
            && (isOfType(other) || member.isCalled(read.name()))
            && !IdlType.holdOtherEnums(binding.typeOf(read), other.typeOf(member))
        ? read
        : null;
  }

  boolean isOfType(StructBinding other) {
    return other == binding || other.answersTo(struct.name) || other.answersTo(binding.struct.name);
  }

  boolean isWholeMessage() {
    return offset(0) == message.bodyStart;
  }

  int steps() {
    return size - 1;
  }

  public int member(int step) {
    return (int) (steps[step] >>> 31 & 0x1FFFF) - 1;
  }

  int offset(int step) {
    return (int) steps[step] & Integer.MAX_VALUE;
  }

  int idBefore(int step) {
    return (int) (steps[step] >> 48);
  }

  /** An input at the value of a step that is a known field. */
  ProtocolReader valueAt(int step) {
    ProtocolReader in = message.at(offset(step));
    in.field(idBefore(step));
    return in;
  }

  interface FieldVisitor {
    /** Must read or skip the field's value. */
    void visit(ProtocolReader in, int id, int wire);
  }

  public void fields(int step, FieldVisitor visitor) {
    ProtocolReader in = message.at(offset(step));
    for (int id = idBefore(step); in.position < offset(step + 1); ) {
      int wire = in.field(id);
      id = in.id;
      visitor.visit(in, id, wire);
    }
  }

  @Override
  public @Nullable Object value() {
    return value;
  }

  @Override
  public Format format() {
    return ThriftSchema.FORMAT;
  }

  @Override
  public String writerTypeName() {
    return message.schema.fullName(struct);
  }

  @Override
  public Origin hiding(String path) {
    refuseUnionMember(path);
    StructOrigin less = copy();
    less.paths.add(path);
    if (binding instanceof SealedUnionBinding) {
      // A path into a sealed type names no alternative, so it applies within the unknown one.
      struct.fields.forEach(member -> less.paths.add(member.name() + "." + path));
    }
    for (String each : less.paths) {
      if (!paths.contains(each)) {
        less.removed.addAll(RemovedPaths.of(each, struct, List.of(binding.struct)));
      }
    }
    return less;
  }

  /** Messages print {@code payment.card.token}, which would pass for a field that no writer has. */
  private void refuseUnionMember(String path) {
    if (unionMember == null) {
      return;
    }
    String step = RemovedPaths.firstStep(path);
    if (struct.find(step) == null
        && Stream.of(unionMember, binding.struct.name)
            .anyMatch(name -> FieldName.plain(name).equals(FieldName.plain(step)))) {
      throw new IllegalArgumentException(
          "\"%s\" names an alternative of a sealed type. Leave that step out".formatted(path));
    }
  }

  /** Whether {@code without} has given it a path, be that one of its writer's or not. */
  boolean hasPaths() {
    return !paths.isEmpty();
  }

  /** This origin, less also what its paths name in versions that have renamed fields. */
  StructOrigin writtenAs(StructBinding holder, List<IdlStruct> versions) {
    StructOrigin less = this;
    for (IdlStruct version : versions) {
      if (version != struct) {
        less = less == this ? copy() : less;
        for (String path : paths) {
          less.removed.addAll(pathsIn(version, path, holder));
        }
      }
    }
    return less;
  }

  private Set<String> pathsIn(IdlStruct version, String path, StructBinding holder) {
    String step = RemovedPaths.firstStep(path);
    Field named = version.find(step);
    StructMember own = named == null ? null : holder.member(named.id());
    if (own == null) {
      return RemovedPaths.of(path, struct, List.of(binding.struct, version));
    } else if (!own.isCalled(step) && struct.find(step) == null) {
      throw new Fault(
          "\"%s\" begins with another schema's name for %s, which is a field of the value's own type. Use that name"
              .formatted(path, own.name()));
    }
    return Set.of();
  }

  private StructOrigin copy() {
    StructOrigin copy = new StructOrigin(message, struct, binding);
    copy.value = value;
    copy.snapshots = snapshots;
    copy.withUnknownSymbols = withUnknownSymbols;
    copy.unionMember = unionMember;
    copy.steps = steps;
    copy.size = size;
    copy.removed = new HashSet<>(removed);
    copy.paths = new HashSet<>(paths);
    return copy;
  }

  @Override
  public @Nullable String readAs(String step) {
    Field written = struct.find(step);
    StructMember member = written == null ? null : binding.member(written.id());
    return member == null ? null : member.name();
  }

  /** By the field's type, so that one call of {@code without} suits every record of a topic. */
  @Override
  public boolean hasLeftOutOf(String knownField) {
    StructMember member = binding.member(knownField);
    return member != null
        && member.codec().declared().stream()
            .anyMatch(
                codec -> codec instanceof ThriftEnumCodec symbols && symbols.leavesOutUnknown());
  }

  @Override
  public Origin overwriting(String knownField) {
    StructMember member = withUnknownSymbols.isEmpty() ? null : binding.member(knownField);
    if (member == null || !hasUnknownSymbolIn(member.id()) || !hasLeftOutOf(knownField)) {
      return this;
    }
    StructOrigin less = copy();
    less.withUnknownSymbols = new HashSet<>(withUnknownSymbols);
    less.withUnknownSymbols.remove(member.id());
    return less;
  }

  @Override
  public Extract extract() {
    return new StoredStructs(this).extract(paths);
  }

  @Override
  public boolean isEmpty() {
    return withUnknownSymbols.stream().allMatch(this::isRemoved) && names().isEmpty();
  }

  @Override
  public Set<String> names() {
    Set<String> names = new LinkedHashSet<>();
    for (int step = 0; step < steps(); step++) {
      if (member(step) == UNKNOWN) {
        fields(
            step,
            (in, id, wire) -> {
              names.add(struct.nameOf(id));
              in.skip(wire);
            });
      }
    }
    names.removeAll(removed);
    return Collections.unmodifiableSet(names);
  }

  @Override
  protected Map<String, ?> content() {
    Map<String, Object> content = new HashMap<>();
    for (int step = 0; step < steps(); step++) {
      if (member(step) == UNKNOWN || hasUnknownSymbolIn(idBefore(step + 1))) {
        fields(
            step,
            (in, id, wire) -> {
              String name = struct.nameOf(id);
              Field field = struct.field(id);
              IdlType type = field == null || field.wire() != wire ? null : field.type();
              content.put(name, in.content(wire, type, Names.below(removed, name)));
            });
      }
    }
    content.keySet().removeAll(removed);
    return content;
  }
}
