package dev.carryover.thrift.bind;

import static java.util.Comparator.comparing;

import dev.carryover.UnknownFields;
import dev.carryover.bind.JavaType;
import dev.carryover.bind.JavaTypes;
import dev.carryover.bind.ListType;
import dev.carryover.bind.MapType;
import dev.carryover.bind.Naming;
import dev.carryover.bind.Places;
import dev.carryover.bind.Places.Place;
import dev.carryover.thrift.bind.StructBinding.StructMember;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlStruct.Presence;
import dev.carryover.thrift.idl.ThriftSchema;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.thrift.TBase;
import org.apache.thrift.TEnum;
import org.apache.thrift.TFieldIdEnum;
import org.apache.thrift.TFieldRequirementType;
import org.apache.thrift.TUnion;
import org.apache.thrift.meta_data.FieldMetaData;
import org.jspecify.annotations.Nullable;

/** A class from Thrift's compiler, whose fields are reached through their getters and setters. */
@SuppressWarnings({"unchecked", "rawtypes"}) // TBase's parameters name the class itself.
final class GeneratedStructBinding extends CompiledStructBinding {

  /** Null unless the class is enhanced. */
  private final @Nullable Place place;

  private final MethodHandle constructor;
  private final TBase pristine;
  private final List<TFieldIdEnum> ids = new ArrayList<>();

  private final List<MethodHandle> setters = new ArrayList<>();

  /** Made on first use. A race only makes two. */
  private StructCompiler.@Nullable Creator creator;

  GeneratedStructBinding(Class<?> type) {
    super(type, keyword(type), Naming.of(type));
    place = Places.of(type);
    try {
      Constructor<?> made = type.getConstructor();
      made.setAccessible(true);
      constructor = erased(MethodHandles.lookup().unreflectConstructor(made));
      pristine = (TBase) made.newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(type.getName() + " is not a generated class", e);
    }
  }

  private static String keyword(Class<?> type) {
    return TUnion.class.isAssignableFrom(type)
        ? "union"
        : Exception.class.isAssignableFrom(type) ? "exception" : "struct";
  }

  @Override
  void link(Function<JavaType, ThriftCodec> codecs) {
    Map<TFieldIdEnum, FieldMetaData> fields = FieldMetaData.getStructMetaDataMap((Class) type);
    List<ThriftCodec> made = new ArrayList<>();
    fields.forEach(
        (id, field) -> {
          // The metadata gives no type for a typedef or a forward reference, but the getter does.
          Method getter = getter(field.fieldName);
          ThriftCodec codec = codecs.apply(meaningOf(getter.getGenericReturnType()));
          Presence presence =
              switch (field.requirementType) {
                case TFieldRequirementType.REQUIRED -> Presence.REQUIRED;
                case TFieldRequirementType.OPTIONAL -> Presence.OPTIONAL;
                default -> Presence.UNSPECIFIED;
              };
          addAccessors(id, getter, presence);
          ids.add(id);

          int number = id.getThriftFieldId();
          struct.add(new Field(number, field.fieldName, codec.type(), presence, initial(id)));
          made.add(codec);
        });
    setMembers(made);
  }

  private void addAccessors(TFieldIdEnum id, Method getter, Presence presence) {
    Class<?> held = getter.getReturnType();
    // The compiler's option nocamel spells them get_note, set_note and is_set_note.
    String suffix = getter.getName().replaceFirst("^(get|is)", "");
    String isSet = (suffix.startsWith("_") && !has("isSet" + suffix) ? "is_set" : "isSet") + suffix;
    setters.add(method("set" + suffix, held == byte[].class ? ByteBuffer.class : held));
    if (struct.isUnion) {
      // A union's getter of a binary member would replace it with a copy.
      MethodHandle get = method("getFieldValue", TFieldIdEnum.class);
      accessors.add(new Accessor(MethodHandles.insertArguments(get, 1, id), method(isSet)));
    } else {
      // Generated code writes the other primitives whether or not they were set.
      boolean asks = held.isPrimitive() && presence == Presence.OPTIONAL;
      accessors.add(new Accessor(method(getter.getName()), asks ? method(isSet) : null));
    }
  }

