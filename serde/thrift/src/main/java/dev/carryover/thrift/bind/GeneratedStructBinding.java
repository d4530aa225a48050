package dev.carryover.thrift.bind;

import static java.util.stream.Collectors.toSet;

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
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.thrift.TBase;
import org.apache.thrift.TEnum;
import org.apache.thrift.TFieldIdEnum;
import org.apache.thrift.TFieldRequirementType;
import org.apache.thrift.TUnion;
import org.apache.thrift.meta_data.FieldMetaData;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** A class from Thrift's compiler, whose fields are reached through their getters and setters. */
@SuppressWarnings({"unchecked", "rawtypes"}) // TBase's parameters name the class itself.
final class GeneratedStructBinding extends CompiledStructBinding {
  /** How the compiler puts a field's name in a method's: by default, nocamel and fullcamel. */
  private static final List<UnaryOperator<String>> SPELLINGS =
      List.of(
          GeneratedStructBinding::capitalized,
          name -> "_" + name,
          name ->
              Pattern.compile("(?:^_*|_)(.?)")
                  .matcher(name)
                  .replaceAll(word -> capitalized(word.group(1))));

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
    } catch (InaccessibleObjectException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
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
    UnaryOperator<String> spelling = spellingOf(fields.values());
    List<ThriftCodec> made = new ArrayList<>();
    fields.forEach(
        (id, field) -> {
          // The metadata gives no type for a typedef or a forward reference, but the getter does.
          boolean isFlag = field.valueMetaData.type == TType.BOOL && !struct.isUnion;
          Method getter = method((isFlag ? "is" : "get") + spelling.apply(field.fieldName));
          ThriftCodec codec = codecs.apply(meaningOf(getter.getGenericReturnType()));
          Presence presence =
              switch (field.requirementType) {
                case TFieldRequirementType.REQUIRED -> Presence.REQUIRED;
                case TFieldRequirementType.OPTIONAL -> Presence.OPTIONAL;
                default -> Presence.UNSPECIFIED;
              };
          addAccessors(id, getter, spelling, presence);
          ids.add(id);

          int number = id.getThriftFieldId();
          struct.add(new Field(number, field.fieldName, codec.type(), presence, initial(id)));
          made.add(codec);
        });
    setMembers(made);
  }

  /**
   * One spelling serves the whole class, whose fields may be such as {@code id} and {@code _id}.
   */
  private UnaryOperator<String> spellingOf(Collection<FieldMetaData> fields) {
    Set<String> methods = Stream.of(type.getMethods()).map(Method::getName).collect(toSet());
    return SPELLINGS.stream()
        .filter(each -> fields.stream().allMatch(f -> methods.contains(isSet(each, f.fieldName))))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException(type.getName() + " lacks the compiler's getters"));
  }

  private static String isSet(UnaryOperator<String> spelling, String field) {
    return "is" + spelling.apply("set") + spelling.apply(field);
  }

  private static String capitalized(String name) {
    return name.isEmpty() ? name : Character.toUpperCase(name.charAt(0)) + name.substring(1);
  }

  private void addAccessors(
      TFieldIdEnum id, Method getter, UnaryOperator<String> spelling, Presence presence) {
    Class<?> held = getter.getReturnType();
    String setter = "set" + spelling.apply(id.getFieldName());
    setters.add(handle(method(setter, held == byte[].class ? ByteBuffer.class : held)));
    MethodHandle isSet = handle(method(isSet(spelling, id.getFieldName())));
    if (struct.isUnion) {
      // A union's getter of a binary member would replace it with a copy.
      MethodHandle get = handle(method("getFieldValue", TFieldIdEnum.class));
      accessors.add(new Accessor(MethodHandles.insertArguments(get, 1, id), isSet));
    } else {
      // Generated code writes the other primitives whether or not they were set.
      boolean asks = held.isPrimitive() && presence == Presence.OPTIONAL;
      accessors.add(new Accessor(handle(getter), asks ? isSet : null));
    }
  }

  private Method method(String name, Class<?>... parameters) {
    try {
      return type.getMethod(name, parameters);
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(type.getName() + " has no public method " + name, e);
    }
  }

  private static MethodHandle handle(Method method) {
    try {
      method.setAccessible(true);
      return erased(MethodHandles.lookup().unreflect(method));
    } catch (IllegalAccessException e) {
      throw new IllegalArgumentException("it cannot call " + method, e);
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
    TBase copy = (TBase) create(new Object[ids.size()], UnknownFields.none());
    for (int i = 0; i < ids.size(); i++) {
      Object part = values.get(i);
      // Setting a primitive marks it as set, which the original's may not be.
      boolean isPristine =
          !((TBase) original).isSet(ids.get(i)) && Objects.equals(part, get(copy, i));
      if (!isPristine && (part != null || !struct.isUnion)) {
        copy.setFieldValue(ids.get(i), part);
      }
    }
    if (place != null && unknown != UnknownFields.none()) {
      place.set(copy, unknown);
    }
    return copy;
  }
}
