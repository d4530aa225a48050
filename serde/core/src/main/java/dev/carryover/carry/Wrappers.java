package dev.carryover.carry;

import static java.lang.invoke.MethodType.methodType;

import dev.carryover.Carried;
import dev.carryover.UnknownFields;
import dev.carryover.spi.Format;
import dev.carryover.spi.Origin;
import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Reaches the private parts of {@link Carried}, so that they need not be in the public API. */
public final class Wrappers {
  private static final MethodHandle CONSTRUCTOR;
  private static final MethodHandle LENT;
  private static final MethodHandle VALUE;

  static {
    try {
      var lookup = MethodHandles.privateLookupIn(Carried.class, MethodHandles.lookup());
      CONSTRUCTOR =
          lookup.findConstructor(
              Carried.class, methodType(void.class, Object.class, UnknownFields.class));
      LENT = lookup.findVirtual(Carried.class, "offered", methodType(UnknownFields.class));
      VALUE = lookup.findGetter(Carried.class, "value", Object.class);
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

  /** For a serializer, which does its own removing: the value may still have removed fields. */
  public static @Nullable Object heldBy(Carried<?> carried) {
    try {
      return (Object) VALUE.invokeExact(carried);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  /** For {@link Carried#value}: a Protobuf message has its removed fields until this cuts them. */
  public static Object shown(Object value, UnknownFields lent) {
    Format owner = Kind.of(value).owner;
    if (owner == null || owner.view(value) != null) {
      return value;
    }
    try {
      Origin left = Removal.apply(value, lent, false, false, null).origin();
      return left == null ? value : owner.withoutHidden(value, left);
    } catch (Fault e) {
      throw new IllegalArgumentException(
          "Cannot give the value without its removed fields" + e.describe(), e);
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
