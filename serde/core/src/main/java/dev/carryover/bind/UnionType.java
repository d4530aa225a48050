package dev.carryover.bind;

import dev.carryover.bind.classes.Structure;
import dev.carryover.bind.classes.TypeUse;
import java.lang.reflect.Modifier;
import java.util.List;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** A sealed interface or sealed abstract class. A value's class tells which alternative it is. */
public final class UnionType extends DeclaredType {
  private volatile @Nullable List<JavaType> alternatives;

  UnionType(TypeUse use, Dialect dialect) {
    super(use, dialect);
  }

  public static boolean isUnion(Class<?> type) {
    return !type.isEnum()
        && Modifier.isAbstract(type.getModifiers())
        && !Structure.permittedBy(type).isEmpty();
  }

  /** The classes that a sealed type permits at any depth, or else the class itself. */
  public static List<Class<?>> classesOf(Class<?> type) {
    return isUnion(type)
        ? Structure.permittedBy(type).stream()
            .flatMap(permitted -> classesOf(permitted).stream())
            .distinct()
            .toList()
        : List.of(type);
  }

  /** The alternatives of a union, or else the type itself. */
  public static List<JavaType> alternativesOf(JavaType type) {
    return type instanceof UnionType union ? union.alternatives() : List.of(type);
  }

  /** At most one is a {@linkplain ObjectType#isFallback fallback}, and none is a union. */
  public List<JavaType> alternatives() {
    List<JavaType> known = alternatives;
    if (known == null) {
      known = classesOf(valueClass()).stream().map(this::alternative).toList();
      if (known.stream()
              .filter(each -> each instanceof ObjectType object && object.isFallback())
              .count()
          > 1) {
        throw new ConfigException(this + " permits more than one @Fallback");
      }
      alternatives = known;
    }
    return known;
  }

  private JavaType alternative(Class<?> permitted) {
    Resolver.Resolved resolved =
        new Resolver(dialect, toString()).resolve(use.narrowedTo(permitted));
    if (resolved.conversion() != null) {
      throw new ConfigException(
          "%s is converted to another type, so it cannot be an alternative of %s"
              .formatted(permitted.getName(), this));
    }
    return resolved.type();
  }

  @Override
  public List<JavaType> parts() {
    return alternatives();
  }
}
