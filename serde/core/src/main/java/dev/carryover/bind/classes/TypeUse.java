package dev.carryover.bind.classes;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedWildcardType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A type as it is written in a declaration, such as {@code List<@Nullable Item>}. A wildcard is its
 * upper bound.
 *
 * @param base a class or a type variable. For every array but {@code byte[]} it is {@code
 *     Object[].class}, and the one argument is the element
 */
public record TypeUse(
    Type base, List<TypeUse> arguments, List<Annotation> annotations, boolean nullable) {

  public static TypeUse of(Class<?> type) {
    return type.isArray() && type != byte[].class
        ? of(Object[].class, of(type.componentType()))
        : of(type, new TypeUse[0]);
  }

  public static TypeUse of(Class<?> generic, TypeUse... arguments) {
    return new TypeUse(generic, List.of(arguments), List.of(), false);
  }

  public static TypeUse of(AnnotatedType use) {
    List<Annotation> annotations = List.of(use.getAnnotations());
    boolean nullable = Nullness.saysNullable(annotations);
    if (use instanceof AnnotatedWildcardType wildcard) {
      return of(wildcard.getAnnotatedUpperBounds()[0]).with(annotations, nullable);
    }
    if (use instanceof AnnotatedArrayType array && use.getType() != byte[].class) {
      TypeUse element = of(array.getAnnotatedGenericComponentType());
      return new TypeUse(Object[].class, List.of(element), annotations, nullable);
    }
    if (use instanceof AnnotatedParameterizedType generic) {
      return new TypeUse(
          ((ParameterizedType) use.getType()).getRawType(),
          Stream.of(generic.getAnnotatedActualTypeArguments()).map(TypeUse::of).toList(),
          annotations,
          nullable);
    }
    return new TypeUse(use.getType(), List.of(), annotations, nullable);
  }

  public boolean isArray() {
    return base == Object[].class;
  }

  /** The class of its values, which for a type variable is {@code Object}. */
  public Class<?> raw() {
    if (isArray()) {
      return arguments.get(0).raw().arrayType();
    }
    return base instanceof Class<?> type ? type : Object.class;
  }

  public <A extends Annotation> @Nullable A annotation(Class<A> kind) {
    return Member.find(annotations, kind);
  }

  /** This type and all those within it. */
  public Stream<TypeUse> all() {
    return Stream.concat(Stream.of(this), arguments.stream().flatMap(TypeUse::all));
  }

  /** This type with more annotations, and nullable if it was or the flag says so. */
  public TypeUse with(List<Annotation> more, boolean alsoNullable) {
    return new TypeUse(
        base,
        arguments,
        Stream.concat(more.stream(), annotations.stream()).distinct().toList(),
        nullable || alsoNullable);
  }

  /** This type with the one nullable that the positions lead to, from argument to argument. */
  public TypeUse nullableAt(List<Integer> path) {
    if (path.isEmpty()) {
      return with(List.of(), true);
    }
    List<TypeUse> changed = new ArrayList<>(arguments);
    int first = path.get(0);
    if (first < changed.size()) {
      changed.set(first, changed.get(first).nullableAt(path.subList(1, path.size())));
    }
    return new TypeUse(base, List.copyOf(changed), annotations, nullable);
  }

  /** This type with the given types in place of their variables. */
  public TypeUse substitute(Map<Type, TypeUse> variables) {
    TypeUse given = variables.get(base);
    if (given != null) {
      return given.with(annotations, nullable);
    }
    return new TypeUse(
        base,
        arguments.stream().map(each -> each.substitute(variables)).toList(),
        annotations,
        nullable);
  }

  /** What the type variables of this class, and of all that it inherits from, stand for. */
  public Map<Type, TypeUse> variables() {
    Map<Type, TypeUse> variables = new HashMap<>();
    TypeVariable<?>[] parameters = raw().getTypeParameters();
    for (int i = 0; i < Math.min(parameters.length, arguments.size()); i++) {
      variables.put(parameters[i], arguments.get(i));
    }
    Map<Type, TypeUse> own = Map.copyOf(variables);
    Stream.concat(
            Stream.ofNullable(raw().getAnnotatedSuperclass()),
            Stream.of(raw().getAnnotatedInterfaces()))
        .forEach(parent -> variables.putAll(of(parent).substitute(own).variables()));
    return variables;
  }

  /** The argument that this type gives a generic supertype, or null if it inherits the raw type. */
  public @Nullable TypeUse argumentOf(Class<?> supertype, int index) {
    return variables().get(supertype.getTypeParameters()[index]);
  }

  /**
   * A subclass with the arguments that follow from this type's, as {@code Ok<T>} from {@code
   * Result<T>}.
   */
  public TypeUse narrowedTo(Class<?> subclass) {
    List<TypeUse> inferred = new ArrayList<>();
    Map<Type, TypeUse> own = variables();
    Map<Type, TypeUse> passedUp = of(subclass).variables();
    for (TypeVariable<?> parameter : subclass.getTypeParameters()) {
      inferred.add(
          passedUp.entrySet().stream()
              .filter(entry -> entry.getValue().base.equals(parameter))
              .flatMap(entry -> Stream.ofNullable(own.get(entry.getKey())))
              .findFirst()
              .orElse(new TypeUse(parameter, List.of(), List.of(), false)));
    }
    return new TypeUse(subclass, List.copyOf(inferred), List.of(), false);
  }
}
