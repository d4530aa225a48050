package dev.carryover.avro;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Objects;
import java.util.RandomAccess;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericArray;
import org.jspecify.annotations.Nullable;

/** A mutable list that keeps its numbers unboxed, which the telemetry benchmark earned. */
final class NumberList extends AbstractList<Object> implements GenericArray<Object>, RandomAccess {
  enum Kind {
    INT(1),
    LONG(1),
    FLOAT(4),
    DOUBLE(8);

    final int leastBytes;

    Kind(int leastBytes) {
      this.leastBytes = leastBytes;
    }

    static @Nullable Kind of(Schema.Type type) {
      return switch (type) {
        case INT -> INT;
        case LONG -> LONG;
        case FLOAT -> FLOAT;
        case DOUBLE -> DOUBLE;
        default -> null;
      };
    }
  }

  private static final long[] EMPTY = {};

  private Schema schema;
  private Kind kind;

  /** Whole numbers, or the bits of floats. */
  private long[] values = EMPTY;

  private int size;

  /** The message that holds this list's encoding, until the list changes. */
  private byte @Nullable [] encoded;

  private int encodedFrom;
  private int encodedTo;

  private NumberList(Schema schema, Kind kind) {
    this.schema = schema;
    this.kind = kind;
  }

  /** Called by generated code. */
  static Object read(Input in, Schema schema, Kind kind) {
    NumberList list = new NumberList(schema, kind);
    list.encodedFrom = in.position;
    for (int n = in.firstBlock(kind.leastBytes); n > 0; n = in.nextBlock(kind.leastBytes)) {
      list.reserve(n);
      list.readBlock(in, n);
    }
    // Only a tracking input owns its bytes.
    list.encoded = in instanceof TrackingInput && !in.irregular ? in.bytes : null;
    list.encodedTo = in.position;
    return list;
  }

  /** Called by generated code. */
  static void skip(Input in, Kind kind) {
    for (int n = in.firstBlock(kind.leastBytes); n > 0; n = in.nextBlock(kind.leastBytes)) {
      if (kind == Kind.FLOAT || kind == Kind.DOUBLE) {
        in.take(n * kind.leastBytes);
      } else {
        in.skipVarints(n, kind == Kind.INT);
      }
    }
  }

  /** Copies the bytes that the list was read from, and tells whether they still stand for it. */
  boolean copyTo(Output out) {
    byte[] bytes = encoded;
    if (bytes != null) {
      out.putRange(bytes, encodedFrom, encodedTo);
    }
    return bytes != null;
  }

  private void readBlock(Input in, int count) {
    long[] into = values;
    int from = size;
    int to = from + count;
    switch (kind) {
      case INT -> {
        for (int i = from; i < to; i++) {
          into[i] = in.readInt();
        }
      }
      case LONG -> {
        for (int i = from; i < to; i++) {
          into[i] = in.readLong();
        }
      }
      case FLOAT -> {
        for (int i = from, at = in.take(4 * count); i < to; i++, at += 4) {
          into[i] = (int) Input.INT.get(in.bytes, at);
        }
      }
      case DOUBLE -> {
        for (int i = from, at = in.take(8 * count); i < to; i++, at += 8) {
          into[i] = (long) Input.LONG.get(in.bytes, at);
        }
      }
    }
    size = to;
  }

  /** Writes the numbers, for each of which there must be ten bytes of room, and returns the end. */
  int writeTo(byte[] out, int start) {
    long[] from = values;
    int at = start;
    switch (kind) {
      case INT, LONG -> {
        for (int i = 0; i < size; i++) {
          at = Output.putLong(out, at, from[i]);
        }
      }
      case FLOAT -> {
        for (int i = 0; i < size; i++, at += 4) {
          Input.INT.set(out, at, (int) from[i]);
        }
      }
      case DOUBLE -> {
        for (int i = 0; i < size; i++, at += 8) {
          Input.LONG.set(out, at, from[i]);
        }
      }
    }
    return at;
  }

  Kind kind() {
    return kind;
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
    long bits = values[Objects.checkIndex(index, size)];
    return switch (kind) {
      case INT -> (Object) (int) bits;
      case LONG -> (Object) bits;
      case FLOAT -> (Object) Float.intBitsToFloat((int) bits);
      case DOUBLE -> (Object) Double.longBitsToDouble(bits);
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

  @Override
  public Object set(int index, Object number) {
    Object previous = get(index);
    values[index] = bitsOf(number);
    encoded = null;
    return previous;
  }

  @Override
  public void add(int index, Object number) {
    Objects.checkIndex(index, size + 1);
    long bits = bitsOf(number);
    reserve(1);
    System.arraycopy(values, index, values, index + 1, size++ - index);
    values[index] = bits;
    encoded = null;
    modCount++;
  }

  @Override
  public Object remove(int index) {
    Object previous = get(index);
    removeRange(index, index + 1);
    return previous;
  }

  @Override
  protected void removeRange(int from, int to) {
    System.arraycopy(values, to, values, from, size - to);
    size -= to - from;
    encoded = null;
    modCount++;
  }

  private void reserve(int more) {
    if (more > values.length - size) {
      values = Arrays.copyOf(values, Math.max(size + more, size + (size >> 1)));
    }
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
