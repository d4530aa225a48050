package dev.carryover.bind.classes;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.LRUMap;
import com.fasterxml.jackson.databind.util.LookupCache;
import dev.carryover.Omit;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.support.Handles;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * In JSON, a plain class consists of the properties that Jackson finds in it, so that it reads and
 * writes what Jackson would. Its other fields are only kept in copies.
 */
final class BeanIntrospector implements Introspector {
  private static final MethodHandle SET_UNLESS_NULL =
      Handles.ownMethod(MethodHandles.lookup(), "setUnlessNull");
  private static final MethodHandle SET_EACH = Handles.ownMethod(MethodHandles.lookup(), "setEach");

  /**
   * Links a {@code @JsonCreator}'s parameter to the getter of its name, as Jackson's {@code
   * ParameterNamesModule} does.
   */
  private static final class WithParameterNames extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1;

    @Override
    public @Nullable String findImplicitPropertyName(AnnotatedMember member) {
      if (member instanceof AnnotatedParameter given
          && given.getOwner().hasAnnotation(JsonCreator.class)) {
        Parameter parameter = ((Executable) given.getMember()).getParameters()[given.getIndex()];
        return parameter.isNamePresent() ? parameter.getName() : null;
      }
      return super.findImplicitPropertyName(member);
    }
  }

  @Override
  public boolean handles(Class<?> type) {
    return !Lineage.isKotlin(type) || Creators.withoutParameters(type) != null;
  }

  @Override
  public Structure inspect(Class<?> type) throws ReflectiveOperationException {
    // Jackson's shared cache of types would pin the bean's class loader.
    LookupCache<Object, JavaType> types = new LRUMap<>(16, 200);
    ObjectMapper mapper =
        new ObjectMapper()
            .setAnnotationIntrospector(new WithParameterNames())
            .setTypeFactory(TypeFactory.defaultInstance().withCache(types));
    BeanDescription bean;
    List<BeanPropertyDefinition> found;
    try {
      bean = mapper.getSerializationConfig().introspect(mapper.constructType(type));
      found = bean.findProperties();
    } catch (IllegalArgumentException e) {
      throw new ConfigException("Cannot use " + type.getName() + ": " + e.getMessage());
    }
    JsonIgnoreProperties ignored = bean.getClassAnnotations().get(JsonIgnoreProperties.class);
    List<Field> otherFields = Lineage.fields(type);
    List<Member> properties = new ArrayList<>();
    for (BeanPropertyDefinition property : found) {
      if (property.getRawPrimaryType() != UnknownFields.class
          && (ignored == null || !List.of(ignored.value()).contains(property.getName()))) {
        Field field = fieldOf(property, otherFields);
        otherFields.remove(field);
        properties.add(member(type, property, field));
      }
    }
    if (bean.findAnyGetter() != null) {
      properties.add(extraProperties(type, bean));
      // One of them is the getter's, which a copy must not share.
      otherFields.removeIf(field -> Map.class.isAssignableFrom(field.getType()));
    }
    if (properties.isEmpty()) {
      return new FieldIntrospector().inspect(type);
    }
    List<Member> members = new ArrayList<>();
    for (Field field : otherFields) {
      if (field.isAnnotationPresent(SchemaName.class) || field.isAnnotationPresent(Tag.class)) {
        boolean isTransient = Modifier.isTransient(field.getModifiers());
        properties.add(
            FieldIntrospector.member(
                type, field, isTransient ? Member.Role.OTHER_STATE : Member.Role.PROPERTY));
      } else if (!mayBeRefilled(field)) {
        members.add(FieldIntrospector.member(type, field, Member.Role.OTHER_STATE));
      }
    }
    members.addAll(properties);
    return Creators.complete(type, members);
  }

  /**
   * A setter may refill a final collection, and would change the original's if a copy shared it.
   */
  private static boolean mayBeRefilled(Field field) {
    return Modifier.isFinal(field.getModifiers())
        && (Collection.class.isAssignableFrom(field.getType())
            || Map.class.isAssignableFrom(field.getType()));
  }

  private static @Nullable Field fieldOf(BeanPropertyDefinition property, List<Field> fields) {
    return property.hasField()
        ? property.getField().getAnnotated()
        : fields.stream()
            .filter(field -> FieldIntrospector.isNamedAfter(property.getInternalName(), field))
            .filter(field -> field.getType() == property.getRawPrimaryType())
            .filter(field -> !Modifier.isTransient(field.getModifiers()))
            .findFirst()
            .orElse(null);
  }

  private static Member member(
      Class<?> type, BeanPropertyDefinition property, @Nullable Field field)
      throws IllegalAccessException {
    AnnotatedMember accessor = property.getAccessor();
    if (accessor == null) {
      throw Creators.incomplete(type, property.getName());
    }
    Method method = accessor.getMember() instanceof Method getter ? getter : null;
    if (field != null
        && method != null
        && method.getReturnType() == Optional.class
        && field.getType() != Optional.class) {
      // The setter takes what the field holds.
      method = null;
    }
    MethodHandle getter = method != null ? Access.call(method) : Access.get(requireNonNull(field));
    MethodHandle setter =
        property.hasSetter()
            ? Access.call(property.getSetter().getAnnotated())
            : field == null ? null : Access.set(field);
    List<Annotation> annotations =
        Access.annotations(
            Stream.<@Nullable AnnotatedElement>of(
                    accessor.getAnnotated(),
                    field,
                    property.hasSetter() ? property.getSetter().getAnnotated() : null)
                .filter(Objects::nonNull));
    if (field == null && method != null) {
      annotations = Stream.concat(annotations.stream(), omissionsBehind(type, method)).toList();
    }
    TypeUse declared =
        TypeUse.of(
            method != null
                ? method.getAnnotatedReturnType()
                : requireNonNull(field).getAnnotatedType());
    if (field != null
        && field.getType() == declared.raw()
        && method != null
        && method.getGenericReturnType().equals(field.getGenericType())
        && declared.all().allMatch(each -> each.annotations().isEmpty())) {
      // People annotate the field's type, and do not repeat that on its getter.
      declared = Nullness.typeOf(field, TypeUse.of(field.getAnnotatedType()), annotations);
    }
    Member.Initial initial = initial(type, getter);
    if (initial == null && field != null && Member.find(annotations, Omit.class) != null) {
      initial = FieldIntrospector.anyInitial(type, field);
    }
    boolean isPrimitive = declared.raw().isPrimitive();
    return new Member(
        field != null ? field.getName() : property.getInternalName(),
        property.getName(),
        Member.Role.PROPERTY,
        declared.with(List.of(), !isPrimitive),
        annotations,
        getter,
        setter == null || isPrimitive
            ? setter
            : MethodHandles.insertArguments(SET_UNLESS_NULL, 0, erased(getter), erased(setter)),
        initial);
  }

  /** An omitted field must not go out through a getter of another name. */
  private static Stream<Omit> omissionsBehind(Class<?> type, Method getter) {
    return Lineage.fields(type).stream()
        .filter(
            field -> field.isAnnotationPresent(Omit.class) && ClassFile.isGetterOf(getter, field))
        .map(field -> field.getAnnotation(Omit.class));
  }

  /** What a blank bean holds. It is asked each time, since it may be a new list or the time. */
  private static Member.@Nullable Initial initial(Class<?> type, MethodHandle getter)
      throws IllegalAccessException {
    Constructor<?> blank = Creators.withoutParameters(type);
    if (blank == null) {
      return null;
    }
    MethodHandle create =
        Access.call(blank).asType(methodType(Object.class)).asSpreader(Object[].class, 0);
    return new Member.Initial(
        () -> Handles.read(getter, Handles.construct(create, new Object[0])), false);
  }

  private static Member extraProperties(Class<?> type, BeanDescription bean)
      throws IllegalAccessException {
    AnnotatedMember source = bean.findAnyGetter();
    AnnotatedMember sink = bean.findAnySetterAccessor();
    if (sink == null) {
      throw new ConfigException(type.getName() + " has a @JsonAnyGetter and no @JsonAnySetter");
    }
    Method method = source.getMember() instanceof Method getter ? getter : null;
    Field field = source.getMember() instanceof Field own ? own : null;
    return new Member(
        source.getName(),
        source.getName(),
        Member.Role.PROPERTY,
        TypeUse.of(
                method != null
                    ? method.getAnnotatedReturnType()
                    : requireNonNull(field).getAnnotatedType())
            .with(List.of(), true)
            .nullableAt(List.of(1)),
        Access.annotations(Stream.of(source.getAnnotated())),
        method != null ? Access.call(method) : Access.get(requireNonNull(field)),
        sink.getMember() instanceof Method each
            ? SET_EACH.bindTo(erased(Access.call(each)))
            : Access.set((Field) sink.getMember()),
        null);
  }

  /** Takes and returns only {@code Object}, and nothing if it is a setter. */
  private static MethodHandle erased(MethodHandle accessor) {
    MethodType generic = accessor.type().generic();
    return accessor.asType(
        generic.parameterCount() == 1 ? generic : generic.changeReturnType(void.class));
  }

  /** Jackson calls no setter for a missing property, so a setter need not take null. */
  @SuppressWarnings("UnusedMethod") // Called through a handle.
  private static void setUnlessNull(
      MethodHandle getter, MethodHandle setter, Object bean, @Nullable Object value)
      throws Throwable {
    if (value != null || (Object) getter.invokeExact(bean) != null) {
      setter.invokeExact(bean, value);
    }
  }

  @SuppressWarnings("UnusedMethod") // Called through a handle.
  private static void setEach(MethodHandle setter, Object bean, @Nullable Map<?, ?> entries)
      throws Throwable {
    for (Map.Entry<?, ?> entry : (entries == null ? Map.of() : entries).entrySet()) {
      setter.invokeExact(bean, (Object) entry.getKey(), (Object) entry.getValue());
    }
  }
}
