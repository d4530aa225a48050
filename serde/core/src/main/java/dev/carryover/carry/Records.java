package dev.carryover.carry;

import dev.carryover.bind.Naming;
import dev.carryover.spi.Format;
import dev.carryover.spi.Formats;
import dev.carryover.spi.Origin;
import dev.carryover.spi.RecordView;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** Looks into a record of any kind: one of the application's own, or a value of some format's. */
public final class Records {
  private Records() {}

  /** Null if the value is no record, or one that only its format can look into. */
  public static @Nullable RecordView view(Object value) {
    return view(value, false);
  }

  /** The same, where it is known whether a plain class is going to be written as a Jackson bean. */
  static @Nullable RecordView view(Object value, boolean asBean) {
    if (isImmutableScalar(value)) {
      return null;
    }
    Format owner = holder(value);
    return owner != null ? owner.view(value) : ObjectView.of(value, asBean);
  }

  /** The full name of the value's type in a schema, or null if it is no record. */
  public static @Nullable String typeName(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    Format owner = holder(value);
    if (owner != null) {
      return owner.typeName(value);
    }
    return view(value) == null ? null : Naming.of(value.getClass());
  }

  /** The origin within a value that has no {@link #view}. */
  public static @Nullable Origin originWithin(@Nullable Object value) {
    Format holder = holder(value);
    return holder == null || value == null ? null : holder.originOf(value);
  }

  /** Reads the place of the application's own record type. Null if it is none, or has none. */
  public static @Nullable MethodHandle placeGetter(Class<?> type) {
    return ObjectView.placeGetter(type);
  }

  static @Nullable Format holder(@Nullable Object value) {
    return value == null || value instanceof Record || isImmutableScalar(value)
        ? null
        : Formats.owning(value.getClass());
  }

  static boolean isImmutableScalar(Object value) {
    return value instanceof String
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof Enum<?>;
  }
}
