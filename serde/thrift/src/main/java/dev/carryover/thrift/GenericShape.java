package dev.carryover.thrift;

import dev.carryover.UnknownFields;
import dev.carryover.thrift.Containers.OfEntries;
import dev.carryover.thrift.Containers.OfItems;
import dev.carryover.thrift.Struct.Field;
import dev.carryover.thrift.Type.Entries;
import dev.carryover.thrift.Type.Enumeration;
import dev.carryover.thrift.Type.Items;
import dev.carryover.thrift.Type.Scalar;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link ThriftStruct} of one struct of a schema. */
final class GenericShape extends Shape {
  private final ThriftSchema file;

  private GenericShape(ThriftSchema file, Struct struct) {
    super(struct);
    this.file = file;
  }

  static GenericShape of(ThriftSchema schema) {
    return (GenericShape) codec(schema.struct(), schema, new IdentityHashMap<>());
  }

  private static Codec codec(Type type, ThriftSchema file, Map<Struct, GenericShape> made) {
    if (type instanceof Scalar scalar) {
      return Leaf.of(scalar);
    } else if (type instanceof Enumeration symbols) {
      return new Symbols.Generic(symbols);
    } else if (type instanceof Items items) {
      return new OfItems(items.isSet(), codec(items.element(), file, made));
    } else if (type instanceof Entries entries) {
      return new OfEntries(codec(entries.key(), file, made), codec(entries.value(), file, made));
    }
    Struct struct = (Struct) type;
    GenericShape shape = made.get(struct);
    if (shape == null) {
      shape = new GenericShape(file, struct);
      made.put(struct, shape);
      for (Field field : struct.fields) {
        shape.add(field.id(), field.name(), codec(field.type(), file, made));
      }
    }
    return shape;
  }

  @Override
  Shape of(Object value) {
    return ((ThriftStruct) value).shape;
  }

  @Override
  ThriftSchema schema() {
    return file.of(struct);
  }

  @Override
  boolean carries() {
    return true;
  }

  @Override
  Object unknownOf(Object value) {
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

  @Override
  @Nullable Object absent(Member member, @Nullable Field written) {
    return null;
  }
}
