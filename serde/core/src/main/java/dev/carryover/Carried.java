package dev.carryover;

import dev.carryover.carry.Copier;
import dev.carryover.carry.FieldPath;
import dev.carryover.carry.PendingRemovals;
import dev.carryover.carry.Records;
import dev.carryover.carry.Removal;
import dev.carryover.spi.Origin;
import dev.carryover.spi.RecordView;
import dev.carryover.support.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A top-level value together with the unknown fields that its type has no place for. Read with
 * {@link CarryoverSerde#wrapping}, and keep the wrapper until you write. The records within the
 * value need places of their own.
 */
public final class Carried<T> {
  private final T value;

  /** For the value unless it has its own, and with the paths to remove from it. */
  private final UnknownFields lent;

  private Carried(T value, UnknownFields lent) {
    this.value = value;
    this.lent = lent;
  }

  /** Wraps a value that the application made itself, or that holds its own unknown fields. */
  public static <T> Carried<T> of(T fresh) {
    return new Carried<>(Objects.requireNonNull(fresh, "value"), UnknownFields.none());
  }

  /** The value. It is null only for a body that says null, which a top-level union can. */
  public T value() {
    return value;
  }

  /**
   * The same unknown fields with another value of the same type.
   *
   * @throws IllegalArgumentException if it is another type of record, for which there is {@link
   *     #moveTo}
   */
  public Carried<T> with(T next) {
    String was = typeOf(value);
    String is = typeOf(Objects.requireNonNull(next, "value"));
    if (was != null && !was.equals(is)) {
      throw new IllegalArgumentException(
          ("The value was a %s and is now a %s. Use moveTo if it should get the unknown fields of"
                  + " the %1$s, and otherwise Carried.of")
              .formatted(was, is == null ? next.getClass().getSimpleName() : is));
    }
    return new Carried<>(next, toLend());
  }

  /** What the present value holds, since the application may have masked or removed some of it. */
  @SuppressWarnings("ReferenceEquality") // Only the very object is known to be as it was read.
  private UnknownFields toLend() {
    RecordView view = value == null ? null : Records.view(value);
    UnknownFields place = view == null ? null : view.place();
    return place == lent || PendingRemovals.originOf(place) == null ? lent : unknown();
  }

  private static @Nullable String typeOf(@Nullable Object value) {
    String name = Records.typeName(value);
    return name == null ? null : Names.simple(name);
  }

  /** The same unknown fields with the function's result; see {@link #with}. */
  public Carried<T> map(Function<? super T, ? extends T> function) {
    return with(function.apply(value));
  }

  /** Lets the mutator change a deep copy of the value. */
  public Carried<T> edit(Consumer<? super T> mutator) {
    T copy = new Copier(same -> same).copy(value);
    mutator.accept(copy);
    return new Carried<>(copy, lent);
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
      return new Carried<>(other, moved);
    }
    if (!own.isEmpty()) {
      throw new IllegalArgumentException(
          "The other value has unknown fields of its own, which would be lost: " + own.names());
    }
    List<@Nullable Object> values = new ArrayList<>();
    view.fields().forEach(any -> values.add(view.get(values.size())));
    UnknownFields vacant = PendingRemovals.pending(null, PendingRemovals.pathsOf(view.place()));
    return new Carried<>((U) view.with(values, vacant), moved);
  }

  /** The top-level value's unknown fields. */
  public UnknownFields unknown() {
    RecordView view = value == null ? null : Records.view(value);
    UnknownFields place = view == null ? null : view.place();
    Origin origin = PendingRemovals.originOf(place);
    origin = origin != null ? origin : PendingRemovals.originOf(lent);
    if (view == null && value != null) {
      origin = origin != null ? origin.lentTo(value) : Records.originWithin(value);
    }
    return PendingRemovals.pending(
        origin,
        Stream.of(place, lent).flatMap(each -> PendingRemovals.pathsOf(each).stream()).toList());
  }

  /**
   * The same value less one unknown field; see {@link UnknownFields#without}. The value and the
   * records within it lose it at once, so they may go on alone.
   */
  @SuppressWarnings("unchecked") // A copy is of the type of its original.
  public Carried<T> without(String path) {
    FieldPath parsed = FieldPath.parse(path);
    Origin origin = PendingRemovals.originOf(lent);
    Removal.check(value, origin, parsed);
    T left = (T) Removal.applyWithin(value, origin, parsed);
    return new Carried<>(left == null ? value : left, PendingRemovals.adding(lent, parsed));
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
