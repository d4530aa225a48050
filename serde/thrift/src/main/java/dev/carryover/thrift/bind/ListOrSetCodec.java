package dev.carryover.thrift.bind;

import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.IdlType.ListOrSet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A list or set. One that is read keeps the writer's order.
 *
 * @param keepsRepeats whether a set may read a list that repeats an element, because {@link
 *     #inWritersOrder} will put it back
 */
public record ListOrSetCodec(boolean isSet, ThriftCodec element, boolean keepsRepeats)
    implements ThriftCodec {
  public ListOrSetCodec(boolean isSet, ThriftCodec element) {
    this(isSet, element, false);
  }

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
    int size = reader.items();
    reader.expectElements(reader.elementType, items.element(), size);
    if (!isSet
        && reader.keepsUnknown()
        && element instanceof BaseTypeCodec scalar
        && scalar.type() == items.element()) {
      EncodedList encoded = EncodedList.read(reader, scalar, size);
      if (encoded != null) {
        return encoded;
      }
    }
    return readEach(reader, items, size);
  }

  private Object readEach(StructReader reader, ListOrSet items, int size) {
    // A false size must not be allocated at every level of a deep value.
    Collection<Object> values =
        isSet ? new LinkedHashSet<>() : new ArrayList<>(Math.min(size, 1024));
    for (int i = 0; i < size; i++) {
      Object value = ContainerElements.readPart(reader, element, items.element(), i);
      if (value != null && !values.add(value) && !mayRepeat(reader, items, value)) {
        throw ContainerElements.repeated(i);
      }
    }
    return values;
  }

  private boolean mayRepeat(StructReader reader, ListOrSet written, Object value) {
    // Several enum values that the reader lacks read as one default, which keeps them all.
    return (keepsRepeats && !written.isSet() && !reader.isKey())
        || (reader.hasMetUnknownSymbol
            && element instanceof ThriftEnumCodec symbols
            && symbols.isDefault(value));
  }

  @Override
  public void write(StructWriter writer, IdlType target, Object value) {
    if (!(target instanceof ListOrSet items)) {
      throw cannotWrite(target);
    }
    if (value instanceof EncodedList list
        && !items.isSet()
        && list.copyTo(writer.out, element, items.element())) {
      return;
    }
    // A test for a class is faster than one for an interface.
    Collection<?> values = value instanceof ArrayList<?> list ? list : (Collection<?>) value;
    int[] starts = writer.isKey() && value instanceof Set ? new int[values.size()] : null;
    if (items.isSet() && !(value instanceof Set) && new HashSet<>(values).size() < values.size()) {
      throw new DoesNotFitSchemaException(
          "the list repeats an element, which the schema's set cannot");
    }
    writer.out.items(items.element().wire(), values.size());
    int index = 0;
    for (Object item : values) {
      if (starts != null) {
        starts[index] = writer.out.position();
      }
      try {
        if (!ContainerElements.writeIfLeaf(writer, element, items.element(), item)) {
          element.write(writer, items.element(), ContainerElements.present(item));
        }
        index++;
      } catch (Fault fault) {
        throw fault.inElement(index);
      }
    }
    if (starts != null) {
      writer.out.sortFrom(starts);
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
  public @Nullable Object constant(Object value) {
    List<Object> parts = new ArrayList<>();
    for (Object item : (Collection<?>) value) {
      Object part = item == null ? null : element.constant(item);
      if (part == null) {
        return null;
      }
      parts.add(part);
    }
    return IdlStruct.Literal.ofList(parts);
  }

  @Override
  public Object content(Object value) {
    Collection<Object> content = isSet ? new HashSet<>() : new ArrayList<>();
    ((Collection<?>) value)
        .forEach(item -> content.add(element.content(ContainerElements.present(item))));
    return content;
  }

  /**
   * For a set that was read from a list: its elements in that list's order and with its repeats,
   * and then any new ones.
   *
   * @param original is at the list
   * @param readAs the codec that read it
   */
  List<Object> inWritersOrder(
      Set<?> now, StructReader original, ListOrSet written, ListOrSetCodec readAs) {
    // Structs with the same content may still differ in their unknown fields.
    Map<Object, Deque<Object>> left = new LinkedHashMap<>();
    for (Object item : now) {
      left.computeIfAbsent(
              element.content(ContainerElements.present(item)), any -> new ArrayDeque<>())
          .add(item);
    }
    Map<Object, Object> placed = new HashMap<>();
    List<Object> all = new ArrayList<>();
    for (Object was : (List<?>) new ListOrSetCodec(false, readAs.element).read(original, written)) {
      Object content = readAs.element.content(was);
      Deque<Object> alike = left.get(content);
      Object item = alike == null ? null : alike.poll();
      if (item != null) {
        placed.put(content, item);
        all.add(item);
      } else if (keepsRepeats && placed.containsKey(content)) {
        all.add(placed.get(content));
      }
    }
    left.values().forEach(all::addAll);
    return all;
  }
}
