package dev.carryover.carry;

import static java.lang.invoke.MethodType.methodType;

import dev.carryover.Carried;
import dev.carryover.UnknownFields;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Reaches the private parts of {@link Carried}, so that they need not be in the public API. */
public final class Wrappers {
  private static final MethodHandle CONSTRUCTOR;
  private static final MethodHandle LENT;

  static {
    try {
      var lookup = MethodHandles.privateLookupIn(Carried.class, MethodHandles.lookup());
      CONSTRUCTOR =
          lookup.findConstructor(
              Carried.class, methodType(void.class, Object.class, UnknownFields.class));
      LENT = lookup.findVirtual(Carried.class, "offered", methodType(UnknownFields.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private Wrappers() {}

  /** The value is null only for a top-level union that holds null, which is no tombstone. */
  public static Carried<?> lend(@Nullable Object value, UnknownFields fields) {
    try {
      return (Carried<?>) CONSTRUCTOR.invokeExact(value, fields);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  public static UnknownFields lentBy(Carried<?> carried) {
    try {
      return (UnknownFields) LENT.invokeExact(carried);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }
}
