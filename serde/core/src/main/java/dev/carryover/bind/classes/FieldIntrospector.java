package dev.carryover.bind.classes;

import dev.carryover.Omit;
import dev.carryover.support.Handles;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A plain class consists of its fields and those that it inherits, as in Avro's reflect classes.
 */
public final class FieldIntrospector implements Introspector {
  @Override
  public boolean handles(Class<?> type) {
    return !Lineage.isKotlin(type);
  }

  @Override
  public Structure inspect(Class<?> type) throws ReflectiveOperationException {
    List<Member> members = new ArrayList<>();
    for (Field field : Lineage.fields(type)) {
      members.add(member(type, field));
    }
    return Creators.complete(type, members);
  }

  /** A field that the class declares or inherits. */
  public static Member member(Class<?> type, Field field) throws IllegalAccessException {
    boolean isTransient = Modifier.isTransient(field.getModifiers());
    return member(type, field, isTransient ? Member.Role.OTHER_STATE : Member.Role.PROPERTY);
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
        field.getDeclaringClass().isRecord() ? null : Access.set(field),
        role == Member.Role.PROPERTY && Member.find(annotations, Omit.class) == null
            ? constantInitial(type, field)
            : anyInitial(type, field));
  }

  /** Null also if a subclass's constructor sets the field anew. */
  static Member.@Nullable Initial constantInitial(Class<?> type, Field field) {
    Class<?> owner = field.getDeclaringClass();
    boolean isSetAnew =
        Lineage.classes(type)
            .takeWhile(level -> level != owner)
            .anyMatch(level -> ClassFile.of(level).assigns(field));
    return isSetAnew ? null : ClassFile.of(owner).initialOf(field);
  }

  /** A field that is in no schema may start with a value that differs each time. */
  static Member.@Nullable Initial anyInitial(Class<?> type, Field field)
      throws IllegalAccessException {
    for (Method method : field.getDeclaringClass().getDeclaredMethods()) {
      if (method.getName().equals(ClassFile.BUILDER_DEFAULT + field.getName())) {
        MethodHandle initialiser = MethodHandles.dropArguments(Access.call(method), 0, Class.class);
        return new Member.Initial(() -> Handles.read(initialiser, type), false);
      }
    }
    return constantInitial(type, field);
  }

  /** The getters and setters that are named after the field, since annotations may be on those. */
  private static Stream<Method> accessors(Class<?> type, Field field) {
    return Lineage.methods(type)
        .filter(method -> method.getAnnotations().length > 0)
        .filter(method -> !Modifier.isStatic(method.getModifiers()))
        .filter(method -> isAccessor(method, field));
  }

  private static boolean isAccessor(Method method, Field field) {
    // Kotlin ends the names of some accessors with a hash or with its module's name.
    String name = method.getName().replaceFirst("(?<=.)[-$].*", "");
    int parameters = method.getParameterCount();
    return parameters <= 1
        && (name.equals(field.getName())
            || Stream.of(parameters == 0 ? new String[] {"get", "is"} : new String[] {"set"})
                .filter(name::startsWith)
                .anyMatch(prefix -> isNamedAfter(name.substring(prefix.length()), field)));
  }

  /** Accessors drop the {@code is} of a field such as {@code isActive}. */
  static boolean isNamedAfter(String property, Field field) {
    return field.getName().equalsIgnoreCase(property)
        || field.getName().equalsIgnoreCase("is" + property);
  }
}
