package dev.carryover.bind.classes;

import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;

/** Turns reflection's objects into handles, whatever their visibility. */
public final class Access {
  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

  private Access() {}

  public static MethodHandle call(Executable target) throws IllegalAccessException {
    target.setAccessible(true);
    return (target instanceof Method method
            ? LOOKUP.unreflect(method)
            : LOOKUP.unreflectConstructor((Constructor<?>) target))
        .asFixedArity();
  }

  public static MethodHandle get(Field field) throws IllegalAccessException {
    field.setAccessible(true);
    return LOOKUP.unreflectGetter(field);
  }

  public static MethodHandle set(Field field) throws IllegalAccessException {
    field.setAccessible(true);
    return LOOKUP.unreflectSetter(field);
  }

  public static List<Annotation> annotations(Stream<? extends AnnotatedElement> elements) {
    return elements.flatMap(element -> Stream.of(element.getAnnotations())).toList();
  }
}
