package dev.carryover.avro.read;

import dev.carryover.avro.bind.AvroArray;
import dev.carryover.avro.bind.AvroMap;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.wire.AvroInput;
import dev.carryover.avro.wire.AvroOutput;
import dev.carryover.support.ReadWithoutNulls;
import dev.carryover.support.Values;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Predicate;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A list or map of plain scalars that was checked but not decoded. Until the application looks
 * inside, it is written by copying its bytes.
 */
public final class LazyCollection {
  private static final AtomicReferenceFieldUpdater<LazyCollection, Object> DECODED =
      AtomicReferenceFieldUpdater.newUpdater(LazyCollection.class, Object.class, "decoded");

  /**
   * A field that holds such a value. If the application keeps reading it, it is decoded at once.
   */
  static final class Site {
    static final int MAX_DECODED = 256;

    private final Schema wire;
    private final AvroShape shape;
    private final Schema.Type element;
    private volatile ReadCompiler.@Nullable Reader reader;
    private int decoded; // A race only loses a count.

    Site(Schema wire, AvroShape shape) {
      this.wire = wire;
      this.shape = shape;
      this.element = elementOf(wire).getType();
    }

    /** Called by generated code. */
    boolean defers() {
      return decoded < MAX_DECODED;
    }

    /** Called by generated code, after it has skipped the value. */
    Object defer(TrackingInput in, int from) {
      LazyCollection value = new LazyCollection(this, in.source, from, in.position);
      if (shape instanceof AvroMap && (in.marks & AvroInput.REDUCED) != 0) {
        return value.decoded(); // Keys that are not UTF-8 may merge, which must fail the read.
      }
      return shape instanceof AvroArray ? new AsList(value) : new AsMap(value);
    }

    private Object decode(AvroInput in) {
      ReadCompiler.Reader known = reader;
      if (known == null) {
        known = ReadCompiler.plain(wire, shape);
        reader = known;
      }
      decoded = Math.min(decoded + 1, MAX_DECODED);
      return Objects.requireNonNull(known.read(in));
    }
  }

  private Site site;
  private AvroMessage source;
  private int from;
  private int to;

  @SuppressWarnings("UnusedVariable") // Set through DECODED.
  private volatile @Nullable Object decoded;

  private LazyCollection(Site site, AvroMessage source, int from, int to) {
    this.site = site;
    this.source = source;
    this.from = from;
    this.to = to;
  }

  /** Whether the shape is a list or map that holds just what the schema's bytes say. */
  public static boolean suits(Schema wire, AvroShape shape) {
    return switch (wire.getType()) {
      case ARRAY ->
          shape instanceof AvroArray list
              && ScalarReads.isAsWritten(elementOf(wire), list.element());
      case MAP ->
          shape instanceof AvroMap map
              && map.key().adapter() == null
              && ScalarReads.isAsWritten(elementOf(wire), map.value());
      default -> false;
    };
  }

  public static Schema elementOf(Schema container) {
    return container.getType() == Schema.Type.MAP
        ? container.getValueType()
        : container.getElementType();
  }

  /** The ordinary list or map that a value stands for, or any other value itself. */
  static @Nullable Object resolved(@Nullable Object value) {
    return value instanceof AsList list
        ? list.items()
        : value instanceof AsMap map ? map.entries() : value;
  }

  /** A copy of a list or map that is still undecoded, or null for any other value. */
  public static @Nullable Object copyOf(Object value) {
    if (value instanceof AsList list && list.value.decoded == null) {
      return new AsList(list.value.twin());
    }
    return value instanceof AsMap map && map.value.decoded == null
        ? new AsMap(map.value.twin())
        : null;
  }

  private LazyCollection twin() {
    return new LazyCollection(site, source, from, to);
  }

  /** Called by generated code. Writes a list's bytes if they stand for it, and tells if so. */
  public static boolean copyList(AvroOutput out, @Nullable Object value, Schema.Type element) {
    return value instanceof AsList list && list.value.copyTo(out, element);
  }

  /** Called by generated code. A key's entries are sorted, so they are never copied. */
  public static boolean copyMap(AvroOutput out, @Nullable Object value, Schema.Type element) {
    return value instanceof AsMap map && !out.sortsMaps && map.value.copyTo(out, element);
  }

  private boolean copyTo(AvroOutput out, Schema.Type element) {
    boolean copies = decoded == null && site.element == element && !source.irregular;
    if (copies) {
      out.putRange(source.bytes, from, to);
    }
    return copies;
  }

  /** Threads may share a value that none of them changes, so all get the same copy. */
  private Object decoded() {
    if (decoded == null) {
      AvroInput in = new AvroInput(source.bytes, from);
      Object value = site.decode(in);
      if (in.irregular) {
        source.irregular = true; // Skipping cannot see that a map repeats a key.
      }
      DECODED.compareAndSet(this, null, value);
    }
    return Objects.requireNonNull(decoded);
  }

  @SuppressWarnings("serial") // It is replaced when serialized.
  private static final class AsList extends AbstractList<Object>
      implements RandomAccess, Serializable, ReadWithoutNulls {
    private LazyCollection value;

    AsList(LazyCollection value) {
      this.value = value;
    }

    @SuppressWarnings("unchecked") // Its site reads a list.
    private List<Object> items() {
      return (List<Object>) value.decoded();
    }

    @Override
    public int size() {
      return items().size();
    }

    @Override
    public Object get(int index) {
      return items().get(index);
    }

    @Override
    public Object set(int index, Object item) {
      return items().set(index, item);
    }

    @Override
    public void add(int index, Object item) {
      items().add(index, item);
    }

    @Override
    public Object remove(int index) {
      return items().remove(index);
    }

    @Override
    public boolean removeIf(Predicate<? super Object> filter) {
      return items().removeIf(filter);
    }

    @Override
    public Iterator<Object> iterator() {
      return items().iterator();
    }

    @Override
    public ListIterator<Object> listIterator(int index) {
      return items().listIterator(index);
    }

    @Override
    public List<Object> subList(int start, int end) {
      return items().subList(start, end);
    }

    @Override
    public void clear() {
      items().clear();
    }

    private Object writeReplace() {
      return items();
    }
  }

  @SuppressWarnings("serial") // It is replaced when serialized.
  private static final class AsMap extends AbstractMap<Object, Object>
      implements Serializable, Values.SpecialMap, ReadWithoutNulls {
    private LazyCollection value;

    AsMap(LazyCollection value) {
      this.value = value;
    }

    @SuppressWarnings("unchecked") // Its site reads a map.
    private Map<Object, Object> entries() {
      return (Map<Object, Object>) value.decoded();
    }

    @Override
    public Map<Object, Object> emptyCopy() {
      return Values.emptyLike(entries());
    }

    @Override
    public Set<Entry<Object, Object>> entrySet() {
      return entries().entrySet();
    }

    @Override
    public Set<Object> keySet() {
      return entries().keySet();
    }

    @Override
    public boolean containsKey(Object key) {
      return entries().containsKey(key);
    }

    @Override
    public @Nullable Object get(Object key) {
      return entries().get(key);
    }

    @Override
    public @Nullable Object put(Object key, Object item) {
      return entries().put(key, item);
    }

    @Override
    public @Nullable Object remove(Object key) {
      return entries().remove(key);
    }

    private Object writeReplace() {
      return entries();
    }
  }
}
