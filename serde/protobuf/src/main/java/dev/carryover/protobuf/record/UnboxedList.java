package dev.carryover.protobuf.record;

import dev.carryover.protobuf.transcode.ProtobufBody;
import dev.carryover.protobuf.wire.WireInput;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * A list of numbers that stay unboxed as they were read, which speeds up long lists such as
 * telemetry. The first change copies them to an ordinary list, so that writing can still compare
 * with what was read.
 */
final class UnboxedList extends AbstractList<Object> implements RandomAccess, Serializable {
  private static final long[] NONE = {};

  private NumberFieldCodec codec;
  private long[] values = NONE;
  private int count;
  private @Nullable List<Object> changed;

  UnboxedList(NumberFieldCodec codec) {
    this.codec = codec;
  }

  void read(WireInput in) {
    reserve(1);
    long value = codec.readValue(in);
    values[count++] = value;
  }

  void readPacked(WireInput in) {
    int size = in.limit - in.position;
    int coming =
        codec.wireType == WireInput.VARINT
            ? in.countVarints()
            : size / (codec.wireType == WireInput.FIXED64 ? 8 : 4);
    reserve(coming);
    codec.readValues(in, values, count, count + coming);
    count += coming;
  }

  private void reserve(int more) {
    if (more > values.length - count) {
      values = Arrays.copyOf(values, Math.max(count + more, 2 * count));
    }
  }

  /** The list for the application. */
  UnboxedList view() {
    UnboxedList view = new UnboxedList(codec);
    view.values = values;
    view.count = count;
    return view;
  }

  /** Writes the numbers, without tags, if that takes no conversion, and tells whether it did. */
  boolean copyTo(ProtobufBody out, NumberFieldCodec to) {
    boolean copies = changed == null && to.takesAsIs(codec);
    for (int i = 0; copies && i < count; i++) {
      to.writeAsIs(out, values[i]);
    }
    return copies;
  }

  boolean isViewOf(Object seen) {
    return changed == null && seen instanceof UnboxedList read && read.values == values;
  }

  @Override
  public int size() {
    return changed == null ? count : changed.size();
  }

  @Override
  public Object get(int index) {
    return changed == null
        ? codec.box(values[Objects.checkIndex(index, count)])
        : changed.get(index);
  }

  @Override
  public Object set(int index, Object number) {
    return changing().set(index, number);
  }

  @Override
  public void add(int index, Object number) {
    changing().add(index, number);
    modCount++;
  }

  @Override
  public Object remove(int index) {
    modCount++;
    return changing().remove(index);
  }

  private List<Object> changing() {
    if (changed == null) {
      changed = new ArrayList<>(this);
    }
    return changed;
  }

  /** Java serialization stores an ordinary list. */
  private Object writeReplace() {
    return new ArrayList<>(this);
  }
}
