package dev.carryover.thrift;

import dev.carryover.UnknownFields;
import dev.carryover.thrift.Containers.OfEntries;
import dev.carryover.thrift.Containers.OfItems;
import dev.carryover.thrift.Type.Entries;
import dev.carryover.thrift.Type.Enumeration;
import dev.carryover.thrift.Type.Items;
import dev.carryover.thrift.Type.Scalar;
import java.util.ArrayDeque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A {@link ThriftStruct} of one struct of a schema. */
final class GenericShape extends Shape {
  private final ThriftSchema file;

  private GenericShape(ThriftSchema file, Struct struct) {
    super(ThriftStruct.class, struct);
    this.file = file;
  }

  /** A queue, because a chain of structs may be longer than the stack is deep. */
  static GenericShape of(ThriftSchema schema) {
    Map<Struct, GenericShape> made = new IdentityHashMap<>();
    Queue<GenericShape> pending = new ArrayDeque<>();
    Function<Struct, GenericShape> shapes =
        struct ->
            made.computeIfAbsent(
                struct,
                unused -> {
                  GenericShape shape = new GenericShape(schema, struct);
                  pending.add(shape);
                  return shape;
                });
    GenericShape top = shapes.apply(schema.struct());
    while (!pending.isEmpty()) {
      GenericShape shape = pending.remove();
      shape.setMembers(
          shape.struct.fields.stream().map(field -> codec(field.type(), shapes)).toList());
    }
    return top;
  }

  private static Codec codec(Type type, Function<Struct, GenericShape> shapes) {
    if (type instanceof Scalar scalar) {
      return Leaf.of(scalar);
    } else if (type instanceof Enumeration symbols) {
      return new Symbols.Generic(symbols);
    } else if (type instanceof Items items) {
      return new OfItems(items.isSet(), codec(items.element(), shapes));
    } else if (type instanceof Entries entries) {
      return new OfEntries(codec(entries.key(), shapes), codec(entries.value(), shapes));
    }
    return shapes.apply((Struct) type);
  }

  /** Fields are set by name and written by id, so both must agree with the declared struct. */
  @Override
  Shape of(Object value) {
    ThriftStruct generic = (ThriftStruct) value;
    for (Member own : generic.shape == this ? List.<Member>of() : generic.shape.members) {
      Member declared = member(own.id());
      if (generic.values[own.index()] != null
          && declared != null
          && !declared.name().equals(own.name())) {
        throw Clashes.withField(own.id(), struct, declared.name()).in(own.name());
      }
    }
    return generic.shape;
  }

  @Override
  ThriftSchema schema() {
    return file.of(struct);
  }

  @Override
  boolean hasPlace() {
    return true;
  }

  @Override
  UnknownFields placeOf(Object value) {
    return ((ThriftStruct) value).unknown();
  }

  @Override
  @Nullable Object[] values(Object value) {
    return ((ThriftStruct) value).values.clone();
  }

  @Override
  Object create(@Nullable Object[] values, UnknownFields unknown) {
    return new ThriftStruct(this, values, unknown);
  }

  String typeName() {
    return file.fullName(struct);
  }

  @Override
  @Nullable Object absent(Member member, Struct written, StructReader reader) {
    return null;
  }
}
