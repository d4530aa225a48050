package dev.carryover.thrift.bind;

import static java.lang.invoke.MethodType.genericMethodType;

import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.spi.Binding;
import dev.carryover.spi.Binding.Component;
import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
import dev.carryover.support.Names;
import dev.carryover.thrift.bind.StructBinding.StructMember;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlStruct.Literal;
import dev.carryover.thrift.idl.IdlStruct.Presence;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.IdlType.BaseType;
import dev.carryover.thrift.idl.IdlType.Enumeration;
import dev.carryover.thrift.idl.IdlType.ListOrSet;
import dev.carryover.thrift.idl.IdlType.MapOf;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A Java record whose components have a {@link Tag}. */
final class ObjectStructBinding extends ClassStructBinding {
  private final Binding binding;
  private final MethodHandle constructor;
  private final MethodHandle accessors;
  private final @Nullable MethodHandle unknown;
  private final boolean isFallback;

  ObjectStructBinding(Class<?> type) {
    super(type, new IdlStruct("struct", Names.simple(Binding.schemaName(type))));
    binding = Binding.of(type);
    constructor = binding.spreadConstructor();
    accessors =
        Handles.together(binding.components().stream().map(Component::accessor))
            .asType(genericMethodType(1));
    unknown = binding.unknown();
    isFallback = Binding.isFallback(type);
  }

  @Override
  void link(Function<java.lang.reflect.Type, ThriftCodec> codecs) {
    List<ThriftCodec> made = new ArrayList<>();
    for (Component component : binding.components()) {
      Tag tag = component.declaration().getAnnotation(Tag.class);
      if (tag == null || tag.value() < 1) {
        throw new IllegalArgumentException(
            "%s.%s needs a @Tag with its field id, from 1"
                .formatted(struct.name, component.name()));
      }
      ThriftCodec codec = codecs.apply(component.type().getType());
      Object constant = constant(component, codec);
      Presence presence = component.nullable() ? Presence.OPTIONAL : Presence.UNSPECIFIED;
      struct.add(new Field(tag.value(), component.name(), codec.type(), presence, constant));
      made.add(codec);
    }
    setMembers(made);
  }

  /** The component's {@code @Default} as a constant of the IDL. */
  private @Nullable Object constant(Component component, ThriftCodec codec) {
    String text = component.defaultText();
    IdlType thrift = codec.type();
    if (text == null || (text.equals("null") && component.nullable())) {
      return null;
    } else if (thrift instanceof Enumeration symbols && symbols.numbers.containsKey(text)) {
      return Long.valueOf(Objects.requireNonNull(symbols.numbers.get(text)));
    } else if (thrift == BaseType.BOOL && text.matches("true|false")) {
      return text.equals("true") ? 1L : 0L;
    } else if (thrift == BaseType.DOUBLE) {
      return codec == BaseTypeCodec.FLOAT
          ? (double) Float.parseFloat(text)
          : Double.parseDouble(text);
    } else if (thrift instanceof BaseType && thrift != BaseType.BOOL) {
      return IdlType.isInteger(thrift.wire()) ? (Object) Long.valueOf(text) : text;
    } else if (text.equals(
        thrift instanceof ListOrSet ? "[]" : thrift instanceof MapOf ? "{}" : null)) {
      return new Literal(text, List.of());
    }
    throw new IllegalArgumentException(
        "the @Default of %s.%s is not a scalar, a constant of its enum or an empty container"
            .formatted(struct.name, component.name()));
  }

  @Override
  protected @Nullable Object absent(StructMember member, IdlStruct written, StructReader reader) {
    Component component = binding.components().get(member.index());
    Field theirs = written.field(member.id());
    Field own = struct.fields.get(member.index());
    if (theirs != null && component.nullable()) {
      return null;
    } else if (theirs != null && theirs.byDefault() != null) {
      return reader.readDefault(member.codec(), written, theirs);
    } else if (own.byDefault() != null) {
      return reader.readDefault(member.codec(), struct, own);
    } else if (theirs == null && !component.nullable()) {
      throw new Fault(
          "the writer has no field %d, and the component has no @Default and is not @Nullable"
              .formatted(member.id()));
    }
    return component.declaration().getType().isPrimitive()
        ? ((BaseTypeCodec) member.codec()).zero
        : null;
  }

  @Override
  boolean needsPlaceForNull(StructMember member) {
    Field own = struct.fields.get(member.index());
    return own.presence() == Presence.OPTIONAL && own.byDefault() != null;
  }

  @Override
  public boolean answersTo(String name) {
    return super.answersTo(name)
        || Binding.aliases(type).stream().map(Names::simple).anyMatch(name::equals);
  }

  @Override
  List<String> aliasesOf(int member) {
    return binding.components().get(member).aliases();
  }

  @Override
  public boolean isFallback() {
    return isFallback;
  }

  @Override
  protected boolean hasPlace() {
    return unknown != null;
  }

  @Override
  protected @Nullable UnknownFields placeOf(Object value) {
    return unknown == null ? null : (UnknownFields) get(unknown, value);
  }

  @Override
  public @Nullable Object[] values(Object value) {
    return (Object[]) Objects.requireNonNull(get(accessors, value));
  }

  @Override
  protected Object create(@Nullable Object[] values, UnknownFields carried) {
    values[values.length - 1] = carried;
    try {
      return (Object) constructor.invokeExact(values);
    } catch (Throwable e) {
      throw Fault.of(Handles.unchecked(e));
    }
  }

  private static @Nullable Object get(MethodHandle accessor, Object record) {
    try {
      return (Object) accessor.invokeExact(record);
    } catch (Throwable e) {
      throw Fault.of(Handles.unchecked(e));
    }
  }
}
