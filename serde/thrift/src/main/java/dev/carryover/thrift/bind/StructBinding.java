package dev.carryover.thrift.bind;

import static java.util.Comparator.comparingInt;

import dev.carryover.UnknownFields;
import dev.carryover.spi.Mode;
import dev.carryover.spi.Origin;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.FieldName;
import dev.carryover.thrift.idl.IdTable;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.IdlType.Enumeration;
import dev.carryover.thrift.idl.ThriftSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Ties a struct to the Java type that holds it: how to take a value apart, make one, and find its
 * unknown fields. Members are set after it is made, so that a type can hold itself.
 */
public abstract class StructBinding implements ThriftCodec {
  /** A field as the Java type has it. Its index is its position in {@link #values}. */
  public record StructMember(
      int index,
      int id,
      FieldName names,
      ThriftCodec codec,
      boolean holdsStructs,
      MemberSnapshot snapshot) {
    public String name() {
      return names.name();
    }

    boolean isCalled(String other) {
      return name().equals(other) || FieldName.find(other, List.of(names)) == 0;
    }
  }

  /** Stands for an enum value that a generated enum lacks, in the array that is read. */
  static final Object NO_SYMBOL = new Object();

  public final Class<?> type;
  public final IdlStruct struct;
  public final List<StructMember> members = new ArrayList<>();
  private final IdTable<StructMember> byId = new IdTable<>();
  private final BoundedCache<IdlStruct, StructPairing> pairings = new BoundedCache<>();

  /** The members in the order in which libthrift writes them. */
  StructMember[] inIdOrder = {};

  /** Whether a value has room for exactly one field, whatever the writer's struct allows. */
  boolean needsOneField;

  StructMember[] byIndex = {};

  /** The members with enums whose numbers are only positions. */
  final List<StructMember> untagged = new ArrayList<>();

  protected StructBinding(Class<?> type, IdlStruct struct) {
    this.type = type;
    this.struct = struct;
  }

  /** Gives it a member for each of its struct's fields. */
  public final void setMembers(List<ThriftCodec> codecs) {
    for (ThriftCodec codec : codecs) {
      Field field = struct.fields.get(members.size());
      StructMember member =
          new StructMember(
              members.size(),
              field.id(),
              new FieldName(field.name(), aliasesOf(members.size())),
              codec,
              codec.holdsStructs(),
              MemberSnapshot.of(codec));
      members.add(member);
      byId.put(field.id(), member);
      if (IdlType.declaredIn(field.type()).stream()
          .anyMatch(each -> each instanceof Enumeration symbols && symbols.pairsByName)) {
        untagged.add(member);
      }
    }
    byIndex = members.toArray(StructMember[]::new);
    inIdOrder =
        members.stream().sorted(comparingInt(StructMember::id)).toArray(StructMember[]::new);
  }

  public final @Nullable StructMember member(int id) {
    return byId.get(id);
  }

  public final @Nullable StructMember member(String name) {
    Field field = struct.field(name);
    return field == null ? null : member(field.id());
  }

  final StructPairing pairedWith(IdlStruct other) {
    StructPairing known = pairings.find(other);
    return known != null ? known : pairings.get(other, key -> new StructPairing(this, key));
  }

  final IdlType typeOf(StructMember member) {
    return struct.fields.get(member.index()).type();
  }

  /** The schema of values that were not read from anywhere. */
  public abstract ThriftSchema schema();

  List<String> aliasesOf(int member) {
    return List.of();
  }

  /** Whether its values have a place for their own unknown fields. */
  protected abstract boolean hasPlace();

  /** What the value's place holds, or null if it has none. */
  protected abstract @Nullable UnknownFields placeOf(Object value);

  /** The origin in the value's place, if it has one and the mode keeps unknown fields. */
  public final @Nullable StructOrigin originOf(Object value, Mode mode) {
    return mode.keepsUnknown() ? Origin.as(StructOrigin.class, placeOf(value)) : null;
  }

