package dev.carryover.bind;

import dev.carryover.TypeOf;
import dev.carryover.bind.classes.Structure;
import dev.carryover.bind.classes.TypeUse;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;

/** Where a format gets the {@link JavaType} of a top-level class. */
public final class JavaTypes {
  /** For a serde that was given no {@link TypeOf}. */
  public static final JavaTypes PLAIN = new JavaTypes(TypeUse.of(Object.class));

  private final TypeUse configured;

  private JavaTypes(TypeUse configured) {
    this.configured = configured;
  }

  /** For a serde's configured class, which may be a subclass of {@link TypeOf}. */
  public static JavaTypes forConfigured(Class<?> type) {
    if (!TypeOf.class.isAssignableFrom(type)) {
      return new JavaTypes(TypeUse.of(type));
    }
    TypeUse named = TypeUse.of(type).argumentOf(TypeOf.class, 0);
    if (named == null || named.raw().getName().startsWith("java.")) {
      throw new ConfigException(
          "A TypeOf must name a generic type of your own, as in new TypeOf<Envelope<Order>>() {}");
    }
    return new JavaTypes(named);
  }

  /**
   * Whether the class is a record or class of the application's, and so may be an {@link
   * ObjectType}.
   */
  public static boolean isApplicationClass(Class<?> type) {
    return Structure.isApplicationClass(type);
  }

  /** The configured class, or the one that its {@link TypeOf} names. */
  public Class<?> configuredClass() {
    return configured.raw();
  }

  /**
   * Works out and checks the type and all within it, which is too slow to do for each record. A
   * generic class gets the arguments that the serde was given.
   *
   * @throws ConfigException if any of them has no meaning
   */
  public JavaType of(Class<?> type, Dialect dialect) {
    Resolver.Resolved resolved = new Resolver(dialect, "a value").resolve(withArguments(type));
    // Conversions run in a property's getter, which a top-level value lacks. A CharSequence needs
    // none there: it is read as a String, and the encoders take any.
    if (resolved.conversion() != null && type != CharSequence.class) {
      throw new ConfigException(
          type.getTypeName() + " can be a member of a record, but not a whole value");
    }
    Set<List<?>> generics = new HashSet<>();
    for (JavaType each : resolved.type().reachable()) {
      if (each instanceof DeclaredType declared
          && !generics.add(List.of(declared.valueClass(), declared.name()))) {
        throw new ConfigException(
            ("Two uses of %s have different type arguments, and would both be named %s. Give an"
                    + " argument another @SchemaName, or a class of its own")
                .formatted(declared, declared.name()));
      }
      if (each instanceof ObjectType object) {
        object.properties().stream()
            .flatMap(property -> Stream.ofNullable(property.defaultValue()))
            .forEach(Constant::check);
      }
    }
    return resolved.type();
  }

  /** The class with the type arguments that it gets from the configured type, if any. */
  private TypeUse withArguments(Class<?> type) {
    boolean isGeneric = !configured.arguments().isEmpty() && !configured.isArray();
    if (!isGeneric || !configured.raw().isAssignableFrom(type)) {
      return TypeUse.of(type);
    }
    return type == configured.raw() ? configured : configured.narrowedTo(type);
  }
}
