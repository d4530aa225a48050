package dev.carryover.protobuf.record;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import dev.carryover.Tag;
import dev.carryover.protobuf.schema.ProtoDescriptors;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.spi.Binding;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * A Java record as a message. Its values lie in an array of cells: the components, the unknown
 * fields, and then a cell for each record that a sealed component permits.
 */
public final class MessageMapping {
  /** A component, or one member of a sealed one, and the field that it is. */
  record Slot(
      int cell,
      int number,
      String name,
      Type type,
      boolean nullable,
      @Nullable String defaultText) {}

  /**
   * A sealed component. Its own cell holds only the fallback, which stands for members it lacks.
   *
   * @param other the class of that record, if there is one
   */
  record Choice(int cell, String name, List<Slot> members, @Nullable Class<?> other) {}

  public final Class<?> type;

  final boolean isFallback;
  final int unknownCell;
  final int cells;

  /** In the order of their numbers. */
  final List<Slot> slots;

  final List<Choice> choices = new ArrayList<>();

  /** The shapes of all the records that one top-level record reaches. */
  private final Map<Class<?>, MessageMapping> family;

  private final MethodHandle getters;
  private final MethodHandle constructor;
  private final BoundedCache<Descriptor, MessageBinding> layouts = new BoundedCache<>();
  private final BoundedCache<BindingChange.Pair, BindingChange> transfers = new BoundedCache<>();
  private @Nullable ProtoSchema schema;

  MessageMapping(Class<?> type, Map<Class<?>, MessageMapping> family) {
    Binding binding = Binding.of(type);
    this.type = type;
    this.family = family;

    this.isFallback = Binding.isFallback(type);
    this.unknownCell = binding.components().size();
    List<Slot> all = new ArrayList<>();
    int next = unknownCell + 1;
    for (int cell = 0; cell < unknownCell; cell++) {
      Binding.Component component = binding.components().get(cell);
      String where = type.getSimpleName() + "." + component.name();
      if (component.type().getType() instanceof Class<?> sealed
          && sealed.isSealed()
          && sealed.isInterface()) {
        Choice choice = choice(cell, component.name(), sealed, next);
        choices.add(choice);
        all.addAll(choice.members);
        next += choice.members.size();
      } else {
        all.add(
            new Slot(
                cell,
                numberOf(component.declaration(), where),
                component.name(),
                component.type().getType(),
                component.nullable(),
                component.defaultText()));
      }
    }
    this.cells = next;
    this.slots = all.stream().sorted(Comparator.comparingInt(Slot::number)).toList();
    MethodHandle none = MethodHandles.empty(methodType(Object.class, Object.class));
    this.getters =
        Handles.together(
            Stream.concat(
                binding.components().stream().map(Binding.Component::accessor),
                Stream.of(Objects.requireNonNullElse(binding.unknown(), none))));
    this.constructor = binding.spreadConstructor();
  }

  private static Choice choice(int cell, String name, Class<?> sealed, int firstCell) {
    List<Slot> members = new ArrayList<>();
    Class<?> other = null;
    for (Class<?> member : ProtoSchemaDeriver.alternatives(sealed)) {
      if (Binding.isFallback(member)) {
        other = member;
      } else {
        String field =
            ProtoDescriptors.upperSnakeCase(member.getSimpleName()).toLowerCase(Locale.ROOT);
        members.add(
            new Slot(
                firstCell + members.size(),
                numberOf(member, member.getSimpleName()),
                field,
                member,
                true,
                null));
      }
    }
    return new Choice(cell, name, members, other);
  }

  private static int numberOf(AnnotatedElement element, String where) {
    Tag tag = element.getAnnotation(Tag.class);
    if (tag == null) {
      throw new ConfigException(where + " needs a @Tag with its Protobuf field number");
    }
    return tag.value();
  }

  /** The elements of a list, the values of a map, or else the value itself. */
  static Collection<?> valuesOf(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.values();
    }
    return value instanceof Collection<?> items
        ? items
        : value == null ? List.of() : List.of(value);
  }

  /** Every record class that reading the top-level one may make. */
  public Stream<Class<?>> classes() {
    return Stream.concat(
        family.keySet().stream(),
        family.values().stream()
            .flatMap(shape -> shape.choices.stream())
            .map(Choice::other)
            .filter(Objects::nonNull));
  }

  /** Set once, before the family is shared. */
  void define(Descriptor own) {
    schema = ProtoSchema.of(own);
  }

  ProtoSchema schema() {
    return requireNonNull(schema);
  }

  public Descriptor own() {
    return schema().message();
  }

  MessageMapping relative(Class<?> record) {
    return requireNonNull(family.get(record));
  }

  BindingChange transfer(MessageBinding from, MessageBinding to) {
    return transfers.get(new BindingChange.Pair(from, to), BindingChange::new);
  }

  public MessageBinding layout(Descriptor wire) {
    MessageBinding known = layouts.find(wire);
    return known != null ? known : layouts.get(wire, unused -> new MessageBinding(this, wire));
  }

  @Nullable Object[] cellsOf(Object record) {
    @Nullable Object[] values;
    try {
      values = (Object[]) getters.invokeExact(record);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
    return cells == values.length ? values : spread(Arrays.copyOf(values, cells));
  }

  private @Nullable Object[] spread(@Nullable Object[] values) {
    for (Choice choice : choices) {
      for (Slot member : choice.members) {
        if (((Class<?>) member.type).isInstance(values[choice.cell])) {
          values[member.cell] = values[choice.cell];
          values[choice.cell] = null;
        }
      }
    }
    return values;
  }

  Object create(@Nullable Object[] values) {
    Object[] arguments = cells == unknownCell + 1 ? values : gather(values);
    try {
      return (Object) constructor.invokeExact(arguments);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  private @Nullable Object[] gather(@Nullable Object[] values) {
    for (Choice choice : choices) {
      for (Slot member : choice.members) {
        if (values[member.cell] != null) {
          if (values[choice.cell] != null) {
            throw new Fault("several members are set, and a sealed type holds one").in(choice.name);
          }
          values[choice.cell] = values[member.cell];
        }
      }
    }
    return Arrays.copyOf(values, unknownCell + 1);
  }
}