  /** Throws a {@link Fault} if the value is a fallback that stands for nothing here. */
  public void requireType(Object value, @Nullable StructOrigin origin) {}

  /** Whether it stands for all the types that its sealed interface lacks. */
  public boolean isFallback() {
    return false;
  }

  /** The members' values, with null for those not set, in an array that the caller may change. */
  public abstract @Nullable Object[] values(Object value);

  /** One of {@link #values}. */
  protected abstract @Nullable Object get(Object value, int member);

  /** The members that differ from their snapshots, for {@link StructPatcher}. */
  long changes(Object value, @Nullable Object[] snapshots) {
    @Nullable Object[] values = values(value);
    long changes = 0;
    for (StructMember member : byIndex) {
      int index = member.index();
      changes = StructPatcher.with(changes, snapshots, index, member.snapshot(), values[index]);
    }
    return changes;
  }

  /** Takes an array that is one longer than the list of members, and may keep it. */
  protected abstract Object create(@Nullable Object[] values, UnknownFields unknown);

  /** A value like the original, with these members and this in its place. */
  Object copy(Object original, List<@Nullable Object> values, UnknownFields unknown) {
    return create(Arrays.copyOf(values.toArray(), values.size() + 1), unknown);
  }

  /** What a member reads as when a record of the writer's struct lacks it. */
  protected abstract @Nullable Object absent(
      StructMember member, IdlStruct written, StructReader reader);

  /** Whether {@link #absent} is sure to give null for a field that the writer declares. */
  protected boolean isNullIfAbsent(StructMember member) {
    return false;
  }

  /** Whether {@link #create} puts in what {@link #absent} gives, and takes {@link #NO_SYMBOL}. */
  boolean fillsItself() {
    return false;
  }

  /** Whether a record that lacks the member cannot be read. */
  boolean needs(StructMember member) {
    Field field = struct.fields.get(member.index());
    return field.isRequired() && field.byDefault() == null && !struct.isUnion;
  }

  /** Whether the value knows that a member was set, whatever it was set to. */
  boolean isMarkedAsSet(Object value, StructMember member) {
    return false;
  }

  /** Whether a null would read back as something else from a schema that lacks the field. */
  boolean needsPlaceForNull(StructMember member) {
    return false;
  }

  /** Whether it may stand for a top-level struct of this name. */
  public boolean answersTo(String name) {
    return struct.name.equals(name);
  }

  @Override
  public final IdlType type() {
    return struct;
  }

  @Override
  public final Object read(StructReader reader, IdlType written) {
    if (written instanceof IdlStruct theirs) {
      return reader.read(this, theirs, reader.newOrigin(this, theirs));
    }
    throw cannotRead(written);
  }

  @Override
  public final void write(StructWriter writer, IdlType target, Object value) {
    if (!(target instanceof IdlStruct theirs)) {
      throw cannotWrite(target);
    }
    StructBinding binding = of(value);
    writer.write(binding, theirs, value, writer.originOf(binding, value));
  }

  /** The binding of a value that stands where this one is declared. */
  public StructBinding of(Object value) {
    return this;
  }

  @Override
  public final boolean holdsStructs() {
    return true;
  }

  @Override
  public final void structs(Object value, BiConsumer<StructBinding, Object> visitor) {
    visitor.accept(of(value), value);
  }

  /** Visits the structs that a value of this binding holds directly. */
  public final void nested(Object value, BiConsumer<StructBinding, Object> visitor) {
    @Nullable Object[] values = values(value);
    for (StructMember member : members) {
      Object part = values[member.index()];
      if (part != null && member.holdsStructs()) {
        member.codec().structs(part, visitor);
      }
    }
  }

  @Override
  public final Object content(Object value) {
    StructBinding binding = of(value);
    @Nullable Object[] values = binding.values(value);
    Map<Integer, Object> content = new HashMap<>();
    for (StructMember member : binding.members) {
      Object part = values[member.index()];
      if (part != null) {
        content.put(member.id(), member.codec().content(part));
      }
    }
    return content;
  }
}
