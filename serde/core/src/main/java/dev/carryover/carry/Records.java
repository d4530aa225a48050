package dev.carryover.carry;

import dev.carryover.UnknownFields;
import dev.carryover.bind.Places;
import dev.carryover.spi.Format;
import dev.carryover.spi.Origin;
import dev.carryover.spi.RecordView;
import dev.carryover.support.Handles;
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
    return isImmutableScalar(value) ? null : Kind.of(value).view(value, asBean);
  }

  /** What the value's place holds, or null if it has none that a {@link #view} shows. */
  public static @Nullable UnknownFields placeOf(@Nullable Object value) {
    RecordView view = value == null ? null : view(value);
    return view == null ? null : view.place();
  }

  /**
   * Whether the application has put {@code none()} in the value's place. A field that was never set
   * says nothing, and nor does a generic value that is new.
   */
  public static boolean wantsNoFields(@Nullable Object value) {
    if (value == null || !Kind.of(value).declaresPlace) {
      return false;
    }
    Places.Place field = Places.of(value.getClass());
    Object held = field == null ? placeOf(value) : Handles.read(field.getter(), value);
    return held instanceof UnknownFields place && PendingRemovals.originOf(place) == null;
  }

  /** The full name of the value's type in a schema, or null if it is no record. */
  public static @Nullable String typeName(@Nullable Object value) {
    if (value == null || isImmutableScalar(value)) {
      return null;
    }
    Kind kind = Kind.of(value);
    if (kind.owner != null) {
      return kind.owner.typeName(value);
    }
    return kind.view(value, false) == null ? null : kind.schemaName;
  }

  /** The origin within a value that has no {@link #view}. */
  public static @Nullable Origin originWithin(@Nullable Object value) {
    Format holder = holder(value);
    return holder == null || value == null ? null : holder.originOf(value);
  }

  /** Reads the place of the application's own record type. Null if it is none, or has none. */
  public static @Nullable MethodHandle placeGetter(Class<?> type) {
    ObjectLayout layout = Places.isDeclaredIn(type) ? Kind.layoutOf(type) : null;
    return layout == null ? null : layout.place;
  }

  static @Nullable Format holder(@Nullable Object value) {
    return value == null || isImmutableScalar(value) ? null : Kind.of(value).owner;
  }

  static boolean isImmutableScalar(Object value) {
    return value instanceof String
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof Enum<?>;
  }
}
