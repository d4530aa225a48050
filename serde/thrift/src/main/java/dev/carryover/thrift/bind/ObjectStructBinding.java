package dev.carryover.thrift.bind;

import static java.util.Objects.requireNonNull;

import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.bind.Constant;
import dev.carryover.bind.JavaType;
import dev.carryover.bind.ObjectType;
import dev.carryover.bind.OpaqueType;
import dev.carryover.bind.Property;
import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
import dev.carryover.support.Names;
import dev.carryover.thrift.bind.StructBinding.StructMember;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlStruct.Presence;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A record or class of the application's, whose members have a {@link Tag}. */
final class ObjectStructBinding extends CompiledStructBinding {
  private final ObjectType object;
  private final List<Property> properties;
  private final Set<String> simpleNames;
  private final MethodHandle constructor;
  private final @Nullable MethodHandle place;

  /** By member, the default if it is the same every time and cannot change in place. */
  private final @Nullable Object[] sharedDefaults;

  /** The nullable members that read as something else than null if the writer lacks them. */
  private final BitSet hasNonNullDefault = new BitSet();

  ObjectStructBinding(ObjectType object) {
    super(object.valueClass(), "struct", object.name());
    this.object = object;
    properties = object.properties();
    simpleNames = object.names().stream().map(Names::simple).collect(Collectors.toSet());
    constructor = object.spreadConstructor();
    properties.forEach(property -> accessors.add(new Accessor(property.getter(), null)));
    place = object.place();
    sharedDefaults = new Object[properties.size()];
  }

  @Override
  void link(Function<JavaType, ThriftCodec> codecs) {
    List<ThriftCodec> made = new ArrayList<>();
    for (Property property : properties) {
      int id = property.tag().orElse(0);
      if (id < 1) {
        throw new IllegalArgumentException(
            "%s.%s needs a @Tag with its field id, from 1"
                .formatted(struct.name, property.javaName()));
      }
      ThriftCodec codec = codecs.apply(property.type());
      Object stated = statedDefault(property);
      Object constant = stated == null ? null : codec.constant(stated);
      if (constant != null && codec == BaseTypeCodec.ID) {
        // A UUID keeps its author's case in the schema's text.
        constant =
            requireNonNull(requireNonNull(property.defaultValue()).json())
                .replace("\"", "")
                .strip();
      }
      sharedDefaults[made.size()] =
          MemberSnapshot.of(codec) == MemberSnapshot.VALUE ? stated : null;
      Constant byDefault = property.defaultValue();
      hasNonNullDefault.set(
          made.size(), property.nullable() && byDefault != null && byDefault.value() != null);
      Presence presence = property.nullable() ? Presence.OPTIONAL : Presence.UNSPECIFIED;
      struct.add(new Field(id, property.name(), codec.type(), presence, constant));
      made.add(codec);
    }
    setMembers(made);
  }

  /** The property's default, if it has one that is the same in every run. */
  private @Nullable Object statedDefault(Property property) {
    Constant byDefault = property.defaultValue();
    Object value = byDefault == null || byDefault.json() == null ? null : byDefault.value();
    boolean isEmpty =
        value == null
            || (value instanceof Collection<?> items && items.isEmpty())
            || (value instanceof Map<?, ?> entries && entries.isEmpty());
    if (!isEmpty && property.type().reachable().stream().anyMatch(OpaqueType.class::isInstance)) {
      throw new IllegalArgumentException(
          "the @Default of %s.%s holds a generated struct. Make the member @Nullable instead"
              .formatted(struct.name, property.javaName()));
    }
    return value;
  }

  @Override
  protected @Nullable Object absent(StructMember member, IdlStruct written, StructReader reader) {
    Property property = properties.get(member.index());
    Constant byDefault = property.defaultValue();
    Field theirs = written.field(member.id());
    if (theirs != null && isNullIfAbsent(member)) {
      return null;
    } else if (theirs != null && theirs.byDefault() != null) {
      return reader.readDefault(member.codec(), written, theirs);
    } else if (byDefault != null) {
      Object shared = sharedDefaults[member.index()];
      return shared != null ? shared : byDefault.value();
    } else if (theirs == null && !property.nullable()) {
      throw new Fault(
          "the writer has no field %d, and the member has no @Default and is not @Nullable"
              .formatted(member.id()));
    }
    return property.isPrimitive() ? ((BaseTypeCodec) member.codec()).zero : null;
  }

  @Override
  protected boolean isNullIfAbsent(StructMember member) {
    return properties.get(member.index()).nullable();
  }

  @Override
  boolean needsPlaceForNull(StructMember member) {
    return hasNonNullDefault.get(member.index());
  }

  @Override
  public boolean answersTo(String name) {
    return simpleNames.contains(name);
  }

  @Override
  List<String> aliasesOf(int member) {
    return properties.get(member).aliases();
  }

  @Override
  public boolean isFallback() {
    return object.isFallback();
  }

  /** A fallback is no type itself, so it can only be written as the one that it was read from. */
  @Override
  public void requireType(Object value, @Nullable StructOrigin origin) {
    if (object.isFallback() && (origin == null || !origin.binding.isFallback())) {
      throw Fault.emptyFallback(struct.name);
    }
  }

  @Override
  protected boolean hasPlace() {
    return place != null;
  }

  @Override
  protected @Nullable UnknownFields placeOf(Object value) {
    try {
      return place == null ? null : (UnknownFields) (Object) place.invokeExact(value);
    } catch (Throwable e) {
      throw Fault.of(Handles.unchecked(e));
    }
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
}
