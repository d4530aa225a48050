package dev.carryover.avro.read;

import dev.carryover.avro.bind.AvroArray;
import dev.carryover.avro.bind.AvroMap;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.support.IdentityKey;
import dev.carryover.support.LazyList;
import dev.carryover.support.ReadWithoutNulls;
import dev.carryover.support.Values;
import java.io.Serializable;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericArray;
import org.jspecify.annotations.Nullable;

/**
 * A list or map that was checked but not decoded. Until the application looks inside, it is written
 * by copying its bytes.
 */
public final class LazyPart {
  private static final AtomicReferenceFieldUpdater<LazyPart, Object> DECODED =
      AtomicReferenceFieldUpdater.newUpdater(LazyPart.class, Object.class, "decoded");

  /**
   * A field that holds such a value. If the application keeps reading it, it is decoded at once.
   */
  static final class Site {
    private static final int MAX_DECODED = 256;

    /** Each level of a tree is checked again when it is decoded, and takes the stack to decode. */
    private static final int MAX_DEPTH = 32;

    private final Schema wire;
    private final AvroShape shape;
    private final AvroLayouts layouts;
    private final boolean holdsRecords;

    // A race only compiles twice, loses a count or compares two schemas again.
    private ReadCompiler.@Nullable Reader reader;
    private int decoded;
    private @Nullable IdentityKey alike;

    Site(Schema wire, AvroShape shape, AvroLayouts layouts) {
      this.wire = wire;
      this.shape = shape;
      this.layouts = layouts;
      this.holdsRecords = shape.holdsRecords();
    }

    /** Called by generated code. */
    boolean defers(AvroMessage in) {
      return decoded < MAX_DECODED && isOrdinary(in);
    }

    /** A record with marks has all its values compared with their bytes when it is written. */
    private static boolean isOrdinary(AvroMessage in) {
      return in.marks == 0 && in.deepest() <= MAX_DEPTH;
    }

    /** Called by generated code, after it has checked the value. */
    @Nullable Object defer(AvroMessage in, int from) {
      if (!isOrdinary(in)) {
        in.position = from;
        in.marks = 0;
        return reader().read(in);
      }
      in.keepBytes();
      LazyPart value = new LazyPart(this, in, from, in.position);
      return shape instanceof AvroArray ? value.asList() : new AsMap(value);
    }

    /** Called by generated code. */
    ReadCompiler.Reader reader() {
      ReadCompiler.Reader known = reader;
      if (known == null) {
        known = ReadCompiler.part(wire, shape, layouts);
        reader = known;
      }
      return known;
    }

    private boolean isAlike(Schema own, Schema target) {
      IdentityKey known = alike;
      if ((target == wire && own == shape.schema())
          || (known != null && known.first() == own && known.second() == target)) {
        return true;
      }
      boolean same =
          SchemaTypes.sameEncoding(wire, target) && SchemaTypes.sameEncoding(shape.schema(), own);
      alike = same ? new IdentityKey(own, target) : known;
      return same;
    }
  }

  private Site site;
  public AvroMessage source;
  public int from;
  public int to;

  @SuppressWarnings("UnusedVariable") // Set through DECODED.
  private volatile @Nullable Object decoded;

  private LazyPart(Site site, AvroMessage source, int from, int to) {
    this.site = site;
    this.source = source;
    this.from = from;
    this.to = to;
  }

  /** Whether the value's decoding can wait. */
  static boolean suits(Schema wire, AvroShape shape, AvroLayouts layouts) {
    return (shape instanceof AvroArray || shape instanceof AvroMap)
        && layouts.mirrorsBytes(shape)
        && !(shape.kind() == AvroShape.Kind.DERIVED && holdsNull(wire));
  }

  /** A class may rule nulls out, and takes {@link ReadWithoutNulls} at its word. */
  private static boolean holdsNull(Schema type) {
    return switch (type.getType()) {
      case ARRAY -> holdsNull(type.getElementType());
      case MAP -> holdsNull(type.getValueType());
      case UNION -> type.getTypes().stream().anyMatch(LazyPart::holdsNull);
      default -> type.getType() == Schema.Type.NULL;
    };
  }

  /** The ordinary list or map that a value stands for, or any other value itself. */
  public static @Nullable Object resolved(@Nullable Object value) {
    LazyPart lazy = of(value);
    return lazy == null ? value : lazy.decoded();
  }

  private static @Nullable LazyPart of(@Nullable Object value) {
    if (value instanceof AsList list) {
      return list.value;
    }
    return value instanceof AsMap map ? map.value : null;
  }

  /** A copy of a list or map that is still undecoded, or null for any other value. */
  public static @Nullable Object copyOf(Object value) {
    if (value instanceof AsList list && list.value.decoded == null) {
      return list.value.twin().asList();
    }
    return value instanceof AsMap map && map.value.decoded == null
        ? new AsMap(map.value.twin())
        : null;
  }

  private AsList asList() {
    return site.shape.kind() == AvroShape.Kind.GENERIC ? new AsArray(this) : new AsList(this);
  }

  private LazyPart twin() {
    return new LazyPart(site, source, from, to);
  }

  /**
   * The value's bytes, if it is still undecoded and they mean the same under the target.
   *
   * @param own the schema of the member that holds the value now
   */
  public static @Nullable LazyPart bytesOf(@Nullable Object value, Schema own, Schema target) {
    LazyPart lazy = of(value);
    return lazy != null && lazy.decoded == null && lazy.site.isAlike(own, target) ? lazy : null;
  }

  public boolean holdsRecords() {
    return site.holdsRecords;
  }

  /** Threads may share a value that none of them changes, so all get the same copy. */
  private Object decoded() {
    if (decoded == null) {
      DECODED.compareAndSet(this, null, source.readPart(site.reader(), from));
      site.decoded = Math.min(site.decoded + 1, Site.MAX_DECODED);
    }
    return Objects.requireNonNull(decoded);
  }

  /**
   * Only a shallow copy by {@code GenericData.Record}'s constructor shows this to an application.
   */
  @SuppressWarnings("serial") // It is replaced when serialized.
  private static final class AsArray extends AsList implements GenericArray<Object> {
    AsArray(LazyPart value) {
      super(value);
    }

    @Override
    public Schema getSchema() {
      return super.value.site.shape.schema();
    }

    @Override
    public @Nullable Object peek() {
      return null;
    }

    @Override
    public void reverse() {
      Collections.reverse(this);
    }
  }

  @SuppressWarnings("serial") // It is replaced when serialized.
  private static class AsList extends LazyList {
    private LazyPart value;

    AsList(LazyPart value) {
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
    protected List<Object> toChange() {
      return items();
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
  }

  @SuppressWarnings("serial") // It is replaced when serialized.
  private static final class AsMap extends AbstractMap<Object, Object>
      implements Serializable, Values.SpecialMap, ReadWithoutNulls {
    private LazyPart value;

    AsMap(LazyPart value) {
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
