package dev.carryover.bind.classes;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Understands anybody's annotations for null, by their simple names. */
final class Nullness {
  private static final Set<String> NULLABLE = Set.of("Nullable", "CheckForNull");
  private static final Set<String> NOT_NULL = Set.of("NonNull", "Nonnull", "NotNull");

  private Nullness() {}

  static boolean isNullable(String simpleName) {
    return NULLABLE.contains(simpleName);
  }

  static boolean isNotNull(String simpleName) {
    return NOT_NULL.contains(simpleName);
  }

  static boolean saysNullable(List<Annotation> annotations) {
    return names(annotations).anyMatch(Nullness::isNullable);
  }

  /** The field's declared type, nullable wherever an annotation says so. */
  static TypeUse typeOf(Field field, TypeUse declared, List<Annotation> annotations) {
    TypeUse type = declared.with(List.of(), saysNullable(annotations));
    for (List<Integer> path : ClassFile.of(field.getDeclaringClass()).nullablePaths(field)) {
      type = type.nullableAt(path);
    }
    return type;
  }

  /** A plain class's field may be null, unless it or the code around it says otherwise. */
  static boolean mayBeNullByDefault(Field field, List<Annotation> annotations) {
    Class<?> owner = field.getDeclaringClass();
    Stream<AnnotatedElement> scopes =
        Stream.concat(
            Stream.<Class<?>>iterate(owner, Objects::nonNull, Class::getEnclosingClass),
            Stream.of(owner.getPackage(), owner.getModule()));
    return !field.getType().isPrimitive()
        && names(annotations).noneMatch(Nullness::isNotNull)
        && names(List.of(field.getAnnotatedType().getAnnotations())).noneMatch(Nullness::isNotNull)
        && !ClassFile.of(owner).isMarkedNotNull(field)
        && !scopes
            .flatMap(scope -> names(List.of(scope.getAnnotations())))
            .filter(name -> name.equals("NullMarked") || name.equals("NullUnmarked"))
            .findFirst()
            .equals(Optional.of("NullMarked"));
  }

  private static Stream<String> names(List<Annotation> annotations) {
    return annotations.stream().map(each -> each.annotationType().getSimpleName());
  }
}
