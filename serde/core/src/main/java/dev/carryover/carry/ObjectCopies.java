package dev.carryover.carry;

import static java.lang.invoke.MethodType.methodType;

import dev.carryover.UnknownFields;
import dev.carryover.bind.Construction;
import dev.carryover.bind.ObjectType;
import dev.carryover.bind.classes.Member;
import dev.carryover.bind.classes.Structure;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The handles that copy one class's instances. Each does all members in one call, since every call
 * of a handle is slow.
 */
final class ObjectCopies {
  private static final MethodHandle SAME_OBJECT =
      Handles.ownMethod(MethodHandles.lookup(), "sameObject");
  private static final MethodHandle SAME_NUMBER =
      Handles.ownMethod(MethodHandles.lookup(), "sameNumber");

  private final MethodHandle getters;
  private final MethodHandle constructor;

  /** Null for a class with more members than a handle can have parameters. */
  private final @Nullable MethodHandle twin;

  ObjectCopies(Structure structure, List<Member> members) {
    MethodHandle[] each =
        members.stream()
            .map(member -> member.getter().asType(member.getter().type().erase()))
            .toArray(MethodHandle[]::new);
    MethodHandle room = MethodHandles.empty(methodType(Object.class, Object.class));
    this.getters =
        Handles.together(Stream.concat(Stream.of(each), Stream.of(room)))
            .asType(methodType(Object.class, Object.class));
    this.constructor = Construction.of(structure, members);
    this.twin =
        each.length > ObjectType.MAX_FLAT_PROPERTIES
            ? null
            : twinOf(Construction.flatOf(structure, members), each);
  }

  private static MethodHandle twinOf(MethodHandle constructor, MethodHandle[] getters) {
    int[] sources =
        IntStream.rangeClosed(0, getters.length).map(i -> i < getters.length ? 0 : 1).toArray();
    MethodHandle create =
        MethodHandles.permuteArguments(
            MethodHandles.filterArguments(constructor, 0, getters),
            methodType(Object.class, Object.class, Object.class),
            sources);
    // These take the copy and the original.
    MethodHandle result =
        MethodHandles.dropArguments(MethodHandles.identity(Object.class), 1, Object.class);
    MethodHandle none = MethodHandles.empty(result.type());
    for (MethodHandle getter : getters) {
      result = MethodHandles.guardWithTest(isSameIn(getter), result, none);
    }
    return MethodHandles.foldArguments(
        MethodHandles.dropArguments(result, 2, Object.class), create);
  }

  private static MethodHandle isSameIn(MethodHandle getter) {
    Class<?> type = getter.type().returnType();
    MethodHandle same = type == int.class || type == long.class ? SAME_NUMBER : SAME_OBJECT;
    MethodHandle read = getter.asType(methodType(same.type().parameterType(0), Object.class));
    return MethodHandles.filterArguments(same, 0, read, read);
  }

  @SuppressWarnings("UnusedMethod") // Called through a handle.
  private static boolean sameObject(@Nullable Object one, @Nullable Object other) {
    return one == other || (one instanceof Number && one.equals(other));
  }

  @SuppressWarnings("UnusedMethod") // Called through a handle.
  private static boolean sameNumber(long one, long other) {
    return one == other;
  }

  /** The own value of each member, and then room for the place. */
  @Nullable Object[] valuesOf(Object record) {
    return (Object[]) Objects.requireNonNull(Handles.read(getters, record));
  }

  /** Takes a value for each member, and then the place. */
  Object construct(@Nullable Object[] arguments) {
    return Handles.construct(constructor, arguments);
  }

  /** A record with the very same members and this place, or null if its class makes none. */
  @Nullable Object twinOf(Object record, UnknownFields place) {
    try {
      return twin == null ? null : (Object) twin.invokeExact(record, (Object) place);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }
}
