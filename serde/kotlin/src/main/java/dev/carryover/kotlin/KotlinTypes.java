package dev.carryover.kotlin;

import dev.carryover.bind.classes.Lineage;
import dev.carryover.bind.classes.TypeUse;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kotlin.metadata.Attributes;
import kotlin.metadata.KmClassifier;
import kotlin.metadata.KmType;
import kotlin.metadata.KmTypeProjection;

/**
 * Turns Kotlin's types into core's. The JVM's signatures would not do: they lack the question
 * marks, the annotations of type arguments, and the value classes.
 */
final class KotlinTypes {
  /** The types that have no class of their own name, by the rest of it after {@code kotlin/}. */
  private static final Map<String, Class<?>> BUILT_IN =
      Map.ofEntries(
          Map.entry("Any", Object.class),
          Map.entry("Nothing", Void.class),
          Map.entry("String", String.class),
          Map.entry("CharSequence", CharSequence.class),
          Map.entry("Array", Object[].class),
          Map.entry("Boolean", Boolean.class),
          Map.entry("Byte", Byte.class),
          Map.entry("Short", Short.class),
          Map.entry("Int", Integer.class),
          Map.entry("Long", Long.class),
          Map.entry("Float", Float.class),
          Map.entry("Double", Double.class),
          Map.entry("Char", Character.class),
          Map.entry("BooleanArray", boolean[].class),
          Map.entry("ByteArray", byte[].class),
          Map.entry("ShortArray", short[].class),
          Map.entry("IntArray", int[].class),
          Map.entry("LongArray", long[].class),
          Map.entry("FloatArray", float[].class),
          Map.entry("DoubleArray", double[].class),
          Map.entry("CharArray", char[].class),
          Map.entry("collections/Collection", Collection.class),
          Map.entry("collections/List", List.class),
          Map.entry("collections/Set", Set.class),
          Map.entry("collections/Map", Map.class));

  private KotlinTypes() {}

  /**
   * @param owner the class that the type is written in
   * @param fallback the JVM's view, for types such as functions that core can only leave out or
   *     refuse
   */
  static TypeUse of(KmType type, KotlinClass owner, TypeUse fallback) {
    try {
      return of(type, owner);
    } catch (ClassNotFoundException hasNoClass) {
      return fallback.with(List.of(), isNullable(type));
    }
  }

  static TypeUse of(KmType type, KotlinClass owner) throws ClassNotFoundException {
    List<TypeUse> arguments = new ArrayList<>();
    for (KmTypeProjection projection : type.getArguments()) {
      KmType argument = projection.getType();
      arguments.add(
          argument == null ? TypeUse.of(Object.class).with(List.of(), true) : of(argument, owner));
    }
    Type base = baseOf(type.getClassifier(), owner);
    TypeUse plain =
        base instanceof Class<?> named && arguments.isEmpty()
            ? TypeUse.of(named)
            : new TypeUse(base, List.copyOf(arguments), List.of(), false);
    return plain.with(TypeAnnotations.of(type, owner), isNullable(type));
  }

  /**
   * What a class passes on to its superclasses, as {@code String?} in {@code : Entity<String?>}.
   */
  static Map<Type, TypeUse> inheritedVariables(Class<?> type) {
    Map<Type, TypeUse> variables = new HashMap<>();
    for (Class<?> level : Lineage.classes(type).toList()) {
      TypeUse parent = superclassOf(level).substitute(variables);
      for (int i = 0; i < parent.arguments().size(); i++) {
        variables.put(parent.raw().getTypeParameters()[i], parent.arguments().get(i));
      }
    }
    return variables;
  }

  private static TypeUse superclassOf(Class<?> type) {
    TypeUse inJvm = TypeUse.of(type.getAnnotatedSuperclass());
    if (!KotlinClass.isOne(type)) {
      return inJvm;
    }
    KotlinClass kotlin = KotlinClass.of(type);
    return kotlin.metadata().getSupertypes().stream()
        .map(parent -> of(parent, kotlin, TypeUse.of(Void.class)))
        .filter(parent -> parent.base() == type.getSuperclass())
        .findFirst()
        .orElse(inJvm);
  }

  /** A type that was inferred from Java code has two bounds, and may hold null. */
  private static boolean isNullable(KmType type) {
    var upper = type.getFlexibleTypeUpperBound();
    return Attributes.isNullable(upper == null ? type : upper.getType());
  }

  private static Type baseOf(KmClassifier classifier, KotlinClass owner)
      throws ClassNotFoundException {
    if (classifier instanceof KmClassifier.Class named) {
      return classNamed(named.getName(), owner);
    }
    for (int i = 0; i < owner.metadata().getTypeParameters().size(); i++) {
      if (classifier.equals(
          new KmClassifier.TypeParameter(owner.metadata().getTypeParameters().get(i).getId()))) {
        return owner.type().getTypeParameters()[i];
      }
    }
    throw new ClassNotFoundException(classifier.toString());
  }

  private static Class<?> classNamed(String name, KotlinClass owner) throws ClassNotFoundException {
    Class<?> builtIn =
        name.startsWith("kotlin/") ? BUILT_IN.get(name.replaceAll("^kotlin/|Mutable", "")) : null;
    return builtIn != null ? builtIn : owner.load(name);
  }
}
