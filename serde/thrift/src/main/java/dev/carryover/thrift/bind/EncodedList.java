package dev.carryover.thrift.bind;

import dev.carryover.spi.Cursor;
import dev.carryover.support.Fault;
import dev.carryover.support.ReadWithoutNulls;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.protocol.ProtocolReader;
import dev.carryover.thrift.protocol.ProtocolWriter;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.RandomAccess;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A list of numbers or strings that was checked, and is decoded when it is first used. It is
 * written by copying its bytes until it is changed.
 */
@SuppressWarnings("serial") // It is replaced when serialized.
final class EncodedList extends AbstractList<Object>
    implements RandomAccess, Serializable, ReadWithoutNulls {
  private BaseTypeCodec element;
  private byte[] bytes;
  private boolean compact;
  private int from;
  private int to;
  private int count;
  private boolean isChanged;
  private boolean wasIterated;

  /** Threads that share the list may each decode it, and get equal elements. */
  private volatile @Nullable ArrayList<Object> decoded;

  private EncodedList(BaseTypeCodec element, StructReader in, int from, int count) {
    this.element = element;
    this.bytes = in.keptBytes();
    this.compact = in.compact;
    this.from = from;
    this.to = in.position;
    this.count = count;
  }

  /**
   * Passes over the elements. Null if they must be read one by one: they are of another kind, are
   * not spelled as they would be written, or are bad.
   */
  static @Nullable EncodedList read(StructReader in, BaseTypeCodec element, int count) {
    int from = in.position;
    if (arePlain(in, element, count) && !in.irregular) {
      return new EncodedList(element, in, from, count);
    }
    in.position = from;
    return null;
  }

  private static boolean arePlain(ProtocolReader in, BaseTypeCodec element, int count) {
    try {
      if (element == BaseTypeCodec.STRING) {
        for (int i = 0; i < count; i++) {
          int from = in.blob();
          if (!Cursor.isUtf8(in.bytes, from, in.position - from)) {
            return false;
          }
        }
        return true;
      } else if (element.protocolMethod() != null) {
        in.skipElements(element.type().wire(), count);
        return true;
      }
      return false;
    } catch (Fault reportedWithItsIndexWhenRead) {
      return false;
    }
  }

  boolean isAsRead() {
    return !isChanged;
  }

  /** Writes it with its header if its bytes still stand for it, and tells whether they do. */
  boolean copyTo(ProtocolWriter out, ThriftCodec codec, IdlType target) {
    boolean copies =
        !isChanged && codec == element && target == element.type() && out.compact == compact;
    if (copies) {
      out.items(target.wire(), count);
      out.putRange(bytes, from, to);
    }
    return copies;
  }

  private List<Object> items() {
    ArrayList<Object> items = decoded;
    return items != null ? items : decode();
  }

  private List<Object> decode() {
    ProtocolReader in = new ProtocolReader(bytes, from, compact);
    ArrayList<Object> items = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      items.add(element.read(in));
    }
    decoded = items;
    return items;
  }

  /** Iterators and sublists change it through these methods too. */
  private List<Object> toChange() {
    isChanged = true;
    return items();
  }

  @Override
  public int size() {
    return isChanged ? items().size() : count;
  }

  @Override
  public Object get(int index) {
    return items().get(index);
  }

  /**
   * Most lists are gone through once, so the first iterator decodes as it goes and keeps nothing. A
   * class for each kind of number lets the JIT remove the box from the caller's loop.
   */
  @Override
  public Iterator<Object> iterator() {
    if (wasIterated || decoded != null) {
      return super.iterator();
    }
    wasIterated = true;
    return switch (element) {
      case INT ->
          new Walk(this) {
            @Override
            public Object next() {
              return advance() ? (Object) in.i32() : current();
            }
          };
      case LONG ->
          new Walk(this) {
            @Override
            public Object next() {
              return advance() ? (Object) in.i64() : current();
            }
          };
      case DOUBLE ->
          new Walk(this) {
            @Override
            public Object next() {
              return advance() ? (Object) in.f64() : current();
            }
          };
      default -> new Walk(this);
    };
  }

  private static class Walk implements Iterator<Object> {
    EncodedList list;
    ProtocolReader in;
    private int next;
    private int expectedCount;
    private boolean mayRemove;

    Walk(EncodedList list) {
      this.list = list;
      this.in = new ProtocolReader(list.bytes, list.from, list.compact);
      this.expectedCount = list.modCount;
    }

    @Override
    public boolean hasNext() {
      return next != list.size();
    }

    @Override
    public Object next() {
      return advance() ? list.element.read(in) : current();
    }

    /** Tells whether the element is still the one in the bytes. */
    final boolean advance() {
      requireNoOtherChange();
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      next++;
      mayRemove = true;
      return !list.isChanged;
    }

    final Object current() {
      return list.get(next - 1);
    }

    @Override
    public void remove() {
      if (!mayRemove) {
        throw new IllegalStateException();
      }
      requireNoOtherChange();
      list.remove(--next);
      mayRemove = false;
      expectedCount = list.modCount;
    }

    private void requireNoOtherChange() {
      if (list.modCount != expectedCount) {
        throw new ConcurrentModificationException();
      }
    }
  }

  @Override
  public Object set(int index, Object item) {
    return toChange().set(index, item);
  }

  @Override
  public void add(int index, Object item) {
    toChange().add(index, item);
    modCount++;
  }

  @Override
  public boolean addAll(int index, Collection<?> more) {
    modCount++;
    return toChange().addAll(index, more);
  }

  @Override
  public boolean addAll(Collection<?> more) {
    return addAll(size(), more);
  }

  @Override
  public Object remove(int index) {
    modCount++;
    return toChange().remove(index);
  }

  @Override
  public boolean removeIf(Predicate<? super Object> filter) {
    boolean removed = toChange().removeIf(filter);
    modCount += removed ? 1 : 0;
    return removed;
  }

  @Override
  public boolean removeAll(Collection<?> unwanted) {
    return removeIf(unwanted::contains);
  }

  @Override
  public boolean retainAll(Collection<?> wanted) {
    return removeIf(item -> !wanted.contains(item));
  }

  @Override
  protected void removeRange(int start, int end) {
    modCount++;
    toChange().subList(start, end).clear();
  }

  @Override
  public Object[] toArray() {
    return items().toArray();
  }

  private Object writeReplace() {
    return new ArrayList<>(items());
  }
}
