package dev.carryover.thrift.bind;

import dev.carryover.support.Fault;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.IdlType.MapOf;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A map. One that is read keeps the writer's order. */
public record ThriftMapCodec(ThriftCodec key, ThriftCodec element) implements ThriftCodec {
  @Override
  public IdlType type() {
    return new MapOf(key.type(), element.type());
  }

  @Override
  public Object read(StructReader reader, IdlType written) {
    if (!(written instanceof MapOf entries)) {
      throw cannotRead(written);
    }
    reader.metUnordered();
    int size = reader.entries();
    reader.expectElements(reader.keyType, entries.key(), size);
    reader.expectElements(reader.elementType, entries.value(), size);
    // A false size must not be allocated at every level of a deep value.
    Map<Object, Object> values = new LinkedHashMap<>(Math.min(size, 768) * 4 / 3 + 1);
    for (int i = 0; i < size; i++) {
      int dropped = reader.droppedFields;
      Object name = ContainerElements.readPart(reader, key, entries.key(), i);
      Object value = ContainerElements.readPart(reader, element, entries.value(), i);
      if (name == null || value == null) {
        reader.leftOutEntry(dropped);
      } else if (values.put(name, value) != null) {
        throw ContainerElements.repeated(i);
      }
    }
    return values;
  }

  @Override
  public void write(StructWriter writer, IdlType target, Object value) {
    if (!(target instanceof MapOf entries)) {
      throw cannotWrite(target);
    }
    Map<?, ?> values = (Map<?, ?>) value;
    int[] starts = writer.isKey() ? new int[values.size()] : null;
    writer.out.entries(entries.key().wire(), entries.value().wire(), values.size());
    int index = 0;
    for (Map.Entry<?, ?> entry : values.entrySet()) {
      if (starts != null) {
        starts[index] = writer.out.position();
      }
      try {
        if (!ContainerElements.writeIfLeaf(writer, key, entries.key(), entry.getKey())) {
          key.write(writer, entries.key(), ContainerElements.present(entry.getKey()));
        }
        if (!ContainerElements.writeIfLeaf(writer, element, entries.value(), entry.getValue())) {
          element.write(writer, entries.value(), ContainerElements.present(entry.getValue()));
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
    return key.holdsStructs() || element.holdsStructs();
  }

  @Override
  public void structs(Object value, BiConsumer<StructBinding, Object> visitor) {
    for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
      key.structs(ContainerElements.present(entry.getKey()), visitor);
      element.structs(ContainerElements.present(entry.getValue()), visitor);
    }
  }

  @Override
  public List<ThriftCodec> declared() {
    return Stream.concat(key.declared().stream(), element.declared().stream()).toList();
  }

  @Override
  public @Nullable Object constant(Object value) {
    List<Object> parts = new ArrayList<>();
    for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
      Object name = key.constant(entry.getKey());
      Object part = entry.getValue() == null ? null : element.constant(entry.getValue());
      if (name == null || part == null) {
        return null;
      }
      Collections.addAll(parts, name, part);
    }
    return IdlStruct.Literal.ofMap(parts);
  }

  @Override
  public Object content(Object value) {
    Map<Object, Object> content = new HashMap<>();
    ((Map<?, ?>) value)
        .forEach(
            (k, v) ->
                content.put(
                    key.content(ContainerElements.present(k)),
                    element.content(ContainerElements.present(v))));
    return content;
  }
}
