package dev.carryover.spi;

import static java.lang.invoke.MethodType.methodType;

import dev.carryover.Alias;
import dev.carryover.Default;
import dev.carryover.Fallback;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.support.Fault;
import dev.carryover.support.Names;
import dev.carryover.support.PerClass;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * A Java record as every format sees it. Its handles name no class of the application's: they take
 * and return primitives and {@code Object}, with null for an empty {@code Optional}.
 *
 * @param components all but the {@link UnknownFields}
 * @param unknown the accessor of the {@link UnknownFields}, if there is one. It throws a {@link
 *     Fault} for null, which is more likely a mistake than a wish to lose the fields
 * @param constructor takes the components, then an {@link UnknownFields} that it may ignore
 */
public record Binding(
    List<Component> components, @Nullable MethodHandle unknown, MethodHandle constructor) {

  /** A component. The type of an {@code Optional} is that of its content. */
  public record Component(
      String name,
      AnnotatedType type,
      boolean nullable,
      @Nullable String defaultText,
      List<String> aliases,
      MethodHandle accessor,
      RecordComponent declaration) {}

  private static final PerClass<Binding> BINDINGS =
      new PerClass<>(
          type -> {
            try {
              return bind(type);
            } catch (ReflectiveOperationException | InaccessibleObjectException e) {
              throw new ConfigException("Cannot use " + type.getName() + ": " + e.getMessage());
            }
          });

  public static Binding of(Class<?> record) {
    return BINDINGS.get(record);
  }

  /** The type's full name in a schema. */
  public static String schemaName(Class<?> type) {
    SchemaName given = type.getAnnotation(SchemaName.class);
    if (given != null) {
      return given.value();
    }
    String space = type.getPackageName();
    return space.isEmpty() ? type.getSimpleName() : space + "." + type.getSimpleName();
  }

  /** The type's full name in a schema, then its aliases. */
  public static List<String> schemaNames(Class<?> type) {
    return Stream.concat(Stream.of(schemaName(type)), aliases(type).stream()).toList();
  }

  /** Whether the type has this simple name in a schema, or an alias that has. */
  public static boolean isNamed(Class<?> type, String simpleName) {
    return schemaNames(type).stream().map(Names::simple).anyMatch(simpleName::equals);
  }

  /** The types that a sealed interface permits at any depth, or else the type itself. */
  public static List<Class<?>> alternatives(Class<?> type) {
    if (!type.isSealed() || !type.isInterface()) {
      return List.of(type);
    }
    List<Class<?>> all =
        Arrays.stream(type.getPermittedSubclasses())
            .flatMap(permitted -> alternatives(permitted).stream())
            .distinct()
            .toList();
    if (all.stream().filter(Binding::isFallback).count() > 1) {
      throw new ConfigException(type.getName() + " permits more than one @Fallback");
    }
    return all;
  }

  /**
   * Whether the type stands for all the types that its sealed interface lacks.
   *
   * @throws ConfigException if its shape and its annotations leave that in doubt
   */
  public static boolean isFallback(Class<?> type) {
    boolean suits =
        type.isRecord()
            && of(type).components().isEmpty()
            && of(type).unknown() != null
            && Arrays.stream(type.getInterfaces()).anyMatch(Class::isSealed);
    boolean marked = type.isAnnotationPresent(Fallback.class);
    if (marked && !suits) {
      throw new ConfigException(
          type.getName()
              + " is a @Fallback, so it must be a record of a sealed interface whose only component"
              + " is UnknownFields");
    }
    boolean named =
        type.isAnnotationPresent(SchemaName.class) || type.isAnnotationPresent(Tag.class);
    if (suits && !marked && !named) {
      throw new ConfigException(
          type.getName()
              + " has no component but UnknownFields. Mark it @Fallback if it stands for all the"
              + " types that its interface lacks, or give it a @SchemaName if it is a type without"
              + " fields");
    }
    return marked;
  }

  public static List<String> aliases(AnnotatedElement element) {
    Alias alias = element.getAnnotation(Alias.class);
    return alias == null ? List.of() : List.of(alias.value());
  }

  public static @Nullable String defaultText(AnnotatedElement element) {
    Default given = element.getAnnotation(Default.class);
    return given == null ? null : given.value();
  }

  /** Whether the element has anybody's {@code @Nullable} that is kept at run time. */
  public static boolean isNullable(AnnotatedElement element) {
    return Arrays.stream(element.getAnnotations())
        .anyMatch(annotation -> annotation.annotationType().getSimpleName().equals("Nullable"));
  }

  /** The constructor, with its arguments in one array. */
  public MethodHandle spreadConstructor() {
    return constructor.asSpreader(Object[].class, components.size() + 1);
  }

  private static Binding bind(Class<?> type) throws ReflectiveOperationException {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    RecordComponent[] declared = type.getRecordComponents();
    Constructor<?> canonical =
        type.getDeclaredConstructor(
            Arrays.stream(declared).map(RecordComponent::getType).toArray(Class<?>[]::new));
    canonical.setAccessible(true);
    MethodHandle constructor = lookup.unreflectConstructor(canonical).asFixedArity();

    List<Component> components = new ArrayList<>();
    MethodHandle unknown = null;
    int unknownAt = -1;
    int[] argumentOf = new int[declared.length];
    for (int i = 0; i < declared.length; i++) {
      RecordComponent component = declared[i];
      Method method = component.getAccessor();
      method.setAccessible(true);
      MethodHandle accessor = lookup.unreflect(method);
      if (component.getType() == UnknownFields.class) {
        if (unknown != null) {
          throw new ConfigException(type.getName() + " has more than one UnknownFields component");
        }
        MethodHandle refuseNull =
            lookup.findStatic(
                Binding.class, "refuseNull", methodType(Object.class, String.class, Object.class));
        unknown =
            MethodHandles.filterReturnValue(
                accessor.asType(accessor.type().erase()), refuseNull.bindTo(component.getName()));
        unknownAt = i;
        continue;
      }
      AnnotatedType content = component.getAnnotatedType();
      boolean nullable = isNullable(content) || isNullable(method);
      if (component.getType() == Optional.class
          && content instanceof AnnotatedParameterizedType optional) {
        content = optional.getAnnotatedActualTypeArguments()[0];
        nullable = true;
        MethodHandle wrap =
            lookup.findStatic(
                Optional.class, "ofNullable", methodType(Optional.class, Object.class));
        constructor = MethodHandles.filterArguments(constructor, i, wrap);
        MethodHandle unwrap =
            lookup.findStatic(Binding.class, "unwrap", methodType(Object.class, Optional.class));
        accessor = MethodHandles.filterReturnValue(accessor, unwrap);
      }
      argumentOf[i] = components.size();
      components.add(
          new Component(
              component.getName(),
              content,
              nullable,
              defaultText(component),
              aliases(component),
              accessor.asType(accessor.type().erase()),
              component));
    }
    if (unknownAt >= 0) {
      argumentOf[unknownAt] = components.size();
    }
    List<Class<?>> parameters = new ArrayList<>();
    components.forEach(component -> parameters.add(component.accessor().type().returnType()));
    parameters.add(Object.class);
    return new Binding(
        List.copyOf(components),
        unknown,
        MethodHandles.permuteArguments(
            constructor.asType(constructor.type().erase()),
            methodType(Object.class, parameters),
            argumentOf));
  }

  @SuppressWarnings("UnusedMethod") // Called through a handle.
  private static Object refuseNull(String component, @Nullable Object unknown) {
    if (unknown == null) {
      throw new Fault(
          ("the component \"%s\" is null. Pass on the UnknownFields of the record that was read,"
                  + " or give a new record UnknownFields.none()")
              .formatted(component));
    }
    return unknown;
  }

  @SuppressWarnings({"UnusedMethod", "NullableOptional"}) // Called through a handle.
  private static @Nullable Object unwrap(@Nullable Optional<?> optional) {
    return optional == null ? null : optional.orElse(null);
  }
}
