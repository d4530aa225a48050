package dev.carryover.protobuf.record;

import dev.carryover.support.LazyList;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The application's list of immutable values that were read. The first change copies them to an
 * ordinary list, so that until then writing need not compare them with what was seen.
 */
@SuppressWarnings("serial") // It is replaced when serialized.
final class CopyOnChangeList extends LazyList {
  private List<?> seen;
  private @Nullable List<Object> changed;

  CopyOnChangeList(List<?> seen) {
    this.seen = seen;
  }

  /** What a list was read as, if it is one of these and has not changed since. */
  static @Nullable List<?> unchanged(Object list) {
    return list instanceof CopyOnChangeList read && read.changed == null ? read.seen : null;
  }

  @Override
  public int size() {
    return changed == null ? seen.size() : changed.size();
  }

  @Override
  public Object get(int index) {
    return changed == null ? seen.get(index) : changed.get(index);
  }

  @Override
  public Iterator<Object> iterator() {
    if (!(unchanged(this) instanceof SeenNumbers read)) {
      return new Walk();
    }
    long[] numbers = read.numbers();
    return switch (read.codec.box) {
      case LONG ->
          new Walk() {
            @Override
            public Object next() {
              return changed != null ? super.next() : (Object) numbers[advance()];
            }
          };
      case DOUBLE ->
          new Walk() {
            @Override
            public Object next() {
              return changed != null
                  ? super.next()
                  : (Object) Double.longBitsToDouble(numbers[advance()]);
            }
          };
      default -> new Walk();
    };
  }

  @Override
  protected List<Object> toChange() {
    if (changed == null) {
      changed = new ArrayList<>(seen);
    }
    return changed;
  }
}
