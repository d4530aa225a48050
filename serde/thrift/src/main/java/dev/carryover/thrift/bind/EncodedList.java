package dev.carryover.thrift.bind;

import dev.carryover.spi.Cursor;
import dev.carryover.support.Fault;
import dev.carryover.support.LazyList;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.protocol.ProtocolReader;
import dev.carryover.thrift.protocol.ProtocolWriter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A list of numbers or strings that was checked, and is decoded when it is first used. It is
 * written by copying its bytes until it is changed.
 */
@SuppressWarnings("serial") // It is replaced when serialized.
final class EncodedList extends LazyList {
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

  @Override
  protected List<Object> toChange() {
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
   * Most lists are gone through once, so the first iterator decodes as it goes and keeps nothing.
   */
  @Override
  public Iterator<Object> iterator() {
    if (wasIterated || decoded != null) {
      return super.iterator();
    }
    wasIterated = true;
    ProtocolReader in = new ProtocolReader(bytes, from, compact);
    return switch (element) {
      case INT ->
          new Walk() {
            @Override
            public Object next() {
              int index = advance();
              return isChanged ? get(index) : (Object) in.i32();
            }
          };
      case LONG ->
          new Walk() {
            @Override
            public Object next() {
              int index = advance();
              return isChanged ? get(index) : (Object) in.i64();
            }
          };
      case DOUBLE ->
          new Walk() {
            @Override
            public Object next() {
              int index = advance();
              return isChanged ? get(index) : (Object) in.f64();
            }
          };
      default ->
          new Walk() {
            @Override
            public Object next() {
              int index = advance();
              return isChanged ? get(index) : element.read(in);
            }
          };
    };
  }

  @Override
  public Object[] toArray() {
    return items().toArray();
  }
}
