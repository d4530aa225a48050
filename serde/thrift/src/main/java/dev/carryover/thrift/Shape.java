package dev.carryover.thrift;

import static java.util.Comparator.comparingInt;

import dev.carryover.UnknownFields;
import dev.carryover.schema.FieldName;
import dev.carryover.spi.Mode;
import dev.carryover.spi.Origin;
import dev.carryover.thrift.Struct.Field;
import dev.carryover.thrift.Type.Enumeration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A Java type that holds a struct. Members are set after it is made, so it can hold itself. */
abstract class Shape implements Codec {
  /** A field as the Java type has it. Its index is its position in {@link #values}. */
  record Member(
      int index, int id, FieldName names, Codec codec, boolean holdsStructs, Snapshot snapshot) {
    String name() {
      return names.name();
    }

    boolean isCalled(String other) {
      return name().equals(other) || FieldName.find(other, List.of(names)) == 0;
    }
  }

  /** Stands for an enum value that a generated enum lacks, in the array that is read. */
  static final Object NO_SYMBOL = new Object();

  final Class<?> type;
  final Struct struct;
  final List<Member> members = new ArrayList<>();
  private final ById<Member> byId = new ById<>();

  /** The members in the order in which libthrift writes them. */
  Member[] inIdOrder = {};

  /** Those of the members, by index. */
  Snapshot[] snapshots = {};

  /** The members with enums whose numbers are only positions. */
  final List<Member> untagged = new ArrayList<>();

  Shape(Class<?> type, Struct struct) {
    this.type = type;
    this.struct = struct;
  }

  /** Gives it a member for each of its struct's fields. */
  final void setMembers(List<Codec> codecs) {
    for (Codec codec : codecs) {
      Field field = struct.fields.get(members.size());
      Member member =
          new Member(
              members.size(),
              field.id(),
              new FieldName(field.name(), aliasesOf(members.size())),
              codec,
              codec.holdsStructs(),
              Snapshot.of(codec));
      members.add(member);
      byId.put(field.id(), member);
      if (Type.declaredIn(field.type()).stream()
          .anyMatch(each -> each instanceof Enumeration symbols && symbols.pairsByName)) {
        untagged.add(member);
      }
    }
    snapshots = members.stream().map(Member::snapshot).toArray(Snapshot[]::new);
    inIdOrder = members.stream().sorted(comparingInt(Member::id)).toArray(Member[]::new);
  }

  final @Nullable Member member(int id) {
    return byId.get(id);
  }

  final @Nullable Member member(String name) {
    Field field = struct.field(name);
    return field == null ? null : member(field.id());
  }

  /** The schema of values that were not read from anywhere. */
  abstract ThriftSchema schema();

  List<String> aliasesOf(int member) {
    return List.of();
  }

  /** Whether its values have a place for their own unknown fields. */
  abstract boolean hasPlace();

  /** What the value's place holds, or null if it has none. */
  abstract @Nullable UnknownFields placeOf(Object value);

  /** The span in the value's place, if it has one and the mode keeps unknown fields. */
  final @Nullable Span spanOf(Object value, Mode mode) {
    return mode.keepsUnknown() ? Origin.as(Span.class, placeOf(value)) : null;
  }

  /** Whether it stands for all the types that its sealed interface lacks. */
  boolean isFallback() {
    return false;
  }

  /** The members' values, with null for those not set, in an array that the caller may change. */
  abstract @Nullable Object[] values(Object value);

  /** Takes an array with one place more than there are members, and may keep it. */
  abstract Object create(@Nullable Object[] values, UnknownFields unknown);

  /** A value like the original, with these members and this in its place. */
  Object copy(Object original, List<@Nullable Object> values, UnknownFields unknown) {
    return create(Arrays.copyOf(values.toArray(), values.size() + 1), unknown);
  }

  /** What a member reads as when a record of the writer's struct lacks it. */
  abstract @Nullable Object absent(Member member, Struct written, StructReader reader);

  /** Whether {@link #create} puts in what {@link #absent} gives, and takes {@link #NO_SYMBOL}. */
  boolean fillsItself() {
    return false;
  }

  /** Whether a record that lacks the member cannot be read. */
  boolean needs(Member member) {
    Field field = struct.fields.get(member.index());
    return field.isRequired() && field.byDefault() == null && !struct.isUnion;
  }

  /** Whether the value knows that a member was set, whatever it was set to. */
  boolean isMarkedAsSet(Object value, Member member) {
    return false;
  }

  /** Whether a null would read back as something else from a schema that lacks the field. */
  boolean needsPlaceForNull(Member member) {
    return false;
  }

  /** Whether it may stand for a top-level struct of this name. */
  boolean answersTo(String name) {
    return struct.name.equals(name);
  }

  @Override
  public final Type type() {
    return struct;
  }

  @Override
  public final Object read(StructReader reader, Type written) {
    if (written instanceof Struct theirs) {
      return reader.read(this, theirs);
    }
    throw cannotRead(written);
  }

  @Override
  public final void write(StructWriter writer, Type target, Object value) {
    if (!(target instanceof Struct theirs)) {
      throw cannotWrite(target);
    }
    writer.writeNested(of(value), theirs, value);
  }

  /** The shape of a value that stands where this one is declared. */
  Shape of(Object value) {
    return this;
  }

  @Override
  public final boolean holdsStructs() {
    return true;
  }

  @Override
  public final void structs(Object value, BiConsumer<Shape, Object> visitor) {
    visitor.accept(of(value), value);
  }

  /** Visits the structs that a value of this shape holds directly. */
  final void nested(Object value, BiConsumer<Shape, Object> visitor) {
    @Nullable Object[] values = values(value);
    for (Member member : members) {
      Object part = values[member.index()];
      if (part != null && member.holdsStructs()) {
        member.codec().structs(part, visitor);
      }
    }
  }

  @Override
  public final Object content(Object value) {
    Shape shape = of(value);
    @Nullable Object[] values = shape.values(value);
    Map<Integer, Object> content = new HashMap<>();
    for (Member member : shape.members) {
      Object part = values[member.index()];
      if (part != null) {
        content.put(member.id(), member.codec().content(part));
      }
    }
    return content;
  }
}
