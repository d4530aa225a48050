package dev.carryover.support;

import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.RandomAccess;
import java.util.function.Predicate;

/** A list that a format gives the application, which can use it as it would an ArrayList. */
@SuppressWarnings("serial") // It is replaced when serialized.
public abstract class ReadList extends AbstractList<Object>
    implements RandomAccess, Serializable, ReadWithoutNulls {

  @Override
  public Iterator<Object> iterator() {
    return new Walk();
  }

  /** With a subclass for each kind of number, the JIT can remove the box from the caller's loop. */
  public class Walk implements Iterator<Object> {
    private int next;
    private int end = size();
    private boolean mayRemove;
    private int expectedCount = modCount;

    @Override
    public final boolean hasNext() {
      return next != (modCount == expectedCount ? end : size());
    }

    @Override
    public Object next() {
      return get(advance());
    }

    /** Passes the next element and gives its index. */
    protected final int advance() {
      requireNoOtherChange();
      if (next >= end) {
        throw new NoSuchElementException();
      }
      mayRemove = true;
      return next++;
    }

    @Override
    public final void remove() {
      if (!mayRemove) {
        throw new IllegalStateException("There is no element to remove");
      }
      requireNoOtherChange();
      ReadList.this.remove(--next);
      end--;
      mayRemove = false;
      expectedCount = modCount;
    }

    private void requireNoOtherChange() {
      if (modCount != expectedCount) {
        throw new ConcurrentModificationException();
      }
    }
  }

  /** Removing through an iterator would move all the later elements each time. */
  @Override
  public final boolean removeIf(Predicate<? super Object> filter) {
    BitSet unwanted = new BitSet();
    int size = 0;
    for (Object item : this) {
      unwanted.set(size++, filter.test(item));
    }
    int kept = unwanted.nextSetBit(0);
    if (kept < 0) {
      return false;
    }
    for (int i = unwanted.nextClearBit(kept); i < size; i = unwanted.nextClearBit(i + 1)) {
      set(kept++, get(i));
    }
    removeRange(kept, size);
    return true;
  }

  @Override
  public final boolean removeAll(Collection<?> unwanted) {
    return removeIf(unwanted::contains);
  }

  @Override
  public final boolean retainAll(Collection<?> wanted) {
    return removeIf(item -> !wanted.contains(item));
  }

  /** Java serialization stores an ordinary list, and nothing else of the message. */
  protected final Object writeReplace() {
    return new ArrayList<>(this);
  }
}
