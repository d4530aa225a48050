package dev.carryover.json.bind;

import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.LRUMap;
import com.fasterxml.jackson.databind.util.LookupCache;
import dev.carryover.UnknownFields;
import dev.carryover.bind.Places;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Classes with a constructor that takes nothing, and the properties that Jackson finds in them. */
final class Beans {
  private static final Set<String> HONOURED =
      Set.of(
          "JsonProperty",
          "JsonAlias",
          "JsonGetter",
          "JsonSetter",
          "JsonIgnore",
          "JsonIgnoreProperties",
          "JsonNaming",
          "JsonAutoDetect",
          "JsonPropertyOrder",
          "JsonInclude",
          "JsonPropertyDescription");

  private Beans() {}

  static boolean isBean(Class<?> type) {
    return !Modifier.isAbstract(type.getModifiers())
        && !type.isRecord()
        && !type.getName().startsWith("java.")
        && !isCollection(type)
        && Arrays.stream(type.getDeclaredConstructors()).anyMatch(c -> c.getParameterCount() == 0);
  }

  static Members members(Class<?> type) {
    Annotations.refuseOthers(type, HONOURED);
    // Jackson's shared cache of types would pin the bean's class loader.
    LookupCache<Object, JavaType> types = new LRUMap<>(16, 200);
    ObjectMapper mapper =
        new ObjectMapper().setTypeFactory(TypeFactory.defaultInstance().withCache(types));
    BeanDescription bean = mapper.getSerializationConfig().introspect(mapper.constructType(type));
    Supplier<Object> blank = () -> bean.instantiateBean(true);
    List<BoundProperty> slots = new ArrayList<>();
    List<AnnotatedMember> setters = new ArrayList<>();
    List<Field> otherState = fieldsOf(type);
    JsonIgnoreProperties ignored = bean.getClassAnnotations().get(JsonIgnoreProperties.class);
    for (BeanPropertyDefinition property : bean.findProperties()) {
      if (property.getRawPrimaryType() == UnknownFields.class
          || (ignored != null && List.of(ignored.value()).contains(property.getName()))) {
        continue;
      }
      String where = type.getSimpleName() + "." + property.getName();
      AnnotatedMember getter = property.getAccessor();
      AnnotatedMember setter = property.getNonConstructorMutator();
      if (getter == null || setter == null) {
        throw new ConfigException(
            where + " cannot be both read and set. Complete it, or mark it @JsonIgnore");
      }
      getter.fixAccess(true);
      setter.fixAccess(true);
      setters.add(setter);
      if (property.hasField()) {
        otherState.remove(property.getField().getAnnotated());
      }
      List<String> names = new ArrayList<>(List.of(property.getName()));
      JsonAlias alias = getter.getAnnotation(JsonAlias.class);
      names.addAll(alias == null ? List.of() : List.of(alias.value()));
      AnnotatedType declared =
          getter.getMember() instanceof Method method
              ? method.getAnnotatedReturnType()
              : ((Field) getter.getMember()).getAnnotatedType();
      boolean primitive = getter.getRawType().isPrimitive();
      slots.add(
          new BoundProperty(
              slots.size(),
              property.getInternalName(),
              List.copyOf(names),
              JsonCodecs.of(declared, where),
              !primitive,
              primitive,
              () -> getter.getValue(blank.get()),
              null,
              getter::getValue));
    }
    if (slots.isEmpty()) {
      throw new ConfigException(type.getName() + " has no properties that Jackson can see");
    }
    Places.Place place = Places.of(type);
    BiFunction<Object, @Nullable Object[], Object> fill =
        (made, values) -> {
          for (BoundProperty slot : slots) {
            if (values[slot.index()] != null || slot.getter().apply(made) != null) {
              setters.get(slot.index()).setValue(made, values[slot.index()]);
            }
          }
          if (place != null) {
            place.set(made, (UnknownFields) values[slots.size()]);
          }
          return made;
        };
    return new Members(
        List.copyOf(slots),
        values -> fill.apply(blank.get(), values),
        (original, values) -> fill.apply(copy(otherState, original, blank.get()), values));
  }

  /** Leaves out a final collection, since a setter may refill it, and so change the original's. */
  private static List<Field> fieldsOf(Class<?> type) {
    return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
        .flatMap(level -> Stream.of(level.getDeclaredFields()))
        .filter(field -> !Modifier.isStatic(field.getModifiers()))
        .filter(field -> !Modifier.isFinal(field.getModifiers()) || !isCollection(field.getType()))
        .filter(Field::trySetAccessible)
        .collect(toCollection(ArrayList::new));
  }

  private static boolean isCollection(Class<?> type) {
    return Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
  }

  private static Object copy(List<Field> fields, Object from, Object to) {
    try {
      for (Field field : fields) {
        field.set(to, field.get(from));
      }
      return to;
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
