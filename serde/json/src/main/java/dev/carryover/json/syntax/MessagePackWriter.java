package dev.carryover.json.syntax;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.Fault;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Writes MessagePack, each value in its shortest form. */
public final class MessagePackWriter extends DocumentWriter {
  public MessagePackWriter(ParsedSchema schema) {
    super(schema);
  }

  @Override
  boolean canCopy(IndexedDocument document) {
    return document instanceof MessagePackDocument;
  }

  @Override
  void begin(JsonNodeType container) {
    put(0);
  }

  /** The size is known only now, and few containers need more than the byte left for it. */
  @Override
  void end(JsonNodeType container, int mark, int size) {
    boolean isMap = container == JsonNodeType.OBJECT;
    if (size < 16) {
      buffer[mark] = (byte) ((isMap ? 0x80 : 0x90) | size);
      return;
    }
    int width = size < 1 << 16 ? 2 : 4;
    int end = position + width;
    byte[] out = reserve(width);
    System.arraycopy(out, mark + 1, out, mark + 1 + width, position - mark - 1);
    position = mark;
    tagged((isMap ? 0xDE : 0xDC) + width / 4, size, width);
    position = end;
  }

  @Override
  public void next() {}

  @Override
  public void key(String name) {
    text(name);
  }

  @Override
  public void text(String text) {
    byte[] bytes = utf8(text);
    if (bytes.length < 32) {
      put(0xA0 | bytes.length);
    } else {
      unsigned(0xD9, bytes.length);
    }
    put(bytes);
  }

  @Override
  public void number(JsonNode number) {
    if (number.isInt() || number.isLong()) {
      integer(number.longValue());
    } else if (number.isFloat()) {
      tagged(0xCA, Float.floatToRawIntBits(number.floatValue()), 4);
    } else if (number.isDouble()) {
      real(number.doubleValue());
    } else {
      exactly(number);
    }
  }

  private void exactly(JsonNode node) {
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

  private void real(double value) {
    tagged(0xCB, Double.doubleToRawLongBits(value), 8);
  }

  private void integer(long value) {
    // Alone in a body, the one-byte form of a small number would pass for JSON.
    if (value >= -32 && value < (position == START ? 0 : 128)) {
      put((int) value);
    } else if (value >= 0) {
      unsigned(0xCC, value);
    } else {
      int step =
          value == (byte) value ? 0 : value == (short) value ? 1 : value == (int) value ? 2 : 3;
      tagged(0xD0 + step, value, 1 << step);
    }
  }

  /** For a family of tags whose widths are 1, 2, 4 and 8 bytes. */
  private void unsigned(int firstTag, long value) {
    int step = value < 1 << 8 ? 0 : value < 1 << 16 ? 1 : value < 1L << 32 ? 2 : 3;
    tagged(firstTag + step, value, 1 << step);
  }

  private void tagged(int tag, long value, int width) {
    put(tag);
    for (int shift = 8 * (width - 1); shift >= 0; shift -= 8) {
      put((int) (value >>> shift));
    }
  }

  @Override
  public void bool(boolean value) {
    put(value ? 0xC3 : 0xC2);
  }

  @Override
  public void binary(byte[] bytes) {
    unsigned(0xC4, bytes.length);
    put(bytes);
  }

  @Override
  public void nil() {
    put(0xC0);
  }
}
