package dev.carryover.kotlin;

import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.bind.Naming;
import dev.carryover.bind.classes.ClassFile;
import dev.carryover.bind.classes.FieldIntrospector;
import dev.carryover.bind.classes.Lineage;
import dev.carryover.bind.classes.Member;
import dev.carryover.bind.classes.Structure;
import dev.carryover.bind.classes.TypeUse;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import kotlin.metadata.Attributes;
import kotlin.metadata.KmProperty;
import kotlin.metadata.Modality;
import kotlin.metadata.Visibility;
import kotlin.metadata.jvm.JvmExtensionsKt;
import kotlin.metadata.jvm.JvmMethodSignature;

/** Finds the members of a Kotlin class, whose superclasses may be in either language. */
final class KotlinMembers {
  private KotlinMembers() {}

  static List<Member> of(Class<?> type) throws ReflectiveOperationException {
    Map<Type, TypeUse> variables = KotlinTypes.inheritedVariables(type);
    List<Member> members = new ArrayList<>();
    Map<String, Integer> overridable = new HashMap<>();
    for (Field field : Lineage.fields(type)) {
      Member member = FieldIntrospector.member(type, field);
      KotlinClass owner =
          KotlinClass.isOne(field.getDeclaringClass())
              ? KotlinClass.of(field.getDeclaringClass())
              : null;
      KmProperty property = owner == null ? null : owner.propertyIn(field);
      if (owner != null && property != null) {
        member = asProperty(member, field, owner, property);
        if (Attributes.isDelegated(property)) {
          refuseChangingDelegate(type, member, property);
          continue;
        }
      }
      member = member.with(member.type().substitute(variables), List.of(), member.initial());
      // A property that overrides another has a field of its own, and the other's is never read.
      Integer position = overridable.get(member.name());
      if (position != null) {
        members.set(
            position,
            member.with(member.type(), members.get(position).annotations(), member.initial()));
      } else {
        if (property != null && Attributes.getModality(property) != Modality.FINAL) {
          overridable.put(member.name(), members.size());
        }
        members.add(member);
      }
    }
    return members;
  }

  private static Member asProperty(
      Member inJvm, Field field, KotlinClass owner, KmProperty property)
      throws ReflectiveOperationException {
    Class<?> held = field.getType();
    TypeUse type =
        Attributes.isDelegated(property)
            ? inJvm.type()
            : KotlinTypes.of(property.getReturnType(), owner, TypeUse.of(field.getAnnotatedType()));
    List<Annotation> annotations = new ArrayList<>(inJvm.annotations());
    JvmMethodSignature annotated = JvmExtensionsKt.getSyntheticMethodForAnnotations(property);
    if (annotated != null) {
      annotations.addAll(List.of(owner.find(annotated).getAnnotations()));
    }
    Member.Initial initial = inJvm.initial();
    // Kotlin leaves out an initialiser that gives a field the zero which it has anyway.
    if (held.isPrimitive() && !ClassFile.of(owner.type()).assigns(field)) {
      initial = new Member.Initial(() -> Array.get(Array.newInstance(held, 1), 0), true);
    }
    MethodHandle setter = inJvm.setter();
    return new Member(
        property.getName(),
        property.getName(),
        inJvm.role(),
        type,
        List.copyOf(annotations),
        MethodHandles.filterReturnValue(inJvm.getter(), ValueClasses.boxing(type, held)),
        setter == null
            ? null
            : MethodHandles.filterArguments(setter, 1, ValueClasses.unboxing(type, held)),
        ValueClasses.boxed(initial, type, held));
  }

  /** A {@code val} such as one {@code by lazy} follows from the others, and is made again. */
  private static void refuseChangingDelegate(Class<?> type, Member member, KmProperty property) {
    if (Attributes.isVar(property) && !Naming.isLeftOut(type, member)) {
      throw KotlinClass.of(type)
          .refusal(
              "the value of %s is in a delegate, and would be lost. Give it a field, or mark it @delegate:Omit"
                  .formatted(member.name()));
    }
  }

  /** Jackson would hide a private property and Avro would write it, so its author has to say. */
  static void refuseUndecidedPrivate(Structure structure) {
    Class<?> type = structure.type();
    Set<String> names =
        Lineage.classes(type)
            .filter(KotlinClass::isOne)
            .flatMap(level -> KotlinClass.of(level).metadata().getProperties().stream())
            .filter(property -> Attributes.getVisibility(property) == Visibility.PRIVATE)
            .map(KmProperty::getName)
            .collect(Collectors.toSet());
    for (Member member : structure.members()) {
      boolean isDecided =
          member.isPlace()
              || Naming.isLeftOut(type, member)
              || member.annotation(SchemaName.class) != null
              || member.annotation(Tag.class) != null;
      if (!isDecided && names.contains(member.name())) {
        throw KotlinClass.of(type)
            .refusal(
                "%1$s is private. Mark it @Omit to leave it out, or @SchemaName(\"%1$s\") to write it"
                    .formatted(member.name()));
      }
    }
  }
}
