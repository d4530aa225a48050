package dev.carryover.thrift;

import static java.lang.invoke.MethodType.genericMethodType;

import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.spi.Binding;
import dev.carryover.spi.Binding.Component;
import dev.carryover.spi.Fault;
import dev.carryover.thrift.Containers.OfEntries;
import dev.carryover.thrift.Containers.OfItems;
import dev.carryover.thrift.Struct.Field;
import dev.carryover.thrift.Struct.Literal;
import dev.carryover.thrift.Struct.Presence;
import dev.carryover.thrift.Type.Entries;
import dev.carryover.thrift.Type.Enumeration;
import dev.carryover.thrift.Type.Items;
import dev.carryover.thrift.Type.Scalar;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A Java record whose components have a {@link Tag}. */
final class RecordShape extends Shape {
  private final Class<?> type;
  private final Binding binding;
  private final MethodHandle constructor;
  private final MethodHandle[] accessors;
  private final @Nullable MethodHandle unknown;
  private final List<Supplier<@Nullable Object>> defaults = new ArrayList<>();
  private @Nullable ThriftSchema schema;

  RecordShape(Class<?> type) {
    super(new Struct("struct", Shapes.simpleName(Binding.schemaName(type))));
    this.type = type;
    binding = Binding.of(type);
    int arity = binding.components().size() + 1;
    constructor =
        binding.constructor().asType(genericMethodType(arity)).asSpreader(Object[].class, arity);
    accessors =
        binding.components().stream()
            .map(component -> component.accessor().asType(genericMethodType(1)))
            .toArray(MethodHandle[]::new);
    unknown = binding.unknown();
  }

  void link(Function<java.lang.reflect.Type, Codec> codecs) {
    for (Component component : binding.components()) {
      Tag tag = component.declaration().getAnnotation(Tag.class);
      if (tag == null || tag.value() < 1) {
        throw new IllegalArgumentException(
            "%s.%s needs a @Tag with its field id, from 1"
                .formatted(struct.name, component.name()));
      }
      Codec codec = codecs.apply(component.type().getType());
      Object constant = constant(component, codec);
      Presence presence = component.nullable() ? Presence.OPTIONAL : Presence.UNSPECIFIED;
      struct.add(new Field(tag.value(), component.name(), codec.type(), presence, constant));
      add(tag.value(), component.name(), codec);
      defaults.add(() -> constant == null ? null : value(codec, codec.type(), constant));
    }
  }

  /** The component's {@code @Default} as a constant of the IDL. */
  private @Nullable Object constant(Component component, Codec codec) {
    String text = component.defaultText();
    Type thrift = codec.type();
    if (text == null || (text.equals("null") && component.nullable())) {
      return null;
    } else if (thrift instanceof Enumeration symbols && symbols.numbers.containsKey(text)) {
      return Long.valueOf(Objects.requireNonNull(symbols.numbers.get(text)));
    } else if (thrift == Scalar.BOOL && text.matches("true|false")) {
      return text.equals("true") ? 1L : 0L;
    } else if (thrift == Scalar.DOUBLE) {
      return codec == Leaf.FLOAT ? (double) Float.parseFloat(text) : Double.parseDouble(text);
    } else if (thrift instanceof Scalar && thrift != Scalar.BOOL) {
      return Type.isInteger(thrift.wire()) ? (Object) Long.valueOf(text) : text;
    } else if (text.equals(
        thrift instanceof Items ? "[]" : thrift instanceof Entries ? "{}" : null)) {
      return new Literal(text);
    }
    throw new IllegalArgumentException(
        "the @Default of %s.%s is not a scalar, a constant of its enum or an empty container"
            .formatted(struct.name, component.name()));
  }

  /** A constant as a new Java value, or null if it has none. */
  private static @Nullable Object value(Codec codec, Type declared, Object constant) {
    if (codec instanceof Leaf leaf) {
      return leaf.fromConstant(constant);
    } else if (codec instanceof Symbols symbols && constant instanceof Long number) {
      return symbols.constant(declared, number.intValue());
    } else if (codec instanceof OfItems items && constant.equals(new Literal("[]"))) {
      return items.isSet() ? new LinkedHashSet<>() : new ArrayList<>();
    }
    return codec instanceof OfEntries && constant.equals(new Literal("{}"))
        ? new LinkedHashMap<>()
        : null;
  }

  @Override
  @Nullable Object absent(Member member, @Nullable Field written) {
    Component component = binding.components().get(member.index());
    if (written != null && component.nullable()) {
      return null;
    }
    Object value =
        written == null || written.byDefault() == null
            ? defaults.get(member.index()).get()
            : value(member.codec(), written.type(), written.byDefault());
    if (value != null || component.nullable()) {
      return value;
    }
    if (written == null) {
      throw new Fault(
          "the writer has no field %d, and the component has no @Default and is not @Nullable"
              .formatted(member.id()));
    }
    return component.declaration().getType().isPrimitive() ? ((Leaf) member.codec()).zero : null;
  }

  @Override
  ThriftSchema schema() {
    ThriftSchema known = schema;
    if (known == null) {
      schema = known = struct.alone(Shapes.namespace(type));
    }
    return known;
  }

  @Override
  boolean answersTo(String name) {
    return super.answersTo(name)
        || Binding.aliases(type).stream().map(Shapes::simpleName).anyMatch(name::equals);
  }

  @Override
  boolean carries() {
    return unknown != null;
  }

  @Override
  @Nullable Object unknownOf(Object value) {
    return unknown == null ? null : get(unknown, value);
  }

  @Override
  @Nullable Object[] values(Object value) {
    @Nullable Object[] values = new Object[accessors.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = get(accessors[i], value);
    }
    return values;
  }

  @Override
  Object create(@Nullable Object[] values, UnknownFields carried) {
    values[accessors.length] = carried;
    try {
      return (Object) constructor.invokeExact(values);
    } catch (Throwable e) {
      throw Fault.of(Binding.unchecked(e));
    }
  }

  private static @Nullable Object get(MethodHandle accessor, Object record) {
    try {
      return (Object) accessor.invokeExact(record);
    } catch (Throwable e) {
      throw Fault.of(Binding.unchecked(e));
    }
  }
}
