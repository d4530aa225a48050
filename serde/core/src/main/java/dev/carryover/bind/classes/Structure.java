package dev.carryover.bind.classes;

import dev.carryover.Omit;
import dev.carryover.SchemaName;
import dev.carryover.support.PerClass;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * What a class consists of, whichever language or style it is written in.
 *
 * @param members in the order of the schema, with those of a superclass first
 * @param creator makes an instance from the values of the {@code parameters}
 * @param parameters the members that the creator takes. The others are set afterwards
 */
public record Structure(
    Class<?> type, List<Member> members, MethodHandle creator, List<Member> parameters) {

  private static final List<Introspector> PLUGGED_IN =
      ServiceLoader.load(Introspector.class, Introspector.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();
  private static final PerClass<Structure> BY_FIELDS = new PerClass<>(type -> inspect(type, false));
  private static final PerClass<Structure> AS_BEAN = new PerClass<>(type -> inspect(type, true));

  /**
   * The structure of a record or class.
   *
   * @param asBean whether a plain class consists of what Jackson sees in it, or of its fields
   * @throws ConfigException if there is no way to take instances apart and put them together
   */
  public static Structure of(Class<?> type, boolean asBean) {
    return (asBean && !type.isRecord() ? AS_BEAN : BY_FIELDS).get(type);
  }

  /** Whether the type is an ordinary Java class, as opposed to a record or a Kotlin class. */
  public static boolean isPlainClass(Class<?> type) {
    return isApplicationClass(type)
        && !type.isRecord()
        && PLUGGED_IN.stream().noneMatch(each -> each.handles(type));
  }

  /** Kotlin tells the JVM that a type is sealed only if it compiles for Java 17 or later. */
  public static List<Class<?>> permittedBy(Class<?> type) {
    return languageOf(type).permittedBy(type);
  }

  public static Introspector.@Nullable Wrapper wrapperOf(Class<?> type) {
    try {
      return languageOf(type).wrapperOf(type);
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      throw new ConfigException("Cannot use " + type.getName() + ": " + e.getMessage());
    }
  }

  private static Introspector languageOf(Class<?> type) {
    return PLUGGED_IN.stream()
        .filter(each -> each.handles(type))
        .findFirst()
        .orElseGet(FieldIntrospector::new);
  }

  /**
   * Whether it has instances, and no class of the JDK's or of a format's library has a part in it.
   */
  public static boolean isApplicationClass(Class<?> type) {
    return !Modifier.isAbstract(type.getModifiers())
        && type != Object.class
        && !Collection.class.isAssignableFrom(type)
        && !Map.class.isAssignableFrom(type)
        && Lineage.classes(type).noneMatch(level -> level.getName().startsWith("java."))
        && Lineage.all(type).noneMatch(Lineage::isOfAFormatsLibrary);
  }

  public @Nullable Member place() {
    return members.stream().filter(Member::isPlace).findFirst().orElse(null);
  }

  private static Structure inspect(Class<?> type, boolean asBean) {
    try {
      Structure structure = introspectorFor(type, asBean).inspect(type);
      if (structure.members.stream().filter(Member::isPlace).count() > 1) {
        throw new ConfigException(
            "%s has more than one UnknownFields %s"
                .formatted(type.getName(), type.isRecord() ? "component" : "field"));
      }
      structure.refuseStrayOmit();
      return structure;
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      throw new ConfigException("Cannot use " + type.getName() + ": " + e.getMessage());
    }
  }

  /** An omitted {@code getKey()} that returns {@code id} may mean the field, or itself alone. */
  private void refuseStrayOmit() {
    for (Method getter :
        Lineage.methods(type).filter(each -> each.isAnnotationPresent(Omit.class)).toList()) {
      for (Field field : Lineage.fields(type)) {
        if (ClassFile.isGetterOf(getter, field) && isWrittenByDefault(field)) {
          throw new ConfigException(
              ("%s.%s() is marked @Omit, and its field %s would still be written. Mark the field"
                      + " @Omit too, or give it a @SchemaName to write it")
                  .formatted(type.getSimpleName(), getter.getName(), field.getName()));
        }
      }
    }
  }

  private boolean isWrittenByDefault(Field field) {
    return members.stream()
        .filter(member -> member.name().equals(field.getName()) && !member.isPlace())
        .anyMatch(
            member ->
                member.role() == Member.Role.PROPERTY
                    && member.annotation(Omit.class) == null
                    && member.annotation(SchemaName.class) == null);
  }

  private static Introspector introspectorFor(Class<?> type, boolean asBean) {
    return Stream.concat(
            PLUGGED_IN.stream(),
            Stream.of(
                new RecordIntrospector(),
                asBean ? new BeanIntrospector() : new FieldIntrospector()))
        .filter(each -> each.handles(type))
        .findFirst()
        .orElseThrow(
            () ->
                new ConfigException(
                    type.getName() + " is a Kotlin class, so add the library carryover-kotlin"));
  }
}
