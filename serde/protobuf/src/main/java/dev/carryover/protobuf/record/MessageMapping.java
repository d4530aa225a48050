package dev.carryover.protobuf.record;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import dev.carryover.bind.Constant;
import dev.carryover.bind.JavaType;
import dev.carryover.bind.ListType;
import dev.carryover.bind.MapType;
import dev.carryover.bind.ObjectType;
import dev.carryover.bind.PerType;
import dev.carryover.bind.Property;
import dev.carryover.bind.UnionType;
import dev.carryover.protobuf.schema.ProtoDescriptors;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * One of the application's records or classes as a message. This package calls both a record.
 *
 * <p>Reading fills an array of <em>cells</em>: the record's properties, then its unknown fields,
 * and then one cell for each alternative of each sealed property. A oneof's members thus have a
 * cell each, like any other field.
 */
public final class MessageMapping {
  private static final PerType<MessageMapping> BY_ROOT =
      new PerType<>(root -> ProtoSchemaDeriver.derive((ObjectType) root));

  private static final MethodHandle IF_CHOSEN =
      Handles.ownMethod(MethodHandles.lookup(), "ifChosen");

  /**
   * A property, or one alternative of a sealed property, and the field that it is.
   *
   * @param getter an alternative's gives null while the property holds another
   */
  record Slot(
      int cell,
      int number,
      String name,
      String javaName,
      JavaType type,
      boolean nullable,
      boolean isPrimitive,
      @Nullable Constant defaultValue,
      MethodHandle getter) {

    @Nullable Object valueIn(Object record) {
      return Handles.read(getter, record);
    }

    boolean holdsSameAs(Slot other) {
      return type.equals(other.type) && isPrimitive == other.isPrimitive;
    }

    /** The type of a list's elements or a map's values, or else the slot's own. */
    JavaType elementType() {
      return type instanceof ListType list
          ? list.element()
          : type instanceof MapType map ? map.value() : type;
    }
  }

  /**
   * A sealed property, which is a oneof. Its own cell holds only its fallback.
   *
   * @param fallback the alternative that stands for the members which the sealed type lacks
   */
  record Choice(
      int cell,
      String name,
      List<Slot> members,
      @Nullable ObjectType fallback,
      MethodHandle getter) {

    /** The property's value if that is its fallback, and otherwise null. */
    @Nullable Object fallbackIn(Object record) {
      Object value = Handles.read(getter, record);
      return value == null || alternativeOf(value, members) != null ? null : value;
    }
  }

  final ObjectType type;
  public final Class<?> javaClass;

  final int unknownCell;
  final int cells;

  /** In the order of their numbers. */
  final List<Slot> slots;

  final List<Choice> choices = new ArrayList<>();

  /** The mappings of all the records that one top-level record reaches, which share a file. */
  private final Map<ObjectType, MessageMapping> family;

  private final MethodHandle place;
  private final BoundedCache<Descriptor, MessageBinding> bindings = new BoundedCache<>();
  private final BoundedCache<BindingChange.Pair, BindingChange> changes = new BoundedCache<>();
  private @Nullable ProtoSchema schema;

  MessageMapping(ObjectType type, Map<ObjectType, MessageMapping> family) {
    List<Property> properties = type.properties();
    this.type = type;
    this.javaClass = type.valueClass();
    this.family = family;
    this.unknownCell = properties.size();
    List<Slot> all = new ArrayList<>();
    int next = unknownCell + 1;
    for (int cell = 0; cell < unknownCell; cell++) {
      Property property = properties.get(cell);
      if (property.type() instanceof UnionType) {
        Choice choice = choice(cell, property, next);
        choices.add(choice);
        all.addAll(choice.members);
        next += choice.members.size();
      } else {
        all.add(slot(cell, property));
      }
    }
    this.cells = next;
    this.slots = all.stream().sorted(Comparator.comparingInt(Slot::number)).toList();
    MethodHandle noPlace = MethodHandles.empty(methodType(Object.class, Object.class));
    this.place = Objects.requireNonNullElse(type.place(), noPlace);
  }

