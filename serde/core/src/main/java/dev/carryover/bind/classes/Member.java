package dev.carryover.bind.classes;

import dev.carryover.UnknownFields;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A component of a record, or a field or property of a class.
 *
 * @param name its name in the source
 * @param conventionalName its name if no annotation gives another. For a bean, that is Jackson's
 * @param annotations from its field, its accessors and its constructor parameter alike
 * @param setter null if only a constructor can set it
 * @param initial what it holds if nobody sets it, where that is known
 */
public record Member(
    String name,
    String conventionalName,
    Role role,
    TypeUse type,
    List<Annotation> annotations,
    MethodHandle getter,
    @Nullable MethodHandle setter,
    @Nullable Initial initial) {

  /** What a member is for, before its annotations are looked at. */
  public enum Role {
    PROPERTY,
    /** Never written, like a transient field, but kept in a copy. */
    OTHER_STATE
  }

  /**
   * A field's initial value or a parameter's default argument.
   *
   * @param isConstant whether it is the same in every run, so that a schema may state it
   */
  public record Initial(Supplier<@Nullable Object> value, boolean isConstant) {}

  public boolean isPlace() {
    return type.base() == UnknownFields.class;
  }

  public Member with(
      TypeUse otherType, List<Annotation> moreAnnotations, @Nullable Initial otherInitial) {
    return new Member(
        name,
        conventionalName,
        role,
        otherType,
        Stream.concat(annotations.stream(), moreAnnotations.stream()).toList(),
        getter,
        setter,
        otherInitial);
  }

  public <A extends Annotation> @Nullable A annotation(Class<A> kind) {
    return find(annotations, kind);
  }

  static <A extends Annotation> @Nullable A find(List<Annotation> all, Class<A> kind) {
    for (Annotation annotation : all) {
      if (kind.isInstance(annotation)) {
        return kind.cast(annotation);
      }
    }
    return null;
  }
}
