package dev.carryover.bind.classes;

import static java.lang.invoke.MethodType.methodType;

import dev.carryover.Omit;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a class whose constructor takes a builder, as with Lombok's {@code @SuperBuilder}. It fills
 * the builder's fields and does not call its methods, which may add to a list or change a unit.
 */
final class Builders {
  /** A handle takes only so many. The members that are left are set afterwards. */
  private static final int MAX_PARAMETERS = 100;

  private Builders() {}

  /** Null if the class has no such constructor. */
  static @Nullable Structure structure(Class<?> type, List<Member> members)
      throws IllegalAccessException {
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      Class<?>[] taken = constructor.getParameterTypes();
      if (taken.length == 1
          && taken[0].getDeclaringClass() == type
          && taken[0].getName().endsWith("Builder")) {
        Executable start = starter(type, taken[0]);
        if (start != null) {
          return structure(constructor, start, members);
        }
      }
    }
    return null;
  }

  /** Such as {@code builder()}, or else the builder's own constructor. */
  private static @Nullable Executable starter(Class<?> type, Class<?> builder) {
    return Stream.<Executable>concat(
            Stream.of(type.getDeclaredMethods())
                .filter(each -> Modifier.isStatic(each.getModifiers()))
                .filter(
                    each ->
                        each.getReturnType() == builder
                            && each.getName().matches("(newB|b)uilder")),
            Stream.of(builder.getDeclaredConstructors())
                .filter(any -> !Modifier.isAbstract(builder.getModifiers())))
        .filter(each -> each.getParameterCount() == 0)
        .findFirst()
        .orElse(null);
  }

  private static Structure structure(
      Constructor<?> constructor, Executable start, List<Member> members)
      throws IllegalAccessException {
    Class<?> builder = constructor.getParameterTypes()[0];
    List<Member> parameters = new ArrayList<>();
    List<MethodHandle> setters = new ArrayList<>();
    // The constructor may check the members that are not nullable, so those go first.
    for (Member member :
        members.stream().sorted(Comparator.comparing(each -> each.type().nullable())).toList()) {
      Field field = fieldFor(member, builder);
      if (field != null && parameters.size() < MAX_PARAMETERS) {
        parameters.add(member);
        setters.add(Access.set(field).asType(methodType(void.class, builder, field.getType())));
      }
    }
    List<Class<?>> types =
        setters.stream().<Class<?>>map(each -> each.type().parameterType(1)).toList();
    MethodType step = methodType(void.class, builder).appendParameterTypes(types);
    MethodHandle[] steps = new MethodHandle[setters.size()];
    for (int i = 0; i < steps.length; i++) {
      steps[i] = MethodHandles.permuteArguments(setters.get(i), step, 0, i + 1);
    }
    MethodHandle filled =
        Handles.createThen(MethodHandles.dropArguments(Access.call(start), 0, types), steps);
    return new Structure(
        constructor.getDeclaringClass(),
        members,
        MethodHandles.filterReturnValue(filled, Access.call(constructor)),
        List.copyOf(parameters));
  }

  /** A member that is never written keeps what the builder starts with. */
  private static @Nullable Field fieldFor(Member member, Class<?> builder) {
    boolean isWritten =
        member.role() == Member.Role.PROPERTY && member.annotation(Omit.class) == null;
    return Lineage.fields(builder).stream()
        .filter(field -> (isWritten || member.isPlace()) && field.getName().equals(member.name()))
        .filter(field -> field.getType() == member.getter().type().returnType())
        .findFirst()
        .orElse(null);
  }
}