  private boolean has(String method) {
    return Stream.of(type.getMethods()).anyMatch(each -> each.getName().equals(method));
  }

  private MethodHandle method(String name, Class<?>... parameters) {
    try {
      Method method = type.getMethod(name, parameters);
      method.setAccessible(true);
      return erased(MethodHandles.lookup().unreflect(method));
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(type.getName() + " has no public method " + name, e);
    }
  }

  private static MethodHandle erased(MethodHandle handle) {
    return handle.asType(handle.type().erase());
  }

  private static JavaType meaningOf(java.lang.reflect.Type type) {
    if (type instanceof ParameterizedType container) {
      List<JavaType> parts =
          Stream.of(container.getActualTypeArguments())
              .map(GeneratedStructBinding::meaningOf)
              .toList();
      return container.getRawType() == Map.class
          ? new MapType(parts.get(0), parts.get(1), false)
          : new ListType(parts.get(0), false, container.getRawType() == Set.class, true);
    }
    // The getter of a binary field gives an array, but the field holds a buffer.
    return JavaTypes.PLAIN.of(
        type == byte[].class ? ByteBuffer.class : (Class<?>) type, ThriftSchema.FORMAT.dialect());
  }

  private Method getter(String field) {
    Pattern loose = Pattern.compile("(get|is)(?i)" + field.replace("_", ""));
    Predicate<Method> exact =
        method ->
            method.getName().endsWith(field.substring(1)) && !method.getName().startsWith("isSet");
    return Arrays.stream(type.getDeclaredMethods())
        .filter(method -> method.getParameterCount() == 0)
        .filter(method -> loose.matcher(method.getName().replace("_", "")).matches())
        .max(comparing(exact::test))
        .orElseThrow(
            () -> new IllegalArgumentException(type.getName() + " has no getter for " + field));
  }

  /** The scalar default that the class's constructor sets, as a constant of the IDL. */
  private @Nullable Object initial(TFieldIdEnum id) {
    Object value = struct.isUnion ? null : pristine.getFieldValue(id);
    if (value instanceof TEnum symbol) {
      return (long) symbol.getValue();
    } else if (value instanceof Number number && number.doubleValue() != 0) {
      return value instanceof Double ? value : (Object) number.longValue();
    }
    return value instanceof String ? value : Objects.equals(value, true) ? (Object) 1L : null;
  }

  @Override
  protected boolean hasPlace() {
    return place != null;
  }

  @Override
  protected @Nullable UnknownFields placeOf(Object value) {
    return place == null ? null : place.get(value);
  }

  @Override
  protected @Nullable Object absent(StructMember member, IdlStruct written, StructReader reader) {
    return get(pristine, member.index());
  }

  @Override
  boolean fillsItself() {
    return true;
  }

  @Override
  boolean needs(StructMember member) {
    return super.needs(member) && !pristine.isSet(ids.get(member.index()));
  }

  @Override
  boolean isMarkedAsSet(Object value, StructMember member) {
    TFieldIdEnum id = ids.get(member.index());
    return ((TBase) value).isSet(id) && !pristine.isSet(id);
  }

  @Override
  protected Object create(@Nullable Object[] values, UnknownFields unknown) {
    StructCompiler.Creator known = creator;
    if (known == null) {
      creator = known = StructCompiler.creator(this, constructor, setters, place);
    }
    return known.create(values, unknown == UnknownFields.none() ? null : unknown);
  }

  @Override
  Object copy(Object original, List<@Nullable Object> values, UnknownFields unknown) {
    TBase copy = (TBase) create(new Object[ids.size()], unknown);
    for (int i = 0; i < ids.size(); i++) {
      Object part = values.get(i);
      // Setting a primitive marks it as set, which the original's may not be.
      boolean isPristine =
          !((TBase) original).isSet(ids.get(i)) && Objects.equals(part, get(copy, i));
      if (!isPristine && (part != null || !struct.isUnion)) {
        copy.setFieldValue(ids.get(i), part);
      }
    }
    return copy;
  }
}
