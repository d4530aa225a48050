package dev.carryover.thrift.protocol;

import static java.util.Objects.requireNonNull;

import dev.carryover.spi.Body;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.thrift.idl.IdlMerger;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.ThriftSchema;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** Writes either protocol, byte for byte as libthrift does. Types are {@link TType} codes. */
public final class ProtocolWriter extends Body {
  public boolean compact = true;

  /** The required fields that a struct went without, so that the schema must make them optional. */
  public Set<IdlMerger.Gap> gaps = Set.of();

  public @Nullable ThriftSchema schema;

  /** The id that {@link #nextField} counts from. */
  public int lastId;

  private int bodyStart;

  /** The position of a compact header that still needs its bool field's value, or 0. */
  private int boolHeader;

  public ProtocolWriter(ThriftSchema schema, boolean compact) {
    this.schema = schema;
    this.compact = compact;
    ThriftFraming.write(this, schema.index);
    this.bodyStart = position;
  }

  /** For a value on its own, without framing. */
  public ProtocolWriter() {}

  @Override
  public ParsedSchema schema() {
    return requireNonNull(schema);
  }

  @Override
  public int framed() {
    return bodyStart - START;
  }

  void lacks(IdlStruct struct, IdlStruct.Field required) {
    gaps = gaps.isEmpty() ? new HashSet<>() : gaps;
    gaps.add(new IdlMerger.Gap(struct, required.id()));
  }

  public void field(int type, int id, int previousId) {
    long header = FieldHeader.of(type, id, previousId, compact);
    if (type == TType.BOOL && compact) {
      boolHeader = position;
    }
    Cursor.INT.set(reserve(4), position, (int) header);
    position += FieldHeader.length(header);
  }

  public void nextField(int type, int id) {
    field(type, id, lastId);
    lastId = id;
  }

  public void stop() {
    putByte(TType.STOP);
  }

  public void items(int element, int size) {
    if (!compact) {
      putByte(element);
      fixed(size, 4);
      return;
    }
    putByte(Math.min(size, 15) << 4 | code(element));
    if (size >= 15) {
      putVarint(size);
    }
  }

  public void entries(int key, int value, int size) {
    if (!compact) {
      putByte(key);
      items(value, size);
      return;
    }
    putVarint(size);
    if (size > 0) {
      putByte(code(key) << 4 | code(value));
    }
  }

  public void bool(boolean value) {
    if (boolHeader == 0) {
      putByte(value ? 1 : compact ? 2 : 0);
    } else if (!value) {
      buffer[boolHeader]++;
    }
    boolHeader = 0;
  }

  public void integer(int type, long value) {
    int width = IdlType.width(type);
    if (!ProtocolReader.fits(value, width)) {
      throw new DoesNotFitSchemaException("the number does not fit the schema's i" + 8 * width);
    }
    if (compact && width > 1) {
      putVarint(zigzag(value));
    } else {
      fixed(value, width);
    }
  }

  public void i32(int value) {
    integer(TType.I32, value);
  }

  public void i64(long value) {
    integer(TType.I64, value);
  }

  public void f64(double value) {
    real(Double.doubleToRawLongBits(value));
  }

  public void string(String text) {
    int at = position + (compact ? 1 : 4);
    if (!copyShortAscii(text, reserve(4 + Cursor.SHORT_TEXT), at)) {
      byte[] bytes = utf8(text);
      blob(bytes, 0, bytes.length);
      return;
    } else if (compact) {
      buffer[position] = (byte) text.length();
    } else {
      Cursor.INT.set(buffer, position, Integer.reverseBytes(text.length()));
    }
    position = at + text.length();
  }

  public void real(long bits) {
    fixed(compact ? Long.reverseBytes(bits) : bits, 8);
  }

  public void uuid(UUID value) {
    fixed(value.getMostSignificantBits(), 8);
    fixed(value.getLeastSignificantBits(), 8);
  }

  public void blob(byte[] bytes, int from, int to) {
    if (compact) {
      putVarint(to - from);
    } else {
      fixed(to - from, 4);
    }
    putRange(bytes, from, to);
  }

  void putByte(int value) {
    reserve(1)[position++] = (byte) value;
  }

  void putVarint(long value) {
    position = putVarint(reserve(10), position, value);
  }

  public int position() {
    return position;
  }

  /** Sorts the elements or entries that were just written, given where each begins. */
  public void sortFrom(int[] starts) {
    byte[][] parts = new byte[starts.length][];
    int end = position;
    for (int i = starts.length - 1; i >= 0; i--) {
      parts[i] = Arrays.copyOfRange(buffer, starts[i], end);
      end = starts[i];
    }
    Arrays.sort(parts, Arrays::compareUnsigned);
    position = end;
    for (byte[] part : parts) {
      putRange(part, 0, part.length);
    }
  }

  /** What has been written after the framing. */
  ProtocolReader written() {
    return new ProtocolReader(Arrays.copyOfRange(buffer, bodyStart, position), 0, compact);
  }

  /**
   * Replaces what was written with the original message if they hold the same values, as when only
   * the order of a set or the length of a varint differs.
   */
  public void preferSpellingOf(ThriftMessage message) {
    byte[] original = message.bytes;
    int from = message.bodyStart;
    if (!message.irregular) {
      // Only the order within a set or map can differ, which keeps the length and all before it.
      if (message.firstUnordered < 0
          || position - bodyStart != original.length - from
          || Arrays.mismatch(buffer, bodyStart, position, original, from, original.length)
              < message.firstUnordered - from) {
        return;
      }
    }
    if (written().content(TType.STRUCT).equals(message.at(from).content(TType.STRUCT))) {
      position = bodyStart;
      putRange(original, from, original.length);
    }
  }

  private void fixed(long value, int width) {
    Cursor.LONG.set(reserve(8), position, Long.reverseBytes(value << (64 - 8 * width)));
    position += width;
  }

  private static int code(int type) {
    if (type < 0 || type >= FieldHeader.CODES.length || FieldHeader.CODES[type] == 0) {
      throw new Fault("a container's elements have a type that Thrift lacks");
    }
    return FieldHeader.CODES[type];
  }
}
