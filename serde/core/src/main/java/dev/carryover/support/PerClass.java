package dev.carryover.support;

import static java.util.Objects.requireNonNull;

import java.lang.ref.WeakReference;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A value for each class, which pins neither the class's loader nor this library's. A class holds
 * its {@link ClassValue}s strongly, so one that outlives this library, such as the JDK's or a
 * container's, gets only a weak reference.
 */
public final class PerClass<V> {
  private final Queue<V> weaklyHeld = new ConcurrentLinkedQueue<>();
  private final ClassValue<Object> values;

  public PerClass(Function<Class<?>, V> make) {
    values =
        new ClassValue<>() {
          @Override
          protected Object computeValue(Class<?> type) {
            V value = make.apply(type);
            if (!outlivesThisLibrary(type)) {
              return value;
            }
            weaklyHeld.add(value);
            return new WeakReference<>(value);
          }
        };
  }

  @SuppressWarnings("unchecked") // Only values of V are stored.
  public V get(Class<?> type) {
    Object value = values.get(type);
    return (V) (value instanceof WeakReference<?> weak ? requireNonNull(weak.get()) : value);
  }

  private static boolean outlivesThisLibrary(Class<?> type) {
    ClassLoader theirs = type.getClassLoader();
    return Stream.iterate(
            PerClass.class.getClassLoader(), loader -> loader != null, ClassLoader::getParent)
        .anyMatch(loader -> theirs == null || loader.getParent() == theirs);
  }
}
