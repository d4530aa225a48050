package dev.carryover.support;

import java.util.Collection;
import java.util.List;

/** A list that stands for part of a message, and passes every change on to an ordinary list. */
@SuppressWarnings("serial") // It is replaced when serialized.
public abstract class LazyList extends ReadList {
  /** Comes before every change. From then on, the list that it gives holds the elements. */
  protected abstract List<Object> toChange();

  @Override
  public final Object set(int index, Object item) {
    return toChange().set(index, item);
  }

  @Override
  public final void add(int index, Object item) {
    toChange().add(index, item);
    modCount++;
  }

  @Override
  public final boolean addAll(int index, Collection<?> more) {
    modCount++;
    return toChange().addAll(index, more);
  }

  @Override
  public final boolean addAll(Collection<?> more) {
    return addAll(size(), more);
  }

  @Override
  public final Object remove(int index) {
    modCount++;
    return toChange().remove(index);
  }

  /** Avro's own list would move all the later elements for each one that goes. */
  @Override
  protected final void removeRange(int start, int end) {
    modCount++;
    List<Object> items = toChange();
    int kept = start;
    for (int i = end; i < items.size(); i++) {
      items.set(kept++, items.get(i));
    }
    while (items.size() > kept) {
      items.remove(items.size() - 1);
    }
  }
}
