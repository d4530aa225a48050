package dev.carryover.kotlin;

import dev.carryover.bind.classes.Access;
import dev.carryover.bind.classes.Introspector;
import dev.carryover.bind.classes.Lineage;
import dev.carryover.bind.classes.Member;
import dev.carryover.bind.classes.Structure;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import kotlin.metadata.Attributes;
import kotlin.metadata.ClassKind;
import org.jspecify.annotations.Nullable;

/** A Kotlin class consists of its properties that have a backing field. */
public final class KotlinIntrospector implements Introspector {
  @Override
  public boolean handles(Class<?> type) {
    return KotlinClass.isOne(type);
  }

  @Override
  public Structure inspect(Class<?> type) throws ReflectiveOperationException {
    KotlinClass kotlin = KotlinClass.of(type);
    if (kotlin.isOfStandardLibrary()) {
      throw kotlin.refusal("it is a class of Kotlin's own. Give it a Converter");
    }
    if (Attributes.isValue(kotlin.metadata())) {
      throw kotlin.refusal("it is a value class, which is written as its content");
    }
    if (Attributes.isInner(kotlin.metadata())) {
      throw kotlin.refusal("it is an inner class. Take the word inner out");
    }
    ClassKind kind = Attributes.getKind(kotlin.metadata());
    if (kind == ClassKind.OBJECT || kind == ClassKind.COMPANION_OBJECT) {
      return singleton(kotlin);
    }
    Structure structure = KotlinConstructor.complete(kotlin, KotlinMembers.of(type));
    KotlinMembers.refuseUndecidedPrivate(structure);
    for (Member member : structure.members()) {
      if (member.isPlace()
          && Attributes.isData(kotlin.metadata())
          && !structure.parameters().contains(member)) {
        throw kotlin.refusal(
            "copy() would lose its unknown fields. Declare "
                + member.name()
                + " in its primary constructor");
      }
    }
    return structure;
  }

  /** An {@code object} has no members, since all records would share them. */
  private static Structure singleton(KotlinClass kotlin) throws ReflectiveOperationException {
    Class<?> type = kotlin.type();
    boolean canChange =
        Lineage.classes(type)
            .flatMap(level -> Stream.of(level.getDeclaredFields()))
            .filter(field -> !field.isSynthetic() && !Modifier.isTransient(field.getModifiers()))
            .anyMatch(field -> !Modifier.isFinal(field.getModifiers()));
    if (canChange) {
      throw kotlin.refusal(
          "it is an object with a var, which all records would share. Make it a class");
    }
    Field instance =
        Attributes.getKind(kotlin.metadata()) == ClassKind.OBJECT
            ? type.getDeclaredField("INSTANCE")
            : type.getDeclaringClass().getDeclaredField(type.getSimpleName());
    return new Structure(type, List.of(), Access.get(instance), List.of());
  }

  @Override
  public List<Class<?>> permittedBy(Class<?> type) {
    KotlinClass kotlin = KotlinClass.of(type);
    List<Class<?>> permitted = new ArrayList<>();
    for (String name : kotlin.metadata().getSealedSubclasses()) {
      try {
        permitted.add(kotlin.load(name));
      } catch (ClassNotFoundException e) {
        throw kotlin.refusal("its subclass " + name + " is missing");
      }
    }
    return permitted;
  }

  @Override
  public @Nullable Wrapper wrapperOf(Class<?> type) throws ReflectiveOperationException {
    return ValueClasses.wrapperOf(type);
  }
}
