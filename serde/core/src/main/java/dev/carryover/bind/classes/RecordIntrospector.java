package dev.carryover.bind.classes;

import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A Java record consists of its components. */
final class RecordIntrospector implements Introspector {
  @Override
  public boolean handles(Class<?> type) {
    return type.isRecord();
  }

  @Override
  public Structure inspect(Class<?> type) throws ReflectiveOperationException {
    RecordComponent[] components = type.getRecordComponents();
    Constructor<?> canonical =
        type.getDeclaredConstructor(
            Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
    List<Member> members = new ArrayList<>();
    for (RecordComponent component : components) {
      String name = component.getName();
      Field field = type.getDeclaredField(name);
      List<Annotation> annotations =
          Access.annotations(Stream.of(component, component.getAccessor(), field));
      members.add(
          new Member(
              name,
              name,
              Member.Role.PROPERTY,
              Nullness.typeOf(field, TypeUse.of(component.getAnnotatedType()), annotations),
              Stream.concat(annotations.stream(), inherited(type, name).stream()).toList(),
              Access.call(component.getAccessor()),
              null,
              null));
    }
    return new Structure(type, List.copyOf(members), Access.call(canonical), List.copyOf(members));
  }

  /** The annotations of the interfaces' methods that a component's accessor implements. */
  private static List<Annotation> inherited(Class<?> type, String name) {
    return Access.annotations(
        Lineage.methods(type)
            .filter(method -> method.getDeclaringClass().isInterface())
            .filter(method -> method.getName().equals(name) && method.getParameterCount() == 0));
  }
}
