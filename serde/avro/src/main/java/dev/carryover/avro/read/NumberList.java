package dev.carryover.avro.read;

import dev.carryover.avro.wire.AvroInput;
import dev.carryover.avro.wire.AvroOutput;
import dev.carryover.avro.wire.NumberKind;
import dev.carryover.support.ReadList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericArray;
import org.jspecify.annotations.Nullable;

/** A mutable list that keeps its numbers unboxed, so that a long one costs no object for each. */
@SuppressWarnings("serial") // It is replaced when serialized.
public final class NumberList extends ReadList implements GenericArray<Object> {
  private static final byte[] EMPTY = {};

  private Schema schema;
  private NumberKind kind;

  /** The numbers as Avro lays out floats. Those stay in their message until the list changes. */
  private byte[] data = EMPTY;

  private int offset;
  private int size;

  /** The message that holds this list's encoding, until the list changes. */
  private byte @Nullable [] encoded;

  private int encodedFrom;
  private int encodedTo;

  private NumberList(Schema schema, NumberKind kind) {
    this.schema = schema;
    this.kind = kind;
  }

  /** Called by generated code. */
  static Object read(AvroInput in, Schema schema, NumberKind kind) {
    NumberList list = new NumberList(schema, kind);
    boolean owned = in instanceof AvroMessage message && message.hasBytes();
    list.encodedFrom = in.position;
    for (int n = in.firstBlock(kind.leastBytes); n > 0; n = in.nextBlock(kind.leastBytes)) {
      if (owned && list.size == 0 && !kind.isVarint()) {
        list.data = in.bytes;
        list.offset = in.take(n * kind.width);
      } else {
        list.reserve(n);
        list.readBlock(in, n);
      }
      list.size += n;
    }
    list.encoded = owned && !in.irregular ? in.bytes : null;
    list.encodedTo = in.position;
    return list;
  }

  private void readBlock(AvroInput in, int count) {
    byte[] into = data;
    int from = size * kind.width;
    int to = from + count * kind.width;
    switch (kind) {
      case INT -> {
        for (int at = from; at < to; at += 4) {
          AvroInput.INT.set(into, at, in.readInt());
        }
      }
      case LONG -> {
        for (int at = from; at < to; at += 8) {
          AvroInput.LONG.set(into, at, in.readLong());
        }
      }
      case FLOAT, DOUBLE -> System.arraycopy(in.bytes, in.take(to - from), into, from, to - from);
    }
  }

  /** An equal list that changes on its own. The two share only what lies in the message. */
  public NumberList copy() {
    NumberList copy = new NumberList(schema, kind);
    copy.data = offset != 0 ? data : Arrays.copyOf(data, size * kind.width);
    copy.offset = offset;
    copy.size = size;
    copy.encoded = encoded;
    copy.encodedFrom = encodedFrom;
    copy.encodedTo = encodedTo;
    return copy;
  }

  /** Copies the bytes that the list was read from, and tells whether they still stand for it. */
  public boolean copyTo(AvroOutput out, NumberKind wanted) {
    byte[] bytes = encoded;
    if (bytes == null || kind != wanted) {
      return false;
    }
    out.putRange(bytes, encodedFrom, encodedTo);
    return true;
  }

  @Override
  public Schema getSchema() {
    return schema;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Object get(int index) {
    Objects.checkIndex(index, size);
    return switch (kind) {
      case INT -> (Object) intAt(index);
      case LONG -> (Object) longAt(index);
      case FLOAT -> (Object) Float.intBitsToFloat(intAt(index));
      case DOUBLE -> (Object) Double.longBitsToDouble(longAt(index));
    };
  }

  private int intAt(int index) {
    return (int) AvroInput.INT.get(data, offset + 4 * index);
  }

  private long longAt(int index) {
    return (long) AvroInput.LONG.get(data, offset + 8 * index);
  }

  @Override
  public Iterator<Object> iterator() {
    return switch (kind) {
      case INT ->
          new Walk() {
            @Override
            public Object next() {
              return intAt(advance());
            }
          };
      case LONG ->
          new Walk() {
            @Override
            public Object next() {
              return longAt(advance());
            }
          };
      case FLOAT ->
          new Walk() {
            @Override
            public Object next() {
              return Float.intBitsToFloat(intAt(advance()));
            }
          };
      case DOUBLE ->
          new Walk() {
            @Override
            public Object next() {
              return Double.longBitsToDouble(longAt(advance()));
            }
          };
    };
  }

  private long bitsOf(Object number) {
    return switch (kind) {
      case INT -> (long) (Integer) number;
      case LONG -> number instanceof Integer small ? (long) small : (long) (Long) number;
      case FLOAT -> (long) Float.floatToRawIntBits((Float) number);
      case DOUBLE -> Double.doubleToRawLongBits((Double) number);
    };
  }

  private void store(int index, long bits) {
    if (kind.width == 4) {
      AvroInput.INT.set(data, 4 * index, (int) bits);
    } else {
      AvroInput.LONG.set(data, 8 * index, bits);
    }
  }

  @Override
  public Object set(int index, Object number) {
    Object previous = get(index);
    long bits = bitsOf(number);
    reserve(0);
    store(index, bits);
    return previous;
  }

  @Override
  public void add(int index, Object number) {
    Objects.checkIndex(index, size + 1);
    long bits = bitsOf(number);
    move(index, index + 1);
    store(index, bits);
  }

  @Override
  public Object remove(int index) {
    Object previous = get(index);
    removeRange(index, index + 1);
    return previous;
  }

  @Override
  protected void removeRange(int from, int to) {
    move(to, from);
  }

  /** Moves the numbers from one index on to another. */
  private void move(int from, int to) {
    reserve(to - from);
    System.arraycopy(data, from * kind.width, data, to * kind.width, (size - from) * kind.width);
    size += to - from;
    modCount++;
  }

  /** Comes before every change: gives the list an array of its own, with room for more. */
  private void reserve(int more) {
    int used = size * kind.width;
    int needed = Math.multiplyExact(size + Math.max(more, 0), kind.width);
    if (offset != 0 || needed > data.length) {
      byte[] own = new byte[Math.max(needed, more > 0 ? used + (used >> 1) : 0)];
      System.arraycopy(data, offset, own, 0, used);
      data = own;
      offset = 0; // In a message, the count always comes first.
    }
    encoded = null;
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
