package dev.carryover.support;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls and combines method handles. */
public final class Handles {
  private Handles() {}

  /** Calls a getter from code that is not generated. */
  public static @Nullable Object read(MethodHandle getter, Object record) {
    try {
      return getter.invoke(record);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** Calls a handle of the type {@code (Object[])Object}. */
  public static Object construct(MethodHandle constructor, @Nullable Object[] arguments) {
    try {
      return (Object) constructor.invokeExact(arguments);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /**
   * One handle from a record to an array of what the getters give. Each call of a handle that is no
   * constant is slow, so one call for all fields beats one for each.
   */
  public static MethodHandle together(Stream<MethodHandle> getters) {
    MethodHandle[] each = getters.toArray(MethodHandle[]::new);
    MethodHandle store = MethodHandles.arrayElementSetter(Object[].class);
    MethodHandle[] steps = new MethodHandle[each.length];
    for (int i = 0; i < each.length; i++) {
      steps[i] =
          MethodHandles.filterArguments(
              MethodHandles.insertArguments(store, 1, i),
              1,
              each[i].asType(methodType(Object.class, Object.class)));
    }
    MethodHandle newArray =
        MethodHandles.insertArguments(
            MethodHandles.arrayConstructor(Object[].class), 0, each.length);
    return createThen(MethodHandles.dropArguments(newArray, 0, Object.class), steps);
  }

  /**
   * A handle that calls {@code create}, then each step with its result and the same arguments, and
   * returns that result.
   */
  public static MethodHandle createThen(MethodHandle create, MethodHandle... steps) {
    if (steps.length == 0) {
      return create;
    }
    MethodHandle result =
        MethodHandles.dropArguments(
            MethodHandles.identity(create.type().returnType()), 1, create.type().parameterList());
    return MethodHandles.foldArguments(
        MethodHandles.foldArguments(result, inTurn(steps, 0, steps.length)), create);
  }

  /** A balanced tree, since the JIT stops inlining a long chain. */
  private static MethodHandle inTurn(MethodHandle[] steps, int from, int to) {
    int middle = (from + to) / 2;
    return middle == from
        ? steps[from]
        : MethodHandles.foldArguments(inTurn(steps, middle, to), inTurn(steps, from, middle));
  }

  /** The static method of that name in the lookup's own class, which has only one. */
  public static MethodHandle ownMethod(MethodHandles.Lookup lookup, String name) {
    try {
      return lookup.unreflect(
          Stream.of(lookup.lookupClass().getDeclaredMethods())
              .filter(method -> method.getName().equals(name))
              .findFirst()
              .orElseThrow());
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  /** What a handle threw, ready to be thrown again. */
  public static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException e ? e : new IllegalStateException(thrown);
  }
}
