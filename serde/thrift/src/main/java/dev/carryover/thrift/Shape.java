package dev.carryover.thrift;

import static java.util.Comparator.comparingInt;

import dev.carryover.UnknownFields;
import dev.carryover.thrift.Struct.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Java type that holds a struct. Members are set after it is made, so it can hold itself. */
abstract class Shape implements Codec {
  /** A field as the Java type has it. Its index is its position in {@link #values}. */
  record Member(int index, int id, String name, Codec codec, boolean holdsStructs) {}

  final Struct struct;
  final List<Member> members = new ArrayList<>();
  private final ById<Member> byId = new ById<>();

  /** The members in the order in which libthrift writes them. */
  Member[] inIdOrder = {};

  Shape(Struct struct) {
    this.struct = struct;
  }

  final void add(int id, String name, Codec codec) {
    Member member = new Member(members.size(), id, name, codec, codec.holdsStructs());
    members.add(member);
    byId.put(id, member);
    inIdOrder = members.stream().sorted(comparingInt(Member::id)).toArray(Member[]::new);
  }

  final @Nullable Member member(int id) {
    return byId.get(id);
  }

  final @Nullable Member member(String name) {
    return members.stream().filter(member -> member.name().equals(name)).findAny().orElse(null);
  }

  /** The schema of values that were not read from anywhere. */
  abstract ThriftSchema schema();

  /** Whether its values have a place for their own unknown fields. */
  abstract boolean carries();

  abstract @Nullable Object unknownOf(Object value);

  /** The members' values, with null for those not set, in an array that the caller may change. */
  abstract @Nullable Object[] values(Object value);

  /** Takes an array with one place more than there are members, and may keep it. */
  abstract Object create(@Nullable Object[] values, UnknownFields unknown);

  /** What a member reads as when the record lacks it, given the writer's field if it has one. */
  abstract @Nullable Object absent(Member member, @Nullable Field written);

  /** Whether {@link #create} puts in what {@link #absent} gives, for a member that is null. */
  boolean fillsItself() {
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
  public final void structs(Object value, List<Object> place, Visitor visitor) {
    visitor.visit(of(value), value, place);
  }

  /** Visits the structs that a value of this shape holds directly. */
  final void nested(Object value, Visitor visitor) {
    @Nullable Object[] values = values(value);
    for (Member member : members) {
      Object part = values[member.index()];
      if (part != null && member.holdsStructs()) {
        member.codec().structs(part, List.of(), visitor);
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
