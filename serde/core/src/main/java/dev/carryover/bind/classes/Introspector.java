package dev.carryover.bind.classes;

import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Finds the structure of one kind of class. Another language's is found with {@link ServiceLoader}.
 */
public interface Introspector {
  boolean handles(Class<?> type);

  /** Throws a {@code ConfigException} that names the class if it cannot be used. */
  Structure inspect(Class<?> type) throws ReflectiveOperationException;

  /** The direct subclasses of a sealed type, and none for any other. */
  default List<Class<?>> permittedBy(Class<?> type) {
    return type.isSealed() ? List.of(type.getPermittedSubclasses()) : List.of();
  }

  /** Null unless the class is written as the one value that it holds. */
  default @Nullable Wrapper wrapperOf(Class<?> type) throws ReflectiveOperationException {
    return null;
  }

  /**
   * A class that only gives another value a type of its own, like Kotlin's value classes.
   *
   * @param unwrap takes an instance and returns its content
   * @param wrap does the opposite
   */
  record Wrapper(TypeUse content, MethodHandle unwrap, MethodHandle wrap) {}
}
