package dev.carryover.spi;

import dev.carryover.UnknownFields;
import dev.carryover.support.Fault;
import dev.carryover.support.FieldName;
import org.jspecify.annotations.Nullable;

/** What reading puts in a record's place: the writer's schema and the bytes of that one record. */
public abstract class Origin extends UnknownFields {
  /** The value as it was handed to the application, or null while that is being constructed. */
  public abstract @Nullable Object value();

  /** The full name that the writer has for the record's type, if any. */
  public @Nullable String writerTypeName() {
    return null;
  }

  /** The format that the value was read from. */
  public abstract Format format();

  /**
   * This origin less one of its unknown fields, or less a field within one. Each step of the dotted
   * path names a writer's field as {@link FieldName#find} says, and passes through lists and maps.
   * A path that leads nowhere changes nothing.
   *
   * <p>Core follows a path through the known fields of every value that has a {@link RecordView}.
   * The origin of any other value must do that itself.
   *
   * @throws IllegalArgumentException if it does so, and the path ends at a known field
   */
  public abstract Origin hiding(String path);

  /**
   * For a wrapper's origin, when the wrapper's value has no {@link RecordView}: the origin that
   * speaks of that value's own unknown fields, if it holds any.
   */
  public Origin lentTo(Object value) {
    return this;
  }

  /** The name in the reader's type of the writer's field that a step names, if the type has it. */
  public @Nullable String readAs(String step) {
    return null;
  }

  /**
   * One object for all the origins that pair one writer's type with one reader's, if the format has
   * such a thing. Core then decides only once whether a path suits them.
   */
  public @Nullable Object pairing() {
    return null;
  }

  /** Whether a known field lacks a value that it was read with, which can then be hidden too. */
  public boolean hasLeftOutOf(String knownField) {
    return false;
  }

  /** This origin less the enum value, if any, that a known field was read with and left unset. */
  public Origin overwriting(String knownField) {
    return this;
  }

  /** What may be stored of it, or null if it is not the origin of a record that has a place. */
  public @Nullable Extract extract() {
    return null;
  }

  /**
   * What a place holds, as the calling format's own kind of origin, or null for none. Encoders read
   * every place through this.
   *
   * @throws Foreign if it was read from another format
   * @throws RemovalPending if core has yet to remove fields from the value, or to restore some
   */
  public static <T extends Origin> @Nullable T as(Class<T> kind, @Nullable Object unknown) {
    return kind.isInstance(unknown) ? kind.cast(unknown) : asOther(kind, unknown);
  }

  private static <T extends Origin> @Nullable T asOther(Class<T> kind, @Nullable Object unknown) {
    if (unknown instanceof Origin) {
      throw unknown instanceof Unbound ? new RemovalPending() : new Foreign();
    }
    return unknown instanceof WithRemovals holder ? as(kind, holder.afterRemovals()) : null;
  }

  /** The same for a wrapper's origin, which is as good as none if it is foreign and empty. */
  public static <T extends Origin> @Nullable T ofWrapper(Class<T> kind, @Nullable Origin origin) {
    return origin != null && (kind.isInstance(origin) || !origin.isEmpty())
        ? as(kind, origin)
        : null;
  }

  /** What {@link UnknownFields#without} returns. */
  public abstract static class WithRemovals extends UnknownFields {
    /**
     * The origin that is left, if any.
     *
     * @throws RemovalPending if the removals have not been applied to the value yet
     */
    protected abstract @Nullable Origin afterRemovals();
  }

  /** One that was stored. Core swaps it for its format's own in the copy that it writes. */
  public abstract static class Unbound extends Origin {}

  /** An encoder met another format's origin. Core decides whether it may be left behind. */
  public static final class Foreign extends Fault {
    private static final long serialVersionUID = 1;

    private Foreign() {
      super("the value carries fields of another format");
    }
  }

  /**
   * An encoder met a place with fields to remove. Core then removes them from a copy of the value
   * and writes that, so values without removals need no walk of their own.
   */
  public static final class RemovalPending extends Fault {
    private static final long serialVersionUID = 1;

    public RemovalPending() {
      super("the value's own code removes other fields each time that it is copied");
    }
  }
}