  /**
   * The mapping of a top-level type.
   *
   * @throws ConfigException if Protobuf cannot hold it or a type within it
   */
  public static MessageMapping of(ObjectType root) {
    return BY_ROOT.get(root);
  }

  private Slot slot(int cell, Property property) {
    return new Slot(
        cell,
        numberOf(property.tag(), describe(property.javaName())),
        property.name(),
        property.javaName(),
        property.type(),
        property.nullable(),
        property.isPrimitive(),
        property.defaultValue(),
        property.getter());
  }

  private Choice choice(int cell, Property property, int firstCell) {
    Constant byDefault = property.defaultValue();
    Object standIn = byDefault == null ? null : byDefault.value();
    List<Slot> members = new ArrayList<>();
    ObjectType fallback = null;
    for (ObjectType member : ProtobufTypes.alternatives(property.type())) {
      if (member.isFallback()) {
        fallback = member;
        continue;
      }
      String className = member.valueClass().getSimpleName();
      members.add(
          new Slot(
              firstCell + members.size(),
              numberOf(member.tag(), className),
              ProtoDescriptors.upperSnakeCase(className).toLowerCase(Locale.ROOT),
              property.javaName(),
              member,
              true,
              false,
              standIn != null && standIn.getClass() == member.valueClass() ? byDefault : null,
              MethodHandles.filterReturnValue(
                  property.getter(),
                  MethodHandles.insertArguments(IF_CHOSEN, 0, member.valueClass(), members))));
    }
    return new Choice(cell, property.name(), members, fallback, property.getter());
  }

  @SuppressWarnings("UnusedMethod") // Called through a handle.
  private static @Nullable Object ifChosen(
      Class<?> alternative, List<Slot> members, @Nullable Object value) {
    boolean chosen =
        value != null
            && alternative.isInstance(value)
            && (value.getClass() == alternative || alternativeOf(value, members) == alternative);
    return chosen ? value : null;
  }

  /** Null for a fallback. One alternative may extend another, so the exact class wins. */
  private static @Nullable Class<?> alternativeOf(Object value, List<Slot> members) {
    Class<?> inherited = null;
    for (Slot member : members) {
      Class<?> alternative = member.type.valueClass();
      if (alternative == value.getClass()) {
        return alternative;
      }
      inherited = alternative.isInstance(value) ? alternative : inherited;
    }
    return inherited;
  }

  private static int numberOf(OptionalInt tag, String where) {
    return tag.orElseThrow(
        () -> new ConfigException(where + " needs a @Tag with its Protobuf field number"));
  }

  /** Such as {@code Order.items}. */
  String describe(String member) {
    return javaClass.getSimpleName() + "." + member;
  }

  /** The elements of a list, the values of a map, or else the value itself. */
  static Collection<?> valuesOf(@Nullable Object value) {
    if (value instanceof SeenEntries entries) {
      return entries.toMap().values();
    }
    if (value instanceof Map<?, ?> map) {
      return map.values();
    }
    return value instanceof Collection<?> items
        ? items
        : value == null ? List.of() : List.of(value);
  }

  /** Set once, before the family is shared. */
  void define(Descriptor own) {
    schema = ProtoSchema.of(own);
  }

  public ProtoSchema schema() {
    return requireNonNull(schema);
  }

  /** The derived message type. */
  Descriptor own() {
    return schema().message();
  }

  MessageMapping relative(ObjectType part) {
    return requireNonNull(family.get(part));
  }

  BindingChange change(MessageBinding from, MessageBinding to) {
    return changes.get(new BindingChange.Pair(from, to), BindingChange::new);
  }

  MessageBinding binding(Descriptor wire) {
    MessageBinding known = bindings.find(wire);
    return known != null ? known : bindings.get(wire, unused -> new MessageBinding(this, wire));
  }

  /** What the record's place holds, or null for none. */
  @Nullable RecordOrigin originOf(Object record) {
    Object unknown;
    try {
      unknown = (Object) place.invokeExact(record);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
    return RecordOrigin.in(unknown);
  }

  /** The constructor's arguments, with each alternative's value in its sealed property's cell. */
  @Nullable Object[] gatherChoices(@Nullable Object[] values) {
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
