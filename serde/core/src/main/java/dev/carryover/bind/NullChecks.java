package dev.carryover.bind;

import dev.carryover.bind.classes.Lineage;
import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
import dev.carryover.support.ReadWithoutNulls;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a null that was read where a class rules one out. Java's types rule out little: a record
 * or a list may hold null without saying so. Kotlin's rule it out at any depth.
 */
final class NullChecks {
  private static final MethodHandle PRESENT = Handles.ownMethod(MethodHandles.lookup(), "present");
  private static final MethodHandle THROUGHOUT =
      Handles.ownMethod(MethodHandles.lookup(), "throughout");

  private NullChecks() {}

  /** A handle that passes a property's value on, or null if there is nothing to check. */
  static @Nullable MethodHandle of(Class<?> owner, String property, Resolver.Resolved resolved) {
    JavaType type = resolved.type();
    boolean isKotlin = Lineage.isKotlin(owner);
    if (isKotlin && (type instanceof ListType || type instanceof MapType)) {
      return MethodHandles.insertArguments(THROUGHOUT, 0, property, type, resolved.nullable());
    }
    return resolved.nullable() || (owner.isRecord() && !isKotlin) ? null : PRESENT.bindTo(property);
  }

  @SuppressWarnings("UnusedMethod") // Called through a handle.
  private static Object present(String property, @Nullable Object value) {
    if (value == null) {
      throw isNull().in(property);
    }
    return value;
  }

  @SuppressWarnings("UnusedMethod") // Called through a handle.
  private static @Nullable Object throughout(
      String property, JavaType type, boolean nullable, @Nullable Object value) {
    try {
      check(type, nullable, value);
      return value;
    } catch (Fault fault) {
      throw fault.in(property);
    }
  }

  private static void check(JavaType type, boolean nullable, @Nullable Object value) {
    if (value == null) {
      if (!nullable) {
        throw isNull();
      }
    } else if (type instanceof ListType list && !(value instanceof ReadWithoutNulls)) {
      checkEach(list.element(), list.hasNulls(), (Collection<?>) value);
    } else if (type instanceof MapType map && !(value instanceof ReadWithoutNulls)) {
      checkEach(map.value(), map.hasNulls(), ((Map<?, ?>) value).values());
    }
  }

  private static void checkEach(JavaType type, boolean nullable, Collection<?> values) {
    int index = 0;
    try {
      for (Object value : values) {
        check(type, nullable, value);
        index++;
      }
    } catch (Fault fault) {
      throw fault.inElement(index);
    }
  }

  private static Fault isNull() {
    return new Fault("it has no value, and its type is not nullable");
  }
}
