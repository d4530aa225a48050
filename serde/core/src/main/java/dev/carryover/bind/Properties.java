package dev.carryover.bind;

import dev.carryover.Tag;
import dev.carryover.bind.classes.Lineage;
import dev.carryover.bind.classes.Member;
import dev.carryover.bind.classes.Structure;
import dev.carryover.bind.classes.TypeUse;
import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
import dev.carryover.support.PerClass;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.kafka.common.config.ConfigException;

/** Turns the members of a class into the properties that one format sees. */
record Properties(
    List<Property> list, Construction construction, boolean isFinal, boolean converts) {
  private static final MethodHandle REFUSE_SUBCLASS =
      Handles.ownMethod(MethodHandles.lookup(), "refuseSubclass");
  private static final PerClass<Long> FIELD_COUNTS =
      new PerClass<>(
          type ->
              Lineage.fields(type).stream()
                  .filter(field -> !Modifier.isTransient(field.getModifiers()))
                  .count());

  static Properties of(Structure structure, TypeUse use, Dialect dialect) {
    Class<?> type = structure.type();
    Map<Type, TypeUse> variables = use.variables();
    List<Property> list = new ArrayList<>();
    List<Construction.Argument> arguments = new ArrayList<>();
    boolean isFinal =
        Lineage.fields(type).stream().allMatch(field -> Modifier.isFinal(field.getModifiers()));
    boolean converts = false;
    Set<String> names = new HashSet<>();
    for (Member member : structure.members()) {
      Naming.Decision naming =
          member.isPlace() ? null : Naming.of(structure, member, dialect.library());
      if (naming == null) {
        continue;
      }
      String where = type.getSimpleName() + "." + member.name();
      if (!names.add(naming.name())) {
        throw new ConfigException(
            "%s has two members named %s in its schema".formatted(type.getName(), naming.name()));
      }
      TypeUse declared = withTypeAnnotationsOf(member).substitute(variables);
      Resolver.Resolved resolved = new Resolver(dialect, where).resolve(declared);
      Conversion conversion = resolved.conversion();
      MethodHandle getter = member.getter().asType(member.getter().type().erase());
      if (conversion != null) {
        getter = conversion.after(getter, naming.name());
        converts = true;
        isFinal &= conversion.isOfImmutableValue();
      }
      if (list.isEmpty() && !Modifier.isFinal(type.getModifiers())) {
        getter = MethodHandles.filterArguments(getter, 0, REFUSE_SUBCLASS.bindTo(type));
      }
      Class<?> passed = getter.type().returnType();
      Tag tag = member.annotation(Tag.class);
      list.add(
          new Property(
              naming.name(),
              member.name(),
              naming.aliases(),
              tag == null ? OptionalInt.empty() : OptionalInt.of(tag.value()),
              resolved.type(),
              resolved.nullable(),
              passed.isPrimitive(),
              naming.defaultText() != null
                  ? Constant.parse(naming.defaultText(), resolved, where)
                  : Constant.ofInitial(member.initial(), resolved),
              getter,
              naming.isInlined()));
      MethodHandle incoming = conversion == null ? null : conversion.before(naming.name());
      MethodHandle check =
          passed.isPrimitive() ? null : NullChecks.of(type, naming.name(), resolved);
      if (check != null) {
        incoming = incoming == null ? check : MethodHandles.filterReturnValue(check, incoming);
      }
      arguments.add(new Construction.Argument(member, passed, incoming));
    }
    if (list.isEmpty()
        && Structure.isPlainClass(type)
        && structure.members().size() > 1
        && !Lineage.all(type).anyMatch(UnionType::isUnion)) {
      throw new ConfigException(type.getName() + " has no properties to write");
    }
    return new Properties(
        List.copyOf(list), new Construction(structure, arguments), isFinal, converts);
  }

  /** Java puts these on the field alone if the type is spelled with its package or outer class. */
  static TypeUse withTypeAnnotationsOf(Member member) {
    List<Annotation> onlyOnMember =
        member.annotations().stream()
            .filter(Resolver::shapesType)
            .filter(each -> member.type().all().noneMatch(use -> use.annotations().contains(each)))
            .toList();
    return member.type().with(onlyOnMember, false);
  }

  @SuppressWarnings("UnusedMethod") // Called through a handle.
  private static Object refuseSubclass(Class<?> declared, Object value) {
    Class<?> actual = value.getClass();
    if (actual != declared
        && declared.isInstance(value)
        && !FIELD_COUNTS.get(actual).equals(FIELD_COUNTS.get(declared))) {
      throw new Fault(
          ("the value is a %s, whose own fields would be lost in a %s. Declare the member with a"
                  + " sealed type that permits both")
              .formatted(actual.getName(), declared.getSimpleName()));
    }
    return value;
  }
}
