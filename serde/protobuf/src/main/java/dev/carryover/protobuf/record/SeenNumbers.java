package dev.carryover.protobuf.record;

import static java.util.Objects.requireNonNull;

import dev.carryover.protobuf.transcode.ProtobufBody;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.WireInput;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * What was seen of a list of numbers, unboxed. One packed run is only checked when it is read, and
 * is decoded if the application looks inside.
 */
final class SeenNumbers extends AbstractList<Object> implements RandomAccess {
  private static final long[] NONE = {};

  /** The final field makes the numbers visible to any thread that sees this. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Decoded(long[] numbers) {}

  NumberFieldCodec codec;

  /** The run that holds all the numbers, if they were not decoded at once. */
  private @Nullable ByteRange run;

  private @Nullable Decoded decoded; // Threads that race only decode the run twice.

  private long[] values = NONE;
  private int count;

  SeenNumbers(NumberFieldCodec codec) {
    this.codec = codec;
  }

  void read(WireInput in) {
    reserve(1);
    long value = codec.readValue(in);
    values[count++] = value;
  }

  /** Reads the whole numbers of a packed run, to which the input is limited. */
  void readPacked(WireInput in, ByteRange packed) {
    // Only a mode that keeps unknown fields has bytes that the caller cannot reuse.
    if (run == null && count == 0 && in.mode.keepsUnknown() && codec.surelyReads(in)) {
      run = packed;
      in.position = in.limit;
      return;
    }
    int coming = in.countNumbers(codec.wireType);
    reserve(coming);
    codec.readValues(in, values, count, count + coming);
    count += coming;
  }

  private void reserve(int more) {
    if (run != null) {
      values = numbers();
      count = values.length;
      run = null;
    }
    if (more > values.length - count) {
      values = Arrays.copyOf(values, Math.max(count + more, 2 * count));
    }
  }

  /** It may have room left after the last. */
  long[] numbers() {
    if (run == null) {
      return values;
    }
    Decoded known = decoded;
    return known != null ? known.numbers : decode();
  }

  private long[] decode() {
    WireInput in = requireNonNull(run).input();
    long[] numbers = new long[in.countNumbers(codec.wireType)];
    codec.readValues(in, numbers, 0, numbers.length);
    decoded = new Decoded(numbers);
    return numbers;
  }

  /** Writes the numbers, without tags, if that takes no conversion, and tells whether it did. */
  boolean copyTo(ProtobufBody out, NumberFieldCodec to) {
    if (!to.takesAsIs(codec)) {
      return false;
    }
    long[] numbers = numbers();
    for (int i = 0, size = size(); i < size; i++) {
      to.writeAsIs(out, numbers[i]);
    }
    return true;
  }

  @Override
  public int size() {
    return run == null ? count : numbers().length;
  }

  @Override
  public Object get(int index) {
    return codec.box(numbers()[Objects.checkIndex(index, size())]);
  }
}
