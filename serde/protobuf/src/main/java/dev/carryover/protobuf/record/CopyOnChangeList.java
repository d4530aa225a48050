package dev.carryover.protobuf.record;

import dev.carryover.support.ReadWithoutNulls;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * The application's list of immutable values that were read. The first change copies them to an
 * ordinary list, so that until then writing need not compare them with what was seen.
 */
@SuppressWarnings("serial") // It is replaced when serialized.
final class CopyOnChangeList extends AbstractList<Object>
    implements RandomAccess, Serializable, ReadWithoutNulls {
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

  /**
   * With a class for each of the two largest boxes, the JIT knows which one an application's loop
   * gets, and need not allocate it.
   */
  @Override
  public Iterator<Object> iterator() {
    if (!(unchanged(this) instanceof SeenNumbers read)) {
      return new Items();
    }
    long[] numbers = read.numbers();
    return switch (read.codec.box) {
      case LONG ->
          new Items() {
            @Override
            public Object next() {
              return changed != null ? super.next() : (Object) numbers[advance()];
            }
          };
      case DOUBLE ->
          new Items() {
            @Override
            public Object next() {
              return changed != null
                  ? super.next()
                  : (Object) Double.longBitsToDouble(numbers[advance()]);
            }
          };
      default -> new Items();
    };
  }

  private class Items implements Iterator<Object> {
    private int next;
    private int end = size();
    private boolean mayRemove;
    private int expectedCount = modCount;

    @Override
    public boolean hasNext() {
      return next < end;
    }

    @Override
    public Object next() {
      return get(advance());
    }

    int advance() {
      requireUnchanged();
      if (next >= end) {
        throw new NoSuchElementException();
      }
      mayRemove = true;
      return next++;
    }

    @Override
    public void remove() {
      if (!mayRemove) {
        throw new IllegalStateException("There is no element to remove");
      }
      requireUnchanged();
      CopyOnChangeList.this.remove(--next);
      end--;
      mayRemove = false;
      expectedCount = modCount;
    }

    private void requireUnchanged() {
      if (modCount != expectedCount) {
        throw new ConcurrentModificationException();
      }
    }
  }

  @Override
  public Object set(int index, Object item) {
    return changing().set(index, item);
  }

  @Override
  public void add(int index, Object item) {
    changing().add(index, item);
    modCount++;
  }

  @Override
  public Object remove(int index) {
    modCount++;
    return changing().remove(index);
  }

  private List<Object> changing() {
    if (changed == null) {
      changed = new ArrayList<>(seen);
    }
    return changed;
  }

  /** Java serialization stores an ordinary list. */
  private Object writeReplace() {
    return new ArrayList<>(this);
  }
}
