package dev.carryover.thrift;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toCollection;

import dev.carryover.spi.Mode;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.thrift.Shape.Member;
import dev.carryover.thrift.Struct.Field;
import dev.carryover.thrift.Type.Entries;
import dev.carryover.thrift.Type.Items;
import dev.carryover.thrift.UnknownEnumValues.Kept;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** Lists, sets and maps. Those that are read keep the writer's order. */
final class Containers {
  private Containers() {}

  record OfItems(boolean isSet, Codec element) implements Codec {
    @Override
    public Type type() {
      return new Items(isSet, element.type());
    }

    @Override
    public Object read(StructReader reader, Type written) {
      if (!(written instanceof Items items)) {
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
        Object value = readPart(reader, element, items.element(), i);
        // Several enum values that the reader lacks read as one default, which keeps them all.
        if (value != null
            && !values.add(value)
            && !(reader.hasMetUnknownSymbol
                && element instanceof Symbols symbols
                && symbols.isDefault(value))) {
          throw repeated(i);
        }
      }
      return values;
    }

    /** A set's elements in the order of the list that it was read from, and then any new ones. */
    private Set<Object> inOrderOf(Collection<?> read, Set<?> values) {
      Map<Object, Integer> positions = new HashMap<>();
      read.forEach(item -> positions.putIfAbsent(element.content(item), positions.size()));
      return values.stream()
          .map(Containers::present)
          .sorted(comparingInt(item -> positions.getOrDefault(element.content(item), read.size())))
          .collect(toCollection(LinkedHashSet::new));
    }

    @Override
    public void write(StructWriter writer, Type target, Object value) {
      if (!(target instanceof Items items)) {
        throw cannotWrite(target);
      }
      // A test for a class is faster than one for an interface.
      Collection<?> values = value instanceof ArrayList<?> list ? list : (Collection<?>) value;
      if (isSet) {
        writer.requireNoKey(values.size());
      }
      if (items.isSet()
          && !(value instanceof Set)
          && new HashSet<>(values).size() < values.size()) {
        throw new DoesNotFitSchemaException(
            "the list repeats an element, which the schema's set cannot");
      }
      writer.out.items(items.element().wire(), values.size());
      int index = 0;
      for (Object item : values) {
        try {
          if (item instanceof Kept kept) {
            writer.transfer().kept(kept, items.element());
          } else {
            element.write(writer, items.element(), present(item));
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
    public void structs(Object value, BiConsumer<Shape, Object> visitor) {
      for (Object item : (Collection<?>) value) {
        element.structs(present(item), visitor);
      }
    }

    @Override
    public List<Codec> declared() {
      return element.declared();
    }

    @Override
    public Object content(Object value) {
      Collection<Object> content = isSet ? new HashSet<>() : new ArrayList<>();
      ((Collection<?>) value).forEach(item -> content.add(element.content(present(item))));
      return content;
    }
  }

  record OfEntries(Codec key, Codec element) implements Codec {
    @Override
    public Type type() {
      return new Entries(key.type(), element.type());
    }

    @Override
    public Object read(StructReader reader, Type written) {
      if (!(written instanceof Entries entries)) {
        throw cannotRead(written);
      }
      reader.metUnordered();
      int size = reader.in.entries();
      reader.expectElements(reader.in.keyType, entries.key(), size);
      reader.expectElements(reader.in.elementType, entries.value(), size);
      Map<Object, Object> values = new LinkedHashMap<>();
      for (int i = 0; i < size; i++) {
        int dropped = reader.droppedFields;
        Object name = readPart(reader, key, entries.key(), i);
        Object value = readPart(reader, element, entries.value(), i);
        if (name == null || value == null) {
          reader.leftOutEntry(dropped);
        } else if (values.put(name, value) != null) {
          throw repeated(i);
        }
      }
      return values;
    }

    @Override
    public void write(StructWriter writer, Type target, Object value) {
      if (!(target instanceof Entries entries)) {
        throw cannotWrite(target);
      }
      Map<?, ?> values = (Map<?, ?>) value;
      writer.requireNoKey(values.size());
      writer.out.entries(entries.key().wire(), entries.value().wire(), values.size());
      int index = 0;
      for (Map.Entry<?, ?> entry : values.entrySet()) {
        try {
          if (entry.getKey() instanceof Kept kept) {
            writer.transfer().kept(kept, entries.key());
          } else {
            key.write(writer, entries.key(), present(entry.getKey()));
          }
          if (entry.getValue() instanceof Kept kept) {
            writer.transfer().kept(kept, entries.value());
          } else {
            element.write(writer, entries.value(), present(entry.getValue()));
          }
          index++;
        } catch (Fault fault) {
          throw fault.inElement(index);
        }
      }
    }

    @Override
    public boolean holdsStructs() {
      return key.holdsStructs() || element.holdsStructs();
    }

    @Override
    public void structs(Object value, BiConsumer<Shape, Object> visitor) {
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        key.structs(present(entry.getKey()), visitor);
        element.structs(present(entry.getValue()), visitor);
      }
    }

    @Override
    public List<Codec> declared() {
      return Stream.concat(key.declared().stream(), element.declared().stream()).toList();
    }

    @Override
    public Object content(Object value) {
      Map<Object, Object> content = new HashMap<>();
      ((Map<?, ?>) value)
          .forEach((k, v) -> content.put(key.content(present(k)), element.content(present(v))));
      return content;
    }
  }

  /** A Java set may forget the order of the writer's list. */
  static @Nullable Object inWritersOrder(
      Shape shape, Member member, @Nullable Object part, Span span, int step) {
    if (member.codec() instanceof OfItems items && items.isSet() && part instanceof Set<?> set) {
      Field written = span.struct.field(member.id());
      Member read = span.counterpart(shape, member);
      if (written != null
          && written.type().wire() == TType.LIST
          && read != null
          && read.codec().type().label().equals(items.type().label())
          && read.codec()
                  .read(
                      new StructReader(span.valueAt(step), span.message, Mode.DROP), written.type())
              instanceof Collection<?> original) {
        return items.inOrderOf(original, set);
      }
    }
    return part;
  }

  private static @Nullable Object readPart(
      StructReader reader, Codec codec, Type written, int index) {
    try {
      return reader.read(codec, written);
    } catch (Fault fault) {
      throw fault.inElement(index);
    }
  }

  private static Fault repeated(int index) {
    return new Fault("two elements of a set or keys of a map are equal as the reader sees them")
        .inElement(index);
  }

  static Object present(@Nullable Object item) {
    if (item == null) {
      throw new Fault("a list, set or map holds null, which Thrift cannot");
    }
    return item;
  }
}
