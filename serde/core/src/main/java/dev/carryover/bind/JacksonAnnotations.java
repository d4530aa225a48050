package dev.carryover.bind;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonBackReference;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonIgnoreType;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.PropertyNamingStrategy;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.fasterxml.jackson.databind.util.ClassUtil;
import dev.carryover.bind.classes.Access;
import dev.carryover.bind.classes.Lineage;
import dev.carryover.bind.classes.Member;
import dev.carryover.bind.classes.TypeUse;
import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Jackson's annotations. Ignoring one would write other JSON than its author expects. */
final class JacksonAnnotations {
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
          "JsonPropertyDescription",
          "JsonCreator",
          "JsonAnyGetter",
          "JsonAnySetter",
          "JsonDeserialize");
  private static final Set<String> HONOURED_IN_ENUMS =
      Set.of("JsonProperty", "JsonValue", "JsonCreator", "JsonEnumDefaultValue");

  private JacksonAnnotations() {}

  static Naming.Opinion opinionOn(Class<?> owner, Member member) {
    String name = null;
    List<String> aliases = new ArrayList<>();
    boolean omits = member.type().raw().isAnnotationPresent(JsonIgnoreType.class);
    for (Annotation annotation : unbundled(member.annotations())) {
      if (annotation instanceof JsonProperty property) {
        name = name != null || property.value().isEmpty() ? name : property.value();
        omits |= property.access() == JsonProperty.Access.WRITE_ONLY;
      } else if (annotation instanceof JsonGetter getter && !getter.value().isEmpty()) {
        name = getter.value();
      } else if (annotation instanceof JsonAlias alias) {
        aliases.addAll(List.of(alias.value()));
      } else if (annotation instanceof JsonIgnore ignore) {
        omits |= ignore.value();
      } else {
        omits |= hidesAllOrPart(annotation);
      }
    }
    List<Annotation> onClass = unbundled(Access.annotations(Lineage.all(owner)));
    for (Annotation annotation : onClass) {
      // If the two names differ, this is a bean, and Jackson has already applied the strategy.
      if (annotation instanceof JsonNaming naming && name == null) {
        name =
            member.conventionalName().equals(member.name())
                ? translate(naming, member.name(), owner)
                : member.conventionalName();
      }
    }
    String inJson = name != null ? name : member.conventionalName();
    for (Annotation annotation : onClass) {
      if (annotation instanceof JsonIgnoreProperties ignored && !ignored.allowGetters()) {
        omits |= List.of(ignored.value()).contains(inJson);
      } else if (annotation instanceof JsonIncludeProperties only) {
        omits |= !List.of(only.value()).contains(inJson);
      }
    }
    // Generators mark the map's field @JsonIgnore, so that it is not a property of its own as well.
    boolean isInlined = member.annotation(JsonAnyGetter.class) != null;
    return new Naming.Opinion(name, aliases, omits && !isInlined, null);
  }

  /** JSON refuses these on a member, and no other format may publish what they hide unasked. */
  private static boolean hidesAllOrPart(Annotation annotation) {
    return annotation instanceof JsonBackReference
        || annotation instanceof JsonIncludeProperties
        || (annotation instanceof JsonIgnoreProperties ignored && ignored.value().length > 0);
  }

  /** With those in the application's own annotations, such as a {@code @Secret} that ignores. */
  private static List<Annotation> unbundled(List<Annotation> annotations) {
    List<Annotation> all = new ArrayList<>(annotations);
    for (int i = 0; i < all.size(); i++) {
      Class<?> kind = all.get(i).annotationType();
      if (kind.isAnnotationPresent(JacksonAnnotationsInside.class)) {
        Stream.of(kind.getAnnotations()).filter(each -> !all.contains(each)).forEach(all::add);
      }
    }
    return all;
  }

  private static String translate(JsonNaming naming, String name, Class<?> owner) {
    try {
      PropertyNamingStrategy strategy = ClassUtil.createInstance(naming.value(), true);
      return strategy instanceof PropertyNamingStrategies.NamingBase byName
          ? byName.translate(name)
          : strategy.nameForField(null, null, name);
    } catch (RuntimeException e) {
      throw Library.unhonoured(owner, naming);
    }
  }

  static String nameOf(Enum<?> constant, Field field) {
    try {
      MethodHandle value = valueGetter(constant.getDeclaringClass());
      if (value != null) {
        return String.valueOf(Handles.read(value, constant));
      }
    } catch (IllegalAccessException e) {
      throw new ConfigException(
          "Cannot use " + field.getDeclaringClass().getName() + ": " + e.getMessage());
    }
    JsonProperty given = field.getAnnotation(JsonProperty.class);
    return given == null || given.value().isEmpty() ? constant.name() : given.value();
  }

  /** An enum's {@code @JsonCreator}, which may know other spellings of its symbols. */
  static @Nullable MethodHandle creatorOf(Class<?> type) {
    List<Method> creators =
        Stream.of(type.getDeclaredMethods())
            .filter(each -> each.isAnnotationPresent(JsonCreator.class))
            .filter(
                each -> each.getAnnotation(JsonCreator.class).mode() != JsonCreator.Mode.DISABLED)
            .toList();
    if (creators.isEmpty()) {
      return null;
    }
    Method creator =
        creators.stream()
            .filter(each -> Modifier.isStatic(each.getModifiers()) && each.getReturnType() == type)
            .filter(each -> each.getParameterCount() == 1)
            .filter(each -> each.getParameterTypes()[0].isAssignableFrom(String.class))
            .findFirst()
            .orElseThrow(
                () ->
                    new ConfigException(
                        type.getName()
                            + " has a default, so its @JsonCreator must be static and take one String"));
    try {
      return Access.call(creator);
    } catch (IllegalAccessException | InaccessibleObjectException e) {
      throw new ConfigException("Cannot use " + type.getName() + ": " + e.getMessage());
    }
  }

  /**
   * A type with a {@code @JsonValue} is written as that value. An enum with one that is text stays
   * an enum.
   */
  static Conversions.@Nullable Custom conversionOf(Class<?> type) throws IllegalAccessException {
    MethodHandle getter = type.isPrimitive() ? null : valueGetter(type);
    if (getter == null || (type.isEnum() && getter.type().returnType() == String.class)) {
      return null;
    }
    AnnotatedElement source = requireNonNull(valueSource(type));
    TypeUse wire =
        TypeUse.of(
            source instanceof Method method
                ? method.getAnnotatedReturnType()
                : ((Field) source).getAnnotatedType());
    UnaryOperator<Object> toWire = value -> requireNonNull(Handles.read(getter, value));
    UnaryOperator<Object> fromWire =
        type.isEnum() ? constantFor(type, toWire) : creatorFor(type, wire.raw());
    return new Conversions.Custom(wire, Conversion.of(toWire, fromWire, type.isEnum()));
  }

  private static UnaryOperator<Object> constantFor(Class<?> type, UnaryOperator<Object> toWire) {
    Map<Object, Object> constants = new HashMap<>();
    for (Object constant : type.getEnumConstants()) {
      if (constants.put(toWire.apply(constant), constant) != null) {
        throw new ConfigException(type.getName() + " has two constants with one @JsonValue");
      }
    }
    return wire ->
        Optional.ofNullable(constants.get(wire))
            .orElseThrow(
                () -> new Fault(type.getSimpleName() + " has no constant with that value"));
  }

  private static UnaryOperator<Object> creatorFor(Class<?> type, Class<?> wire)
      throws IllegalAccessException {
    Executable creator =
        Stream.<Executable>concat(
                Stream.of(type.getDeclaredMethods()), Stream.of(type.getDeclaredConstructors()))
            .filter(
                each -> each instanceof Constructor || each.isAnnotationPresent(JsonCreator.class))
            .filter(each -> List.of(each.getParameterTypes()).equals(List.of(wire)))
            .min(Comparator.comparing(each -> !each.isAnnotationPresent(JsonCreator.class)))
            .orElseThrow(
                () ->
                    new ConfigException(
                        "%s has a @JsonValue, and no constructor or @JsonCreator that takes a %s"
                            .formatted(type.getName(), wire.getSimpleName())));
    MethodHandle create = Access.call(creator);
    return value -> requireNonNull(Handles.read(create, value));
  }

  private static @Nullable MethodHandle valueGetter(Class<?> type) throws IllegalAccessException {
    AnnotatedElement source = valueSource(type);
    return source == null
        ? null
        : source instanceof Method method ? Access.call(method) : Access.get((Field) source);
  }

  private static @Nullable AnnotatedElement valueSource(Class<?> type) {
    return Library.elementsOf(type)
        .filter(
            each ->
                each.isAnnotationPresent(JsonValue.class)
                    && each.getAnnotation(JsonValue.class).value())
        .findFirst()
        .orElse(null);
  }

  static void refuseUnhonoured(Class<?> type) {
    Set<String> honoured = type.isEnum() ? HONOURED_IN_ENUMS : HONOURED;
    for (AnnotatedElement element :
        Stream.concat(Library.elementsOf(type), creatorParameters(type)).toList()) {
      for (Annotation annotation : element.getAnnotations()) {
        Class<?> kind = annotation.annotationType();
        boolean isJacksons =
            kind.getName().startsWith("com.fasterxml.jackson.")
                || kind.isAnnotationPresent(JacksonAnnotationsInside.class);
        if (isJacksons
            && (!honoured.contains(kind.getSimpleName())
                || asksForMore(annotation, element, type))) {
          throw Library.unhonoured(type, annotation);
        }
      }
    }
  }

  private static Stream<Parameter> creatorParameters(Class<?> type) {
    return Stream.<Executable>concat(
            Stream.of(type.getDeclaredConstructors()), Stream.of(type.getDeclaredMethods()))
        .filter(creator -> creator.isAnnotationPresent(JsonCreator.class))
        .flatMap(creator -> Stream.of(creator.getParameters()));
  }

  /** Whether an annotation does more than name or hide a property. */
  private static boolean asksForMore(
      Annotation annotation, AnnotatedElement element, Class<?> type) {
    if (annotation instanceof JsonProperty property) {
      return property.access() == JsonProperty.Access.WRITE_ONLY;
    }
    if (annotation instanceof JsonSetter setter) {
      return setter.nulls() != Nulls.DEFAULT || setter.contentNulls() != Nulls.DEFAULT;
    }
    if (annotation instanceof JsonAnySetter setter) {
      // Alone, it would take properties that nothing gives back.
      return !setter.enabled()
          || Library.elementsOf(type)
              .noneMatch(each -> each.isAnnotationPresent(JsonAnyGetter.class));
    }
    if (annotation instanceof JsonAnyGetter getter && !getter.enabled()) {
      return true;
    }
    if (annotation instanceof JsonDeserialize custom) {
      // Lombok's @Jacksonized names only a builder, which ends in the constructor that we call.
      return custom.builder() == Void.class;
    }
    if (annotation instanceof JsonIgnoreProperties ignored && ignored.value().length > 0) {
      return !(element instanceof Class) || ignored.allowSetters() || ignored.allowGetters();
    }
    // Only in a bean does Jackson look for these on methods that are no property's own.
    boolean addsProperty = annotation instanceof JsonAnyGetter || annotation instanceof JsonGetter;
    return addsProperty
        && type.isRecord()
        && element instanceof Method method
        && Stream.of(type.getRecordComponents())
            .noneMatch(each -> each.getAccessor().equals(method));
  }
}
