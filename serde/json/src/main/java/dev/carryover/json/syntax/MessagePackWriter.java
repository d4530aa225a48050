package dev.carryover.json.syntax;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.Fault;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;

/** Writes MessagePack, each value in its shortest form. */
public final class MessagePackWriter extends DocumentWriter {
  /** A tag and a whole word. */
  private static final int ROOM = 9;

  /** By depth, how many members or elements each open container has so far. */
  private int[] sizes = new int[4];

  public MessagePackWriter(ParsedSchema schema) {
    super(schema);
  }

  @Override
  public Syntax syntax() {
    return Syntax.MESSAGE_PACK;
  }

  @Override
  void begin() {
    if (depth() >= sizes.length) {
      sizes = Arrays.copyOf(sizes, 2 * depth());
    }
    sizes[depth()] = 0;
    put(0);
  }

  /** The size is known only now, and few containers need more than the byte left for it. */
  @Override
  void end(JsonNodeType container, int mark) {
    int size = sizes[depth()];
    boolean isMap = container == JsonNodeType.OBJECT;
    if (size < 16) {
      buffer[mark] = (byte) ((isMap ? 0x80 : 0x90) | size);
      return;
    }
    int width = size < 1 << 16 ? 2 : 4;
    byte[] out = reserve(width);
    System.arraycopy(out, mark + 1, out, mark + 1 + width, position - mark - 1);
    out[mark] = (byte) ((isMap ? 0xDE : 0xDC) + width / 4);
    for (int i = 1; i <= width; i++) {
      out[mark + i] = (byte) (size >>> (8 * (width - i)));
    }
    position += width;
  }

  @Override
  void next(int count) {
    sizes[depth()] += count;
  }

  @Override
  public void key(String name) {
    next(1);
    text(name);
  }

  @Override
  public void encodedKey(EncodedKey key) {
    next(1);
    put(key.packed());
  }

  static byte[] spellKey(byte[] utf8) {
    byte[] out = new byte[ROOM + utf8.length];
    int at = stringHeader(utf8.length, out, 0);
    System.arraycopy(utf8, 0, out, at, utf8.length);
    return Arrays.copyOf(out, at + utf8.length);
  }

  @Override
  public void text(String text) {
    byte[] bytes = utf8(text);
    position = stringHeader(bytes.length, reserve(ROOM), position);
    put(bytes);
  }

  private static int stringHeader(int length, byte[] out, int at) {
    return length < 32 ? tagged(0xA0 | length, 0, 0, out, at) : unsigned(0xD9, length, out, at);
  }

  @Override
  public void single(float value) {
    tagged(0xCA, Float.floatToRawIntBits(value), 4);
  }

  @Override
  void exactly(JsonNode node) {
    BigDecimal number = node.decimalValue();
    BigInteger whole = number.scale() <= 0 ? number.toBigInteger() : null;
    double nearest = node.doubleValue();
    if (whole != null && whole.bitLength() < 64) {
      integer(whole.longValue());
    } else if (whole != null && whole.signum() > 0 && whole.bitLength() == 64) {
      tagged(0xCF, whole.longValue(), 8);
    } else if (Double.isFinite(nearest)
        && ExactNumbers.decimal(DoubleNode.valueOf(nearest)).compareTo(number) == 0
        // An integer is read back with all of the double's digits.
        && (!node.isIntegralNumber() || new BigDecimal(nearest).compareTo(number) == 0)) {
      real(nearest);
    } else {
      throw new Fault(
          "MessagePack has no number with these digits; write it as a string, or as JSON");
    }
  }

  @Override
  public void real(double value) {
    tagged(0xCB, Double.doubleToRawLongBits(value), 8);
  }

  @Override
  public void integer(long value) {
    // Alone in a body, the one-byte form of a small number would pass for JSON.
    if (value >= -32 && value < (position == START ? 0 : 128)) {
      put((int) value);
    } else if (value >= 0) {
      position = unsigned(0xCC, value, reserve(ROOM), position);
    } else {
      int step =
          value == (byte) value ? 0 : value == (short) value ? 1 : value == (int) value ? 2 : 3;
      tagged(0xD0 + step, value, 1 << step);
    }
  }

  /** For a family of tags whose widths are 1, 2, 4 and 8 bytes. */
  private static int unsigned(int firstTag, long value, byte[] out, int at) {
    int step = value < 1 << 8 ? 0 : value < 1 << 16 ? 1 : value < 1L << 32 ? 2 : 3;
    return tagged(firstTag + step, value, 1 << step, out, at);
  }

  private void tagged(int tag, long value, int width) {
    position = tagged(tag, value, width, reserve(ROOM), position);
  }

  private static int tagged(int tag, long value, int width, byte[] out, int at) {
    out[at] = (byte) tag;
    Cursor.LONG.set(out, at + 1, Long.reverseBytes(value << (64 - 8 * width)));
    return at + 1 + width;
  }

  @Override
  public void bool(boolean value) {
    put(value ? 0xC3 : 0xC2);
  }

  @Override
  public void binary(byte[] bytes) {
    position = unsigned(0xC4, bytes.length, reserve(ROOM), position);
    put(bytes);
  }

  @Override
  public void nil() {
    put(0xC0);
  }
}
