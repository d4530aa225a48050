package dev.carryover.bind.classes;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A plain class consists of its fields and those that it inherits, as in Avro's reflect classes.
 */
final class FieldIntrospector implements Introspector {
  @Override
  public boolean handles(Class<?> type) {
    return !Lineage.isKotlin(type);
  }

  @Override
  public Structure inspect(Class<?> type) throws ReflectiveOperationException {
    List<Member> members = new ArrayList<>();
    for (Field field : Lineage.fields(type)) {
      boolean isTransient = Modifier.isTransient(field.getModifiers());
      members.add(
          member(type, field, isTransient ? Member.Role.OTHER_STATE : Member.Role.PROPERTY));
    }
    return Creators.complete(type, members);
  }

  static Member member(Class<?> type, Field field, Member.Role role) throws IllegalAccessException {
    List<Annotation> annotations =
        Access.annotations(Stream.concat(Stream.of(field), accessors(type, field)));
    return new Member(
        field.getName(),
        field.getName(),
        role,
        Nullness.typeOf(field, TypeUse.of(field.getAnnotatedType()), annotations)
            .with(List.of(), Nullness.mayBeNullByDefault(field, annotations)),
        annotations,
        Access.get(field),
        Access.set(field),
        ClassFile.of(field.getDeclaringClass()).initialOf(field));
  }

  /** The getters and setters that are named after the field, since annotations may be on those. */
  private static Stream<Method> accessors(Class<?> type, Field field) {
    return Lineage.methods(type)
        .filter(method -> !Modifier.isStatic(method.getModifiers()))
        .filter(
            method ->
                method.getParameterCount() == (method.getName().startsWith("set") ? 1 : 0)
                    && (method.getName().equals(field.getName())
                        || isNamedAfter(
                            method.getName().replaceFirst("^(get|set|is)", ""), field)));
  }

  /** Accessors drop the {@code is} of a field such as {@code isActive}. */
  static boolean isNamedAfter(String property, Field field) {
    return field.getName().equalsIgnoreCase(property)
        || field.getName().equalsIgnoreCase("is" + property);
  }
}
