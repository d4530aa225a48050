package dev.carryover.thrift.bind;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toCollection;

import dev.carryover.spi.Mode;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.thrift.bind.StructBinding.StructMember;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.IdlType.ListOrSet;
import dev.carryover.thrift.protocol.RawValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** A list or set. One that is read keeps the writer's order. */
public record ListOrSetCodec(boolean isSet, ThriftCodec element) implements ThriftCodec {
  @Override
  public IdlType type() {
    return new ListOrSet(isSet, element.type());
  }

  @Override
  public Object read(StructReader reader, IdlType written) {
    if (!(written instanceof ListOrSet items)) {
      throw cannotRead(written);
    }
    if (items.isSet()) {
      reader.metUnordered();
    }
    int size = reader.in.items();
    reader.expectElements(reader.in.elementType, items.element(), size);
    // A false size must not be allocated at every level of a deep value.
    Collection<Object> values =
        isSet ? new LinkedHashSet<>() : new ArrayList<>(Math.min(size, 1024));
    for (int i = 0; i < size; i++) {
      Object value = ContainerElements.readPart(reader, element, items.element(), i);
      // Several enum values that the reader lacks read as one default, which keeps them all.
      if (value != null
          && !values.add(value)
          && !(reader.hasMetUnknownSymbol
              && element instanceof ThriftEnumCodec symbols
              && symbols.isDefault(value))) {
        throw ContainerElements.repeated(i);
      }
    }
    return values;
  }

  /** A set's elements in the order of the list that it was read from, and then any new ones. */
  private Set<Object> inOrderOf(Collection<?> read, Set<?> values) {
    Map<Object, Integer> positions = new HashMap<>();
    read.forEach(item -> positions.putIfAbsent(element.content(item), positions.size()));
    return values.stream()
        .map(ContainerElements::present)
        .sorted(comparingInt(item -> positions.getOrDefault(element.content(item), read.size())))
        .collect(toCollection(LinkedHashSet::new));
  }

  @Override
  public void write(StructWriter writer, IdlType target, Object value) {
    if (!(target instanceof ListOrSet items)) {
      throw cannotWrite(target);
    }
    // A test for a class is faster than one for an interface.
    Collection<?> values = value instanceof ArrayList<?> list ? list : (Collection<?>) value;
    if (isSet) {
      writer.requireNoKey(values.size());
    }
    if (items.isSet() && !(value instanceof Set) && new HashSet<>(values).size() < values.size()) {
      throw new DoesNotFitSchemaException(
          "the list repeats an element, which the schema's set cannot");
    }
    writer.out.items(items.element().wire(), values.size());
    int index = 0;
    for (Object item : values) {
      try {
        if (item instanceof RawValue kept) {
          writer.transcoder().kept(kept, items.element());
        } else {
          element.write(writer, items.element(), ContainerElements.present(item));
        }
        index++;
      } catch (Fault fault) {
        throw fault.inElement(index);
      }
    }
  }

  @Override
  public boolean holdsStructs() {
    return element.holdsStructs();
  }

  @Override
  public void structs(Object value, BiConsumer<StructBinding, Object> visitor) {
    for (Object item : (Collection<?>) value) {
      element.structs(ContainerElements.present(item), visitor);
    }
  }

  @Override
  public List<ThriftCodec> declared() {
    return element.declared();
  }

  @Override
  public Object content(Object value) {
    Collection<Object> content = isSet ? new HashSet<>() : new ArrayList<>();
    ((Collection<?>) value)
        .forEach(item -> content.add(element.content(ContainerElements.present(item))));
    return content;
  }

  /** A Java set may forget the order of the writer's list. */
  static @Nullable Object inWritersOrder(
      StructBinding binding,
      StructMember member,
      @Nullable Object part,
      StructOrigin origin,
      int step) {
    if (member.codec() instanceof ListOrSetCodec items
        && items.isSet()
        && part instanceof Set<?> set) {
      Field written = origin.struct.field(member.id());
      StructMember read = origin.counterpart(binding, member);
      if (written != null
          && written.type().wire() == TType.LIST
          && read != null
          && read.codec().type().label().equals(items.type().label())
          && read.codec()
                  .read(
                      new StructReader(origin.valueAt(step), origin.message, Mode.DROP),
                      written.type())
              instanceof Collection<?> original) {
        return items.inOrderOf(original, set);
      }
    }
    return part;
  }
}
