package dev.carryover.bind;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What a Java type means to every format. {@link JavaTypes} works it out at start-up, and a format
 * then maps it to its own schema or refuses it.
 *
 * <p>A format sees few kinds of value. Everything else has been converted by the time that a {@link
 * Property}'s getter returns: an array to a {@code List}, an empty {@code Optional} to null, a
 * {@code Date} to an {@code Instant}, and an application's own type by its converter.
 */
public sealed interface JavaType permits ScalarType, ListType, MapType, OpaqueType, DeclaredType {
  /** The class of the values that a format sees. It is never primitive. */
  Class<?> valueClass();

  /** The types directly within this one. */
  default List<JavaType> parts() {
    return List.of();
  }

  /** This type and all that it leads to, each once. */
  default Set<JavaType> reachable() {
    Set<JavaType> found = new LinkedHashSet<>(List.of(this));
    Deque<JavaType> open = new ArrayDeque<>(found);
    while (!open.isEmpty()) {
      open.remove().parts().stream().filter(found::add).forEach(open::add);
    }
    return found;
  }
}
