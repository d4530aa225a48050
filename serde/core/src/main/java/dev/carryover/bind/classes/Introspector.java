package dev.carryover.bind.classes;

import java.util.ServiceLoader;

/**
 * Finds the structure of one kind of class. Another language's is found with {@link ServiceLoader}.
 */
public interface Introspector {
  boolean handles(Class<?> type);

  /** Throws a {@code ConfigException} that names the class if it cannot be used. */
  Structure inspect(Class<?> type) throws ReflectiveOperationException;
}
