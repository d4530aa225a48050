package dev.carryover;

import dev.carryover.carry.Copier;
import dev.carryover.carry.FieldPath;
import dev.carryover.carry.PendingRemovals;
import dev.carryover.carry.Records;
import dev.carryover.carry.Removal;
import dev.carryover.carry.Wrappers;
import dev.carryover.spi.Origin;
import dev.carryover.spi.RecordView;
import dev.carryover.support.Names;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A top-level value together with the unknown fields that its type has no place for. Read with
 * {@link CarryoverSerde#wrapping}, and keep the wrapper until you write. The records within the
 * value need places of their own.
 */
public final class Carried<T> {
  private final T value;

  /** For the value unless it has its own, and with the paths to remove from it. */
  private final UnknownFields lent;

  /** Whether the fields go even to a value whose place says {@code none()}. */
  private final boolean wereMoved;

  private Carried(T value, UnknownFields lent) {
    this(value, lent, false);
  }

  private Carried(T value, UnknownFields lent, boolean wereMoved) {
    this.value = value;
    this.lent = lent;
    this.wereMoved = wereMoved;
  }

  /** Wraps a value that the application made itself, or that holds its own unknown fields. */
  public static <T> Carried<T> of(T fresh) {
    return new Carried<>(Objects.requireNonNull(fresh, "value"), UnknownFields.none());
  }

  /**
   * The value, less what was {@linkplain #without removed}. It is null only for a body that says
   * null, which a top-level union can.
   */
  @SuppressWarnings("unchecked") // A copy is of the type of its original.
  public T value() {
    return value == null || PendingRemovals.pathsOf(lent).isEmpty()
        ? value
        : (T) Wrappers.shown(value, lent);
  }

  /**
   * The same unknown fields with another value of the same type. One that has unknown fields of its
   * own keeps those, and one that was given {@link UnknownFields#none} gets none.
   *
   * @throws IllegalArgumentException if it is another type of record, for which there is {@link
   *     #moveTo}
   */
  @SuppressWarnings("ReferenceEquality") // Only the very object is known to be as it was read.
  public Carried<T> with(T next) {
    String was = Records.typeName(value);
    String is = Records.typeName(Objects.requireNonNull(next, "value"));
    if (was != null && !was.equals(is)) {
      String name = Names.simple(was);
      String other = is == null ? next.getClass().getSimpleName() : Names.simple(is);
      if (is == null || !name.equals(other)) {
        throw new IllegalArgumentException(
            ("The value was a %s and is now a %s. Use moveTo if it should get the unknown fields of"
                    + " the %1$s, and otherwise Carried.of")
                .formatted(name, other));
      }
    }
    // What the present value holds, since the application may have masked or removed some of it.
    UnknownFields place = Records.placeOf(value);
    return PendingRemovals.originOf(place) == null
        ? followedBy(next, offered())
        : new Carried<>(next, place == lent ? lent : unknown());
  }

  /**
   * Wraps the next value. If the present one has no unknown fields of its own, a copy of it has
   * {@code none()} by accident and not by choice, so it still gets the wrapper's.
   */
  private Carried<T> followedBy(T next, UnknownFields fields) {
    return new Carried<>(next, fields, PendingRemovals.originOf(Records.placeOf(value)) == null);
  }

  /** What it lends to its value, which is only the paths if that wants no unknown fields. */
  private UnknownFields offered() {
    return wereMoved || !Records.wantsNoFields(value)
        ? lent
        : PendingRemovals.pending(null, PendingRemovals.pathsOf(lent));
  }

  /** The same unknown fields with the function's result; see {@link #with}. */
  public Carried<T> map(Function<? super T, ? extends T> function) {
    return with(function.apply(value));
  }

  /** Lets the mutator change a deep copy of the value. */
  public Carried<T> edit(Consumer<? super T> mutator) {
    T copy = new Copier(same -> same).copy(value);
    mutator.accept(copy);
    return followedBy(copy, offered());
  }

  /**
   * Passes the unknown fields to a value of another type. Its output then has all of them, also
   * those that writers add in future.
   *
   * @throws IllegalArgumentException if the other value has unknown fields of its own
   */
  @SuppressWarnings({"unchecked", "ReferenceEquality"}) // A view's copy is of its record's type.
  public <U> Carried<U> moveTo(U other) {
    UnknownFields moved = unknown();
    RecordView view = Records.view(Objects.requireNonNull(other, "value"));
    Origin own = view == null ? null : PendingRemovals.originOf(view.place());
    if (view == null || own == null || own == PendingRemovals.originOf(moved)) {
      return new Carried<>(other, moved, true);
    }
    if (!own.isEmpty()) {
      throw new IllegalArgumentException(
          "The other value has unknown fields of its own, which would be lost: " + own.names());
    }
    UnknownFields vacant = PendingRemovals.pending(null, PendingRemovals.pathsOf(view.place()));
    return new Carried<>((U) view.with(vacant), moved, true);
  }

  /** The top-level value's unknown fields. */
  public UnknownFields unknown() {
    RecordView view = value == null ? null : Records.view(value);
    UnknownFields place = view == null ? null : view.place();
    Origin origin = PendingRemovals.originOf(place);
    origin = origin != null ? origin : PendingRemovals.originOf(offered());
    if (view == null && value != null) {
      origin = origin != null ? origin.lentTo(value) : Records.originWithin(value);
    }
    UnknownFields all = PendingRemovals.pending(origin, PendingRemovals.pathsOf(place));
    for (FieldPath path : PendingRemovals.pathsOf(lent)) {
      all = PendingRemovals.adding(all, path);
    }
    return all;
  }

  /**
   * The same value less one unknown field; see {@link UnknownFields#without}. The value and the
   * records within it lose it at once, so they may go on alone.
   */
  @SuppressWarnings("unchecked") // A copy is of the type of its original.
  public Carried<T> without(String path) {
    FieldPath parsed = FieldPath.parse(path);
    UnknownFields offered = offered();
    T left = (T) Removal.applyWithin(value, PendingRemovals.originOf(offered), parsed);
    return followedBy(left == null ? value : left, PendingRemovals.adding(offered, parsed));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Carried<?> that
        && Objects.equals(value, that.value)
        && unknown().equals(that.unknown());
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(value);
  }

  @Override
  public String toString() {
    return "Carried[" + value + ", " + unknown() + "]";
  }
}
