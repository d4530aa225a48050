package dev.carryover.avro.wire;

import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The numbers whose lists have loops of their own, because telemetry consists of little else. */
public enum NumberKind {
  INT(1, 4),
  LONG(1, 8),
  FLOAT(4, 4),
  DOUBLE(8, 8);

  public final int leastBytes;
  public final int width;

  NumberKind(int leastBytes, int width) {
    this.leastBytes = leastBytes;
    this.width = width;
  }

  public boolean isVarint() {
    return leastBytes == 1;
  }

  public static @Nullable NumberKind of(Schema.Type type) {
    return switch (type) {
      case INT -> INT;
      case LONG -> LONG;
      case FLOAT -> FLOAT;
      case DOUBLE -> DOUBLE;
      default -> null;
    };
  }

  /** Called by generated code. */
  public void skipList(AvroInput in) {
    for (int n = in.firstBlock(leastBytes); n > 0; n = in.nextBlock(leastBytes)) {
      if (isVarint()) {
        in.skipVarints(n, this == INT);
      } else {
        in.take(n * width);
      }
    }
  }

  /**
   * Writes any list's numbers, for each of which there must be ten bytes of room, and returns the
   * end, or -1 if one is not of this kind. With a loop for each kind, the JIT boxes none.
   */
  public int write(List<?> numbers, int size, byte[] out, int start) {
    int at = start;
    int i = 0;
    switch (this) {
      case INT -> {
        for (; i < size && numbers.get(i) instanceof Integer number; i++) {
          at = AvroOutput.putLong(out, at, number);
        }
      }
      case LONG -> {
        for (; i < size && numbers.get(i) instanceof Long number; i++) {
          at = AvroOutput.putLong(out, at, number);
        }
      }
      case FLOAT -> {
        for (; i < size && numbers.get(i) instanceof Float number; i++, at += 4) {
          AvroInput.INT.set(out, at, Float.floatToRawIntBits(number));
        }
      }
      case DOUBLE -> {
        for (; i < size && numbers.get(i) instanceof Double number; i++, at += 8) {
          AvroInput.LONG.set(out, at, Double.doubleToRawLongBits(number));
        }
      }
    }
    return i == size ? at : -1;
  }
}
