package dev.carryover.json.syntax;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.FloatNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.support.Fault;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** MessagePack with JSON's data model, plus binary values. */
final class MessagePackReader extends DocumentReader {
  // Tables by tag, since no predictor can learn a switch on the sizes of numbers.
  private static final @Nullable JsonNodeType[] KINDS = new JsonNodeType[256];
  private static final byte[] WIDTHS = new byte[256];

  static {
    for (int tag = 0; tag < 256; tag++) {
      KINDS[tag] = kindFor(tag);
      WIDTHS[tag] = (byte) widthOf(tag);
    }
  }

  MessagePackReader(byte[] bytes, int position) {
    super(bytes, position);
  }

  @Override
  public Syntax syntax() {
    return Syntax.MESSAGE_PACK;
  }

  @Override
  void skipSpace() {}

  static JsonNodeType kindOf(int tag) {
    JsonNodeType kind = KINDS[tag & 0xFF];
    if (kind == null) {
      throw new Fault(
          "a MessagePack type is reserved or an extension, which JSON Schema cannot describe");
    }
    return kind;
  }

  /** Where the header ends of the value that begins there. */
  static int contentOf(byte[] bytes, int at) {
    return at + 1 + WIDTHS[bytes[at] & 0xFF];
  }

  private int tag() {
    return byteAt(position) & 0xFF;
  }

  /** Passes a header, and returns the number that follows its tag, or else the tag. */
  private long header() {
    int tag = tag();
    int width = WIDTHS[tag];
    if (width >= bytes.length - position) {
      throw truncated();
    }
    long number = Long.reverseBytes(word(bytes, position + 1)) >>> (64 - 8 * width);
    position += 1 + width;
    return width == 0 ? tag : number;
  }

  /** Passes a header that gives a length. The mask is for a tag that holds it. */
  private int length(int mask) {
    int from = position;
    long claimed = header() & (position == from + 1 ? mask : -1L);
    if (claimed > bytes.length - position) {
      throw at(from, impossible("length", claimed, bytes.length - position));
    }
    return (int) claimed;
  }

  /** Passes a string or binary value, and returns where its content begins. */
  private int content() {
    return take(length(0x1F));
  }

  @Override
  public int begin(JsonNodeType container) {
    expect(container);
    enter();
    return next(container, length(0x0F) + 1);
  }

  @Override
  public int next(JsonNodeType container, int left) {
    if (left == 1) {
      leave();
    }
    return left - 1;
  }

  @Override
  public boolean takeKey(EncodedKey key) {
    boolean isNext = key.packed().isAt(bytes, position);
    if (isNext) {
      position += key.packed().length();
    }
    return isNext;
  }

  @Override
  public int hashKey() {
    if (KINDS[tag()] != JsonNodeType.STRING) {
      throw new Fault("a map has a key that is not a string, which JSON Schema cannot describe");
    }
    keyFrom = position;
    int from = checkedContent();
    keyTo = position;
    keyHash = IndexedDocument.hash(bytes, from, position);
    return keyHash;
  }

  @Override
  public String key() {
    return text();
  }

  @Override
  boolean skipScalar() {
    JsonNodeType kind = kind();
    if (kind == JsonNodeType.OBJECT || kind == JsonNodeType.ARRAY) {
      return false;
    }
    if (kind == JsonNodeType.STRING) {
      checkedContent();
    } else if (kind == JsonNodeType.BINARY) {
      content();
    } else {
      header();
    }
    return true;
  }

  private int checkedContent() {
    int from = content();
    if (!isShortAscii(bytes, from, position - from) && !isAscii(from, position)) {
      utf8(from, position);
    }
    return from;
  }

  private boolean isAscii(int from, int to) {
    int all = 0;
    for (int at = from; at < to; at++) {
      all |= bytes[at];
    }
    return all >= 0;
  }

  @Override
  public boolean takeNull() {
    boolean isNull = tag() == 0xC0;
    if (isNull) {
      position++;
    }
    return isNull;
  }

  @Override
  public String text() {
    expect(JsonNodeType.STRING);
    return utf8(content(), position);
  }

  @Override
  public byte[] binary() {
    return kind() == JsonNodeType.BINARY
        ? Arrays.copyOfRange(bytes, content(), position)
        : super.binary();
  }

  @Override
  public boolean bool() {
    expect(JsonNodeType.BOOLEAN);
    return header() == 0xC3;
  }

  @Override
  public boolean isInteger() {
    return tag() != 0xCA && tag() != 0xCB;
  }

  @Override
  public long plainInteger() {
    int from = position;
    int tag = tag();
    if (KINDS[tag] != JsonNodeType.NUMBER || !isInteger()) {
      return NOT_PLAIN;
    }
    long bits = header();
    int unused = 64 - 8 * Math.max(1, WIDTHS[tag]);
    boolean isSigned = tag >= 0xD0;
    if (isSigned ? bits != NOT_PLAIN : bits >= 0) {
      return isSigned ? (bits << unused) >> unused : bits;
    }
    position = from;
    return NOT_PLAIN;
  }

  @Override
  public JsonNode number() {
    expect(JsonNodeType.NUMBER);
    long plain = plainInteger();
    if (plain != NOT_PLAIN) {
      return integer(plain);
    }
    return switch (tag()) {
      case 0xCA -> FloatNode.valueOf(Float.intBitsToFloat((int) header()));
      case 0xCB -> DoubleNode.valueOf(real());
      case 0xCF -> BigIntegerNode.valueOf(new BigInteger(Long.toUnsignedString(header())));
      default -> integer(header());
    };
  }

  @Override
  public double real() {
    return tag() == 0xCB ? Double.longBitsToDouble(header()) : number().doubleValue();
  }

  @Override
  public float single() {
    return number().floatValue();
  }

  private static @Nullable JsonNodeType kindFor(int tag) {
    if (tag < 0x80 || tag >= 0xE0) {
      return JsonNodeType.NUMBER;
    }
    if (tag < 0xC0) {
      return tag < 0x90
          ? JsonNodeType.OBJECT
          : tag < 0xA0 ? JsonNodeType.ARRAY : JsonNodeType.STRING;
    }
    return switch (tag) {
      case 0xC0 -> JsonNodeType.NULL;
      case 0xC2, 0xC3 -> JsonNodeType.BOOLEAN;
      case 0xC4, 0xC5, 0xC6 -> JsonNodeType.BINARY;
      case 0xCA, 0xCB, 0xCC, 0xCD, 0xCE, 0xCF, 0xD0, 0xD1, 0xD2, 0xD3 -> JsonNodeType.NUMBER;
      case 0xD9, 0xDA, 0xDB -> JsonNodeType.STRING;
      case 0xDC, 0xDD -> JsonNodeType.ARRAY;
      case 0xDE, 0xDF -> JsonNodeType.OBJECT;
      default -> null;
    };
  }

  /** The size of the number or length that follows the tag. */
  private static int widthOf(int tag) {
    return switch (tag) {
      case 0xC4, 0xCC, 0xD0, 0xD9 -> 1;
      case 0xC5, 0xCD, 0xD1, 0xDA, 0xDC, 0xDE -> 2;
      case 0xC6, 0xCA, 0xCE, 0xD2, 0xDB, 0xDD, 0xDF -> 4;
      case 0xCB, 0xCF, 0xD3 -> 8;
      default -> 0;
    };
  }
}
